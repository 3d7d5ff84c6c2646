// Cuts a rank's work into jobs. The points go in *passes*, each of which goes through all rounds.
#pragma once

#include <kokkr/base/phases.hpp>
#include <kokkr/green/batch_size.hpp>
#include <kokkr/green/job.hpp>
#include <kokkr/green/operator_update.hpp>

namespace kokkr::detail {

/// All that a rank settles with the others before it solves.
struct Assignment {
  /// Collective. Keeps references to the problem.
  Assignment(const GreenProblem& given, const std::vector<Record>& finished, int groups,
             const Resources& machine, Communicator& world);
  Assignment(const Assignment&) = delete;
  Assignment& operator=(const Assignment&) = delete;

  const GreenProblem& problem;
  Points points;
  BatchLimits limits;
  NeighbourSearch search;
  Division division;
  Timetable timetable;
  std::vector<std::vector<int>> passes;  // the same for all ranks of a group
  double cost = 0;
};

class Feeder {
 public:
  /// `check` is called while it waits for other ranks, and may throw.
  Feeder(const Assignment& work, OperatorUpdate& update, ForEach for_each, Phases& phases,
         std::function<void()> check);

  /// One within the limits and of at most this cost, unless even one source costs more. Nothing
  /// when the work is done.
  std::optional<Job> next(const BatchLimits& limits, double max_cost = HUGE_VAL);

  /// Of what is not yet given out.
  double cost_left() const { return cost_left_; }

  /// Of one source, in the dearest pass.
  double source_cost() const { return source_cost_; }

 private:
  bool advance();
  void start_update(int step);
  std::optional<Job> plan(int sources) const;

  const Assignment& work_;
  OperatorUpdate& update_;
  ForEach for_each_;
  Phases& phases_;
  std::function<void()> check_;
  int rounds_, step_ = -1;  // pass * rounds + round
  Interval left_;           // of this round's sources
  double cost_left_, source_cost_ = 0;
  int fitting_;  // the most sources whose operator is likely to fit
};

}  // namespace kokkr::detail
