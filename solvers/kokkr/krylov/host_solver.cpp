#include <algorithm>

#include <kokkr/base/device.hpp>
#include <kokkr/base/memory.hpp>
#include <kokkr/krylov/device_engine.hpp>
#include <kokkr/krylov/host_solver.hpp>
#include <kokkr/krylov/solver.hpp>

namespace kokkr::detail {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

/// The blocks of some consecutive sources.
struct Selection {
  Selection(const BlockPattern& all, int first, int end) : pattern(all) {
    std::vector<int> row_start{0};
    std::vector<int> column;
    for (int row = 0; row < all.rows(); ++row) {
      for (int block = all.row_start()[row]; block < all.row_start()[row + 1]; ++block) {
        if (all.column()[block] < first || all.column()[block] >= end) continue;
        column.push_back(all.column()[block] - first);
        blocks.push_back(block);
      }
      row_start.push_back(count(column));
    }
    pattern = {all.rows(), end - first, std::move(row_start), std::move(column)};
  }

  template <class Values>
  Values gather(const Values& all, std::size_t size) const {
    Values some(blocks.size() * size);
    for (std::size_t k = 0; k < blocks.size(); ++k)
      std::copy_n(&all[blocks[k] * size], size, &some[k * size]);
    return some;
  }

  template <class Values>
  void scatter(const Values& some, std::size_t size, Values& all) const {
    for (std::size_t k = 0; k < blocks.size(); ++k)
      std::copy_n(&some[k * size], size, &all[blocks[k] * size]);
  }

  BlockPattern pattern;
  std::vector<int> blocks;
};

template <class Real>
struct SourceBatch {
  using Values = typename HostSolver<Real>::Values;

  SourceBatch(const BlockMatrix<Real>& a, const VectorShape& all_b, const VectorShape& all_x,
              int first, int end)
      : in_b(all_b.pattern, first, end),
        in_x(all_x.pattern, first, end),
        b(space, in_b.pattern, all_b.block_rows, all_b.block_columns),
        x(space, in_x.pattern, all_x.block_rows, all_x.block_columns),
        solver(space, a, x) {}

  SolveReport solve(const BlockMatrix<Real>& a, const Values& all_b, Values& all_x,
                    const SolveOptions& options) {
    const std::size_t size = std::size_t{1} * x.block_rows() * x.block_columns();
    b.assign(space, in_b.gather(all_b, size));
    if (options.use_guess) x.assign(space, in_x.gather(all_x, size));
    SolveReport report = solver.solve(a, b, x, options);
    in_x.scatter(x.to_host(space), size, all_x);
    return report;
  }

  Space space;
  Selection in_b, in_x;
  BlockVector<Real> b, x;
  Solver<Real> solver;
};

/// The first source of each batch, and then the number of sources.
template <class Real>
std::vector<int> batch_starts(const BlockPattern& a, const VectorShape& x, double batch_bytes) {
  // Beside the engine's own: B, a copy on the host, and the plan's lists while it is made.
  const double extra =
      2 * BlockStorage<Real, Space>::block_bytes(Operand::vector, x.block_rows, x.block_columns) +
      100;
  std::vector<double> bytes(x.pattern.columns(), 200.0 * x.block_columns);
  for (int row = 0; row < std::min(a.rows(), x.pattern.rows()); ++row) {
    const double pairs = a.row_start()[row + 1] - a.row_start()[row];
    const double each = extra + DeviceEngine<Real, Space>::bytes_per_block(
                                    x.block_rows, x.block_columns, 4 * pairs);
    for (int k = x.pattern.row_start()[row]; k < x.pattern.row_start()[row + 1]; ++k)
      bytes[x.pattern.column()[k]] += each;
  }
  std::vector<int> starts{0};
  double taken = 0;
  for (int source = 0; source < count(bytes); ++source) {
    require_memory(bytes[source], batch_bytes, "the vectors of one source");
    if (taken + bytes[source] > batch_bytes) {
      starts.push_back(source);
      taken = 0;
    }
    taken += bytes[source];
  }
  starts.push_back(count(bytes));
  return starts;
}

}  // namespace

template <class Real>
struct HostSolver<Real>::Device {
  BlockMatrix<Real> a;
  VectorShape b, x;
  std::vector<int> starts = {};
  std::optional<SourceBatch<Real>> batch = {};

  void plan(int index) { batch.emplace(a, b, x, starts[index], starts[index + 1]); }
};

template <class Real>
HostSolver<Real>::HostSolver(const BlockPattern& a, const VectorShape& b, const VectorShape& x,
                             std::optional<double> batch_bytes)
    : device_(std::make_unique<Device>(Device{BlockMatrix<Real>(Space(), a, x.block_rows), b, x})) {
  locate_right_hand_side(b, x);
  const double x_bytes = 2.0 * sizeof(Real) * x.pattern.blocks() * x.block_rows * x.block_columns;
  const double host = free_host_bytes();
  require_memory(x_bytes, host, "X");
  const double room = 0.85 * std::min(free_bytes(Space()), host - x_bytes);
  device_->starts = batch_starts<Real>(a, x, batch_bytes.value_or(room));
  device_->plan(0);
}

template <class Real>
HostSolver<Real>::~HostSolver() = default;

template <class Real>
int HostSolver<Real>::batches() const {
  return count(device_->starts) - 1;
}

template <class Real>
void HostSolver<Real>::set_matrix(const Values& a) {
  device_->a.assign(Space(), a);
}

template <class Real>
SolveReport HostSolver<Real>::solve(const Values& b, Values& x, const SolveOptions& options) {
  Device& device = *device_;
  const std::size_t size = std::size_t{1} * device.x.block_rows * device.x.block_columns;
  if (!options.use_guess) x.resize(size * device.x.pattern.blocks());
  require_value_count(size * device.b.pattern.blocks(), b.size());
  require_value_count(size * device.x.pattern.blocks(), x.size());

  SolveReport all{Method::sqmr, {}, {}};
  for (int index = 0; index < batches(); ++index) {
    if (batches() > 1) device.plan(index);
    const SolveReport some = device.batch->solve(device.a, b, x, options);
    if (some.method != Method::sqmr) all.method = some.method;
    all.columns.insert(all.columns.end(), some.columns.begin(), some.columns.end());
    all.applications.insert(all.applications.end(), some.applications.begin(),
                            some.applications.end());
    all.flops += some.flops;
  }
  return all;
}

template class HostSolver<double>;
template class HostSolver<float>;

}  // namespace kokkr::detail
