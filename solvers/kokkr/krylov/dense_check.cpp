#include <cfloat>
#include <cmath>
#include <map>

#include <kokkr/base/memory.hpp>
#include <kokkr/base/require.hpp>
#include <kokkr/krylov/dense_check.hpp>
#include <kokkr/math/small_matrix.hpp>

namespace kokkr::detail {
namespace {

/// A source's rows, ascending, and its blocks of X in them.
struct SourceBlocks {
  std::vector<int> rows, blocks;
};

std::vector<SourceBlocks> by_source(const BlockPattern& x) {
  std::vector<SourceBlocks> sources(x.columns());
  for (int row = 0; row < x.rows(); ++row) {
    for (int block = x.row_start()[row]; block < x.row_start()[row + 1]; ++block) {
      sources[x.column()[block]].rows.push_back(row);
      sources[x.column()[block]].blocks.push_back(block);
    }
  }
  return sources;
}

/// A's principal submatrix on some block rows.
SmallMatrix on_rows(const HostBlocks& a, const std::vector<int>& rows) {
  SmallMatrix part(count(rows) * a.rows, count(rows) * a.rows);
  for (int i = 0; i < part.rows; ++i) {
    const int row = rows[i / a.rows];
    for (int block = a.pattern.row_start()[row]; block < a.pattern.row_start()[row + 1]; ++block) {
      const auto place = std::lower_bound(rows.begin(), rows.end(), a.pattern.column()[block]);
      if (place == rows.end() || *place != a.pattern.column()[block]) continue;
      const int first = static_cast<int>(place - rows.begin()) * a.rows;
      for (int k = 0; k < a.rows; ++k) part(i, first + k) = a.values[a.index(block, i % a.rows, k)];
    }
  }
  return part;
}

/// Some blocks, one below the other. A negative index stands for zeros.
SmallMatrix stacked(const HostBlocks& vector, const std::vector<int>& blocks) {
  SmallMatrix stack(count(blocks) * vector.rows, vector.columns);
  for (int j = 0; j < stack.columns; ++j) {
    for (int i = 0; i < stack.rows; ++i) {
      if (const int block = blocks[i / vector.rows]; block >= 0)
        stack(i, j) = vector.values[vector.index(block, i % vector.rows, j)];
    }
  }
  return stack;
}

double relative_difference(const Scalar* found, const Scalar* exact, std::size_t size) {
  double gap = 0;
  double norm = 0;
  for (std::size_t k = 0; k < size; ++k) {
    gap = std::hypot(gap, std::abs(found[k] - exact[k]));
    norm = std::hypot(norm, std::abs(exact[k]));
  }
  return gap == 0 ? 0 : gap / norm;
}

}  // namespace

bool DenseVerdict::explained_by(double residual, int order) const {
  // The root covers the change of norm, and the factor the errors of the LU and of the estimate.
  const double bound =
      10 * std::sqrt(std::min(order, max_dense_order)) * condition * (residual + DBL_EPSILON);
  return std::isinf(condition) || difference <= bound;
}

void require_checkable(const HostSystem& system) {
  std::vector<int> rows(system.x.pattern.columns() + 1);
  for (const int source : system.x.pattern.column()) rows[source] += system.x.rows;
  const double order = *std::max_element(rows.begin(), rows.end());
  require(order <= max_dense_order, "a zone has {} rows; a dense check takes up to {}", order,
          max_dense_order);
  require_host_memory(sizeof(Scalar) * order * order, "the dense check");
}

std::vector<DenseVerdict> check_densely(const HostSystem& system) {
  const HostBlocks& x = system.x;
  const std::vector<int> b_block = locate_right_hand_side(system.b.shape(), x.shape());
  const std::vector<SourceBlocks> sources = by_source(x.pattern);
  std::map<std::vector<int>, std::vector<int>> sources_of_zone;
  for (int source = 0; source < count(sources); ++source) {
    if (!sources[source].rows.empty()) sources_of_zone[sources[source].rows].push_back(source);
  }

  std::vector<DenseVerdict> verdicts(x.shape().scalar_columns());
  for (const auto& [rows, members] : sources_of_zone) {
    SmallMatrix a = on_rows(system.a, rows);
    const double norm = one_norm(a);
    const LuFactors factors(std::move(a));
    const double condition = factors.condition(norm);
    for (const int source : members) {
      std::vector<int> blocks = sources[source].blocks;
      const SmallMatrix found = stacked(x, blocks);
      for (int& block : blocks) block = b_block[block];
      const SmallMatrix exact = factors.solve(stacked(system.b, blocks));
      for (int j = 0; j < x.columns; ++j) {
        verdicts[source * x.columns + j] = {
            relative_difference(&found(0, j), &exact(0, j), exact.rows), condition};
      }
    }
  }
  return verdicts;
}

}  // namespace kokkr::detail
