#include <utility>

#include <kokkr/math/small_matrix.hpp>
#include <kokkr/scf/dielectric.hpp>

namespace kokkr::detail {
namespace {

/// One sphere under the residual, and under a constant v besides.
class SphereResponse {
 public:
  SphereResponse() = default;
  SphereResponse(const SphereMesh& mesh, const SphereDensity& density,
                 const std::vector<Radial>& residual) {
    const std::size_t channels = density.at_fermi[0].size();
    std::vector<double> matrix(channels * channels);  // 1 / D + K
    std::vector<double> force(channels);
    for (std::size_t l = 0; l < channels; ++l) {
      double softness = 0;
      for (const std::vector<FermiStates>& spin : density.at_fermi) softness += spin[l].softness;
      Radial shape(SphereMesh::points);
      for (std::size_t spin = 0; spin < residual.size(); ++spin) {
        const FermiStates& states = density.at_fermi[spin][l];
        add_scaled(shape, states.softness / softness, states.shape);
        force[l] -= states.softness / softness * mesh.integral(states.shape, residual[spin]);
      }
      potentials_.push_back(mesh.hartree_potential(shape));
      for (std::size_t other = 0; other <= l; ++other)
        matrix[l * channels + other] = matrix[other * channels + l] =
            mesh.integral(shape, potentials_[other]);
      matrix[l * (channels + 1)] += 1 / softness;
    }
    moved_ = least_squares(matrix, force);
    per_shift_ = least_squares(matrix, std::vector<double>(channels, 1));
  }

  /// Its charge changes by `moved` - `capacity` v.
  double moved() const { return std::accumulate(moved_.begin(), moved_.end(), 0.0); }
  double capacity() const { return std::accumulate(per_shift_.begin(), per_shift_.end(), 0.0); }

  void add_hartree(double v, Radial& field) const {
    for (std::size_t l = 0; l < moved_.size(); ++l)
      add_scaled(field, moved_[l] - v * per_shift_[l], potentials_[l]);
  }

 private:
  std::vector<Radial> potentials_;  // of one electron of each l
  std::vector<double> moved_, per_shift_;
};

/// The neutral charges q with q = moved - capacity (Madelung q - dE_F), by conjugate gradients.
class ChargeBalance {
 public:
  ChargeBalance(const Cell& cell, std::vector<double> moved, std::vector<double> capacity)
      : potentials(moved.size()),
        cell_(cell),
        capacity_(std::move(capacity)),
        rest_(std::move(moved)) {
    for (int k = 0; k < cell.spheres(); ++k) rest_[k] /= capacity_[k];
    std::vector<double> direction = neutral_step();
    double size = product(rest_, direction);
    const double enough = 1e-8 * size + 1e-30;
    for (int iteration = 0; size > enough && iteration < 1000; ++iteration) {
      const std::vector<double> felt = cell.madelung(direction);
      std::vector<double> change = felt;
      for (int k = 0; k < cell.spheres(); ++k) change[k] += direction[k] / capacity_[k];
      const double curvature = product(direction, change);
      if (!(curvature > 0)) break;
      add_scaled(potentials, size / curvature, felt);
      add_scaled(rest_, -size / curvature, change);
      std::vector<double> next = neutral_step();
      const double before = std::exchange(size, product(rest_, next));
      add_scaled(next, size / before, direction);
      direction = std::move(next);
    }
  }

  std::vector<double> potentials;  // Madelung q
  double fermi = 0;

 private:
  double product(const std::vector<double>& a, const std::vector<double>& b) const {
    double sum = 0;
    for (int k = 0; k < cell_.spheres(); ++k) sum += cell_.sites[k] * a[k] * b[k];
    return sum;
  }

  /// Moves the Fermi level so that what is left over would charge no cell.
  std::vector<double> neutral_step() {
    const double shift =
        -product(capacity_, rest_) / product(capacity_, std::vector<double>(rest_.size(), 1));
    fermi += shift;
    std::vector<double> step(rest_.size());
    for (int k = 0; k < cell_.spheres(); ++k) step[k] = capacity_[k] * (rest_[k] += shift);
    return step;
  }

  const Cell& cell_;
  std::vector<double> capacity_, rest_;  // the second in Ry
};

}  // namespace

Trial screened(const Cell& cell, const CellDensity& density, const Trial& residual, double share) {
  std::vector<SphereResponse> responses(cell.own.size());
  std::vector<double> moved(cell.own.size());
  std::vector<double> capacity(cell.own.size());
  cell.for_each_own([&](int k) {
    responses[k] = {cell.own[k].mesh, density.own[k], residual.fields[k]};
    moved[k] = responses[k].moved();
    capacity[k] = responses[k].capacity();
  });
  const ChargeBalance balance(cell, cell.gather(moved), cell.gather(capacity));

  Trial change = residual;
  const Radial ones(SphereMesh::points, 1);
  cell.for_each_own([&](int k) {
    const double madelung = balance.potentials[cell.own[k].index];
    for (Radial& field : change.fields[k]) {
      responses[k].add_hartree(madelung - balance.fermi, field);
      add_scaled(field, madelung, ones);
    }
  });
  const double zero =
      cell.shell_mean(change.fields, false) - cell.shell_mean(residual.fields, false);
  for (std::vector<Radial>& spins : change.fields) {
    for (Radial& field : spins) add_scaled(field, -zero, ones);
  }
  for (int k = 0; k < count(change.fringe); ++k)
    change.fringe[k] += balance.potentials[cell.spheres() + k] - zero;
  change.fermi = balance.fermi - zero;
  change.multiply(share);
  change.fermi += residual.fermi;
  return change;
}

}  // namespace kokkr::detail
