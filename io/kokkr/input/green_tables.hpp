// The larger tables in the inputs of `kokkr green` and `kokkr scf`, each of which has a source file
// of its own.
#pragma once

#include <kokkr/formats/structure_file.hpp>
#include <kokkr/input/input.hpp>
#include <kokkr/problem/green_problem.hpp>
#include <kokkr/problem/scf_results.hpp>

namespace kokkr::io {

/// The keys that both commands have.
std::vector<std::string> shared_keys();

/// [kkr] and [solver], for a problem that has its structure and its given cell.
void read_options(const Input& input, detail::GreenProblem& problem);

/// The output of `kokkr scf` that a key names.
ScfResults read_named_results(const Input& name, NamedFiles& files);

/// [structure]: a lattice, a list of atoms or a file. With a proper cell, and no atoms that
/// coincide.
NamedStructure read_structure(const Input& table, NamedFiles& files);

/// [species.NAME]: the potential and the sphere of each. Sets the problem's structure and
/// potentials. A site with a potential of its own becomes a species of its own. If the potentials
/// are `just_a_start`, their spheres will fill the space.
void read_species(const Input& input, NamedStructure atoms, NamedFiles& files,
                  detail::GreenProblem& problem, bool just_a_start = false);

/// kkr.k_mesh: one mesh, or one for each energy.
std::vector<KMesh> read_meshes(const Input& value, const Structure& structure);

/// [energies]: sets the problem's energies or its contour. Its options must be there.
/// Self-consistent potentials have a `valence` line, which is the default.
void read_energies(const Input& table, const std::optional<detail::EnergyLine>& valence,
                   detail::GreenProblem& problem);

/// [bands]: the problem's path.
void read_bands(const Input& table, detail::GreenProblem& problem);

}  // namespace kokkr::io
