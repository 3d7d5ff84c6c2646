// The points of a box that a problem uses, divided over the ranks and numbered on each.
#pragma once

#include <kokkr/grid/states_problem.hpp>
#include <kokkr/parallel/communicator.hpp>

namespace kokkr::detail {

/// Calls `visit` for the points within a sphere, be they in the box or beyond it.
void visit_sphere(const Box& box, const Vector3& centre, double radius,
                  const std::function<void(const Index3&)>& visit);

/// A rank's points lie in columns along the last axis, and the columns along a Morton curve.
class Domain {
 public:
  /// The ranks divide pieces of columns that are this long.
  static constexpr int piece = 32;

  Domain(const GridProblem& problem, Communicator& world);

  const Box& box() const { return box_; }
  bool periodic() const { return periodic_; }
  int all_points() const { return all_points_; }

  /// This rank's, as indices of the box.
  const std::vector<int>& points() const { return points_; }

  /// On its rank, or -1 outside the domain.
  int number(const Index3& at) const { return numbers_[box_.index(at)]; }
  int owner(const Index3& at) const { return owners_[piece_of(at)]; }

  /// On the root, the values of all ranks on the whole box. Collective.
  std::vector<Scalar> gather(const Scalar* own, Communicator& world) const;

 private:
  int piece_of(const Index3& at) const {
    return (at[0] * box_.counts[1] + at[1]) * divide_up(box_.counts[2], piece) + at[2] / piece;
  }
  void mark(const GridProblem& problem);

  Box box_;
  bool periodic_;
  int all_points_ = 0;
  std::vector<int> numbers_, owners_, points_;
};

}  // namespace kokkr::detail
