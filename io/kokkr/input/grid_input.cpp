#include <kokkr/base/memory.hpp>
#include <kokkr/formats/cube.hpp>
#include <kokkr/input/grid_input.hpp>
#include <kokkr/material/elements.hpp>
#include <kokkr/material/neighbours.hpp>

namespace kokkr::io {
namespace {

using detail::Field;
using detail::HamiltonianProblem;

constexpr double largest_potential = 1e12;

detail::Index3 checked_counts(const std::array<double, 3>& counts, const Input& cause) {
  const double points = counts[0] * counts[1] * counts[2];
  if (points > detail::max_box_points || *std::max_element(counts.begin(), counts.end()) > 1 << 20)
    cause.fail(fmt::format(
        "gives {:.3g} points in this basis; the limit is 2^30, and 2^20 along an axis", points));
  detail::require_host_memory(16 * points, "this grid");
  return {static_cast<int>(counts[0]), static_cast<int>(counts[1]), static_cast<int>(counts[2])};
}

/// A quarter of the ground state's width, or less where the highest state has shorter waves.
double oscillator_spacing(const Input& input, const HamiltonianProblem& problem) {
  const double strength = input["potential"]["harmonic"].number(Quantity::pure, -1e6, 1e6);
  const int dimensions = detail::count(read_edges(input["potential"]["box"], 1, 3));
  const int states = input["states"]["count"] ? input["states"]["count"].integer(1, 1000000) : 1;
  const double quanta = std::pow(std::tgamma(dimensions + 1) * states, 1.0 / dimensions);
  const double width = std::pow(std::max(strength, 1e-12), -0.25);
  const double per_radian = problem.order >= 6 ? 1.25 : 0.45 * problem.order / 2;
  return std::min({0.25, 0.25 * width, per_radian * width / std::sqrt(2 * quanta)});
}

/// Around the origin. A periodic box keeps its edges, and a free one its spacing.
Field oscillator(const Input& table, const GridChoice& choice, bool periodic) {
  const double strength = table["harmonic"].number(Quantity::pure, -1e6, 1e6);
  const std::vector<double> edges = read_edges(table["box"], 1, 3);

  Field field;
  detail::Box& box = field.box;
  std::array<double, 3> counts{1, 1, 1};
  for (int axis = 0; axis < detail::count(edges); ++axis) {
    counts[axis] = choice.points(edges[axis], {});
    if (counts[axis] < 2) table["box"].fail("is too small for this spacing");
    box.steps[axis] = (periodic ? edges[axis] / counts[axis] : choice.step()) * box.steps[axis];
    box.origin = box.origin - (counts[axis] - (periodic ? 0 : 1)) / 2 * box.steps[axis];
  }
  box.counts = checked_counts(counts, table["box"]);
  field.values.resize(box.size());
  for (int index = 0; index < box.size(); ++index) {
    const Vector3 r = box.position(box.place(index));
    field.values[index] = strength * dot(r, r);
  }
  return field;
}

/// Viewers and their converters list an atom on a face again on the opposite one.
void drop_repeated_atoms(bool periodic, Field& field) {
  if (field.atoms.empty()) return;
  Structure atoms;
  for (int axis = 0; axis < 3; ++axis) {
    atoms.cell[axis] = field.box.counts[axis] * field.box.steps[axis];
    atoms.periodic[axis] = periodic && field.box.counts[axis] > 1 &&
                           field.box.counts[axis] > 0.3 * length(field.box.reciprocal(axis));
  }
  for (const auto& [number, position] : field.atoms) {
    atoms.species.push_back(number);
    atoms.positions.push_back(position);
  }
  atoms = detail::without_repeated_atoms(atoms, 0.1);
  field.atoms.clear();
  for (int site = 0; site < atoms.sites(); ++site)
    field.atoms.push_back({atoms.species[site], atoms.positions[site]});
}

Field tabulated(const Input& table, const GridChoice& choice, bool periodic, NamedFiles& files,
                std::vector<std::string>& warnings) {
  if (!table["unit"])
    table["unit"].fail(R"(is missing; a cube file does not say if it is "Ry", "Ha" or "eV")");
  const std::optional<double> unit = with_unit("1 " + table["unit"].text(), Quantity::energy);
  if (!unit) table["unit"].fail(R"(must be a unit of energy, such as "Ry", "Ha" or "eV")");
  Field field = read_cube(table, "file", files);
  for (double& value : field.values) {
    value *= *unit;
    if (std::abs(value) > largest_potential) table["file"].fail("has values beyond 1e12 Ry");
  }
  drop_repeated_faces(table, periodic, field, warnings);
  drop_repeated_atoms(periodic, field);
  std::array<double, 3> counts{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) {
    const int given = field.box.counts[axis];
    if (given > 1)
      counts[axis] =
          choice.points((given - (periodic ? 0 : 1)) * length(field.box.steps[axis]), given);
  }
  return detail::interpolated(std::move(field), checked_counts(counts, table["file"]),
                              choice.interpolation());
}

std::vector<std::vector<double>> read_strength(const Input& value) {
  const auto energy = [](const Input& entry) { return entry.number(Quantity::energy, -1e6, 1e6); };
  if (!value.is_list()) return {{energy(value)}};
  const std::vector<Input> rows = value.list(1, 3);
  std::vector<std::vector<double>> matrix;
  for (const Input& row : rows) {
    matrix.emplace_back();
    for (const Input& entry : row.list(rows.size(), rows.size()))
      matrix.back().push_back(energy(entry));
    for (std::size_t k = 0; k + 1 < matrix.size(); ++k) {
      if (matrix.back()[k] != matrix[k][matrix.size() - 1]) value.fail("must be symmetric");
    }
  }
  return matrix;
}

void read_projectors(const Input& table, HamiltonianProblem& problem) {
  const std::vector<detail::Nucleus>& atoms = problem.potential.atoms;
  for (const std::string& name : table.keys()) {
    const int number = detail::atomic_number(name).value_or(-1);
    if (std::none_of(atoms.begin(), atoms.end(),
                     [&](const auto& atom) { return atom.atomic_number == number; }))
      table[name].fail("is not the symbol of any of the cube's atoms");
    for (int l = 0; l < 4; ++l) {
      if (const Input shell = table[name][std::string(1, "spdf"[l])]) {
        problem.projectors[number].push_back({l, shell["radius"].number(Quantity::length, 0.01, 3),
                                              read_strength(shell["strength"])});
      }
    }
  }
}

}  // namespace

Field read_cube(const Input& table, const char* key, NamedFiles& files) {
  CubeChoices choices;
  table["value"].read(choices.value, 1, 1000000);
  if (const Input unit = table["length_unit"])
    choices.angstrom = unit.choice({"bohr", "angstrom"}) == 1;
  return parse_cube(files.read(table[key], max_cube_bytes), choices);
}

void drop_repeated_faces(const Input& table, bool periodic, Field& field,
                         std::vector<std::string>& warnings) {
  if (const Input repeated = table["repeated_faces"]) {
    if (repeated.boolean()) field = detail::without_far_faces(field);
  } else if (periodic && detail::repeats_its_faces(field)) {
    warnings.emplace_back(
        "the cube's opposite faces are equal; if they are the same points, set repeated_faces = "
        "true beside its name");
  }
}

std::vector<double> read_edges(const Input& box, std::size_t least, std::size_t most) {
  std::vector<double> edges;
  for (const Input& edge : box.is_list() ? box.list(least, most) : std::vector(most, box))
    edges.push_back(edge.number(Quantity::length, 1e-6, 1e6));
  return edges;
}

HamiltonianProblem read_hamiltonian(const Input& input, NamedFiles& files,
                                    std::vector<std::string>& warnings) {
  const Input table = input["potential"];
  const Input basis = input["basis"];
  for (const char* key : {"file", "unit", "value", "length_unit", "repeated_faces"}) {
    table.at_most_one({"harmonic", key});
    table.at_most_one({"box", key});
  }
  if (!table["file"] && !table["harmonic"]) table.fail("needs a file, or harmonic and box");
  HamiltonianProblem problem;
  read_basis(basis, !table["harmonic"], problem, warnings);
  const GridChoice choice(basis, problem,
                          table["harmonic"] ? oscillator_spacing(input, problem) : 0.25);
  problem.potential = table["file"] ? tabulated(table, choice, problem.periodic, files, warnings)
                                    : oscillator(table, choice, problem.periodic);
  read_regions(basis, problem);
  read_projectors(input["species"], problem);
  return problem;
}

}  // namespace kokkr::io
