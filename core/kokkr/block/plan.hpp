// A schedule on the device, and the tile that will run it.
#pragma once

#include <optional>

#include <kokkr/base/kokkos.hpp>
#include <kokkr/block/plan_options.hpp>
#include <kokkr/block/schedule.hpp>

namespace kokkr::detail {

/// The tile that `wanted` stands for. Throws an InputError if the space does not have it.
template <class Real, class Space>
Tile choose_tile(Tile wanted);

template <class Real, class Space>
struct Plan {
  /// `a` is null for a matrix-free operator.
  Plan(const Space& space, const MatrixShape* a, VectorShape x, const PlanOptions& options);

  /// Shares the schedule of a plan in another precision.
  template <class Other>
  explicit Plan(const Plan<Other, Space>& other)
      : matrix(other.matrix),
        vector(other.vector),
        tile(choose_tile<Real, Space>(other.tile == Tile::portable ? other.tile : Tile::automatic)),
        tasks(other.tasks),
        pairs(other.pairs),
        zone_start(other.zone_start),
        zone_block(other.zone_block),
        flops(other.flops),
        largest_zone(other.largest_zone),
        shares_rows(other.shares_rows) {}

  std::optional<MatrixShape> matrix;
  VectorShape vector;
  Tile tile;
  Array<Task, Space> tasks;
  Array<Pair, Space> pairs;  // with a spare one at the end, so that tiles may read ahead
  Array<int, Space> zone_start, zone_block;
  std::vector<double> flops;  // of one application, for each source
  int largest_zone = 0;
  bool shares_rows = false;  // in the mean, three or more tasks in turn have one row of A
};

}  // namespace kokkr::detail
