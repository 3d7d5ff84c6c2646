// Block-sparse systems on the host, and the plain twins of the fast kernels.
#pragma once

#include <map>
#include <random>
#include <vector>

#include <kokkr/base/numbers.hpp>
#include <kokkr/block/shape.hpp>

namespace kokkr::test {

using detail::count;
using detail::pi;
using detail::Scalar;
using Values = std::vector<Scalar>;
using Rows = std::vector<Values>;

struct Blocks {
  BlockPattern pattern;
  int rows, columns;
  Values values;

  std::size_t index(int block, int row, int column) const {
    return (static_cast<std::size_t>(block) * rows + row) * columns + column;
  }
  /// One scalar column, with zeros where there is no block.
  Values column(int scalar_column) const;

  Blocks of_source(int source) const;
};

struct System {
  Blocks a, b, x;
  BlockSharing sharing = {};
  std::vector<int> member = {};
};

/// The block of each row in one block column.
std::map<int, int> blocks_in(const BlockPattern& pattern, int column);

Values random_values(std::mt19937& random, std::size_t size);

/// With columns in random order. Every diagonal block is present.
BlockPattern random_pattern(std::mt19937& random, int rows, int columns, double density);

struct Sizes {
  int rows = 12, sources = 3;
  int block_rows = 4, block_columns = 4;
};

/// A well-conditioned A, truncated zones, B on a part of them, and a random X.
System random_system(unsigned seed, const Sizes& sizes, bool symmetric = false);

/// One block each, and X = 0.
System dense_system(const Rows& a, const Rows& b);

/// Truncated A X, for the values `x` on the system's pattern.
Values plain_product(const System& system, const Values& x);

/// |b - A x| / |b| for each scalar column, in extended precision; |A x| where b = 0.
std::vector<double> plain_residuals(const System& system, const Values& x);

/// By Gaussian elimination on each source's zone.
Values plain_solution(const System& system);

/// Solves in place: `b` has one row for each of `a`'s.
void eliminate(Rows a, Rows& b);

/// The largest of the elements' differences; NaN if any is.
double distance(const Values& a, const Values& b);

}  // namespace kokkr::test
