#include <kokkr/kkr/truncation.hpp>
#include <kokkr/math/harmonics.hpp>
#include <kokkr/math/lapack.hpp>

namespace kokkr::detail {

std::vector<Scalar> wall_terms(const std::vector<Scalar>& green, const std::vector<Scalar>& dt,
                               const std::vector<Channel>& channels) {
  const std::size_t size = dt.size() * dt.size();
  std::vector<Scalar> terms;
  for (std::size_t l = 0; l < dt.size(); ++l) {
    double squared = 0;
    for (std::size_t block = size * size; block < green.size(); block += size * size) {
      for (std::size_t row = l * l; row < (l + 1) * (l + 1); ++row) {
        for (std::size_t column = l * l; column < (l + 1) * (l + 1); ++column)
          squared += std::norm(green[block + row * size + column]);
      }
    }
    const double hopping = std::sqrt(squared / static_cast<double>(2 * l + 1));
    const Scalar phase = std::polar(1.0, std::arg(channels[l].integrals.weight * std::conj(dt[l])));
    terms.push_back(imaginary_unit * hopping * std::abs(dt[l]) * phase);
  }
  return terms;
}

double cluster_error(const std::vector<Barrier>& barriers, const std::vector<Scalar>& green,
                     const std::vector<Scalar>& t_ref, Scalar energy) {
  constexpr int directions = 14;
  const int lmax = count(t_ref) - 1;
  const int size = (lmax + 1) * (lmax + 1);
  const Scalar k = wave_number(energy);
  double outermost = 0;
  for (const Barrier& barrier : barriers) outermost = std::max(outermost, length(barrier.position));

  double leak = 0;
  for (int direction = 0; direction < directions; ++direction) {
    const double z = 1 - (2 * direction + 1.0) / directions;
    const Scalar xy = std::polar(std::sqrt(1 - z * z), pi * (3 - std::sqrt(5.0)) * direction);
    const Vector3 outside =
        (outermost + 1.2 * barriers[0].radius) * Vector3{xy.real(), xy.imag(), z};
    std::vector<Scalar> waves(size);  // there, for each L of the centre
    for (std::size_t site = 0; site < barriers.size(); ++site) {
      const Vector3 way = outside - barriers[site].position;
      const std::vector<Scalar> h = hankel(lmax, k * length(way));
      const std::vector<double> y = real_harmonics(lmax, way);
      for (int index = 0; index < size; ++index) {
        const Scalar outgoing = std::sqrt(4 * pi) * k * h[degree(index)] * y[index];
        const Scalar scattered = outgoing * t_ref[degree(index)];
        if (site == 0) waves[index] += outgoing;
        cblas_zaxpy(size, &scattered, &green[(site * size + index) * size], 1, waves.data(), 1);
      }
    }
    for (int index = 0; index < size; ++index)
      leak += std::norm(waves[index]) * std::abs(t_ref[0] * t_ref[degree(index)]) / directions;
  }
  return 0.55 * std::sqrt(leak) / std::pow(std::max(energy.imag(), 0.002), 0.85);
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
