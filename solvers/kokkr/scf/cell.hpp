// The atomic spheres of a self-consistent calculation, and who holds them.
//
// Equivalent sites are one *sphere*, and one species of the Green function's solver. The rank that
// reports on a sphere's first site *owns* it, and alone keeps its radial functions.
#pragma once

#include <kokkr/green/solver.hpp>
#include <kokkr/material/sphere_states.hpp>
#include <kokkr/problem/scf_options.hpp>
#include <kokkr/scf/madelung.hpp>

namespace kokkr::detail {

/// A radial function for each of this rank's spheres and each spin.
using SpinFields = std::vector<std::vector<Radial>>;

/// In Ry above the vacuum's level. Beyond the fringe V is 0, and the electrons that would be there
/// must not tunnel in.
inline constexpr double fringe_wall = 0.2;

struct Sphere {
  int index;  // among all spheres
  int z;
  double sites;
  SphereMesh mesh;
  /// The shell from this radius on counts for the zero of energy. It may be empty.
  double touching;

  /// Of f over that shell, and over all the sphere's sites, in units of 4 pi.
  double over_shell(Radial f) const;
};

class Cell : NoCopy {
 public:
  /// The structure has its empty spheres, and the options are valid.
  Cell(const Structure& structure, const Potentials& potentials, const ScfOptions& wishes,
       Setting where);

  const Structure& structure() const { return solver.geometry().structure; }
  Communicator& world() const { return solver.setting().world; }
  int spins() const { return options.spins.value(); }
  int channels() const { return options.green.lmax + 1; }
  bool is_relativistic() const { return outline.relativistic.value(); }
  /// Without those of the fringe, which hold no electrons.
  int spheres() const { return solver.geometry().sources(); }

  /// Calls `work(k)` for each of `own`, on all threads.
  void for_each_own(const std::function<void(int)>& work) const {
    solver.setting().machine->for_each()(count(own), work);
  }

  SphereStates states_of(int k, const Radial& potential) const {
    return {own[k].mesh, potential, own[k].z, is_relativistic()};
  }

  // The rest is collective.

  /// The sum over all ranks of a number for each of `own`.
  double sum(const std::function<double(int)>& term) const;

  /// From `width` numbers for each of `own`, those of all species.
  std::vector<double> gather(const std::vector<double>& values, int width = 1) const;

  /// The mean over both spins and over the shells that define the zero of energy.
  double shell_mean(const SpinFields& fields, bool with_nuclei) const;

  /// Those of `own` and of the fringe, where `fringe` has the vacuum's level for each species.
  Potentials as_potentials(const SpinFields& fields, const std::vector<double>& fringe) const;

  const ScfOptions options;
  std::vector<int> given_species;  // of each species here
  std::vector<double> sites;       // of each species here
  Potentials outline;              // names, radii and nuclei
  GreenSolver solver;
  Madelung madelung;
  std::vector<Sphere> own;

 private:
  struct Classes;
  Cell(Classes classes, const Potentials& potentials, ScfOptions wishes, Setting where);
};

/// With those of the `needed` species too, from ranks that have them. Collective.
Potentials shared(Potentials potentials, const std::vector<int>& needed, Communicator& world);

}  // namespace kokkr::detail
