// One number over all numeric datasets of a file, for those that a run takes up again. HDF5's own
// Fletcher32 cannot serve alone: it accepts a chunk that is all zeros, as a crash leaves it, and it
// does not go with scattered writes.
#pragma once

#include <kokkr/hdf5/handle.hpp>

namespace kokkr::io {

inline constexpr const char* checksum_attribute = "checksum";

double checksum_of(const Handle& file);

/// Calls `visit` with the path from a group to each dataset below it, in the order of their names.
void visit_datasets(const Handle& file, const std::string& group,
                    const std::function<void(const std::string&)>& visit);

}  // namespace kokkr::io
