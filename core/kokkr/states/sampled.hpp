// All that a Hamiltonian does at points in space, for any basis that can show its states there.
#pragma once

#include <kokkr/parallel/lanes.hpp>
#include <kokkr/states/basis.hpp>

namespace kokkr::detail {

/// Some states of a batch at this rank's places, on the device.
struct Samples {
  double* values;
  std::size_t size;
  std::ptrdiff_t point_stride, state_stride;
  std::ptrdiff_t imaginary;  // from the real part; 0 if there is none
  int first_state, states;

  KOKKOS_FUNCTION double* at(std::ptrdiff_t point, int state) const {
    return values + point * point_stride + state * state_stride;
  }

  static Samples of_batch(double* batch, const StateLayout& layout, int first_state) {
    const int imaginary = layout.planes == 2 ? layout.width : 0;
    return {batch, layout.size(), layout.lanes(), 1, imaginary, first_state, layout.width};
  }
};

class SampledHamiltonian : public Hamiltonian {
 public:
  void sample(const double* x, const Take& take) final;
  void cut_box_at(const Index3& planes) final {
    cuts_ = planes;
    has_positions_ = false;
  }
  void apply_position(const Vector3& wave, const double* x, double* y) final;
  Vector3 dipole(const double* x) final;

 protected:
  using Visit = std::function<void(const Samples&)>;

  /// The samples lack a factor exp(i bloch . (r - origin)).
  SampledHamiltonian(const Box& box, const Vector3& bloch, Communicator& world)
      : box_(box), bloch_(bloch), world_(world) {}

  /// Of this rank's samples, in the potential's box.
  virtual std::vector<Index3> places() const = 0;

  /// Unless `y` is null, it gets the states that the visits leave.
  virtual void visit_samples(const double* x, double* y, const Visit& visit) = 0;

 private:
  /// Collective.
  const Array<Vector3, StateExecution>& positions();

  Box box_;
  Vector3 bloch_;
  Communicator& world_;
  Index3 cuts_{};
  bool has_positions_ = false;
  Array<Vector3, StateExecution> positions_;
};

}  // namespace kokkr::detail
