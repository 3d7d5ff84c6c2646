#include <kokkr/kkr/truncation.hpp>

namespace kokkr::detail {
namespace {

/// Far from the axis, what has leaked is also damped on its way back.
double broadening_of(Scalar energy) {
  return std::pow(std::max(energy.imag(), 0.002), 0.85) * (1 + 4 * energy.imag());
}

}  // namespace

std::vector<double> hoppings(int lmax, const std::vector<Scalar>& green) {
  const std::size_t size = (lmax + 1UL) * (lmax + 1UL);
  std::vector<double> by_l;
  for (std::size_t l = 0; l * l < size; ++l) {
    double squared = 0;
    for (std::size_t block = size * size; block < green.size(); block += size * size) {
      for (std::size_t row = l * l; row < (l + 1) * (l + 1); ++row) {
        for (std::size_t column = l * l; column < (l + 1) * (l + 1); ++column)
          squared += std::norm(green[block + row * size + column]);
      }
    }
    by_l.push_back(std::sqrt(squared / static_cast<double>(2 * l + 1)));
  }
  return by_l;
}

Scalar wall_term(double hopping, Scalar dt, const Channel& channel) {
  const Scalar phase = std::polar(1.0, std::arg(channel.integrals.weight * std::conj(dt)));
  return imaginary_unit * hopping * std::abs(dt) * phase;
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
