
#include <kokkr/iterative/feeder.hpp>
#include <kokkr/iterative/rounding.hpp>
#include <kokkr/kkr/truncation.hpp>

namespace kokkr::detail {
namespace {

/// Only the source's own block converges faster than the residual.
std::optional<double> tolerance_of(const GreenOptions& options, double accuracy) {
  if (!promises_residual(options)) return std::nullopt;
  return options.tolerance.value_or(accuracy);
}

Forms iterate(const GreenOptions& options, double accuracy, Engine& engine,
              const std::vector<Scalar>& constants, const std::function<void(double)>& progress) {
  const std::optional<double> tolerance = tolerance_of(options, accuracy);
  SolveOptions solve;
  solve.method = options.method == Method::automatic ? Method::sqmr : options.method;
  solve.max_iterations = options.max_iterations;
  // Digits come at a steady rate. With an accuracy, the tolerance is just a guess of the last
  // residual.
  solve.tolerance = tolerance.value_or(0.01 * std::sqrt(accuracy));
  solve.progress = [&](const Progress& now) {
    progress(share_of_digits(now.estimate, solve.tolerance));
  };
  return tolerance ? forms_to_tolerance(engine, solve, constants)
                   : forms_to_accuracy(engine, solve, constants, accuracy);
}

void add_weighted(double weight, const Scalar* from, std::size_t size, Scalar* to) {
  for (std::size_t k = 0; k < size; ++k) to[k] += weight * from[k];
}

/// Sets a column's density of states and the error of its zone or mesh, from its block and from X^T
/// D X.
void estimate(const Call& call, const Job& job, int column, const Scalar* block, const Scalar* wall,
              Record& record) {
  const Geometry& geometry = call.plan.geometry;
  const int size = job.dyson.block_size;
  const OwnValues own = job.dyson.of_source(column);
  const double per_trace = 2 / pi / call.request.potentials.spins;
  Scalar trace = own.single_site();
  for (int l = 0; l * l < size; ++l) {
    Scalar response = 0;
    for (int index = l * l; index < (l + 1) * (l + 1); ++index) {
      trace += own.weight(l) * block[index * (size + 1)];
      response += wall[index];
    }
    record.zone_error += zone_margin * per_trace * std::abs(own.weight(l) * response);
  }
  record.dos = -per_trace * trace.imag();

  if (geometry.options.sums_k_points()) {
    record.zone_error = std::abs(record.dos) *
                        mesh_error(geometry.structure, geometry.options.k_mesh(record.energy),
                                   call.request.energies.points[record.energy]);
  } else if (record.zone_sites == 1 &&
             !(geometry.structure.is_free() && geometry.structure.sites() == 1)) {
    record.zone_error = per_trace * std::abs(trace);  // it has no rim at which to measure
  }
}

}  // namespace

Records to_records(const Call& call, const Job& job, const Solved& solved) {
  const Forms& forms = solved.forms;
  const Geometry& geometry = call.plan.geometry;
  const GreenOptions& options = geometry.options;
  const RecordLayout layout(options);
  const std::size_t others = layout.size - layout.off_diagonal;
  const int size = options.block_size();
  std::map<std::pair<int, int>, std::size_t> numbers;
  const std::vector<double> cluster_errors = job.dyson.cluster_errors();
  const std::vector<Scalar> off_diagonal =
      job.dyson.off_diagonal(solved.needed_x, options.off_diagonal_sites);
  Records records;
  records.values.reserve(job.points.size() * job.planned->sources.size() * layout.size);
  for (int column = 0; column < count(job.dyson.batch.columns); ++column) {
    const auto [member, zone] = job.dyson.batch.columns[column];
    const int point = job.dyson.members[member].point;
    const KPoint& k_point = job.dyson.members[member].k_point;
    const auto [entry, is_new] = numbers.try_emplace({point, zone}, numbers.size());
    const Point& at = call.work.all[job.points[point]];
    Record record{at.spin, at.energy, at.first_k, job.planned->sources[zone], call.request.rung};
    if (is_new) {
      records.heads.push_back(record);
      records.values.resize(records.values.size() + layout.size);
    }
    const Scalar* block = &forms.blocks[static_cast<std::size_t>(column) * size * size];
    const ColumnReport worst = forms.report.worst(column);
    record.zone_sites = job.planned->zone_sites[zone];
    record.cluster_sites =
        options.screening.is_off()
            ? 0
            : count(call.plan.timetable.clusters.of(geometry.site_of(record.source)).images);
    if (options.sums_k_points()) record.k_points = size_of(options.k_mesh(at.energy));
    record.applications = forms.report.applications[column];
    record.status = worst.outcome;
    record.residual = worst.residual;
    record.error_estimate = forms.error[column];
    estimate(call, job, column, block, &solved.walls[static_cast<std::size_t>(column) * size],
             record);
    record.cluster_error = cluster_errors[column] * std::abs(record.dos);
    for (double* term :
         {&record.error_estimate, &record.dos, &record.zone_error, &record.cluster_error})
      *term *= k_point.weight;
    records.heads[entry->second].absorb(record);

    Scalar* values = &records.values[entry->second * layout.size];
    for (int index = 0; index < size; ++index)
      values[degree(index)] += k_point.weight * block[index * (size + 1)];
    add_weighted(k_point.weight, block, layout.off_diagonal - layout.green, values + layout.green);
    add_weighted(k_point.weight, off_diagonal.data() + column * others, others,
                 values + layout.off_diagonal);
  }
  for (Record& record : records.heads) record.settled = call.request.precision.settles(record);
  return records;
}

void load_job(Job& job, Machine& machine, const GreenOptions& options) {
  const Batch& batch = job.dyson.batch;
  const int size = job.dyson.block_size;
  std::vector<int> member(batch.columns.size());
  for (int column = 0; column < count(member); ++column)
    member[column] = batch.columns[column].member;
  job.system = machine.new_system({batch.a, size, {batch.a_stencil, batch.members}});
  job.system->plan({batch.b, size, size}, {batch.x, size, size}, member);
  job.system->assemble(job.dyson, absorbs(options));
  job.constants = job.dyson.constants();
}

Solved solve_job(const Call& call, Job& job, int lane,
                 const std::function<void(double)>& progress) {
  const GreenOptions& options = call.plan.geometry.options;
  const double accuracy = call.request.refinement.accuracy;
  const bool rounds =
      call.limits.can_round() && rounding_pays(call.request.energies.points, accuracy);
  const Rounding rounding = may_thin(options) ? Rounding::thinned : Rounding::allowed;
  Engine& engine = job.system->engine(rounds ? rounding : Rounding::never, lane);
  Solved solved{iterate(options, accuracy, engine, job.constants, progress),
                engine.diagonal_forms(), job.system->solution(job.dyson.needed_blocks())};
  job.system.reset();
  return solved;
}

}  // namespace kokkr::detail
