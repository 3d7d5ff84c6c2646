#include <kokkr/grid/grid_operator.hpp>
#include <kokkr/grid/hamiltonian.hpp>
#include <kokkr/states/block_bridge.hpp>
#include <kokkr/states/state_kernels.hpp>

namespace kokkr {
namespace {

detail::HamiltonianProblem grid_problem(const Grid& grid, const std::vector<double>& potential) {
  detail::Box box{grid.points};
  double points = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.points[axis] < 1 || !(grid.spacing[axis] > 0))
      throw InputError("a grid needs points, and a spacing above zero, along each axis");
    box.steps[axis] = grid.spacing[axis] * box.steps[axis];
    points *= grid.points[axis];
  }
  if (points > detail::max_box_points || points != static_cast<double>(potential.size()))
    throw InputError("the potential needs a value for each point, of which there may be 2^30");
  return {{box, {}, potential}, {}, grid.periodic, grid.order};
}

}  // namespace

struct GridHamiltonian::Parts {
  /// The operator and its two batches, for one width.
  struct Batches {
    detail::StateLayout layout;
    detail::StateOperator apply;
    detail::DeviceValues x, y;
  };

  explicit Parts(detail::HamiltonianProblem given)
      : problem(std::move(given)), domain(problem, alone) {
    std::vector<int> numbers(domain.points().size());
    for (int k = 0; k < detail::count(numbers); ++k) numbers[domain.points()[k]] = k;
    places = detail::array_from(Space(), "kokkr::grid::places", numbers);
  }

  Batches& for_columns(int columns) {
    const int width = detail::batch_width(columns);
    if (batches.layout.width == width) return batches;
    const detail::StateLayout layout{domain.all_points(), width, 2};
    return batches = {layout, detail::grid_operator(problem, domain, {0, 0, 0}, layout, {alone}),
                      detail::DeviceValues("kokkr::grid::x", layout.size()),
                      detail::DeviceValues("kokkr::grid::y", layout.size())};
  }

  detail::Communicator alone;
  detail::HamiltonianProblem problem;
  detail::Domain domain;
  detail::Array<int, Space> places;
  Batches batches{};
};

GridHamiltonian::GridHamiltonian(const Grid& grid, const std::vector<double>& potential)
    : parts_(std::make_shared<Parts>(grid_problem(grid, potential))) {
  parts_->for_columns(1);
}

BlockVector<> GridHamiltonian::vector(const Space& space, int columns) const {
  const int points = parts_->domain.all_points();
  int rows = 32;
  while (points % rows != 0) --rows;
  return {space, BlockPattern::dense(points / rows, 1), rows, columns};
}

GridHamiltonian::Operator GridHamiltonian::hamiltonian() const { return combination(0, 1); }

GridHamiltonian::Operator GridHamiltonian::energy_minus_hamiltonian(
    std::complex<double> energy) const {
  return combination(energy, -1);
}

GridHamiltonian::Operator GridHamiltonian::combination(std::complex<double> of_one,
                                                       double of_hamiltonian) const {
  return [=, parts = parts_](const Space& space, const BlockVector<>& x, BlockVector<>& y) {
    for (const BlockVector<>* given : {&x, &std::as_const(y)}) {
      detail::require_one_full_source(*given);
      if (given->pattern().rows() * given->block_rows() != parts->domain.all_points() ||
          given->block_columns() != x.block_columns())
        throw InputError("the vectors need a row for each point of the grid, and the same columns");
    }
    const auto& [layout, apply, in, out] = parts->for_columns(x.block_columns());
    detail::Terms terms{2, {in.data(), out.data()}, {}, {}};
    std::fill_n(terms.re[0], layout.width, of_one.real());
    std::fill_n(terms.im[0], layout.width, of_one.imag());
    std::fill_n(terms.re[1], layout.width, of_hamiltonian);
    detail::fence(space);
    for (int first = 0; first < x.block_columns(); first += layout.width) {
      detail::bridge(x, first, layout, parts->places.data(), in.data(), true);
      apply(in.data(), out.data());
      detail::launch("kokkr::states::combine", std::ptrdiff_t{layout.points} * layout.width,
                     detail::Combine<1, 2>{terms, out.data(), layout.width});
      detail::bridge(y, first, layout, parts->places.data(), out.data(), false);
    }
    detail::fence(Space());
  };
}

}  // namespace kokkr
