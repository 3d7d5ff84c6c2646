#include <kokkr/kkr/scaling.hpp>
#include <kokkr/math/harmonics.hpp>

namespace kokkr::detail {

Hoppings::Hoppings(int lmax, const std::vector<Scalar>& green) {
  const std::size_t size = (lmax + 1UL) * (lmax + 1UL);
  std::vector<double> sums(size * size);
  for (std::size_t block = sums.size(); block < green.size(); block += sums.size()) {
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += std::norm(green[block + k]);
  }
  own_.resize(lmax + 1);
  squares_.resize(size);
  for (int row = 0; row < static_cast<int>(size); ++row) {
    const int l = degree(row);
    own_[l] += green[row * (size + 1)] / (2.0 * l + 1);
    for (int column = 0; column < static_cast<int>(size); ++column)
      squares_[l * own_.size() + degree(column)] += sums[row * size + column] / (2.0 * l + 1);
  }
}

Scalar absorbing_phase(Scalar dt, const Channel& channel) {
  return imaginary_unit * std::polar(1.0, std::arg(channel.integrals.weight * std::conj(dt)));
}

// The neighbours are taken to scatter as this site does, so that a row depends on no other.
Scalar orbital_scale(int l, const Hoppings& hoppings, const std::vector<Scalar>& dt,
                     const Channel& channel, Scalar energy) {
  double squared = 0;
  for (int other = 0; other < count(dt); ++other)
    squared += std::abs(dt[l] * dt[other]) * hoppings.squared(l, other);
  const Scalar half = (1.0 - dt[l] * hoppings.own(l)) / 2.0;
  const Scalar loss = std::sqrt(squared) * absorbing_phase(dt[l], channel);
  const Scalar root = std::sqrt(half * half + loss * loss);
  const bool is_outgoing = (root * std::conj(half + loss)).real() >= 0;
  return std::pow(is_outgoing ? half + root : half - root, -1 / (1 + 5 * energy.imag()));
}

}  // namespace kokkr::detail
