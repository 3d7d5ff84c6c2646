#include <kokkr/base/numbers.hpp>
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

detail::EnergyLine read_line(const Input& table, const std::optional<detail::EnergyLine>& valence,
                             double zero) {
  detail::EnergyLine line = valence.value_or(detail::EnergyLine{});
  if (table["from"] || !valence) line.from = zero + energy(table["from"]);
  if (table["to"] || !valence) line.to = zero + energy(table["to"]);
  if (table["broadening"] || !valence) line.broadening = energy(table["broadening"]);
  if (table["count"] || !valence) line.count = table["count"].integer();
  return line;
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

void read_energies(const Input& table, const std::optional<detail::EnergyLine>& valence,
                   detail::GreenProblem& problem) {
  table.at_most_one({"points", "line", "contour"});
  table.at_most_one({"contour", "relative_to_fermi"});
  if (table["contour"]) {
    Contour& contour = problem.contour.emplace(read_contour(table["contour"]));
    if (!contour.fermi && valence) contour.fermi = problem.fermi_level;
    problem.fermi_level.reset();
    return detail::validate(contour, problem.options);
  }
  problem.relative_to_fermi = table["relative_to_fermi"].boolean_or(false);
  if (problem.relative_to_fermi && !valence)
    table["relative_to_fermi"].fail(
        "needs the Fermi level of a self-consistent run; name its output with from");
  const double zero = problem.energy_zero();
  if (table["points"]) {
    for (const Input& point : table["points"].list(0, SIZE_MAX))
      problem.energies.points.push_back(read_point(point) + zero);
  } else if (table["line"] || valence) {
    problem.energies = read_line(table["line"], valence, zero).energies();
  } else {
    table.fail("needs points, a line or a contour");
  }
  detail::validate(problem.energies, problem.options);
}

// The points are spread by length, and each corner is one of them.
void read_bands(const Input& table, detail::GreenProblem& problem) {
  if (!table) return;
  constexpr int most_rows = 8000;
  constexpr int most_values = 20000000;
  const Structure& structure = problem.structure;
  if (structure.is_free() || problem.contour)
    table.fail("needs a structure that repeats, and a line or points of energies");
  if (1.0 * structure.sites() * problem.options.block_size() > most_rows)
    table.fail(fmt::format("needs a cell with no more than {} orbitals", most_rows));
  std::vector<Vector3> corners;
  std::vector<double> distances;
  for (const Input& corner : table["path"].list(2, 100)) {
    std::array<double, 3> k{};
    for (int axis = 0; axis < 3; ++axis) {
      const double most = structure.periodic[axis] ? 100 : 0;
      k[axis] = corner.list(3, 3)[axis].number(Quantity::pure, -most, most);
    }
    corners.push_back({k[0], k[1], k[2]});
    const Vector3 step = corners.back() - corners[std::max<std::size_t>(corners.size(), 2) - 2];
    distances.push_back((distances.empty() ? 0 : distances.back()) + 1e-9 +
                        length(step.x * structure.reciprocal(0) + step.y * structure.reciprocal(1) +
                               step.z * structure.reciprocal(2)));
  }
  const int legs = detail::count(corners) - 1;
  int points = std::max(100, legs + 1);
  table["points"].read(points, legs + 1, std::max(legs + 1, most_values / problem.energies.size()));
  const auto add_corner = [&](int corner) {
    const auto [x, y, z] = corners[corner];
    problem.band_corners.push_back(detail::count(problem.band_path));
    problem.band_labels.push_back(table["labels"]
                                      ? table["labels"].list(legs + 1, legs + 1)[corner].text()
                                      : fmt::format("{:.3g} {:.3g} {:.3g}", x, y, z));
  };
  for (int leg = 0, done = 0; leg < legs; ++leg) {
    add_corner(leg);
    const int end = std::clamp<int>(
        static_cast<int>(std::lround((points - 1) * distances[leg + 1] / distances.back())),
        done + 1, points - legs + leg);
    for (int k = done; k < end; ++k)
      problem.band_path.push_back(corners[leg] + 1.0 * (k - done) / (end - done) *
                                                     (corners[leg + 1] - corners[leg]));
    done = end;
  }
  add_corner(legs);
  problem.band_path.push_back(corners.back());
}

}  // namespace kokkr::io
