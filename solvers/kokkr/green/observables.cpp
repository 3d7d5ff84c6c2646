#include <map>

#include <kokkr/green/observables.hpp>

namespace kokkr::detail {

Observables::Observables(const Geometry& atoms, const Potentials& spheres, const Energies& all,
                         double shell_width, SiteResults listed, bool with_density,
                         ForEach for_each)
    : geometry(atoms),
      potentials(spheres),
      energies(all),
      sites(std::move(listed)),
      interstitial(sites.sources.size()),
      shell_width_(shell_width),
      with_density_(with_density && energies.is_contour()),
      for_each_(std::move(for_each)) {
  std::map<int, Uses> uses;
  for (int k = 0; k < count(sites.sources); ++k)
    uses[geometry.species_of(sites.sources[k])].sources.push_back(k);
  for (int k = 0; k < count(sites.species); ++k) uses[sites.species[k]].phase_shifts = k;
  species_.assign(uses.begin(), uses.end());

  const std::size_t size = sites.sources.size();
  sites.zone_sites.resize(size);
  if (energies.is_contour())
    sites.charges.assign(potentials.spins, std::vector<double>(size * (geometry.options.lmax + 1)));
  if (energies.is_contour()) sites.band_energies.resize(size);
  if (with_density_)
    sites.density.assign(potentials.spins, std::vector<double>(size * density_radii));
}

// A contour's sums go in the order of its energies, so that threads do not change their rounding.
void Observables::add(GreenSlab& slab, const std::vector<Scalar>& traces) {
  const int lmax = geometry.options.lmax;
  slab.dos.resize(traces.size());
  slab.phase_shifts.resize(sites.species.size() * slab.energies.size() * (lmax + 1));

  const int at_once = energies.is_contour() ? 1 : slab.energies.size();
  for (int first = 0; first < slab.energies.size(); first += at_once) {
    for_each_(at_once * count(species_), [&](int task) {
      const int energy = first + task / count(species_);
      const auto& [index, uses] = species_[task % count(species_)];
      const Species& species = potentials.species[index];
      const std::vector<Channel> channels = scatter(species.potential(slab.spin), species.radius,
                                                    energies.points[slab.energies.first + energy],
                                                    {lmax, potentials.relativistic, with_density_});
      for (int l = 0; l <= lmax && uses.phase_shifts >= 0; ++l)
        slab.phase_shifts[(energy * sites.species.size() + uses.phase_shifts) * (lmax + 1) + l] =
            channels[l].phase_shift;
      for (const int source : uses.sources) add_source(slab, energy, source, channels, traces);
      if (shell_width_ != 0) add_shell(slab, energy, species.radius, uses, channels, traces);
    });
  }
}

void Observables::add_shell(const GreenSlab& slab, int energy, double radius, const Uses& uses,
                            const std::vector<Channel>& channels,
                            const std::vector<Scalar>& traces) {
  const Scalar weight = -2 / pi / potentials.spins * energies.weights[slab.energies.first + energy];
  for (int l = 0; l < count(channels); ++l) {
    const WaveProducts shell =
        in_shell(l, channels[l].t, energies.points[slab.energies.first + energy], radius,
                 std::max(radius + shell_width_, radius / 2));
    for (const int source : uses.sources) {
      const Scalar trace = traces[(energy * sites.sources.size() + source) * channels.size() + l];
      interstitial[source] += (weight * shell.trace(l, trace)).imag();
    }
  }
}

void Observables::add_source(GreenSlab& slab, int energy, int source,
                             const std::vector<Channel>& channels,
                             const std::vector<Scalar>& traces) {
  const double per_trace = -2 / pi / potentials.spins;
  const std::size_t entry = static_cast<std::size_t>(energy) * sites.sources.size() + source;
  for (int l = 0; l < count(channels); ++l) {
    const std::size_t at = entry * channels.size() + l;
    const Scalar trace = channels[l].integrals.trace(l, traces[at]);
    slab.dos[at] = per_trace * trace.imag();
    if (!std::isfinite(slab.dos[at])) slab.status[entry] = Outcome::not_finite;
    if (!energies.is_contour()) continue;
    const Scalar weight = per_trace * energies.weights[slab.energies.first + energy];
    sites.charges[slab.spin][source * channels.size() + l] += (weight * trace).imag();
    sites.band_energies[source] +=
        (weight * energies.points[slab.energies.first + energy] * trace).imag();
    for (std::size_t radius = 0; radius < channels[l].profile.size(); ++radius) {
      sites.density[slab.spin][source * channels[l].profile.size() + radius] +=
          (weight * channels[l].profile[radius].trace(l, traces[at])).imag() / (4 * pi);
    }
  }
}

}  // namespace kokkr::detail
