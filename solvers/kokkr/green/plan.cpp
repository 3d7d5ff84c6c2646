#include <kokkr/base/runtime.hpp>
#include <kokkr/green/plan.hpp>
#include <kokkr/green/solver.hpp>
#include <kokkr/kkr/overlap.hpp>

namespace kokkr {
namespace {

/// Puts the slabs end to end.
class Gatherer final : public detail::GreenSink {
 public:
  void take(const detail::GreenSlab& slab, const SiteResults& /*sites*/) override {
    const auto append = [&](auto... arrays) {
      ((results.*arrays)
           .insert((results.*arrays).end(), (slab.*arrays).begin(), (slab.*arrays).end()),
       ...);
    };
    using All = EnergyResults;
    append(&All::green, &All::off_diagonal, &All::dos, &All::dos_error, &All::residual,
           &All::error_estimate, &All::applications, &All::status, &All::phase_shifts);
  }

  void take(const SiteResults& sites) override { static_cast<SiteResults&>(results) = sites; }

  void take(const detail::GreenSummary& summary) override {
    results.converged = summary.worst() == Outcome::converged;
    results.electrons = summary.electrons;
    results.interstitial_charge = summary.interstitial_charge;
  }

  GreenResults results;
};

}  // namespace

GreenResults detail::gather_results(const GreenSolver& solver, const Potentials& potentials,
                                    const Energies& energies, const RecordStore& store) {
  Gatherer gatherer;
  solver.collect(potentials, energies, store, &gatherer);
  GreenResults& results = gatherer.results;
  results.energies = energies;
  results.spins = potentials.spins;
  results.lmax = solver.geometry().options.lmax;
  return std::move(results);
}

struct GreenPlan::State {
  explicit State(const Execution& execution)
      : world(execution.ranks ? execution.ranks : std::make_shared<detail::Communicator>()) {}

  /// Calls `solve` with potentials that are ready, and a store of their own.
  template <class Solve>
  GreenResults run(const Potentials& given, const Solve& solve) {
    GreenResults results;
    world->together([&] {
      const bool ready = std::none_of(given.species.begin(), given.species.end(), detail::overlaps);
      detail::RecordStore store;
      results = ready ? solve(given, store) : solve(solver->own_potentials(given), store);
    });
    return results;
  }

  std::shared_ptr<detail::Communicator> world;
  detail::Phases phases{"setup"};
  std::optional<detail::GreenSolver> solver;
};

GreenPlan::GreenPlan(Structure structure, GreenOptions options, const Execution& execution)
    : state_(std::make_unique<State>(execution)) {
  state_->world->together([&] {
    state_->solver.emplace(std::move(structure), std::move(options),
                           detail::find_setting(execution, *state_->world, state_->phases));
  });
}

GreenPlan::GreenPlan(GreenPlan&& other) noexcept = default;
GreenPlan& GreenPlan::operator=(GreenPlan&& other) noexcept = default;
GreenPlan::~GreenPlan() = default;

GreenResults GreenPlan::solve(const Potentials& potentials, const Energies& energies) {
  return state_->run(potentials, [&](const Potentials& own, detail::RecordStore& store) {
    state_->solver->solve(own, energies, store);
    return detail::gather_results(*state_->solver, own, energies, store);
  });
}

GreenResults GreenPlan::solve(const Potentials& potentials, const Contour& contour) {
  return state_->run(potentials, [&](const Potentials& own, detail::RecordStore& store) {
    const detail::SolvedContour solved = detail::solve_contour(
        *state_->solver, own, detail::with_bottom(*state_->solver, own, contour).value(), store);
    GreenResults results = detail::gather_results(*state_->solver, own, solved.energies, store);
    results.converged = results.converged && solved.ending == detail::Ending::finished;
    return results;
  });
}

const std::vector<int>& GreenPlan::own_species() const { return state_->solver->own_species(); }

Potentials GreenPlan::own_potentials(Potentials potentials) const {
  state_->world->together(
      [&] { potentials = state_->solver->own_potentials(std::move(potentials)); });
  return potentials;
}

const GreenEffort& GreenPlan::effort() const { return state_->solver->effort(); }

detail::Setting detail::find_setting(const Execution& execution, Communicator& world,
                                     Phases& phases) {
  validate(execution, world.size());
  require_kokkos();
  const Placement placement = find_placement(world);
  return {execution,
          world,
          phases,
          placement,
          default_machine(placement, execution.memory, execution.tile),
          execution.cpu_helps ? helper_machine(placement) : nullptr,
          plan_host_fft};
}

}  // namespace kokkr
