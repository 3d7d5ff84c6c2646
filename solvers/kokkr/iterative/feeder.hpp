// Cuts a rank's work into jobs. The points are taken a few at a time, and each such *pass* goes
// through all the rounds of the timetable.
#pragma once

#include <kokkr/device/machine.hpp>
#include <kokkr/iterative/operator_update.hpp>
#include <kokkr/krylov/stopping.hpp>
#include <kokkr/parallel/crew.hpp>

namespace kokkr::detail {

/// A *job* is a batch with its values, on its way to the solver and back as records.
struct Job {
  std::shared_ptr<PlannedBatch> planned;
  Dyson dyson;
  std::vector<int> points;  // as the members count them
  double cost;
  // Once it is loaded:
  std::unique_ptr<System> system = nullptr;
  std::vector<Scalar> constants = {};
};

/// Assembles A, B and the wall on the machine.
void load_job(Job& job, Machine& machine, const GreenOptions& options);

struct Solved {
  Forms forms;
  std::vector<Scalar> walls, needed_x;  // X^T D X of each column; see Dyson::needed_blocks
};

/// Unloads it too. `progress` gets the part of it that seems done, and may end it by an exception.
Solved solve_job(const Call& call, Job& job, int lane, const std::function<void(double)>& progress);

/// Sums the k-points of each point and source.
Records to_records(const Call& call, const Job& job, const Solved& solved);

using Passes = std::vector<std::vector<int>>;

/// Few sources fill their batch with many points. The same for all ranks of a group. Collective.
Passes cut_passes(const RankPlan& plan, const BatchLimits& limits, const Assignment& work,
                  Communicator& world);

class Feeder {
 public:
  /// `check` is called while it waits for other ranks, and may throw. With `adopt`, the next
  /// round's rows are built as an errand.
  Feeder(const Call& call, Passes passes, OperatorUpdate& update, Crew::Task check,
         Crew::Task adopt);

  /// One within the limits. With `max_cost` it is a helper's, and costs no more unless even one
  /// source does. Nothing when the work is done.
  std::optional<Job> next(const BatchLimits& limits, std::optional<double> max_cost = {});

  /// Of what is not yet given out.
  double cost_left() const { return cost_left_; }
  /// Of one source, in the dearest pass.
  double source_cost() const { return source_cost_; }

 private:
  bool advance();
  void take_rows();
  void start_update(int step);
  std::optional<Job> make_job(Interval range, bool for_helper);

  Call call_;
  Passes passes_;
  OperatorUpdate& update_;
  Crew::Task check_;
  int rounds_, step_ = -1;  // pass * rounds + round
  int step_of_rows_ = -1;   // that are present
  Interval left_;           // of this round's sources
  double cost_left_, source_cost_ = 0;
  int fitting_;  // the most sources whose operator is likely to fit
  Errands building_;
};

}  // namespace kokkr::detail
