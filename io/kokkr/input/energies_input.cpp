#include <kokkr/input/green_tables.hpp>

namespace kokkr::io {
namespace {

using detail::max_energies;

double energy(const Input& value) { return value.number(Quantity::energy); }

std::complex<double> read_point(const Input& point) {
  if (!point.is_list()) point.fail("must be a pair, as in points = [[0.65, 0.05]]");
  const std::vector<Input> parts = point.list(2, 2);
  return {energy(parts[0]), energy(parts[1])};
}

Contour read_contour(const Input& table) {
  Contour contour;
  table["bottom"].read(contour.bottom, Quantity::energy);
  if (const Input value = table["fermi"]) contour.fermi = energy(value);
  table["electrons"].read(contour.electrons, Quantity::pure);
  table["temperature"].read(contour.temperature, Quantity::pure);
  table["poles"].read(contour.poles, 1, 1000);
  if (const Input points = table["points"]) {
    for (int leg = 0; leg < 3; ++leg)
      contour.points[leg] = points.list(3, 3)[leg].integer(1, leg < 2 ? 1000 : 16);
  }
  return contour;
}

/// n means n along each direction that repeats.
KMesh read_mesh(const Input& value, const Structure& structure) {
  KMesh mesh{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) {
    const int points = (value.is_list() ? value.list(3, 3)[axis] : value).integer();
    if (value.is_list() || structure.periodic[axis]) mesh[axis] = points;
  }
  return mesh;
}

}  // namespace

std::vector<KMesh> read_meshes(const Input& value, const Structure& structure) {
  std::vector<Input> entries = value.is_list() ? value.list(1, max_energies) : std::vector{value};
  if (entries.size() == 3 &&
      std::none_of(entries.begin(), entries.end(), std::mem_fn(&Input::is_list)))
    entries = {value};
  std::vector<KMesh> meshes;
  meshes.reserve(entries.size());
  for (const Input& entry : entries) meshes.push_back(read_mesh(entry, structure));
  return meshes;
}

void read_energies(const Input& table, detail::GreenProblem& problem) {
  table.at_most_one({"points", "line", "contour"});
  if (table["contour"])
    return detail::validate(problem.contour.emplace(read_contour(table["contour"])),
                            problem.options);
  if (const Input line = table["line"]) {
    const double from = energy(line["from"]);
    const double to = energy(line["to"]);
    const double broadening = energy(line["broadening"]);
    problem.energies = energy_line(from, to, line["count"].integer(), broadening);
  } else if (table["points"]) {
    for (const Input& point : table["points"].list(0, SIZE_MAX))
      problem.energies.points.push_back(read_point(point));
  } else {
    table.fail("needs points, a line or a contour");
  }
  detail::validate(problem.energies, problem.options);
}

}  // namespace kokkr::io
