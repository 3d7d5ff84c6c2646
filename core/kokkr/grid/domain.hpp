// The points of a box that a problem uses, divided over the ranks and numbered on each.
#pragma once

#include <kokkr/parallel/communicator.hpp>
#include <kokkr/problem/states_problem.hpp>

namespace kokkr::detail {

/// The ranks divide bricks of 4 x 4 x 4 points. Bricks are numbered in beams along the first axis,
/// which are so narrow that a cache holds all the planes that a stencil spans.
class Domain {
 public:
  static constexpr int brick = 4, brick_points = brick * brick * brick, beam = 4 * brick;

  Domain(const HamiltonianProblem& problem, Communicator& world);

  const Box& box() const { return box_; }
  bool periodic() const { return periodic_; }
  int all_points() const { return all_points_; }

  /// This rank's, as indices of the box.
  const std::vector<int>& points() const { return points_; }

  /// On its rank, or -1 outside the domain.
  int number(const Index3& at) const { return numbers_[box_.index(at)]; }
  int owner(const Index3& at) const { return owners_[brick_of(at)]; }

 private:
  int brick_of(const Index3& at) const {
    return (at[0] / brick * divide_up(box_.counts[1], brick) + at[1] / brick) *
               divide_up(box_.counts[2], brick) +
           at[2] / brick;
  }
  void number_beam(int first_y, int first_z, int rank, std::vector<int>& counts);

  Box box_;
  bool periodic_;
  int all_points_ = 0;
  std::vector<int> numbers_, owners_, points_;
};

}  // namespace kokkr::detail
