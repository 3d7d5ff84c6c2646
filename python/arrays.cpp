#include "arrays.hpp"

#include <climits>

#include <kokkr/base/require.hpp>

namespace kokkr::python {
namespace {

using detail::require;

bool is_finite(detail::Scalar value) {
  return std::isfinite(value.real()) && std::isfinite(value.imag());
}

int extent(std::int64_t size, const char* name) {
  require(size <= io::max_order, "{} has {} rows or columns; the limit is {}", name, size,
          io::max_order);
  return static_cast<int>(size);
}

io::ProblemPart part_of(const Entries& entries, const char* name) {
  const auto& [shape, rows, columns, values] = entries;
  detail::ScalarMatrix matrix{extent(shape.first, name), extent(shape.second, name), {}};
  matrix.entries.reserve(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    require(is_finite(values(k)), "{}[{}, {}] is not finite", name, rows(k), columns(k));
    matrix.entries.push_back({static_cast<int>(rows(k)), static_cast<int>(columns(k)), values(k)});
  }
  matrix.tidy();
  return {name, std::move(matrix)};
}

BlockPattern pattern_of(const Pattern& pattern, const char* name) {
  const auto& [shape, starts, columns] = pattern;
  require(columns.size() <= INT_MAX, "{} has more than 2^31 blocks", name);
  const auto narrowed = [](const Indices& wide) {
    return std::vector<int>(wide.data(), wide.data() + wide.size());
  };
  return {extent(shape.first, name), extent(shape.second, name), narrowed(starts),
          narrowed(columns)};
}

io::ProblemPart part_of(const Blocks& blocks, const std::optional<Pattern>& zones) {
  const auto& [pattern, values] = blocks;
  io::StoredSystem system;
  const detail::HostBlocks& a =
      system.a.emplace(detail::HostBlocks{pattern_of(pattern, "a"),
                                          static_cast<int>(values.shape(1)),
                                          static_cast<int>(values.shape(2)),
                                          {values.data(), values.data() + values.size()}});
  require(a.pattern.rows() == a.pattern.columns(), "a has {} x {} blocks; it must be square",
          a.pattern.rows(), a.pattern.columns());
  require(a.rows <= max_block_size, "a has blocks of {}; the limit is {}", a.rows, max_block_size);
  require(std::all_of(a.values.begin(), a.values.end(), is_finite),
          "a has a value that is not finite");
  if (zones) system.x = detail::HostBlocks{pattern_of(*zones, "zones"), 0, 0, {}};
  return {"a", std::move(system)};
}

}  // namespace

io::Problem assemble(const SystemArrays& arrays, std::optional<int> block_size) {
  require(block_size.value_or(1) >= 1 && block_size.value_or(1) <= max_block_size,
          "block_size must be from 1 to {}", max_block_size);
  const auto* entries = std::get_if<Entries>(&arrays.a);
  return io::assemble_problem(
      entries != nullptr ? part_of(*entries, "a")
                         : part_of(std::get<Blocks>(arrays.a), arrays.zones),
      part_of(arrays.b, "b"),
      arrays.guess ? std::optional(part_of(*arrays.guess, "guess")) : std::nullopt, block_size);
}

}  // namespace kokkr::python
