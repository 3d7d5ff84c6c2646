// kokkr info: what this build is, and what it runs on.
#include <fmt/format.h>

#include <kokkr/parallel/placement.hpp>

#include "commands.hpp"

namespace kokkr::driver {

Exit info(Run& run) {
  run.protect({}, {});
  run.start_on_all_ranks();
  const std::vector<std::string> ranks = detail::find_placement(run.world).ranks;
  if (!run.world.is_root()) return Exit::done;
  for (const auto& [name, value] : run.report.build) fmt::print("{:14}{}\n", name, value);
  fmt::print("{:14}{}\n", "ranks", ranks.size());
  for (std::size_t rank = 0; rank < ranks.size(); ++rank)
    fmt::print("rank {:<8} {}\n", rank, ranks[rank]);
  return Exit::done;
}

}  // namespace kokkr::driver
