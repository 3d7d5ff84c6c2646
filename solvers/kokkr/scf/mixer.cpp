#include <kokkr/math/small_matrix.hpp>
#include <kokkr/scf/dielectric.hpp>
#include <kokkr/scf/mixer.hpp>

namespace kokkr::detail {
namespace {

constexpr int depth = 8;
double knob(const char* name, double value) {
  const char* t = std::getenv(name);
  return t ? std::atof(t) : value;
}
const double mixed_share = knob("ALPHA", 0.7);

/// In Ry. If the Fermi level is further off, the density says little about the potential.
const double far_shift = knob("FAR", 0.08);
/// In Ry. No step of the potential is longer.
const double longest_step = knob("STEP", 0.15);
const double linear_range = knob("LINEAR", 0.3);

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

/// The c for which residual - sum c difference is least.
std::vector<double> best_combination(const Cell& cell, const std::deque<Mixer::Entry>& differences,
                                     const Trial& residual) {
  const std::size_t size = differences.size();
  std::vector<double> products(size * size);
  std::vector<double> wanted(size);
  for (std::size_t a = 0; a < size; ++a) {
    wanted[a] = mean_product(cell, differences[a].residual, residual);
    for (std::size_t b = 0; b <= a; ++b)
      products[a * size + b] = products[b * size + a] =
          mean_product(cell, differences[a].residual, differences[b].residual);
    products[a * (size + 1)] = products[a * (size + 1)] * (1 + knob("RIDGE", 1e-5)) + 1e-30;
  }
  return least_squares(products, wanted);
}

}  // namespace

Trial Mixer::next(const Cell& cell, const CellDensity& density, const Trial& input,
                  const OutputPotential& output) {
  // A narrow band throws the Fermi level from side to side.
  if (density.shift * last_shift < 0 && std::abs(density.shift) > reach / 2)
    reach = std::max(reach / 2, 0.005);
  last_shift = density.shift;
  Entry best{input, output.residual};
  if (std::abs(density.shift) > far_shift) {
    differences.clear();
    last.clear();
    best.input.fermi -= std::clamp(density.shift, -reach, reach);
    return best.input;
  }

  if (output.size > linear_range) {
    differences.clear();
  } else if (!last.empty()) {
    Entry& difference = differences.emplace_back(std::move(last[0]));
    difference.input.add(-1, input);
    difference.residual.add(-1, output.residual);
    if (count(differences) > depth) differences.pop_front();
  }
  last.assign(output.size > linear_range ? 0 : 1, best);
  const std::vector<double> weights = differences.empty()
                                          ? std::vector<double>()
                                          : best_combination(cell, differences, output.residual);
  for (int k = 0; k < count(weights); ++k) {
    best.input.add(-weights[k], differences[k].input);
    best.residual.add(-weights[k], differences[k].residual);
  }

  Trial& step = best.input;
  step.add(1, screened(cell, density, best.residual, mixed_share));
  step.add(-1, input);
  const double size = std::sqrt(mean_product(cell, step, step));
  if (size > longest_step) step.multiply(longest_step / size);
  step.add(1, input);
  return std::move(step);
}

}  // namespace kokkr::detail
