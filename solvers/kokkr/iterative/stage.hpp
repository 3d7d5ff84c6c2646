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

}  // namespace kokkr::detail
