#include <kokkr/scf/density.hpp>

namespace kokkr::detail {
namespace {

/// In states per Ry. A gap has none, but something must take up an excess.
constexpr double fewest_states = 1e-3;

/// T S = (pi k T)^2 / 3 sum c_j n(z_j), with the density of states n at the lowest poles z_j. Four
/// conditions make this Sommerfeld's expansion to the fourth power. The fifth fits it to the
/// entropy of one sharp level, which it then meets to 0.04 k wherever that lies.
constexpr std::array entropy_weights{3.04, -6.21, 8.09, -5.21, 1.29};

class ValenceSink final : public GreenSink {
 public:
  ValenceSink(const Cell& cell, const Energies& contour, int poles)
      : row_(cell.own.size() * cell.channels()),
        last_(contour.size() - 1),
        poles_(poles),
        dos_(cell.spins() * row_ * poles) {}

  void take(const GreenSlab& slab, const SiteResults& /*sites*/) override {
    for (int energy = std::max(slab.energies.first, last_ + 1 - poles_); energy < slab.energies.end;
         ++energy)
      std::copy_n(slab.dos.data() + (energy - slab.energies.first) * row_, row_,
                  dos_.data() + (slab.spin * poles_ + last_ - energy) * row_);
  }
  void take(const SiteResults& sites) override { results = sites; }

  /// Poles count upwards from the real axis, and `channel` is [sphere][l].
  double states(int spin, int pole, int channel) const {
    return std::max(fewest_states, dos_[(spin * poles_ + pole) * row_ + channel]);
  }

  /// As the entropy sees them.
  double warm_states(int spin, int channel) const {
    double sum = 0;
    for (int pole = 0; pole < count(entropy_weights); ++pole)
      sum += entropy_weights[pole] * dos_.at((spin * poles_ + pole) * row_ + channel);
    return sum;
  }

  SiteResults results;

 private:
  std::size_t row_;
  int last_, poles_;
  std::vector<double> dos_;
};

void add_core(const SphereStates& states, const CoreShells& core, double spins_in_one, Radial& u,
              double& level_sum) {
  for (int l = 0; l < count(core); ++l) {
    for (int nodes = 0; nodes < core[l]; ++nodes) {
      const SphereStates::Level level = states.core_level(l, nodes);
      add_scaled(u, spins_in_one * (2 * l + 1), level.density);
      level_sum += spins_in_one * (2 * l + 1) * level.energy;
    }
  }
}

}  // namespace

CellDensity find_density(const Cell& cell, const SpinFields& fields, const Potentials& potentials,
                         const ValenceWindow& window, const Energies& contour, int poles,
                         const RecordStore& store) {
  ValenceSink valence(cell, contour, poles);
  CellDensity density;
  density.summary = cell.solver.collect(potentials, contour, store, &valence, false);
  cell.solver.setting().phases.enter("spheres");
  density.own.resize(cell.own.size());
  const int channels = cell.channels();
  density.excess = cell.sum([&](int k) {
    const Sphere& sphere = cell.own[k];
    SphereDensity& own = density.own[k];
    own.level_sum = valence.results.band_energies[k];
    double excess = -sphere.z;
    for (int spin = 0; spin < cell.spins(); ++spin) {
      Radial& u = own.u.emplace_back(SphereMesh::points);
      for (int i = 0; i < count(u); ++i)
        u[i] = 4 * pi * sphere.mesh.r[i] * sphere.mesh.r[i] *
               valence.results.density[spin][k * u.size() + i];
      const SphereStates states = cell.states_of(k, fields[k][spin]);
      add_core(states, window.cores[sphere.z], 2.0 / cell.spins(), u, own.level_sum);
      excess += sphere.mesh.integral(u);
      own.at_fermi.emplace_back();
      for (int l = 0; l < channels; ++l) {
        own.charges.push_back(valence.results.charges[spin][k * channels + l]);
        double softness = 0;
        for (int pole = 0; pole < poles; ++pole)
          softness = std::max(softness, valence.states(spin, pole, k * channels + l));
        own.at_fermi[spin].push_back({states.shape(l, contour.fermi), 0, softness});
      }
    }
    return sphere.sites * excess;
  });

  density.heat = std::pow(pi * boltzmann * cell.options.temperature, 2) / 3 * cell.sum([&](int k) {
    double states = 0;
    for (int at = 0; at < cell.spins() * channels; ++at)
      states += valence.warm_states(at / channels, k * channels + at % channels);
    return cell.own[k].sites * states;
  });

  // A long shift needs the states as a higher pole sees them, over a wider range.
  for (int pole = 0; pole < poles; ++pole) {
    density.shift = density.excess / cell.sum([&](int k) {
      double states = 0;
      for (int at = 0; at < cell.spins() * channels; ++at)
        states += density.own[k].at_fermi[at / channels][at % channels].states =
            valence.states(at / channels, pole, k * channels + at % channels);
      return cell.own[k].sites * states;
    });
    if (std::abs(density.shift) < contour.points[contour.size() - 1 - pole].imag()) break;
  }
  cell.for_each_own([&](int k) {
    SphereDensity& own = density.own[k];
    for (int at = 0; at < cell.spins() * channels; ++at) {
      const FermiStates& channel = own.at_fermi[at / channels][at % channels];
      add_scaled(own.u[at / channels], -density.shift * channel.states, channel.shape);
      own.charges[at] -= density.shift * channel.states;
    }
  });
  return density;
}

}  // namespace kokkr::detail
