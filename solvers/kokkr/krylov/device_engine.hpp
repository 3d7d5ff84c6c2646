// The engine that runs on a Kokkos execution space.
#pragma once

#include <functional>
#include <memory>

#include <kokkr/block/matrix.hpp>
#include <kokkr/block/spread.hpp>
#include <kokkr/block/vector.hpp>
#include <kokkr/krylov/engine.hpp>

namespace kokkr::detail {

template <class Real, class Space>
class DeviceEngine : public Engine {
 public:
  using Vector = BlockVector<Real, Space>;
  using Operator = std::function<void(const Space&, const Vector&, Vector&)>;

  /// Any values will do in the work vectors, unless a caller's operator sees them.
  static std::unique_ptr<DeviceEngine> make(const Space& space, const Plan<Real, Space>& plan,
                                            Initial work_vectors = Initial::zero);

  /// Spares `bind` the search, if B has this one's shape.
  virtual void expect(const Spread<Space>& spread) = 0;

  /// Names the system that the Engine's functions act on, and holds it until release().
  virtual void bind(const BlockMatrix<Real, Space>& a, const Vector& b, const Vector& x) = 0;
  virtual void bind(const Operator& a, const Vector& b, const Vector& x) = 0;
  virtual void release() = 0;

  /// Gives the bound system a diagonal D for each source, as blocks of one column on X's pattern.
  /// If it `adds`, the matrix is A + D.
  virtual void bind_diagonal(const Vector& diagonal, bool adds) = 0;

  /// Takes the memory of the recurrences, once. For them to round, the whole system must be bound.
  virtual void reserve(Rounding rounding) = 0;

  /// For tfQMR, from the right. An empty function means none.
  virtual void set_preconditioner(Operator preconditioner) = 0;
};

}  // namespace kokkr::detail
