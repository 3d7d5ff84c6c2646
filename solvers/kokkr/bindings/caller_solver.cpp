#include <algorithm>
#include <set>

#include <kokkr/base/require.hpp>
#include <kokkr/base/runtime.hpp>
#include <kokkr/bindings/caller_solver.hpp>

namespace kokkr::detail {
namespace {

/// Never destroyed: Kokkos may end after the program's static objects have.
std::set<CallerSolver*>& living_solvers() {
  static auto* solvers = new std::set<CallerSolver*>;
  return *solvers;
}

/// Calls `visit(own, callers)` with both indices of each element.
template <class Visit>
void for_each_element(const VectorShape& shape, BlockOrder order, const Visit& visit) {
  const std::size_t rows = shape.block_rows;
  const std::size_t columns = shape.block_columns;
  for (std::size_t first = 0; first < shape.pattern.blocks() * rows * columns;
       first += rows * columns) {
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t j = 0; j < columns; ++j) {
        visit(first + i * columns + j,
              first + (order.column_major ? j * rows + i : i * columns + j));
      }
    }
  }
}

template <class Real>
std::vector<std::complex<Real>> from_caller(const void* data, const VectorShape& shape,
                                            BlockOrder order) {
  const auto* from = static_cast<const std::complex<Real>*>(data);
  std::vector<std::complex<Real>> values(std::size_t{1} * shape.pattern.blocks() *
                                         shape.block_rows * shape.block_columns);
  for_each_element(shape, order, [&](std::size_t own, std::size_t callers) {
    values[own] = order.conjugate ? std::conj(from[callers]) : from[callers];
  });
  return values;
}

VectorShape matrix_shape(const CallerShape& shape) {
  return {shape.a, shape.x.block_rows, shape.x.block_rows};
}

}  // namespace

bool CallerShape::operator==(const CallerShape& other) const {
  return a == other.a && b.pattern == other.b.pattern && x.pattern == other.x.pattern &&
         x.block_rows == other.x.block_rows && x.block_columns == other.x.block_columns &&
         single == other.single;
}

CallerSolver::CallerSolver(CallerShape shape) : shape_(std::move(shape)) {
  share_runtime([] {
    for (CallerSolver* solver : living_solvers()) solver->solver_.emplace<std::monostate>();
  });
  if (shape_.single) {
    solver_.emplace<HostSolver<float>>(shape_.a, shape_.b, shape_.x);
  } else {
    solver_.emplace<HostSolver<double>>(shape_.a, shape_.b, shape_.x);
  }
  living_solvers().insert(this);
}

CallerSolver::~CallerSolver() { living_solvers().erase(this); }

template <class Real>
SolveReport CallerSolver::solve_in(const CallerValues& values, const SolveOptions& options) {
  auto& solver = std::get<HostSolver<Real>>(solver_);
  if (values.a != nullptr) {
    has_matrix_ = false;
    solver.set_matrix(from_caller<Real>(values.a, matrix_shape(shape_), values.a_order));
    has_matrix_ = true;
  }
  std::vector<std::complex<Real>> x;
  if (options.use_guess) x = from_caller<Real>(values.x, shape_.x, values.x_order);
  SolveReport report =
      solver.solve(from_caller<Real>(values.b, shape_.b, values.b_order), x, options);
  for_each_element(shape_.x, values.x_order, [&](std::size_t own, std::size_t callers) {
    static_cast<std::complex<Real>*>(values.x)[callers] =
        values.x_order.conjugate ? std::conj(x[own]) : x[own];
  });
  return report;
}

SolveReport CallerSolver::solve(const CallerValues& values, const SolveOptions& options) {
  require(!std::holds_alternative<std::monostate>(solver_),
          "Kokkos has ended, so this solver is of no more use");
  require(values.a != nullptr || has_matrix_, "A is null, and there is no earlier one to keep");
  require(values.b != nullptr || shape_.b.pattern.blocks() == 0, "B is null");
  require(values.x != nullptr || shape_.x.pattern.blocks() == 0, "X is null");
  return shape_.single ? solve_in<float>(values, options) : solve_in<double>(values, options);
}

HostSystem CallerSolver::copy_system(const CallerValues& values) const {
  const auto copy = [&](const void* data, const VectorShape& shape, BlockOrder order) {
    HostBlocks blocks{shape.pattern, shape.block_rows, shape.block_columns, {}};
    if (data != nullptr && shape_.single) {
      const std::vector<std::complex<float>> narrow = from_caller<float>(data, shape, order);
      blocks.values.assign(narrow.begin(), narrow.end());
    } else if (data != nullptr) {
      blocks.values = from_caller<double>(data, shape, order);
    }
    return blocks;
  };
  return {copy(values.a, matrix_shape(shape_), values.a_order),
          copy(values.b, shape_.b, values.b_order), copy(nullptr, shape_.x, {}),
          shape_.a.rows() * shape_.x.block_rows, shape_.x.scalar_columns()};
}

std::string describe_failure(const SolveReport& report, double tolerance) {
  const ColumnReport worst = report.worst();
  const auto failed = std::count_if(
      report.columns.begin(), report.columns.end(),
      [](const ColumnReport& column) { return column.outcome != Outcome::converged; });
  return fmt::format(
      "{} of {} columns did not converge to {:g} ({}): the residual is {:.3e} after {} iterations",
      failed, report.columns.size(), tolerance, name(worst.outcome), worst.residual,
      worst.iterations);
}

}  // namespace kokkr::detail
