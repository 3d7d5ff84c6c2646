// What Kokkos does not tell about the machine behind an execution space.
#pragma once

#include <memory>
#include <string>

namespace kokkr::detail {

template <class Space>
double free_bytes(const Space& space);

/// The GPU's name, or an empty string for a CPU.
template <class Space>
std::string device_name(const Space& space);

/// An instance that runs beside `space`: on a GPU a stream of its own, and on a CPU the same.
template <class Space>
std::shared_ptr<Space> new_stream(const Space& space);

/// Makes the space's GPU that of a new thread.
template <class Space>
void use_on_this_thread(const Space& space);

/// These two work before Kokkos starts.
int visible_gpus();
int own_cores();

/// Of Kokkos' GPU on the PCI bus.
std::string gpu_address();

/// By all its processes; 0 without one.
double used_gpu_bytes();

}  // namespace kokkr::detail
