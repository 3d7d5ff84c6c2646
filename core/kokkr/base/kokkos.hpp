// All that depends on the Kokkos version or on the enabled back ends, and a few View helpers.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <Kokkos_Core.hpp>

#include <kokkr/base/recycler.hpp>

/// Expands `MAKE(What, Real, Space)` for both precisions, on the default space and, in a GPU
/// build, on the host too.
#define KOKKR_FOR_EACH_REAL(MAKE, What, Space) MAKE(What, double, Space) MAKE(What, float, Space)
#ifdef KOKKOS_ENABLE_CUDA
#define KOKKR_FOR_EACH_TYPE(MAKE, What)                          \
  KOKKR_FOR_EACH_REAL(MAKE, What, Kokkos::DefaultExecutionSpace) \
  KOKKR_FOR_EACH_REAL(MAKE, What, Kokkos::DefaultHostExecutionSpace)
#else
#define KOKKR_FOR_EACH_TYPE(MAKE, What) \
  KOKKR_FOR_EACH_REAL(MAKE, What, Kokkos::DefaultExecutionSpace)
#endif
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a type
#define KOKKR_INSTANCE(What, Real, Space) template What<Real, Space>;

#include <kokkr/base/numbers.hpp>

namespace kokkr::detail {

template <class Space>
inline constexpr bool on_host = std::is_same_v<typename Space::memory_space, Kokkos::HostSpace>;

template <class T, class Space>
using Array = Kokkos::View<T*, typename Space::memory_space>;

/// Host memory from which a GPU copies while it computes.
#ifdef KOKKOS_ENABLE_CUDA
template <class Space>
using PinnedFor =
    std::conditional_t<on_host<Space>, Kokkos::HostSpace, Kokkos::CudaHostPinnedSpace>;
#else
template <class Space>
using PinnedFor = Kokkos::HostSpace;
#endif

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// The kernel's arguments travel with the launch, which then never waits for an earlier kernel.
using LightKernel = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

template <class Space>
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::ptrdiff_t>>;

/// CUDA spins while it waits. A thread beside Kokkos' own first waits here, and leaves its core to
/// those that have work.
template <class Space>
void rest_while_busy(const Space& /*space*/) {}
#ifdef KOKKOS_ENABLE_CUDA
void rest_while_busy(const Kokkos::Cuda& space);
#endif

template <class Space>
void fence(const Space& space) {
  rest_while_busy(space);
#if KOKKOS_VERSION >= 30500
  space.fence("kokkr::fence");
#else
  space.fence();
#endif
}

/// Older versions cannot tell.
inline bool kokkos_has_ended() {
#if KOKKOS_VERSION >= 30700
  return Kokkos::is_finalized();
#else
  return false;
#endif
}

inline int host_threads() {
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): static before Kokkos 4 only
  return Kokkos::DefaultHostExecutionSpace().concurrency();
}

/// Calls `work(thread)` once on each thread of a host space.
template <class Space, class Work>
void on_each_thread(const Space& space, const Work& work) {
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): as above
  const Kokkos::RangePolicy<Space> threads(space, 0, space.concurrency(), Kokkos::ChunkSize(1));
  Kokkos::parallel_for("kokkr::host_tasks", threads, work);
  fence(space);
}

/// Threads for a caller that is not Kokkos' own. Versions before 4 have none.
inline std::optional<Kokkos::DefaultHostExecutionSpace> second_host_space(
    [[maybe_unused]] int threads) {
#if defined(KOKKOS_ENABLE_OPENMP) && KOKKOS_VERSION >= 40000
  return Kokkos::OpenMP(threads);
#else
  return std::nullopt;
#endif
}

/// Lets one job script serve every version.
inline void adapt_kokkos_options([[maybe_unused]] std::vector<std::string>& options) {
#if KOKKOS_VERSION < 30700
  const std::string threads = "--kokkos-num-threads";
  for (std::string& option : options) {
    if (option.rfind(threads, 0) == 0) option.replace(0, threads.size(), "--kokkos-threads");
  }
  options.emplace_back("--kokkos-disable-warnings");  // they would go to standard output
#endif
}

template <class T, class Space>
Array<T, Space> uninitialized(const Space& /*space*/, const std::string& label, std::size_t size) {
  const auto allocate = [&](std::size_t values) {
    return Array<T, Space>(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), values);
  };
  Recycler* recycler = Recycler::in_use();
  return recycler != nullptr ? recycler->take<Array<T, Space>>(label, size, allocate)
                             : allocate(size);
}

/// Copies `to.size()` values from the host, and waits for them.
template <class Space, class T>
void upload(const Space& space, const T* from, const Array<T, Space>& to) {
  Kokkos::deep_copy(space, to, HostSpan<const T>(from, to.size()));
  fence(space);
}

/// Copies `from.size()` values to the host, and waits for them.
template <class Space, class T>
void download(const Space& space, const Array<T, Space>& from, T* to) {
  rest_while_busy(space);
  Kokkos::deep_copy(space, HostSpan<T>(to, from.size()), from);
  fence(space);
}

template <class Space, class T>
Array<T, Space> array_from(const Space& space, const std::string& label,
                           const std::vector<T>& values) {
  auto array = uninitialized<T>(space, label, values.size());
  upload(space, values.data(), array);
  return array;
}

/// A named span of time for Kokkos Tools.
class Region : NoCopy {
 public:
  explicit Region(const std::string& label) { Kokkos::Profiling::pushRegion(label); }
  ~Region() { Kokkos::Profiling::popRegion(); }
};

}  // namespace kokkr::detail
