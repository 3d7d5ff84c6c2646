#include <algorithm>
#include <cmath>

#include <kokkr/green/job.hpp>
#include <kokkr/krylov/accuracy.hpp>

namespace kokkr::detail {
namespace {

/// Only the source's own block converges faster than the residual.
std::optional<double> tolerance_of(const GreenProblem& problem) {
  if (problem.tolerance || problem.off_diagonal_sites == 0) return problem.tolerance;
  return problem.accuracy;
}

Forms iterate(const GreenProblem& problem, Engine& engine, const std::vector<Scalar>& constants,
              const std::function<void(double)>& progress) {
  const std::optional<double> tolerance = tolerance_of(problem);
  SolveOptions options;
  options.method = problem.method == Method::automatic ? Method::sqmr : problem.method;
  options.max_iterations = problem.max_iterations;
  // Digits come at a steady rate. With an accuracy, the tolerance is just a guess of the last
  // residual.
  options.tolerance = tolerance.value_or(0.01 * std::sqrt(problem.accuracy));
  options.progress = [&](const Progress& now) {
    progress(share_of_digits(now.estimate, options.tolerance));
  };
  return tolerance ? forms_to_tolerance(engine, options, constants)
                   : forms_to_accuracy(engine, options, constants, problem.accuracy);
}

void add_scaled(double weight, const Scalar* from, std::size_t size, Scalar* to) {
  for (std::size_t k = 0; k < size; ++k) to[k] += weight * from[k];
}

/// Sums the k-points of each point and source.
Records to_records(const GreenProblem& problem, const Job& job, const Forms& forms,
                   const std::vector<Scalar>& off_diagonal) {
  const RecordLayout layout(problem);
  const std::size_t reached = layout.size - layout.off_diagonal;
  const int size = problem.block_size();
  std::map<std::pair<int, int>, std::size_t> numbers;
  Records records;
  for (int column = 0; column < count(job.dyson.batch.columns); ++column) {
    const auto [member, zone] = job.dyson.batch.columns[column];
    const auto [point, k_point] = job.dyson.members[member];
    const auto [entry, is_new] = numbers.try_emplace({point, zone}, numbers.size());
    if (is_new) {
      records.heads.push_back({job.points[point], job.sources[zone], job.zone_sites[zone], 0,
                               Outcome::converged, 0, 0});
      records.values.resize(records.values.size() + layout.size);
    }
    const ColumnReport worst = forms.report.worst(column);
    records.heads[entry->second].absorb({0, 0, 0, forms.report.applications[column], worst.outcome,
                                         worst.residual, k_point.weight * forms.error[column]});

    Scalar* values = &records.values[entry->second * layout.size];
    const Scalar* block = &forms.blocks[static_cast<std::size_t>(column) * size * size];
    for (int index = 0; index < size; ++index)
      values[degree(index)] += k_point.weight * block[index * (size + 1)];
    add_scaled(k_point.weight, block, layout.off_diagonal - layout.green, values + layout.green);
    add_scaled(k_point.weight, off_diagonal.data() + column * reached, reached,
               values + layout.off_diagonal);
  }
  return records;
}

}  // namespace

Solved solve_job(const GreenProblem& problem, const Job& job,
                 const std::function<void(double)>& progress) {
  Forms forms;
  const std::vector<Scalar> reached = job.system->solve(
      [&](Engine& engine) { forms = iterate(problem, engine, job.dyson.constants(), progress); },
      job.dyson.reached_blocks());
  return {
      to_records(problem, job, forms, job.dyson.off_diagonal(reached, problem.off_diagonal_sites)),
      forms.report.flops};
}

}  // namespace kokkr::detail
