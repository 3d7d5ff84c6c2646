// The one way by which a batch of sources gets from the host to the solver, for the Green function
// and for a caller's own system alike. Behind this interface, neither needs a View.
#pragma once

#include <memory>
#include <optional>

#include <kokkr/block/plan_options.hpp>
#include <kokkr/dense/dense_solver.hpp>
#include <kokkr/device/resources.hpp>
#include <kokkr/krylov/engine.hpp>
#include <kokkr/parallel/placement.hpp>

namespace kokkr::detail {

struct Dyson;

/// Writes the block with this index, as [row][column]. It is called on many threads.
using MakeBlock = std::function<void(int, Scalar*)>;

/// A X = B on the device. It must not outlive its machine.
class System {
 public:
  enum class Part { a, b, x };

  virtual ~System() = default;

  /// Makes room for a batch of sources, in place of any earlier one. A keeps its values. `member`
  /// is as in PlanOptions.
  virtual void plan(const VectorShape& b, const VectorShape& x, const std::vector<int>& member) = 0;

  /// X needs values only if they are a guess.
  virtual void set(Part part, const MakeBlock& make) = 0;

  /// Builds A, B and the wall D in place. If that `absorbs`, the matrix is A + D. Else it is only
  /// measured.
  virtual void assemble(const Dyson& dyson, bool absorbs) = 0;

  /// Takes the memory of X and the work vectors, which a batch that waits does not hold. The first
  /// call decides on the rounding and the lane. Systems in different lanes may be solved at once.
  virtual Engine& engine(Rounding rounding, int lane) = 0;

  /// These blocks of X, as [block][row][column].
  virtual std::vector<Scalar> solution(const std::vector<int>& blocks) = 0;
};

class Machine : public Resources {
 public:
  /// Its arrays are kept for the next system when it is gone.
  virtual std::unique_ptr<System> new_system(const MatrixShape& a) = 0;

  /// For one thread at a time. Null on a CPU, where LAPACK is the faster.
  virtual DenseSolver* dense_solver() = 0;

  /// To be called first on any new thread that uses the machine.
  virtual void adopt_thread(HostThreads::Niceness niceness) const = 0;
};

/// Kokkos' default execution space, of which this rank takes its share. Kokkos must be running.
template <class Real = double>
std::unique_ptr<Machine> default_machine(const Placement& placement = {},
                                         std::optional<double> max_bytes = {},
                                         Tile tile = Tile::automatic);

/// The CPU beside a GPU, for a thread of its own. Null on a CPU, and with Kokkos 3.
std::unique_ptr<Machine> helper_machine(const Placement& placement);

}  // namespace kokkr::detail
