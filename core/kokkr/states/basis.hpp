// What a basis gives to the eigensolvers and the propagator.
#pragma once

#include <kokkr/problem/states_problem.hpp>
#include <kokkr/states/state_space.hpp>

namespace kokkr::detail {

/// For batches of one layout, on the device. All functions are collective.
class Hamiltonian {
 public:
  /// The squares of a state's values add up to one. The place may lie beyond a free box.
  using Take = std::function<void(int state, const Index3& at, Scalar value)>;

  virtual ~Hamiltonian() = default;

  virtual void apply(const double* x, double* y) = 0;

  /// Gives each value of the states on the potential's grid to one of the ranks.
  virtual void sample(const double* x, const Take& take) = 0;

  /// In a periodic box the position jumps by an edge before these planes, which are at first 0.
  virtual void cut_box_at(const Index3& planes) = 0;

  /// y = (wave . r) x
  virtual void apply_position(const Vector3& wave, const double* x, double* y) = 0;

  /// The sum of the states' positions.
  virtual Vector3 dipole(const double* x) = 0;

  StateOperator as_operator() {
    return [this](const double* x, double* y) { apply(x, y); };
  }
};

/// The orthonormal functions at one k-point, divided over the ranks. At Gamma they are real.
class Basis {
 public:
  Basis(const HamiltonianProblem& problem, const Vector3& k) : problem_(problem), k_(k) {}
  virtual ~Basis() = default;

  /// Of all ranks.
  virtual int size() const = 0;

  /// Of this rank's functions, whatever the number of ranks.
  virtual std::vector<int> names() const = 0;

  /// Of this rank's functions, if the kinetic energy is diagonal.
  virtual std::optional<std::vector<double>> kinetic() const { return {}; }

  virtual OperatorDemand demand() const { return {}; }

  /// It must not outlive the basis. Collective.
  virtual std::unique_ptr<Hamiltonian> hamiltonian(const StateLayout& layout,
                                                   const StateSetting& setting) const = 0;

 protected:
  const HamiltonianProblem& problem_;
  Vector3 k_;
};

/// Each keeps a reference to the problem, and works before Kokkos has started.
std::unique_ptr<Basis> grid_basis(const HamiltonianProblem& problem, const Vector3& k,
                                  Communicator& world);
std::unique_ptr<Basis> plane_wave_basis(const HamiltonianProblem& problem, const Vector3& k,
                                        Communicator& world);
std::unique_ptr<Basis> wavelet_basis(const HamiltonianProblem& problem, const Vector3& k,
                                     Communicator& world);

inline std::unique_ptr<Basis> make_basis(const HamiltonianProblem& problem, const Vector3& k,
                                         Communicator& world) {
  const std::array makers{grid_basis, plane_wave_basis, wavelet_basis};
  return makers.at(static_cast<int>(problem.kind))(problem, k, world);
}

}  // namespace kokkr::detail
