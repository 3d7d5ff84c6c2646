#include <kokkr/input/commands.hpp>
#include <kokkr/input/grid_input.hpp>

namespace kokkr::io {
namespace {

using detail::PoissonProblem;

constexpr int most_along_axis = 1000000;
constexpr double most_cut_off = 1e-3;  // of a density's charge

std::array<int, 2> read_pair(const Input& value) {
  const std::vector<Input> both = value.is_list() ? value.list(2, 2) : std::vector{value, value};
  return {both[0].integer(1, most_along_axis), both[1].integer(1, most_along_axis)};
}

void read_plane(const Input& table, NamedFiles& files, PoissonProblem& problem) {
  detail::Field field = read_cube(table, "file", files);
  const detail::Box& box = field.box;
  std::vector<int> axes;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.counts[axis] > 1) axes.push_back(axis);
  }
  if (axes.size() != 2)
    table["file"].fail(
        "must be a plane, with one point along one of its axes; a cube of charge goes in "
        "poisson.density");
  for (int k = 0; k < 2; ++k) {
    problem.points[k] = box.counts[axes[k]];
    problem.spacing[k] = length(box.steps[axes[k]]);
    problem.origin[k] = dot(box.origin, box.steps[axes[k]]) / problem.spacing[k];
  }
  if (std::abs(dot(box.steps[axes[0]], box.steps[axes[1]])) >
      1e-5 * problem.spacing[0] * problem.spacing[1])
    table["file"].fail("must have perpendicular axes");
  problem.values = std::move(field.values);
}

void read_rectangle(const Input& table, const Input& spacing, PoissonProblem& problem) {
  if (!table["uniform"] && !table["sine"])
    table.fail("needs a source: a density, a file, sine or uniform");
  const std::vector<double> edges = read_edges(table["box"], 2, 2);
  if (!spacing) problem.points = read_pair(table["points"]);
  for (int axis = 0; axis < 2; ++axis) {
    if (spacing) {
      const double step =
          spacing.number(Quantity::length, edges[axis] / most_along_axis, edges[axis] / 2);
      problem.points[axis] = static_cast<int>(std::lround(edges[axis] / step)) - 1;
    }
    problem.origin[axis] = problem.spacing[axis] = edges[axis] / (problem.points[axis] + 1);
  }
  table["uniform"].read(problem.uniform, Quantity::pure, -1e100, 1e100);
  if (const Input value = table["sine"]) problem.sine = read_pair(value);
}

detail::HartreeProblem read_density(const Input& input, NamedFiles& files,
                                    std::vector<std::string>& warnings) {
  const Input table = input["poisson"];
  const Input solver = input["solver"];
  for (const char* key : {"file", "box", "points", "sine", "uniform"})
    table.at_most_one({"density", key});
  for (const Input& other :
       {input["basis"]["spacing"], solver["tolerance"], solver["max_iterations"]}) {
    if (other) other.fail("cannot go with a density, which is solved directly on its own points");
  }
  if (solver["method"]) solver["method"].choice({"fft"});
  detail::HartreeProblem problem{read_cube(table, "density", files)};
  if (const Input boundary = input["basis"]["boundary"])
    problem.periodic = boundary.choice({"periodic", "free"}) == 0;
  drop_repeated_faces(table, problem.periodic, problem.density, warnings);
  for (const double value : problem.density.values) {
    if (std::abs(value) > 1e100) table["density"].fail("has values beyond 1e100");
  }
  const detail::Index3& counts = problem.density.box.counts;
  if (!problem.periodic && *std::min_element(counts.begin(), counts.end()) == 1)
    table["density"].fail("needs more than one point along each axis, for free boundaries");
  if (const double share = problem.periodic ? 0 : detail::share_cut_off(problem.density);
      share > most_cut_off)
    table["density"].fail(fmt::format(
        "has not faded at the faces of its box, so with free boundaries some {:.1f} % of its "
        "charge would be missing. "
        "Give a larger box; a density that truly ends there needs a plane of zeros around it",
        100 * share / (1 + share)));
  return problem;
}

PoissonProblem read_membrane(const Input& input, NamedFiles& files) {
  const Input table = input["poisson"];
  const Input spacing = input["basis"]["spacing"];
  for (const Input& other : {input["basis"]["boundary"], table["repeated_faces"]}) {
    if (other) other.fail("needs poisson.density");
  }
  for (const char* key : {"box", "points", "sine", "uniform"}) table.at_most_one({"file", key});
  if (spacing && (table["file"] || table["points"]))
    spacing.fail("cannot go with a file or with points");
  PoissonProblem problem;
  table["file"] ? read_plane(table, files, problem) : read_rectangle(table, spacing, problem);

  const Input solver = input["solver"];
  if (solver["method"]) solver["method"].choice({"jacobi"});
  solver["tolerance"].read(problem.tolerance, Quantity::pure, 1e-30, 1);
  solver["max_iterations"].read(problem.max_iterations, 0, 2000000000);
  return problem;
}

}  // namespace

PoissonInput parse_poisson_input(const TextFile& file) {
  const Input input = Input::parse(
      file, keys_of({{"poisson.",
                      "density file value length_unit repeated_faces box points sine uniform"},
                     {"basis.", "spacing boundary"},
                     {"solver.", "method tolerance max_iterations"}}));
  NamedFiles files(file, input);
  PoissonInput read;
  if (input["poisson"]["density"]) {
    read.problem = read_density(input, files, read.warnings);
  } else {
    read.problem = read_membrane(input, files);
  }
  read.files = files.paths();
  read.fingerprint = files.fingerprint();
  return read;
}

}  // namespace kokkr::io
