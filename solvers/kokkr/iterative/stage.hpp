// Solves by iteration, with one cluster and with one choice of zones or given meshes.
#pragma once

#include <kokkr/iterative/pipeline.hpp>

namespace kokkr::detail {

class Stage : NoCopy {
 public:
  /// Keeps references to the setting and the division.
  Stage(const Geometry& base, std::shared_ptr<const Sites> sites, const Choice& choice,
        const Setting& setting, const Division& division, double cache_bytes);

  /// False if it was stopped, and has saved what there is. Collective.
  bool solve(const Request& request);

 private:
  const Setting& setting_;
  const Division& division_;
  Geometry geometry_;
  BatchLimits limits_;
  double cache_bytes_;
  std::optional<RankPlan> plan_;
};

/// Keeps the stages that later calls are likely to use again.
class Stages : NoCopy {
 public:
  /// Keeps references to its arguments.
  Stages(const Geometry& base, const Setting& setting, const Division& division)
      : base_(base), setting_(setting), division_(division) {}

  /// Before a call that starts with these.
  void expect(const Choices& choices);

  /// As a Stage does. A new one may keep so many bytes.
  bool solve(const Choice& choice, const Request& request, double cache_bytes);

 private:
  const Geometry& base_;
  const Setting& setting_;
  const Division& division_;
  std::shared_ptr<const Sites> sites_;  // with those that only screen, once they are needed
  std::map<Choice, Stage> kept_;
};

}  // namespace kokkr::detail
