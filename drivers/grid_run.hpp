// What `kokkr states` and `kokkr propagate` share: the input, the domain and the lowest states.
#pragma once

#include <kokkr/grid/domain.hpp>
#include <kokkr/grid/states_results.hpp>
#include <kokkr/io/states_input.hpp>
#include <kokkr/states/state_space.hpp>

#include "commands.hpp"

namespace kokkr::driver {

class GridRun {
 public:
  /// Reads the input, checks the outputs, and starts Kokkos.
  GridRun(const GridArguments& arguments, bool propagates, Run& run);

  const detail::StatesProblem& problem() const { return input_.problem; }
  const detail::Propagation& propagation() const { return input_.propagation; }
  const detail::Domain& domain() const { return domain_; }
  const detail::StateSetting& setting() const { return setting_; }

  /// `take` gets this rank's points of each state, with a norm of one.
  using Take = std::function<void(std::vector<detail::Scalar>)>;
  void find_states(const Take& take = {});

  /// On the root: the HDF5 file with what `add` adds, and the cubes.
  void write(const std::function<void(const io::Hdf5Writer&)>& add) const;

  /// With the report's figures and message.
  Exit judge() const;

  const detail::StatesResults& results() const { return results_; }

 private:
  io::StatesInput read(bool propagates);
  void solve_at(const detail::Vector3& k, const std::function<void(double)>& progress,
                const Take& take);
  void keep(const detail::Scalar* state);
  std::string orbital_path(int entry, int part) const;

  const GridArguments& arguments_;
  Run& run_;
  io::TextFile file_;
  io::StatesInput input_;
  detail::Domain domain_;
  detail::StateSetting setting_;
  detail::StatesResults results_;
  std::vector<detail::Scalar> density_;  // on this rank's points
};

}  // namespace kokkr::driver
