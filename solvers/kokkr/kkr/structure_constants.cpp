#include <map>
#include <mutex>

#include <kokkr/kkr/structure_constants.hpp>

namespace kokkr::detail {
namespace {

/// Every energy's lattice sum needs them, so they are found once.
const std::vector<Gaunt>& kept_gaunt_coefficients(int lmax) {
  static std::mutex guard;
  static std::map<int, std::vector<Gaunt>> kept;
  const std::scoped_lock lock(guard);
  std::vector<Gaunt>& coefficients = kept[lmax];
  if (coefficients.empty()) coefficients = gaunt_coefficients(lmax);
  return coefficients;
}

}  // namespace

StructureConstants::StructureConstants(int lmax)
    : lmax_(lmax), terms_(kept_gaunt_coefficients(lmax)) {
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

// The part between the sites is symmetric.
SmallMatrix StructureConstants::matrix(Scalar energy, const std::vector<Vector3>& places,
                                       int sites) const {
  const int size = (lmax_ + 1) * (lmax_ + 1);
  SmallMatrix g(count(places) * size, sites * size);
  for (int m = 0; m < sites; ++m) {
    for (int n = m + 1; n < count(places); ++n) {
      const std::vector<Scalar> block = (*this)(energy, places[n] - places[m]);
      for (int i = 0; i < size; ++i) {
        for (int j = 0; j < size; ++j) {
          g(n * size + i, m * size + j) = block[i * size + j];
          if (n < sites) g(m * size + j, n * size + i) = block[i * size + j];
        }
      }
    }
  }
  return g;
}

void StructureConstants::add(const Scalar* waves, Scalar* block, std::size_t row_stride,
                             std::size_t column_stride) const {
  for (const Gaunt& term : terms_)
    block[term.first * row_stride + term.second * column_stride] += term.value * waves[term.third];
}

}  // namespace kokkr::detail
