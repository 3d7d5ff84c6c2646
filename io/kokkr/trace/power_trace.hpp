// A power trace in CSV; docs/energy.md describes it.
#pragma once

#include <kokkr/problem/power_trace.hpp>
#include <kokkr/text/text.hpp>

namespace kokkr::io {

inline constexpr double max_trace_bytes = 256e6;

struct TraceFile {
  detail::PowerTrace trace;
  std::vector<std::string>
      ignored;  // the columns that hold no power, or one that is counted already
};

TraceFile parse_power_trace(const TextFile& file);

}  // namespace kokkr::io
