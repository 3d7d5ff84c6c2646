// The cost of an input file. Energies with the same zone and cluster are one part of the run.
#include <kokkr/base/require.hpp>
#include <kokkr/green/choice.hpp>
#include <kokkr/input/commands.hpp>
#include <kokkr/input/input.hpp>
#include <kokkr/kkr/barriers.hpp>
#include <kokkr/kkr/contour.hpp>
#include <kokkr/kkr/overlap.hpp>
#include <kokkr/kkr/points.hpp>
#include <kokkr/scf/loop.hpp>

#include "subject.hpp"
#include "survey.hpp"
#include "trial.hpp"

namespace kokkr::driver {
namespace {

using detail::count;
using detail::GreenProblem;
using detail::MachineModel;

struct Part {
  GreenProblem problem;              // without species
  std::vector<double> applications;  // of a solve, for each energy
  double solves;
};

detail::Choices choices_of(const detail::Geometry& geometry, const GreenProblem& problem) {
  return detail::first_choices(
      geometry, problem.energies,
      {geometry, problem.potentials, problem.energies, geometry.options.wanted_precision()});
}

/// Those that this machine takes to fit the barriers of the first choices.
double fitting_seconds(const GreenProblem& problem) {
  const detail::Geometry geometry(problem.structure, problem.options);
  const detail::Stopwatch watch;
  for (const auto& [choice, chosen] : choices_of(geometry, problem)) {
    detail::fit_barriers(geometry, detail::with_choice(geometry, choice).screening,
                         problem.energies.points, chosen);
  }
  return watch.seconds();
}

std::vector<Part> parts_of(GreenProblem problem, std::optional<double> iterations, Run& run) {
  if (!iterations)
    run.tell("solving a few sources to count their iterations; --iterations saves that");
  if (problem.options.method == Method::automatic) problem.options.method = Method::sqmr;
  const detail::Geometry geometry(problem.structure, problem.options);
  const detail::Choices choices = choices_of(geometry, problem);
  const Energies all = std::move(problem.energies);
  std::vector<Part> parts;
  for (const auto& [choice, chosen] : choices) {
    problem.options = detail::with_choice(geometry, choice);
    problem.energies = {};
    for (const int energy : chosen) problem.energies.points.push_back(all.points[energy]);
    const int spins = problem.potentials.spins;
    Part& part = parts.emplace_back();
    part.problem.structure = problem.structure;
    part.problem.options = problem.options;
    part.problem.potentials.spins = spins;
    part.problem.energies = problem.energies;
    const int products = problem.options.method == Method::tfqmr ? 2 : 1;
    part.applications = iterations ? std::vector(chosen.size(), *iterations * products)
                                   : probe_applications(problem, detail::default_machine());
    part.solves =
        1.0 * geometry.sources() * detail::Points(geometry, spins, problem.energies).size();
  }
  return parts;
}

/// The parts follow one another, after one start.
void add_part(const Forecast& part, double share, Forecast& sum) {
  for (const auto& [phase, seconds] : part.seconds) sum.seconds[phase] += seconds;
  if (const auto start = part.seconds.find("start"); start != part.seconds.end()) {
    sum.seconds["total"] -= sum.seconds["start"] - start->second;
    sum.seconds["start"] = start->second;
  }
  sum.memory = {std::max(sum.memory.host_bytes, part.memory.host_bytes),
                std::max(sum.memory.gpu_bytes, part.memory.gpu_bytes)};
  using perf::Exchange;
  for (double Exchange::*amount : {&Exchange::flops, &Exchange::loads, &Exchange::stores,
                                   &Exchange::transfers, &Exchange::network})
    sum.exchange.*amount += part.exchange.*amount;
  sum.flops += part.flops;
  sum.applications += share * part.applications;
  sum.extrapolated.insert(sum.extrapolated.end(), part.extrapolated.begin(),
                          part.extrapolated.end());
}

Subject from_problem(GreenProblem problem, std::optional<double> iterations,
                     const MachineModel& machine, Run& run) {
  Subject subject{};
  const GreenOptions& given = problem.options;
  if (!(given.has_zone() || given.sums_k_points()) ||
      !(given.screening.cluster_sites || given.screening.is_off()))
    subject.notes.emplace_back(
        "zone and cluster: each energy gets its first choice, and no direct solve. The run "
        "enlarges them until the precision is met, which can cost many times more");
  if (!iterations)
    subject.notes.emplace_back(
        "the iterations: they are those of a sample of the sources and energies");
  const std::vector<Part> parts = parts_of(std::move(problem), iterations, run);
  for (const Part& part : parts) subject.solves += part.solves;
  subject.on = [parts, machine, solves = subject.solves](int nodes) {
    Forecast sum{nodes, {}, {}, {}, 0, 0, {}};
    for (const Part& part : parts) {
      const detail::Portion portion =
          survey(part.problem, part.applications, nodes * machine.ranks_per_node, machine);
      add_part(forecast(portion, part.solves, nodes, machine), part.solves / solves, sum);
    }
    return sum;
  };
  return subject;
}

/// Lets `change` add to each of its forecasts.
void amend(Subject& subject, const std::function<void(Forecast&)>& change) {
  subject.on = [on = subject.on, change](int nodes) {
    Forecast row = on(nodes);
    change(row);
    return row;
  };
}

void add_seconds(Forecast& row, const std::string& phase, double seconds) {
  row.seconds[phase] += seconds;
  row.seconds["total"] += seconds;
}

Subject from_green(GreenProblem problem, std::optional<double> iterations,
                   const MachineModel& machine, Run& run) {
  const double reading = run.phases.total();
  double overlapping = 0;
  if (problem.contour) problem.energies = detail::first_energies(*problem.contour, problem.options);
  const bool searches = problem.contour && problem.contour->electrons;
  if (!iterations) {
    run.start();
    run.phases.enter("probe");
    const detail::ForEach for_each = detail::default_machine()->for_each();
    const detail::Geometry geometry(problem.structure, problem.options);
    const detail::Stopwatch watch;
    std::vector<Species>& species = problem.potentials.species;
    detail::overlap_atoms(geometry, detail::first_numbers(count(species)), species, for_each);
    overlapping = watch.seconds();
  }
  if (problem.options.method == Method::automatic) problem.options.method = Method::sqmr;
  const double fitting = machine.fit ? fitting_seconds(problem) : 0;
  Subject subject = from_problem(std::move(problem), iterations, machine, run);
  if (searches)
    subject.notes.emplace_back(
        "the search for the Fermi level: each of its trials costs this much");
  if (machine.fit) {
    amend(subject, [=](Forecast& row) {
      add_seconds(row, "input", reading);
      add_seconds(row, "setup", overlapping + fitting);
    });
  }
  return subject;
}

Subject from_scf(const io::ScfInput& input, std::optional<double> iterations,
                 const MachineModel& machine, Run& run) {
  run.start();
  run.phases.enter("probe");
  detail::Communicator alone;
  detail::Phases phases("setup");
  const detail::Setting setting = detail::find_setting({}, alone, phases);
  GreenProblem problem;
  input.locating_errors([&] {
    detail::ScfLoop loop(input.problem.structure, input.problem.potentials, input.options, setting);
    loop.start(input.start ? &*input.start : nullptr);
    problem = loop.skip_to_precise();
  });
  const detail::Choices choices = choices_of({problem.structure, problem.options}, problem);
  detail::require(!choices.begin()->first.direct,
                  "this cell is solved directly, which the model does not cover. kokkr scf prints "
                  "the seconds of each iteration");

  const double spheres = count(problem.options.sources);
  const double radial = spheres * sphere_seconds(problem, input.options, setting) / machine.threads;
  const double history = spheres * problem.potentials.spins * detail::sphere_bytes;
  // A loop fits its wider clusters while it holds the arrays of its rough iterations.
  const double fitting = problem.options.screening.is_fitted()
                             ? detail::fitting_bytes(problem.options.block_size(),
                                                     choices.rbegin()->first.cluster_sites)
                             : 0;
  Subject subject = from_problem(std::move(problem), iterations, machine, run);
  amend(subject, [=](Forecast& row) {
    const double ranks = std::min<double>(spheres, row.nodes * machine.ranks_per_node);
    add_seconds(row, "spheres", radial / ranks);
    row.memory.host_bytes += history / ranks + fitting;
  });
  subject.notes.insert(
      subject.notes.begin(),
      {"the loop: this is one of its last iterations. Most need 10 to 25, and the first "
       "are rough and cheaper",
       "the spheres: their radial work was timed on this machine's threads"});
  return subject;
}

}  // namespace

Subject from_input(const PredictArguments& arguments, const MachineModel& machine, Run& run) {
  const io::TextFile file = io::read_text(arguments.input, io::max_input_bytes);
  const auto protect = [&](std::vector<std::filesystem::path> files) {
    files.emplace_back(arguments.machine);
    run.protect({arguments.plot}, files);
  };
  if (io::is_scf_input(file)) {
    const io::ScfInput input = io::parse_scf_input(file);
    protect(input.files);
    return from_scf(input, arguments.iterations, machine, run);
  }
  io::GreenInput input = io::parse_green_input(file);
  protect(input.files);
  return from_green(std::move(input.problem), arguments.iterations, machine, run);
}

}  // namespace kokkr::driver
