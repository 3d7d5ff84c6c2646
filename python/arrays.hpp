// SciPy's sparse matrices as the parts of a linear system.
#pragma once

#include <cstdint>
#include <tuple>
#include <variant>

#include <nanobind/ndarray.h>

#include <kokkr/io/assembly.hpp>

namespace kokkr::python {

template <class T, int Rank>
using Array =
    nanobind::ndarray<const T, nanobind::ndim<Rank>, nanobind::c_contig, nanobind::device::cpu>;

using Extents = std::pair<std::int64_t, std::int64_t>;
using Indices = Array<std::int64_t, 1>;

/// The shape, and each entry's row, column and value.
using Entries = std::tuple<Extents, Indices, Indices, Array<detail::Scalar, 1>>;

/// The shape in blocks, the start of each row of blocks, and each block's column.
using Pattern = std::tuple<Extents, Indices, Indices>;

using Blocks = std::pair<Pattern, Array<detail::Scalar, 3>>;

struct SystemArrays {
  std::variant<Entries, Blocks> a;
  Entries b;
  std::optional<Pattern> zones;  // they need A in blocks
  std::optional<Entries> guess;
};

io::Problem assemble(const SystemArrays& arrays, std::optional<int> block_size);

}  // namespace kokkr::python
