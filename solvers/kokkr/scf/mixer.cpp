#include <kokkr/math/small_matrix.hpp>
#include <kokkr/scf/dielectric.hpp>
#include <kokkr/scf/mixer.hpp>

namespace kokkr::detail {
namespace {

constexpr int depth = 8;
constexpr double mixed_share = 0.8;

/// In Ry. If the Fermi level is further off, the density says little about the potential.
constexpr double far_shift = 0.08;

/// In Ry. No step is longer, and one that would be is beyond what differences can tell.
constexpr double longest_mixing_step = 0.15;

/// Keeps differences that are nearly dependent from getting huge weights.
constexpr double ridge = 1e-5;

/// With the weight r dr, between that of the volume and that of the d electrons.
double own_product(const Cell& cell, int k, const Trial& a, const Trial& b) {
  const SphereMesh& mesh = cell.own[k].mesh;
  double sum = 0;
  for (int spin = 0; spin < cell.spins(); ++spin) {
    for (int i = 0; i < SphereMesh::points; ++i)
      sum += mesh.weight(i) * mesh.r[i] * a.fields[k][spin][i] * b.fields[k][spin][i];
  }
  return cell.own[k].sites *
         (2 * sum / (cell.spins() * mesh.radius() * mesh.radius()) + a.fermi * b.fermi);
}

double mean_product(const Cell& cell, const Trial& a, const Trial& b) {
  return cell.sum([&](int k) { return own_product(cell, k, a, b); }) /
         (cell.structure().sites() - cell.structure().fringe);
}

/// The c for which step - sum c difference is least.
std::vector<double> best_combination(const Cell& cell, const std::deque<Mixer::Entry>& differences,
                                     const Trial& step) {
  const std::size_t size = differences.size();
  std::vector<double> products(size * size);
  std::vector<double> wanted(size);
  for (std::size_t a = 0; a < size; ++a) {
    wanted[a] = mean_product(cell, differences[a].step, step);
    for (std::size_t b = 0; b <= a; ++b)
      products[a * size + b] = products[b * size + a] =
          mean_product(cell, differences[a].step, differences[b].step);
    products[a * (size + 1)] = products[a * (size + 1)] * (1 + ridge) + 1e-30;
  }
  return least_squares(products, wanted);
}

}  // namespace

Trial Mixer::next(const Cell& cell, const CellDensity& density, const Trial& input,
                  const Trial& residual) {
  // A narrow band throws the Fermi level from side to side.
  if (density.shift * last_shift < 0 && std::abs(density.shift) > reach / 2)
    reach = std::max(reach / 2, 0.005);
  last_shift = density.shift;
  Entry best{input, screened(cell, density, residual, mixed_share)};
  distance = std::sqrt(mean_product(cell, best.step, best.step));
  const bool is_far = std::abs(density.shift) > far_shift;
  if (is_far || distance > longest_mixing_step) {
    differences.clear();
    last.clear();
  }
  if (is_far) {
    best.input.fermi -= std::clamp(density.shift, -reach, reach);
    return std::move(best.input);
  }

  if (!last.empty()) {
    Entry& difference = differences.emplace_back(std::move(last[0]));
    difference.input.add(-1, input);
    difference.step.add(-1, best.step);
    if (count(differences) > depth) differences.pop_front();
  }
  last.assign(distance > longest_mixing_step ? 0 : 1, best);
  const std::vector<double> weights =
      differences.empty() ? std::vector<double>() : best_combination(cell, differences, best.step);
  Trial& step = best.step;
  for (int k = 0; k < count(weights); ++k) {
    step.add(-weights[k], differences[k].input);
    step.add(-weights[k], differences[k].step);
  }
  const double size = std::sqrt(mean_product(cell, step, step));
  best.input.add(std::min(1.0, longest_mixing_step / size), step);
  return std::move(best.input);
}

}  // namespace kokkr::detail
