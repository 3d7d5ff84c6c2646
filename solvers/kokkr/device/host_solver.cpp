#include <kokkr/base/device.hpp>
#include <kokkr/base/error.hpp>
#include <kokkr/device/host_solver.hpp>
#include <kokkr/krylov/stopping.hpp>

namespace kokkr::detail {
namespace {

/// The part of a vector that belongs to some sources, and in `blocks` where that lies in the whole.
VectorShape select_sources(const VectorShape& shape, Interval sources, std::vector<int>& blocks) {
  const BlockPattern& all = shape.pattern;
  std::vector<int> row_start{0};
  std::vector<int> column;
  blocks.clear();
  for (int row = 0; row < all.rows(); ++row) {
    for (int block = all.row_start()[row]; block < all.row_start()[row + 1]; ++block) {
      if (!sources.holds(all.column()[block])) continue;
      column.push_back(all.column()[block] - sources.first);
      blocks.push_back(block);
    }
    row_start.push_back(count(column));
  }
  return {{all.rows(), sources.size(), std::move(row_start), std::move(column)},
          shape.block_rows,
          shape.block_columns};
}

std::vector<int> batch_starts(const BlockPattern& a, const VectorShape& x, double stored_bytes,
                              double batch_bytes) {
  // Beside the solver's own: B, a copy on the host, and the plan's lists while it is made.
  const double extra = 2 * stored_bytes + 100;
  std::vector<double> bytes(x.pattern.columns(), 200.0 * x.block_columns);
  for (int row = 0; row < std::min(a.rows(), x.pattern.rows()); ++row) {
    const double pairs = a.row_start()[row + 1] - a.row_start()[row];
    for (int k = x.pattern.row_start()[row]; k < x.pattern.row_start()[row + 1]; ++k)
      bytes[x.pattern.column()[k]] +=
          extra + solver_bytes(stored_bytes, x.block_columns, 4 * pairs);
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

/// Calls `visit(own, callers)` with both indices of each element of a block.
template <class Visit>
void for_each_element(BlockOrder order, const VectorShape& shape, std::size_t index,
                      const Visit& visit) {
  const std::size_t rows = shape.block_rows;
  const std::size_t columns = shape.block_columns;
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j)
      visit(i * columns + j,
            index * rows * columns + (order.column_major ? j * rows + i : i * columns + j));
  }
}

template <class Real>
void write_block(void* data, BlockOrder order, const VectorShape& shape, std::size_t index,
                 const Scalar* block) {
  for_each_element(order, shape, index, [&](std::size_t own, std::size_t callers) {
    static_cast<std::complex<Real>*>(data)[callers] =
        order.conjugate ? std::conj(block[own]) : block[own];
  });
}

std::size_t bytes_of_x(const CallerShape& shape) {
  return (shape.single ? 8UL : 16UL) * shape.x.pattern.blocks() * shape.x.block_rows *
         shape.x.block_columns;
}

}  // namespace

void read_block(const void* data, bool single, BlockOrder order, const VectorShape& shape,
                std::size_t index, Scalar* block) {
  for_each_element(order, shape, index, [&](std::size_t own, std::size_t callers) {
    block[own] = single ? Scalar(static_cast<const std::complex<float>*>(data)[callers])
                        : static_cast<const Scalar*>(data)[callers];
    if (order.conjugate) block[own] = std::conj(block[own]);
  });
}

HostSolver::HostSolver(CallerShape shape, std::optional<double> batch_bytes)
    : shape_(std::move(shape)),
      a_(shape_.a, shape_.x.block_rows, {}),
      machine_(shape_.single ? default_machine<float>() : default_machine<double>()) {
  const VectorShape& x = shape_.x;
  locate_right_hand_side(shape_.b, x);
  require_memory(a_.stored_blocks * machine_->stored_bytes(x.block_rows, x.block_rows),
                 memory_budget().free_on_device, "A");
  system_ = machine_->new_system(a_);
  system_->set(System::Part::a, [&](int /*k*/, Scalar* block) {
    std::fill_n(block, a_.block_size * a_.block_size, 0);
  });

  MemoryBudget memory = memory_budget();  // now that A has its pages
  const auto x_bytes = static_cast<double>(bytes_of_x(shape_));
  require_memory(x_bytes, memory.free_on_host, "X");
  memory.free_on_host -= x_bytes;
  starts_ =
      batch_starts(shape_.a, x, machine_->stored_bytes(x.block_rows, x.block_columns),
                   batch_bytes.value_or(std::min(memory.device_bytes(), memory.host_bytes())));
  plan(0);
}

void HostSolver::plan(int batch) {
  const Interval sources{starts_[batch], starts_[batch + 1]};
  const VectorShape x = select_sources(shape_.x, sources, x_blocks_);
  system_->plan(select_sources(shape_.b, sources, b_blocks_), x, {});
}

SolveReport HostSolver::solve(const CallerValues& values, const SolveOptions& options) {
  if (values.a == nullptr && !has_matrix_)
    throw InputError("A is null, and there is no earlier one to keep");
  const auto set = [&](System::Part part, const void* data, BlockOrder order,
                       const VectorShape& shape, const std::vector<int>& blocks) {
    system_->set(part, [&](int k, Scalar* block) {
      read_block(data, shape_.single, order, shape, blocks[k], block);
    });
  };
  if (values.a != nullptr) {
    has_matrix_ = false;
    set(System::Part::a, values.a, values.a_order, shape_.matrix(),
        first_numbers(shape_.a.blocks()));
    has_matrix_ = true;
  }

  const auto write = shape_.single ? write_block<float> : write_block<double>;
  // If a later batch throws, the caller's X must be as it was.
  const std::size_t staged_size = batches() > 1 ? bytes_of_x(shape_) : 0;
  require_host_memory(static_cast<double>(staged_size), "X");
  std::vector<char> staged(staged_size);
  SolveReport all{Method::sqmr, {}, {}};
  for (int batch = 0; batch < batches(); ++batch) {
    if (batches() > 1) plan(batch);
    set(System::Part::b, values.b, values.b_order, shape_.b, b_blocks_);
    if (options.use_guess) set(System::Part::x, values.x, values.x_order, shape_.x, x_blocks_);
    const SolveReport some = check_and_solve(system_->engine(Rounding::never, 0), options);
    const std::vector<Scalar> found = system_->solution(first_numbers(count(x_blocks_)));
    for (std::size_t k = 0; k < x_blocks_.size(); ++k)
      write(staged.empty() ? values.x : staged.data(), values.x_order, shape_.x, x_blocks_[k],
            &found[k * (found.size() / x_blocks_.size())]);

    if (some.method != Method::sqmr) all.method = some.method;
    all.columns.insert(all.columns.end(), some.columns.begin(), some.columns.end());
    all.applications.insert(all.applications.end(), some.applications.begin(),
                            some.applications.end());
    all.flops += some.flops;
  }
  std::copy(staged.begin(), staged.end(), static_cast<char*>(values.x));
  return all;
}

}  // namespace kokkr::detail
