// kokkr info: what this build is, and what it runs on.
#include <fmt/format.h>

#include "commands.hpp"

namespace kokkr::driver {

Exit info(Run& run) {
  run.check_report({});
  run.start({}, {});
  for (const auto& [name, value] : run.report.build) fmt::print("{:14}{}\n", name, value);
  return Exit::done;
}

}  // namespace kokkr::driver
