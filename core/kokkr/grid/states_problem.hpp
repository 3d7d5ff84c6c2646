// What `kokkr states` and `kokkr propagate` take, as the files and the solvers exchange it.
#pragma once

#include <map>
#include <optional>

#include <kokkr/base/method.hpp>
#include <kokkr/grid/field.hpp>

namespace kokkr::detail {

/// Hartwigsen, Goedecker and Hutter's Gaussian projectors of one l.
struct ProjectorShell {
  int l;
  double radius;
  std::vector<std::vector<double>> strength;  // symmetric, with a row for each radial function
};

/// H = -laplace + V + the projectors.
struct GridProblem {
  enum class Shape { box, sphere, spheres };  // in the box's middle, or around the atoms

  Field potential;
  std::map<int, std::vector<ProjectorShell>> projectors = {};  // by atomic number
  bool periodic = true;  // or else states vanish outside the domain
  int order = 8;
  Shape shape = Shape::box;
  double radius = 0;
};

struct StatesProblem {
  GridProblem grid;
  int count = 1;
  std::vector<Vector3> k_points{{0, 0, 0}};  // in reciprocal cell vectors
  EigenMethod method = EigenMethod::davidson;
  double tolerance = 1e-7;
  int max_iterations = 500;
  double occupation = 1;
  bool keep_orbitals = false;
};

/// Times are in hbar / Ry.
struct Propagation {
  enum class Exponential { taylor, lanczos };

  Exponential method = Exponential::taylor;
  double time_step = 0;
  int steps = 0;
  int order = 4;             // Taylor's
  double tolerance = 1e-10;  // Lanczos', for one step
  Vector3 kick{0, 0, 0};
  std::optional<double> max_energy;  // of the spectrum
};

}  // namespace kokkr::detail
