// What the KKR method asks of Kokkos. Behind this interface, the rest of it needs no Views.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <kokkr/block/plan_options.hpp>
#include <kokkr/green/resources.hpp>
#include <kokkr/kkr/dyson.hpp>
#include <kokkr/krylov/engine.hpp>
#include <kokkr/parallel/host_threads.hpp>
#include <kokkr/parallel/placement.hpp>

namespace kokkr::detail {

/// A batch's A and B on the device, with their plan.
class System {
 public:
  virtual ~System() = default;

  /// Gives `iterate` an engine with work vectors, and afterwards returns the `wanted` blocks of X.
  virtual std::vector<Scalar> solve(const std::function<void(Engine&)>& iterate,
                                    const std::vector<int>& wanted) = 0;
};

class Machine : public Resources {
 public:
  virtual std::unique_ptr<System> load(const Dyson& dyson) = 0;

  /// To be called first on any new thread that uses the machine.
  virtual void adopt_thread(HostThreads::Niceness niceness) const = 0;
};

/// Kokkos' default execution space, of which this rank takes its share. Kokkos must be running.
std::unique_ptr<Machine> default_machine(const Placement& placement = {},
                                         std::optional<double> max_bytes = {},
                                         Tile tile = Tile::automatic);

/// The CPU beside a GPU, for a thread of its own. Null on a CPU, and with Kokkos 3.
std::unique_ptr<Machine> helper_machine(const Placement& placement);

}  // namespace kokkr::detail
