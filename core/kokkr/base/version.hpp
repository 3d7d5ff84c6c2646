// Which kokkr this is.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace kokkr::detail {

const char* version();
const char* commit();

/// Names and values that describe a build and its machine, for people and for output files.
using Facts = std::vector<std::pair<std::string, std::string>>;

}  // namespace kokkr::detail
