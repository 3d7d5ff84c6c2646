// What a site gives to the operator at one spin and energy.
#pragma once

#include <memory>
#include <vector>

#include <kokkr/kkr/points.hpp>
#include <kokkr/kkr/reference.hpp>

namespace kokkr::detail {

/// Copies share their values.
struct Row {
  using Values = std::shared_ptr<const std::vector<Scalar>>;

  Values green;  // of its cluster, as Reference::green gives it
  Values roots;  // of t - t_ref, for each L
};

/// For each kind, its row at each point. Every distinct cluster and sphere is solved once.
std::vector<std::vector<Row>> build_rows(const GreenProblem& problem, const Reference& reference,
                                         const std::vector<int>& kinds,
                                         const std::vector<Point>& points, const ForEach& for_each);

}  // namespace kokkr::detail
