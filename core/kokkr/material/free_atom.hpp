// The self-consistent neutral atom: spherical, non-relativistic, without spin, in the LDA.
#pragma once

#include <kokkr/material/radial.hpp>

namespace kokkr::detail {

struct FreeAtom {
  RadialTable density;  // r n(r)
  RadialTable coulomb;  // r V(r) of the nucleus and the electrons
  double energy = 0;    // total, in Ry
};

FreeAtom solve_free_atom(int atomic_number);

}  // namespace kokkr::detail
