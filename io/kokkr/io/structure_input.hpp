// The table [structure]: a lattice, a list of atoms or a file.
#pragma once

#include <kokkr/io/named_files.hpp>
#include <kokkr/io/structure_file.hpp>

namespace kokkr::io {

/// With a proper cell, and no atoms that coincide.
NamedStructure read_structure(const Input& table, NamedFiles& files);

}  // namespace kokkr::io
