#include <kokkr/kkr/truncation.hpp>

namespace kokkr::detail {
namespace {

/// Far from the axis, what has leaked is also damped on its way back.
double broadening_of(Scalar energy) {
  return std::pow(std::max(energy.imag(), 0.002), 0.85) * (1 + 4 * energy.imag());
}

}  // namespace

Scalar wall_term(int l, const Hoppings& hoppings, Scalar dt, const Channel& channel) {
  return std::sqrt(hoppings.squared(l, l)) * std::abs(dt) * absorbing_phase(dt, channel);
}

double cluster_error(const std::vector<double>& leak, const std::vector<Scalar>& barrier,
                     const std::vector<Channel>& channels, Scalar energy) {
  const auto hopping = [&](std::size_t l) {
    return std::norm(channels[l].t - barrier[l]) / std::abs(channels[l].integrals.weight);
  };
  double squared = 0;
  for (std::size_t k = 0; k < leak.size(); ++k)
    squared += hopping(k / channels.size()) * leak[k] * hopping(k % channels.size());
  return 1.1 * std::sqrt(squared) / count(leak) / broadening_of(energy);
}

double likely_cluster_error(double leak, int lmax, Scalar energy) {
  return leak / 3 / std::pow(lmax + 1, 1.5) / broadening_of(energy);
}

double mesh_error(const Structure& structure, const KMesh& mesh, Scalar energy) {
  const Scalar k = wave_number(energy);
  double error = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double period = mesh[axis] * length(structure.cell[axis]);
    const double spread = std::pow(1 + std::abs(k) * period, (structure.dimensions() - 1) / 2.0);
    if (structure.periodic[axis]) error += 4 * std::exp(-k.imag() * period) / spread;
  }
  return error;
}

}  // namespace kokkr::detail
