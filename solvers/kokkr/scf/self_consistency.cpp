#include <kokkr/scf/loop.hpp>
#include <kokkr/scf/properties.hpp>
#include <kokkr/scf/self_consistency.hpp>

namespace kokkr {

struct SelfConsistency::State {
  explicit State(const Execution& execution)
      : world(execution.ranks ? execution.ranks : std::make_shared<detail::Communicator>()) {}

  ScfResults solve(const ScfResults* earlier, const Observer& observer) const {
    world->together([&] {
      for (loop->start(earlier); !loop->results();) {
        detail::RecordStore store;
        loop->iterate(store);
        if (observer) observer(loop->history().back());
      }
    });
    return loop->results().value();
  }

  std::shared_ptr<detail::Communicator> world;
  detail::Phases phases{"setup"};
  std::unique_ptr<detail::ScfLoop> loop;
};

SelfConsistency::SelfConsistency(Structure structure, Potentials species, const ScfOptions& options,
                                 const Execution& execution)
    : state_(std::make_unique<State>(execution)) {
  state_->world->together([&] {
    fill_space(structure, species, options.empty_spheres);
    state_->loop = std::make_unique<detail::ScfLoop>(
        std::move(structure), std::move(species), options,
        detail::find_setting(execution, *state_->world, state_->phases));
  });
}

SelfConsistency::SelfConsistency(SelfConsistency&& other) noexcept = default;
SelfConsistency& SelfConsistency::operator=(SelfConsistency&& other) noexcept = default;
SelfConsistency::~SelfConsistency() = default;

ScfResults SelfConsistency::solve(const Observer& observer) {
  return state_->solve(nullptr, observer);
}

ScfResults SelfConsistency::solve(const ScfResults& earlier, const Observer& observer) {
  return state_->solve(&earlier, observer);
}

ExchangeCouplings SelfConsistency::exchange(const ScfResults& results, double radius) {
  const detail::Cell& cell = state_->loop->cell();
  std::optional<ExchangeCouplings> couplings;
  state_->world->together([&] {
    couplings = detail::find_exchange(results, cell.options.green, cell.options.temperature, radius,
                                      cell.solver.setting());
  });
  return std::move(couplings).value();
}

}  // namespace kokkr
