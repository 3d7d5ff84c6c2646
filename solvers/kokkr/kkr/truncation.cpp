#include <kokkr/kkr/truncation.hpp>
#include <kokkr/math/harmonics.hpp>
#include <kokkr/math/lapack.hpp>

namespace kokkr::detail {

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

double cluster_error(const ClusterShape& shape, const BarrierTable& table, int index_of_energy,
                     const std::vector<Scalar>& green) {
  if (shape.outside.empty()) return 0;
  const std::vector<Barrier>& barriers = shape.barriers;
  const int lmax = count(table.t(barriers[0], index_of_energy)) - 1;
  const int size = (lmax + 1) * (lmax + 1);
  const int order = count(barriers) * size;
  const std::vector<Scalar> t = table.t_of_rows(barriers, index_of_energy);
  const Scalar energy = table.energies()[index_of_energy];
  const Scalar k = wave_number(energy);
  const SolidHarmonics harmonics(lmax);
  std::vector<double> y(size);

  // At each site outside, for each L of the centre: the direct wave, and what the barriers add.
  std::vector<Scalar> waves;
  std::vector<Scalar> scattered;
  scattered.reserve(shape.outside.size() * order);
  for (const Vector3& outside : shape.outside) {
    for (int site = 0; site < count(barriers); ++site) {
      const Vector3 way = outside - barriers[site].position;
      const std::vector<Scalar> h = hankel(lmax, k * length(way));
      harmonics(unit(way), y.data());
      for (int l = 0; l <= lmax; ++l) {
        const Scalar radial = std::sqrt(4 * pi) * k * h[l];
        const Scalar after = radial * t[site * size + l * l];
        for (int index = l * l; index < (l + 1) * (l + 1); ++index) {
          if (site == 0) waves.push_back(radial * y[index]);
          scattered.push_back(after * y[index]);
        }
      }
    }
  }
  const Scalar one = 1;
  cblas_zgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count(shape.outside), size, order, &one,
              scattered.data(), order, green.data(), size, &one, waves.data(), size);

  double leak = 0;
  for (int index = 0; index < size; ++index) {
    const double weight = std::abs(t[0] * t[index]) / count(shape.outside);
    for (int at = index; at < count(waves); at += size) leak += weight * std::norm(waves[at]);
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
