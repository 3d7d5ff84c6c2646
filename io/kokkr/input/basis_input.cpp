#include <fmt/format.h>

#include <kokkr/fft/fft.hpp>
#include <kokkr/input/grid_input.hpp>
#include <kokkr/planewave/sphere.hpp>

namespace kokkr::io {

using detail::Enclosure;
using Kind = detail::HamiltonianProblem::Kind;

void read_basis(const Input& basis, bool periodic_by_default, detail::HamiltonianProblem& problem,
                std::vector<std::string>& warnings) {
  const std::vector<std::string_view> kinds{"grid", "plane-waves", "wavelets"};
  if (const Input kind = basis["kind"]) problem.kind = static_cast<Kind>(kind.choice(kinds));
  const auto key_of = [&](Kind kind, const char* key) {
    if (basis[key] && kind != problem.kind) {
      warnings.push_back(fmt::format("basis.{} is not used: it belongs to kind = \"{}\"", key,
                                     kinds[static_cast<int>(kind)]));
    }
    return basis[key] && kind == problem.kind;
  };
  if (key_of(Kind::grid, "order")) {
    problem.order = basis["order"].integer(2, 12);
    if (problem.order % 2 != 0) basis["order"].fail("must be even");
  }
  const bool waves = problem.kind == Kind::plane_waves;
  if (key_of(Kind::plane_waves, "cutoff") || waves)
    problem.cutoff = basis["cutoff"].number(Quantity::energy, 1e-6, 1e6);
  if (key_of(Kind::wavelets, "fine_radius"))
    problem.fine = {Enclosure::Shape::spheres,
                    basis["fine_radius"].number(Quantity::length, 0, 1e4)};

  const Input boundary = basis["boundary"];
  problem.periodic =
      boundary ? boundary.choice({"periodic", "free"}) == 0 : periodic_by_default || waves;
  if (waves && !problem.periodic) boundary.fail(R"(must be "periodic" for plane waves)");
}

void read_regions(const Input& basis, detail::HamiltonianProblem& problem) {
  const bool has_atoms = !problem.potential.atoms.empty();
  if (problem.fine && !has_atoms) problem.fine->shape = Enclosure::Shape::sphere;
  Enclosure& domain = problem.domain;
  const Input shape = basis["shape"];
  if (shape)
    domain.shape = static_cast<Enclosure::Shape>(shape.choice({"box", "sphere", "spheres"}));
  if (domain.shape == Enclosure::Shape::box) {
    if (basis["radius"]) basis["radius"].fail(R"(needs shape = "sphere" or "spheres")");
    return;
  }
  if (problem.kind == Kind::plane_waves) shape.fail(R"(must be "box" for plane waves)");
  domain.radius = basis["radius"].number(Quantity::length, 0, 1e4);
  if (domain.shape == Enclosure::Shape::spheres && !has_atoms)
    shape.fail("asks for spheres around atoms, but the potential has none");
}

GridChoice::GridChoice(const Input& basis, const detail::HamiltonianProblem& problem,
                       double default_spacing)
    : spacing_(basis["spacing"]),
      periodic_(problem.periodic),
      halved_(problem.fine.has_value()),
      cutoff_(problem.cutoff),
      default_spacing_(default_spacing) {}

double GridChoice::spacing() const {
  return spacing_ ? spacing_.number(Quantity::length, 1e-4, 100) : default_spacing_;
}

double GridChoice::points(double edge, std::optional<int> given) const {
  const int ends = periodic_ ? 0 : 1;
  double steps = std::round(edge / spacing());
  if (given) {
    steps = spacing_ ? std::max(2.0 - ends, steps) : *given - ends;
  } else if (!periodic_) {
    steps = 2 * std::floor(edge / spacing() / 2 + 1e-9);  // with a point in the middle
  }
  if (cutoff_ == 0) return (halved_ ? 2 : 1) * steps + ends;

  const double least = detail::points_for_cutoff(edge, cutoff_);
  if (spacing_ && steps < least)
    spacing_.fail(fmt::format("is too wide for this cutoff, which needs {:.3g} or less",
                              0.995 * edge / least));
  if (spacing_ || (given && steps >= least)) return steps;
  return least > 1e6 ? least : detail::fast_fft_count(2 * static_cast<int>(least));
}

detail::Interpolation GridChoice::interpolation() const {
  if (cutoff_ > 0) return detail::Interpolation::fourier;
  return periodic_ ? detail::Interpolation::periodic : detail::Interpolation::free;
}

}  // namespace kokkr::io
