#include <cmath>

#include <kokkr/green/observables.hpp>

namespace kokkr::detail {

Observables::Observables(const GreenProblem& problem, Interval sources, bool with_density,
                         ForEach for_each)
    : problem_(problem),
      with_density_(with_density && problem.contour),
      for_each_(std::move(for_each)) {
  const std::size_t size = sources.size();
  for (int source = 0; source < sources.size(); ++source)
    sources_of_[problem.structure.species[problem.sources[sources.first + source]]].push_back(
        source);
  sites_.sources = sources;
  sites_.zone_sites.resize(size);
  if (problem.contour)
    sites_.charges.assign(problem.spins, std::vector<double>(size * (problem.lmax + 1)));
  if (with_density_)
    sites_.density.assign(problem.spins, std::vector<double>(size * density_radii));
}

// A contour's sums go in the order of its energies, so that threads do not change their rounding.
void Observables::add(GreenSlab& slab, const std::vector<Scalar>& traces) {
  const std::size_t channels = problem_.lmax + 1;
  slab.dos.resize(traces.size());
  slab.phase_shifts.resize(channels * slab.energies.size() * slab.species.size());
  std::vector<int> wanted;
  for (int species = 0; species < count(problem_.species); ++species) {
    if (slab.species.holds(species) || sources_of_.count(species) > 0) wanted.push_back(species);
  }
  const int at_once = problem_.contour ? 1 : slab.energies.size();
  for (int first = 0; first < slab.energies.size(); first += at_once) {
    for_each_(at_once * count(wanted), [&](int task) {
      const int energy = first + task / count(wanted);
      const int index = wanted[task % count(wanted)];
      const Species& species = problem_.species[index];
      const std::vector<Channel> solved =
          scatter(species.potential(slab.spin), species.radius,
                  problem_.energies[slab.energies.first + energy],
                  {problem_.lmax, problem_.relativistic, with_density_});
      for (std::size_t l = 0; l < channels && slab.species.holds(index); ++l)
        slab.phase_shifts[(energy * slab.species.size() + index - slab.species.first) * channels +
                          l] = solved[l].phase_shift;
      if (sources_of_.count(index) == 0) return;
      for (const int source : sources_of_.at(index))
        add_source(slab, energy, source, solved, traces);
    });
  }
}

void Observables::add_source(GreenSlab& slab, int energy, int source,
                             const std::vector<Channel>& channels,
                             const std::vector<Scalar>& traces) {
  const double per_trace = -2 / pi / problem_.spins;
  const std::size_t entry = static_cast<std::size_t>(energy) * slab.sources.size() + source;
  for (int l = 0; l < count(channels); ++l) {
    const std::size_t at = entry * channels.size() + l;
    const Scalar trace = channels[l].integrals.trace(l, traces[at]);
    slab.dos[at] = per_trace * trace.imag();
    if (!std::isfinite(slab.dos[at])) slab.status[entry] = Outcome::not_finite;
    if (!problem_.contour) continue;
    const Scalar weight = per_trace * problem_.weights[slab.energies.first + energy];
    sites_.charges[slab.spin][source * channels.size() + l] += (weight * trace).imag();
    for (std::size_t radius = 0; radius < channels[l].profile.size(); ++radius) {
      sites_.density[slab.spin][source * channels[l].profile.size() + radius] +=
          (weight * channels[l].profile[radius].trace(l, traces[at])).imag() / (4 * pi);
    }
  }
}

}  // namespace kokkr::detail
