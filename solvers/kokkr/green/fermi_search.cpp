#include <kokkr/green/solver.hpp>
#include <kokkr/kkr/contour.hpp>

namespace kokkr::detail {
namespace {

constexpr int max_trials = 40;
/// For each source, unless the blocks are less accurate.
constexpr double electron_tolerance = 1e-6;
/// In Ry. A band's density of states says little beyond this.
constexpr double longest_step = 0.2;

// Newton's step, then secants; and bisection where those leave the interval that holds the level.
double next_fermi(const Contour& contour, const std::vector<FermiTrial>& trials) {
  if (trials.empty() || !contour.electrons) return contour.first_fermi();
  const FermiTrial& last = trials.back();
  const double lacking = *contour.electrons - last.electrons;
  double slope = last.dos;
  if (trials.size() > 1) {
    const FermiTrial& before = trials[trials.size() - 2];
    slope = (last.electrons - before.electrons) / (last.fermi - before.fermi);
  }
  const double step = std::min(slope > 0 ? std::abs(lacking) / slope : longest_step, longest_step);

  double room = lacking > 0 ? HUGE_VAL : last.fermi - contour.bottom.value() - contour.edge();
  for (const FermiTrial& trial : trials) {
    const bool beyond = (*contour.electrons - trial.electrons) * lacking < 0;
    if (beyond && (trial.fermi - last.fermi) * lacking > 0)
      room = std::min(room, std::abs(trial.fermi - last.fermi));
  }
  return last.fermi + std::copysign(step < room ? step : room / 2, lacking);
}

/// The Fermi level for which the first two legs are laid. It follows the trials only in long steps.
double anchor_for(const Contour& contour, const std::vector<FermiTrial>& trials, double fermi,
                  double precision) {
  double anchor = trials.empty() ? fermi : trials[0].fermi;
  const auto follow = [&](double level) {
    if (std::abs(level - anchor) > ContourLegs(contour, anchor, precision).slack()) anchor = level;
  };
  for (const FermiTrial& trial : trials) follow(trial.fermi);
  follow(fermi);
  return anchor;
}

/// Of all sources, at the contour's last energy, which is the pole next to the Fermi level.
double dos_at_fermi_level(const GreenSummary& summary, int spins, int lmax) {
  double dos = 0;
  for (int spin = 0; spin < spins; ++spin) {
    for (const GreenSummary::Sum& sum : summary.species) {
      const auto end = sum.dos.begin() + (spin + 1) * (count(sum.dos) / spins);
      dos = std::accumulate(end - (lmax + 1), end, dos);
    }
  }
  return dos;
}

}  // namespace

SolvedContour solve_contour(GreenSolver& solver, const Potentials& potentials,
                            const Contour& contour, RecordStore& store,
                            const std::function<void(const FermiTrial&)>& tried) {
  const GreenOptions& options = solver.geometry().options;
  validate(contour, options);
  const double error = options.tolerance ? std::pow(*options.tolerance, 2) : options.accuracy;
  const double tolerance = count(options.sources) * std::max(electron_tolerance, 10 * error);

  const double precision = options.wanted_precision();
  const auto lay_next = [&](const std::vector<FermiTrial>& trials) {
    const double fermi = next_fermi(contour, trials);
    return lay_contour(contour, fermi, precision, anchor_for(contour, trials, fermi, precision));
  };

  while (true) {
    std::vector<FermiTrial> trials = store.trials();
    const Energies energies = lay_next(trials);
    if (!solver.solve(potentials, energies, store)) return {Ending::stopped, energies};
    if (!contour.electrons) return {Ending::finished, energies};

    const GreenSummary summary = solver.collect(potentials, energies, store, nullptr);
    FermiTrial trial{energies.fermi, summary.electrons,
                     dos_at_fermi_level(summary, potentials.spins, options.lmax)};
    if (tried) tried(trial);
    trials.push_back(trial);
    const Energies next = lay_next(trials);
    // The count jumps a little where a mesh or a zone changes, and may do so across the number.
    const double missed = std::abs(trial.electrons - *contour.electrons);
    if (missed <= tolerance || (std::abs(next.fermi - trial.fermi) < 1e-8 &&
                                missed < 0.1 * precision * count(options.sources)))
      return {Ending::finished, energies};
    if (summary.blocks_not_converged > 0 || count(trials) == max_trials)
      return {Ending::no_fermi_level, energies};
    const std::vector<Scalar>& old = energies.points;
    const auto moved =
        std::mismatch(old.begin(), old.end(), next.points.begin(), next.points.end());
    trial.kept = static_cast<int>(moved.first - old.begin());
    store.close_trial(trial);
  }
}

}  // namespace kokkr::detail
