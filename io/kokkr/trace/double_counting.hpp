// What would count some joules of a power log twice, or count joules that were never spent.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <kokkr/problem/power_trace.hpp>

namespace kokkr::io {

struct PowerHeading {
  std::string name, unit;
};

/// Whether another column measures the same device better, or a whole of which this is a part.
bool is_counted_already(const std::vector<PowerHeading>& headings, std::size_t column);

/// The first sample, in the file's order, before which the clock seems to have been set. `is_local`
/// says that it may follow daylight saving time.
std::optional<std::size_t> clock_change(const std::vector<detail::PowerSample>& samples,
                                        bool is_local);

}  // namespace kokkr::io
