// A model of how the electrons screen a change of the potential, which keeps charge from sloshing
// between the orbitals of an atom, between atoms, and along a long cell.
//
// The electrons of each l of each sphere have one shape, and a softness D from the density of
// states near the Fermi level. A change f of the potential moves dq = -D (<f + K dq> - dE_F) of
// them, where K is the Hartree and Madelung interaction, and dE_F keeps the cell neutral. The
// screened change is f + K dq. A vacuum has no states and so does not screen, which a Kerker factor
// would get wrong.
//
// This is the LDOS mixing of Herbst and Levitt, J. Phys. Condens. Matter 33, 085503 (2021),
// doi:10.1088/1361-648X/abcbdb, with the orbitals for its points.
#pragma once

#include <kokkr/scf/output_potential.hpp>

namespace kokkr::detail {

/// `share` times the screened change of the potential. Its Fermi level has the residual's whole
/// shift, and follows that change. Collective.
Trial screened(const Cell& cell, const CellDensity& density, const Trial& residual, double share);

}  // namespace kokkr::detail
