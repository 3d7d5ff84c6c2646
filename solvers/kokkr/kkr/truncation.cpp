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

double cluster_error(const ReferenceSystem& reference, int index_of_shape,
                     const std::vector<Scalar>& green, Scalar energy) {
  const ClusterShape& shape = reference.clusters().shape(index_of_shape);
  if (shape.outside.empty()) return 0;
  const std::vector<Barrier>& barriers = shape.barriers;
  const int lmax = reference.lmax();
  std::vector<std::vector<Scalar>> t(barriers.size());
  for (std::size_t site = 0; site < t.size(); ++site)
    t[site] = reference.t_of(barriers[site], energy);
  const int size = (lmax + 1) * (lmax + 1);
  const Scalar k = wave_number(energy);

  double leak = 0;
  for (const Vector3& outside : shape.outside) {
    std::vector<Scalar> waves(size);  // there, for each L of the centre
    for (std::size_t site = 0; site < barriers.size(); ++site) {
      const Vector3 way = outside - barriers[site].position;
      const std::vector<Scalar> h = hankel(lmax, k * length(way));
      const std::vector<double> y = real_harmonics(lmax, way);
      for (int index = 0; index < size; ++index) {
        const Scalar outgoing = std::sqrt(4 * pi) * k * h[degree(index)] * y[index];
        const Scalar scattered = outgoing * t[site][degree(index)];
        if (site == 0) waves[index] += outgoing;
        cblas_zaxpy(size, &scattered, &green[(site * size + index) * size], 1, waves.data(), 1);
      }
    }
    for (int index = 0; index < size; ++index)
      leak +=
          std::norm(waves[index]) * std::abs(t[0][0] * t[0][degree(index)]) / count(shape.outside);
  }
  return 2.8 / size * std::sqrt(leak) / std::pow(std::max(energy.imag(), 0.002), 0.85);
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
