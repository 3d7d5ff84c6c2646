// The potential and the total energy of a density:
//   V_out = -2 Z / r + V_Hartree + V_Madelung + V_xc - V_0,
//   E = sum of levels - int u (V_in + 2 Z / r) + int u V_Hartree / 2 + q V_Madelung / 2 + E_xc.
// The pull of a sphere's own nucleus cancels between the kinetic and the Coulomb energy. V_0 is the
// mean of the rest between the touching and the atomic spheres.
//
// The atomic-sphere scheme of KKRhost: Papanikolaou, Zeller and Dederichs, J. Phys. Condens. Matter
// 14, 2799 (2002), doi:10.1088/0953-8984/14/11/304.
#pragma once

#include <kokkr/material/functional.hpp>
#include <kokkr/scf/density.hpp>

namespace kokkr::detail {

/// What is mixed from one iteration to the next, or a change of it.
struct Trial {
  SpinFields fields;           // V + 2 Z / r
  std::vector<double> fringe;  // the vacuum's level, for each species there
  double fermi = 0;

  void multiply(double factor) {
    for (std::vector<Radial>& spins : fields) {
      for (Radial& field : spins) scale(field, factor);
    }
    scale(fringe, factor);
    fermi *= factor;
  }

  /// Adds `factor` times the other.
  void add(double factor, const Trial& other) {
    for (std::size_t k = 0; k < fields.size(); ++k) {
      for (std::size_t spin = 0; spin < fields[k].size(); ++spin)
        add_scaled(fields[k][spin], factor, other.fields[k][spin]);
    }
    add_scaled(fringe, factor, other.fringe);
    fermi += factor * other.fermi;
  }
};

struct OutputPotential {
  Trial residual;  // the output less the input
  double size;     // the root mean square of its fields, over the spheres
  double energy;
  std::vector<double> excess;  // of the electrons of each species
};

/// Collective.
OutputPotential find_output(const Cell& cell, const Functional& functional, const Trial& input,
                            const CellDensity& density);

}  // namespace kokkr::detail
