#include <kokkr/base/harmonics.hpp>
#include <kokkr/grid/projectors.hpp>
#include <kokkr/grid/stencil_plan.hpp>

namespace kokkr::detail {
namespace {

/// In radii. There the widest projector has fallen to 1e-9 of its height.
constexpr double projector_reach = 8.5;

constexpr int entries_of_part = 128;

/// Normalised; `index` counts from 0.
double radial_projector(const ProjectorShell& shell, int index, double r) {
  const int power = shell.l + 2 * index;
  const double x = r / shell.radius;
  return std::pow(x, power) * std::exp(-x * x / 2) *
         std::sqrt(2 / (std::pow(shell.radius, 3) * std::tgamma(power + 1.5)));
}

/// For each radial function and m, the Bloch sum over the atom's images.
std::vector<std::map<int, Scalar>> sample_shell(const ProjectorShell& shell, const Vector3& centre,
                                                const Domain& domain, const Vector3& k, int rank) {
  const Box& box = domain.box();
  const int orientations = 2 * shell.l + 1;
  std::vector<std::map<int, Scalar>> samples(shell.strength.size() * orientations);
  visit_sphere(box, centre, projector_reach * shell.radius, [&](Index3 at) {
    const Vector3 arm = box.position(at) - centre;
    const Index3 cell = box.wrap(at);
    if ((!domain.periodic() && cell != Index3{}) || domain.number(at) < 0 ||
        domain.owner(at) != rank)
      return;
    const std::vector<double> harmonics =
        real_harmonics(shell.l, length(arm) > 0 ? arm : Vector3{0, 0, 1});
    const Scalar factor = std::sqrt(box.point_volume()) * std::conj(bloch_phase(k, cell));
    for (int n = 0; n < count(samples); ++n) {
      samples[n][domain.number(at)] += factor *
                                       radial_projector(shell, n / orientations, length(arm)) *
                                       harmonics[shell.l * shell.l + n % orientations];
    }
  });
  return samples;
}

}  // namespace

Projectors::Projectors(const GridProblem& problem, const Domain& domain, const Vector3& k,
                       int rank) {
  std::map<int, Samples> by_point;
  for (const Nucleus& atom : problem.potential.atoms) {
    const auto shells = problem.projectors.find(atom.atomic_number);
    if (shells == problem.projectors.end()) continue;
    for (const ProjectorShell& shell : shells->second) {
      const int first = size_;
      const int orientations = 2 * shell.l + 1;
      for (const Samples& samples : sample_shell(shell, atom.position, domain, k, rank))
        add_projector(samples, by_point);
      for (int row = 0; row < size_ - first; ++row) {
        for (int column = row % orientations; column < size_ - first; column += orientations)
          couplings_.push_back({first + row, first + column,
                                shell.strength[row / orientations][column / orientations]});
      }
    }
  }
  for (const auto& [point, samples] : by_point) {
    spread_.begin_row(point);
    for (const auto& [projector, value] : samples) spread_.add(projector, value);
  }
}

void Projectors::add_projector(const Samples& samples, std::map<int, Samples>& by_point) {
  int entries = 0;
  for (const auto& [point, value] : samples) {
    if (entries++ % entries_of_part == 0) {
      parts_.begin_row(parts_.rows());
      projector_of_part_.push_back(size_);
    }
    parts_.add(point, std::conj(value));
    by_point[point][size_] = value;
  }
  ++size_;
}

std::vector<double> Projectors::coefficients(const std::vector<double>& parts, int lanes,
                                             Communicator& world) const {
  std::vector<double> overlaps(std::size_t{1} * size_ * lanes);
  for (std::size_t k = 0; k < parts.size(); ++k)
    overlaps[projector_of_part_[k / lanes] * lanes + k % lanes] += parts[k];
  overlaps = world.reduce(std::move(overlaps), Reduction::sum);
  std::vector<double> result(overlaps.size());
  for (const auto& [row, column, strength] : couplings_) {
    for (int lane = 0; lane < lanes; ++lane)
      result[row * lanes + lane] += strength * overlaps[column * lanes + lane];
  }
  return result;
}

}  // namespace kokkr::detail
