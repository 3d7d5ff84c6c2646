#include <kokkr/kkr/structure_constants.hpp>

namespace kokkr::detail {

StructureConstants::StructureConstants(int lmax) : lmax_(lmax), terms_(gaunt_coefficients(lmax)) {
  for (Gaunt& term : terms_) {
    if ((degree(term.first) - degree(term.second) + degree(term.third)) % 4 != 0) term.value *= -1;
  }
}

std::vector<Scalar> StructureConstants::operator()(Scalar energy, const Vector3& separation) const {
  const Scalar k = wave_number(energy);
  const std::vector<Scalar> h = hankel(2 * lmax_, k * length(separation));
  const std::vector<double> y = real_harmonics(2 * lmax_, separation);
  std::vector<Scalar> waves(y.size());
  for (int index = 0; index < count(y); ++index) {
    waves[index] = -4 * pi * imaginary_unit * k * h[degree(index)] * y[index];
  }
  const int size = (lmax_ + 1) * (lmax_ + 1);
  std::vector<Scalar> block(static_cast<std::size_t>(size) * size);
  add(waves.data(), block.data(), size, 1);
  return block;
}

void StructureConstants::add(const Scalar* waves, Scalar* block, std::size_t row_stride,
                             std::size_t column_stride) const {
  for (const Gaunt& term : terms_)
    block[term.first * row_stride + term.second * column_stride] += term.value * waves[term.third];
}

}  // namespace kokkr::detail
