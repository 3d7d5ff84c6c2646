// What `kokkr states` and `kokkr propagate` share: the input, the pools and the lowest states.
#pragma once

#include <kokkr/eigen/lowest.hpp>
#include <kokkr/input/commands.hpp>

#include "commands.hpp"

namespace kokkr::driver {

class StatesRun {
 public:
  /// Reads the input, checks the outputs, and starts Kokkos.
  StatesRun(const StatesArguments& arguments, bool propagates, Run& run);

  const detail::StatesProblem& problem() const { return input_.problem; }
  const detail::Propagation& propagation() const { return input_.propagation; }

  struct Setup {
    std::unique_ptr<detail::Basis> basis;
    std::unique_ptr<detail::StateSpace> space;
    std::unique_ptr<detail::Hamiltonian> hamiltonian;
  };

  /// On this rank's pool.
  Setup set_up(const Vector3& k, int planes, detail::StateDemand demand) const;

  /// `take` gets this rank's coefficients of each state.
  using Take = std::function<void(std::vector<detail::Scalar>)>;
  void find_states(const Take& take = {});

  /// On the root: the HDF5 file with what `add` adds, and the cubes.
  void write(const std::function<void(const io::Hdf5Writer&)>& add) const;

  /// With the report's figures and message.
  Exit judge() const;

  const detail::StatesResults& results() const { return results_; }

 private:
  io::StatesInput read(bool propagates);
  int choose_pools() const;
  int own_pool() const { return run_.world.rank() * pools_ / run_.world.size(); }
  std::unique_ptr<detail::Basis> checked_basis(const Vector3& k) const;
  void solve_at(int k, const std::function<void(double)>& progress, const Take& take,
                detail::StatesCollector& collector);
  bool needs_orbitals() const { return problem().keep_orbitals || !arguments_.orbitals.empty(); }
  std::string orbital_path(int entry, int part) const;

  const StatesArguments& arguments_;
  Run& run_;
  io::TextFile file_;
  io::StatesInput input_;
  int pools_;
  std::unique_ptr<detail::Communicator> split_;  // unless all ranks are one pool
  detail::Communicator& pool_;
  detail::StateSetting setting_;
  detail::StatesResults results_;
  double resolution_error_ = 0;
};

}  // namespace kokkr::driver
