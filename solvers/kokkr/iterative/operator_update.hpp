// Each rank builds the rows of its own atoms, and sends them to the ranks whose zones hold those.
// The rows of one round travel while the round before is solved.
#pragma once

#include <mutex>
#include <unordered_map>

#include <kokkr/base/phases.hpp>
#include <kokkr/green/request.hpp>
#include <kokkr/iterative/rank_plan.hpp>
#include <kokkr/kkr/dyson.hpp>

namespace kokkr::detail {

/// What one call asks of a rank.
struct Call {
  RankPlan& plan;
  const BatchLimits& limits;
  const Assignment& work;
  const Request& request;
  ForEach for_each;
  Phases& phases;
};

class OperatorUpdate {
 public:
  /// Keeps references to its arguments.
  OperatorUpdate(const Call& call, Mailbox& mailbox) : call_(call), mailbox_(mailbox) {}

  /// Builds a round's rows at these points, and posts them. Rounds come in their order.
  void start(int round, const std::vector<Point>& points);

  /// Once they have arrived: makes that round the present one.
  void finish();

  /// Of the present round, for each type at each point.
  std::vector<std::vector<Row>> rows(const std::vector<int>& types) const;

  /// Any thread may ask, and that moves the messages on.
  bool arrived();
  bool alarmed();

 private:
  using RowsByType = std::unordered_map<int, std::vector<Row>>;

  Mailbox::Message pack(const std::vector<int>& types) const;
  void unpack(const Mailbox::Message& message, const std::vector<int>& types);
  std::size_t green_values(int type) const;

  const Call& call_;
  Mailbox& mailbox_;

  std::mutex mutex_;  // of the mailbox
  RowsByType present_, coming_;
  int round_ = 0, points_ = 0;  // that are coming
};

}  // namespace kokkr::detail
