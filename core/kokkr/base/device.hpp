// What Kokkos does not tell about the machine behind an execution space.
#pragma once

#include <memory>
#include <string>

#include <kokkr/base/memory.hpp>

namespace kokkr::detail {

template <class Space>
double free_bytes(const Space& space);

/// The GPU's name, or an empty string for a CPU.
template <class Space>
std::string device_name(const Space& space);

/// Urgent kernels go before what is left of an ordinary one that is running.
enum class Priority { ordinary, urgent };

/// An instance that runs beside `space`: on a GPU a stream of its own, and on a CPU the same.
template <class Space>
std::shared_ptr<Space> new_stream(const Space& space, Priority priority = Priority::ordinary);

/// Makes the space's GPU that of a new thread, which will sleep through its longer waits for it.
template <class Space>
void use_on_this_thread(const Space& space);

/// A rank's part of the free memory, where `sharers` ranks use its device and `node_ranks` its
/// host.
MemoryBudget memory_budget(int sharers = 1, int node_ranks = 1);

/// It works before Kokkos starts.
int visible_gpus();

/// Of Kokkos' GPU on the PCI bus.
std::string gpu_address();

/// Of Kokkos' GPU. Unlike the address, it tells the MIG slices of one card apart.
std::string gpu_uuid();

/// The most that any call has found in use, by all the GPU's processes; 0 without one. Whoever
/// frees much calls it first.
double peak_gpu_bytes();

}  // namespace kokkr::detail
