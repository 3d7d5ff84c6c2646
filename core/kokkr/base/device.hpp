// What Kokkos does not tell about the machine behind an execution space.
#pragma once

#include <string>

namespace kokkr::detail {

template <class Space>
double free_bytes(const Space& space);

/// The GPU's name, or an empty string for a CPU.
template <class Space>
std::string device_name(const Space& space);

}  // namespace kokkr::detail
