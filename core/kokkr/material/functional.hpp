// Exchange and correlation of a spherical density, from Libxc.
//
// Lehtola et al., SoftwareX 7, 1 (2018), doi:10.1016/j.softx.2017.11.002.
#pragma once

#include <memory>
#include <string>

#include <kokkr/material/sphere_mesh.hpp>

namespace kokkr::detail {

class Functional {
 public:
  /// "lda", "pbe", or Libxc's names of LDAs and GGAs with + between them. Throws an InputError for
  /// any other, and in a build without Libxc.
  Functional(const std::string& name, int spins);

  struct Terms {
    double energy;                   // in Ry
    std::vector<Radial> potentials;  // for each spin
  };

  /// Of u = 4 pi r^2 n for each spin, around the nucleus `z`. On any thread.
  Terms operator()(const SphereMesh& mesh, const std::vector<Radial>& u, int z) const;

 private:
  struct Part;
  std::vector<std::shared_ptr<Part>> parts_;
};

}  // namespace kokkr::detail
