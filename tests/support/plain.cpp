#include "support/plain.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace kokkr::test {

std::map<int, int> blocks_in(const BlockPattern& pattern, int column) {
  std::map<int, int> blocks;
  for (int row = 0; row < pattern.rows(); ++row) {
    for (int k = pattern.row_start()[row]; k < pattern.row_start()[row + 1]; ++k) {
      if (pattern.column()[k] == column) blocks[row] = k;
    }
  }
  return blocks;
}

Blocks Blocks::of_source(int source) const {
  const std::map<int, int> blocks = blocks_in(pattern, source);
  std::vector<int> row_start{0};
  Values own;
  for (int row = 0; row < pattern.rows(); ++row) {
    const auto found = blocks.find(row);
    if (found != blocks.end())
      std::copy_n(&values[index(found->second, 0, 0)], rows * columns, std::back_inserter(own));
    row_start.push_back(count(own) / (rows * columns));
  }
  return {{pattern.rows(), 1, row_start, std::vector<int>(row_start.back())}, rows, columns, own};
}

namespace {

using Long = std::complex<long double>;

/// Calls `visit(block of Y, stored block of A, block of X)` for each product of one source.
template <class Visit>
void for_each_product(const System& system, int source, const Visit& visit) {
  const Blocks& a = system.a;
  const std::vector<int>& stored = system.sharing.stored_block;
  const int per_member = count(a.values) / (a.rows * a.rows * system.sharing.members);
  const int first = system.member.empty() ? 0 : system.member[source] * per_member;
  const std::map<int, int> zone = blocks_in(system.x.pattern, source);
  for (const auto& [row, block] : zone) {
    for (int k = a.pattern.row_start()[row]; k < a.pattern.row_start()[row + 1]; ++k) {
      const auto partner = zone.find(a.pattern.column()[k]);
      if (partner != zone.end())
        visit(block, first + (stored.empty() ? k : stored[k]), partner->second);
    }
  }
}

std::vector<Long> long_product(const System& system, const Values& values) {
  const Blocks& a = system.a;
  const Blocks& x = system.x;
  std::vector<Long> y(values.size());
  for (int source = 0; source < x.pattern.columns(); ++source) {
    for_each_product(system, source, [&](int to, int left, int right) {
      for (int element = 0; element < x.rows * x.columns; ++element) {
        const int i = element / x.columns;
        const int j = element % x.columns;
        for (int k = 0; k < x.rows; ++k) {
          y[x.index(to, i, j)] +=
              Long(a.values[a.index(left, i, k)]) * Long(values[x.index(right, k, j)]);
        }
      }
    });
  }
  return y;
}

BlockPattern pattern_of(std::vector<std::vector<int>> rows, int columns, std::mt19937& random) {
  std::vector<int> row_start{0};
  std::vector<int> column;
  for (std::vector<int>& row : rows) {
    std::shuffle(row.begin(), row.end(), random);
    column.insert(column.end(), row.begin(), row.end());
    row_start.push_back(count(column));
  }
  return {count(rows), columns, row_start, column};
}

Blocks random_blocks(std::mt19937& random, const BlockPattern& pattern, int rows, int columns) {
  return {pattern, rows, columns,
          random_values(random, std::size_t{1} * pattern.blocks() * rows * columns)};
}

BlockPattern random_couplings(std::mt19937& random, const Sizes& sizes, bool symmetric) {
  std::vector<std::vector<int>> rows(sizes.rows);
  for (int i = 0; i < sizes.rows; ++i) {
    rows[i].push_back(i);
    for (int j = 0; j < i; ++j) {
      const bool lower = random() % 3 == 0;
      if (lower) rows[i].push_back(j);
      if (symmetric ? lower : random() % 3 == 0) rows[j].push_back(i);
    }
  }
  return pattern_of(rows, sizes.rows, random);
}

Blocks random_matrix(std::mt19937& random, const Sizes& sizes, bool symmetric) {
  const int size = sizes.block_rows;
  Blocks a = random_blocks(random, random_couplings(random, sizes, symmetric), size, size);
  const Values raw = a.values;
  const double scale = 0.6 / std::sqrt(size * (1 + sizes.rows / 3.0));
  for (int column = 0; column < sizes.rows; ++column) {
    for (const auto& [row, block] : blocks_in(a.pattern, column)) {
      const int mirror = symmetric ? blocks_in(a.pattern, row).at(column) : 0;
      for (int k = 0; k < size * size; ++k) {
        const std::size_t at = a.index(block, k / size, k % size);
        const Scalar value =
            symmetric ? (raw[at] + raw[a.index(mirror, k % size, k / size)]) / 2.0 : raw[at];
        a.values[at] = scale * value + (row == column && k / size == k % size ? Scalar(1, 0.5) : 0);
      }
    }
  }
  return a;
}

Blocks one_block(const Rows& rows) {
  Blocks blocks{BlockPattern::dense(1, 1), count(rows), count(rows[0]), {}};
  for (const Values& row : rows) blocks.values.insert(blocks.values.end(), row.begin(), row.end());
  return blocks;
}

}  // namespace

Values Blocks::column(int scalar_column) const {
  Values found(static_cast<std::size_t>(pattern.rows()) * rows);
  for (const auto& [row, block] : blocks_in(pattern, scalar_column / columns)) {
    for (int i = 0; i < rows; ++i)
      found[row * rows + i] = values[index(block, i, scalar_column % columns)];
  }
  return found;
}

Values random_values(std::mt19937& random, std::size_t size) {
  std::uniform_real_distribution<double> uniform(-1, 1);
  Values values(size);
  for (Scalar& value : values) value = {uniform(random), uniform(random)};
  return values;
}

BlockPattern random_pattern(std::mt19937& random, int rows, int columns, double density) {
  std::vector<std::vector<int>> lists(rows);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      if (i == j % rows || std::bernoulli_distribution(density)(random)) lists[i].push_back(j);
    }
  }
  return pattern_of(lists, columns, random);
}

System random_system(unsigned seed, const Sizes& sizes, bool symmetric) {
  std::mt19937 random(seed);
  const Blocks a = random_matrix(random, sizes, symmetric);
  const BlockPattern zones = random_pattern(random, sizes.rows, sizes.sources, 0.6);
  std::vector<std::vector<int>> sources(sizes.rows);
  for (int source = 0; source < sizes.sources; ++source) {
    for (const auto& entry : blocks_in(zones, source)) {
      if (entry.first == source % sizes.rows || random() % 4 == 0)
        sources[entry.first].push_back(source);
    }
  }
  const BlockPattern b = pattern_of(sources, sizes.sources, random);
  return {a, random_blocks(random, b, sizes.block_rows, sizes.block_columns),
          random_blocks(random, zones, sizes.block_rows, sizes.block_columns)};
}

System dense_system(const Rows& a, const Rows& b) {
  return {one_block(a), one_block(b), one_block(Rows(b.size(), Values(b[0].size())))};
}

Values plain_product(const System& system, const Values& x) {
  const std::vector<Long> y = long_product(system, x);
  return {y.begin(), y.end()};
}

std::vector<double> plain_residuals(const System& system, const Values& x) {
  const std::vector<Long> y = long_product(system, x);
  const Blocks& shape = system.x;
  std::vector<double> residuals;
  for (int column = 0; column < shape.pattern.columns() * shape.columns; ++column) {
    const Values b = system.b.column(column);
    long double misfit = 0;
    long double norm = 0;
    for (const auto& [row, block] : blocks_in(shape.pattern, column / shape.columns)) {
      for (int i = 0; i < shape.rows; ++i) {
        const Long target(b[row * shape.rows + i]);
        // POWER's long double has no more range than a double, so squares would overflow.
        misfit =
            std::hypot(misfit, std::abs(target - y[shape.index(block, i, column % shape.columns)]));
        norm = std::hypot(norm, std::abs(target));
      }
    }
    residuals.push_back(static_cast<double>(norm > 0 ? misfit / norm : misfit));
  }
  return residuals;
}

void eliminate(Rows a, Rows& b) {
  const int order = count(a);
  for (int k = 0; k < order; ++k) {
    const auto pivot = std::max_element(a.begin() + k, a.end(),
                                        [k](const Values& p, const Values& q) {
                                          return std::abs(p[k]) < std::abs(q[k]);
                                        }) -
                       a.begin();
    std::swap(a[k], a[pivot]);
    std::swap(b[k], b[pivot]);
    for (int i = 0; i < order; ++i) {
      const Scalar factor = i == k ? 0 : a[i][k] / a[k][k];
      for (int j = k; j < order; ++j) a[i][j] -= factor * a[k][j];
      for (int j = 0; j < count(b[i]); ++j) b[i][j] -= factor * b[k][j];
    }
  }
  for (int i = 0; i < order; ++i) {
    for (Scalar& value : b[i]) value /= a[i][i];
  }
}

Values plain_solution(const System& system) {
  const Blocks& x = system.x;
  const int size = x.rows;
  Values solution(x.values.size());
  for (int source = 0; source < x.pattern.columns(); ++source) {
    const std::map<int, int> zone = blocks_in(x.pattern, source);
    std::map<int, int> first;  // the first dense row of each block of X
    for (const auto& entry : zone) first.emplace(entry.second, count(first) * size);
    Rows a(zone.size() * size, Values(zone.size() * size));
    for_each_product(system, source, [&](int to, int left, int right) {
      for (int k = 0; k < size * size; ++k) {
        a[first[to] + k / size][first[right] + k % size] =
            system.a.values[system.a.index(left, k / size, k % size)];
      }
    });
    Rows b(a.size(), Values(x.columns));
    for (int j = 0; j < x.columns; ++j) {
      const Values column = system.b.column(source * x.columns + j);
      for (const auto& [row, block] : zone) {
        for (int i = 0; i < size; ++i) b[first[block] + i][j] = column[row * size + i];
      }
    }
    eliminate(a, b);
    for (const auto& [block, row] : first) {
      for (int i = 0; i < size; ++i)
        std::copy(b[row + i].begin(), b[row + i].end(), &solution[x.index(block, i, 0)]);
    }
  }
  return solution;
}

double distance(const Values& a, const Values& b) {
  if (a.size() != b.size()) throw std::logic_error("the sizes differ");
  double largest = 0;
  for (std::size_t k = 0; k < a.size(); ++k) {
    const double gap = std::abs(a[k] - b[k]);
    if (gap > largest || std::isnan(gap)) largest = gap;
  }
  return largest;
}

}  // namespace kokkr::test
