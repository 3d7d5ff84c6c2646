// What the KKR method asks of Kokkos. Behind this interface, the rest of the folder needs no Views.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <kokkr/kkr/batch.hpp>
#include <kokkr/krylov/engine.hpp>

namespace kokkr::detail {

/// A batch's A, B and X on the device, with their plan.
class System {
 public:
  virtual ~System() = default;

  /// Takes new values of A and B, and gives the engine that solves for them.
  virtual Engine& load(const std::vector<Scalar>& a, const std::vector<Scalar>& b) = 0;
};

class Machine {
 public:
  virtual ~Machine() = default;

  virtual std::unique_ptr<System> plan(const Batch& batch, int block_size) const = 0;

  /// Runs `work(0)` to `work(count - 1)` on the host's threads.
  virtual void for_each(int count, const std::function<void(int)>& work) const = 0;

  /// The device's memory, which may be the host's.
  virtual double free_bytes() const = 0;

  /// The memory for one block of X with `pairs` products, its work vectors included.
  virtual double bytes_per_block(int block_size, double pairs) const = 0;

  /// The memory of a batch that keeps the machine busy. Larger ones gain nothing.
  virtual double ample_bytes() const = 0;
};

/// Kokkos' default execution space. Kokkos must be running.
std::unique_ptr<Machine> default_machine();

}  // namespace kokkr::detail
