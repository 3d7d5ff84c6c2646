#include <kokkr/input/commands.hpp>
#include <kokkr/input/grid_input.hpp>

namespace kokkr::io {
namespace {

using detail::Propagation;

constexpr int most_states = 20000, most_steps = 10000000;

std::vector<std::string> states_keys() {
  std::vector<std::string> keys =
      keys_of({{"potential.", "file unit value length_unit repeated_faces harmonic box"},
               {"basis.", "kind order cutoff fine_radius spacing boundary shape radius"},
               {"states.", "count k_points occupation"},
               {"solver.", "method tolerance max_iterations"},
               {"propagation.", "method time_step steps duration kick order tolerance max_energy"},
               {"output.", "orbitals"}});
  for (const char shell : std::string("spdf")) {
    for (const char* key : {"radius", "strength"})
      keys.push_back(fmt::format("species.*.{}.{}", shell, key));
  }
  return keys;
}

Vector3 read_triple(const Input& list) {
  const std::vector<Input> parts = list.list(3, 3);
  const auto part = [&](int k) { return parts[k].number(Quantity::pure, -1e3, 1e3); };
  return {part(0), part(1), part(2)};
}

/// Along such an axis nothing can vary.
void require_extent(const Input& key, const Vector3& vector, const detail::Box& box) {
  const double parts[] = {vector.x, vector.y, vector.z};
  for (int axis = 0; axis < 3; ++axis) {
    if (parts[axis] != 0 && box.counts[axis] == 1)
      key.fail("must be 0 along an axis that has one point");
  }
}

void read_states(const Input& table, bool propagates, detail::StatesProblem& problem) {
  table["count"].read(problem.count, 1, most_states);
  table["occupation"].read(problem.occupation, Quantity::pure, 1e-9, 2);
  if (!table["k_points"]) return;
  problem.k_points.clear();
  for (const Input& entry : table["k_points"].list(1, propagates ? 1 : 100000)) {
    problem.k_points.push_back(read_triple(entry));
    require_extent(entry, problem.k_points.back(), problem.hamiltonian.potential.box);
    if (length(problem.k_points.back()) > 0 && (propagates || !problem.hamiltonian.periodic))
      entry.fail(propagates ? "must be [0, 0, 0] for a propagation"
                            : R"(needs basis.boundary = "periodic")");
  }
}

void read_eigensolver(const Input& table, detail::StatesProblem& problem) {
  if (const Input value = table["method"])
    problem.method = static_cast<EigenMethod>(
        value.choice({name(EigenMethod::davidson), name(EigenMethod::rmm_diis)}));
  table["tolerance"].read(problem.tolerance, Quantity::energy, 1e-30, 1);
  table["max_iterations"].read(problem.max_iterations, 0, 1000000000);
}

Propagation read_propagation(const Input& table, const detail::Box& box) {
  Propagation propagation;
  table.at_most_one({"steps", "duration"});
  if (const Input value = table["method"])
    propagation.method = static_cast<Propagation::Exponential>(value.choice({"taylor", "lanczos"}));
  const bool taylor = propagation.method == Propagation::Exponential::taylor;
  if (const Input other = table[taylor ? "tolerance" : "order"])
    other.fail(fmt::format("needs method = \"{}\"", taylor ? "lanczos" : "taylor"));
  propagation.time_step = table["time_step"].number(Quantity::pure, 1e-9, 1e3);
  if (const Input value = table["duration"]) {
    const double duration =
        value.number(Quantity::pure, propagation.time_step, most_steps * propagation.time_step);
    propagation.steps = static_cast<int>(std::ceil(duration / propagation.time_step - 1e-6));
  } else {
    propagation.steps = table["steps"].integer(1, most_steps);
  }
  if (const Input value = table["order"]) {
    propagation.order = value.integer(4, 16);
    if (propagation.order % 4 != 0)
      value.fail("must be 4, 8, 12 or 16; other orders let states grow");
  }
  table["tolerance"].read(propagation.tolerance, Quantity::pure, 1e-14, 1e-2);
  const Input kick = table["kick"];
  propagation.kick =
      kick.is_list() ? read_triple(kick) : Vector3{kick.number(Quantity::pure, -1e3, 1e3), 0, 0};
  require_extent(kick, propagation.kick, box);
  table["max_energy"].read(propagation.max_energy, Quantity::energy, 1e-6,
                           detail::pi / propagation.time_step);
  return propagation;
}

}  // namespace

StatesInput parse_states_input(const TextFile& file, bool propagates) {
  const Input input = Input::parse(file, states_keys());
  NamedFiles files(file, input);
  StatesInput read;
  read.problem.hamiltonian = read_hamiltonian(input, files, read.warnings);
  read_states(input["states"], propagates, read.problem);
  if (propagates)
    read.problem.tolerance = 1e-9;  // what is left of other levels shows in the dipole
  read_eigensolver(input["solver"], read.problem);
  read.problem.keep_orbitals = input["output"]["orbitals"].boolean_or(read.problem.keep_orbitals);
  if (propagates)
    read.propagation =
        read_propagation(input["propagation"], read.problem.hamiltonian.potential.box);
  read.files = files.paths();
  read.fingerprint = files.fingerprint();
  return read;
}

}  // namespace kokkr::io
