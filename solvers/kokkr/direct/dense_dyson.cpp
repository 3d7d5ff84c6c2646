#include <algorithm>

#include <kokkr/direct/dense_dyson.hpp>
#include <kokkr/kkr/cluster_equation.hpp>
#include <kokkr/math/lapack.hpp>

namespace kokkr::detail {
namespace {

/// Of a matrix that is solved whole.
constexpr std::size_t few_rows = 64;

/// Of a matrix with `order` rows, the blocks in some rows and columns.
std::vector<Scalar> blocks_at(const std::vector<Scalar>& matrix, std::size_t order,
                              std::size_t size, const std::vector<int>& rows,
                              const std::vector<int>& columns) {
  std::vector<Scalar> part;
  part.reserve(rows.size() * size * columns.size() * size);
  for (std::size_t k = 0; k < columns.size() * size; ++k) {
    const Scalar* column = &matrix[(columns[k / size] * size + k % size) * order];
    for (const int row : rows)
      part.insert(part.end(), column + row * size, column + (row + 1) * size);
  }
  return part;
}

std::vector<Scalar> entries_at(const std::vector<Scalar>& t, std::size_t size,
                               const std::vector<int>& sites) {
  std::vector<Scalar> part;
  for (const int site : sites) part.insert(part.end(), &t[site * size], &t[site * size] + size);
  return part;
}

}  // namespace

void solve_dyson(std::vector<Scalar> g, const std::vector<Scalar>& t, std::vector<Scalar>& x) {
  if (t.empty()) return;
  x = dyson_factors({count(t), std::move(g)}, t).solve({count(t), std::move(x)}).values;
}

double dyson_residual(const std::vector<Scalar>& g, const std::vector<Scalar>& t, const Scalar* x,
                      const Scalar* y) {
  const std::size_t order = t.size();
  std::vector<Scalar> rest(x, x + order);
  const double norm = cblas_dznrm2(count(rest), rest.data(), 1);
  for (std::size_t j = 0; j < order; ++j) {
    const Scalar factor = t[j] * y[j];
    cblas_zaxpy(count(rest), &factor, &g[j * order], 1, rest.data(), 1);
    rest[j] -= y[j];
  }
  return norm == 0 ? 0 : cblas_dznrm2(count(rest), rest.data(), 1) / norm;
}

OwnBlocks::OwnBlocks(std::size_t block_size, const std::vector<Scalar>& g,
                     const std::vector<Scalar>& t, const std::vector<int>& sites)
    : size_(block_size) {
  embed(g, t, sites);
}

double OwnBlocks::flops(double order, double rows) {
  const double others = order - rows;
  return dyson_flops(others, rows) + 8 * rows * rows * others +
         (rows <= few_rows ? dyson_flops(rows, rows) : 2 * flops(rows, rows / 2));
}

std::vector<Scalar> OwnBlocks::solved(const std::vector<Scalar>& g, const std::vector<Scalar>& t,
                                      std::vector<Scalar> x) {
  const std::vector<Scalar> first(x.data(), x.data() + t.size());
  solve_dyson(g, t, x);
  residual = std::max(residual, dyson_residual(g, t, first.data(), x.data()));
  return x;
}

void OwnBlocks::embed(const std::vector<Scalar>& g, const std::vector<Scalar>& t,
                      const std::vector<int>& sites) {
  std::vector<int> others = first_numbers(static_cast<int>(t.size() / size_));
  for (const int site : sites) others[site] = -1;
  others.erase(std::remove(others.begin(), others.end(), -1), others.end());
  const auto part = [&](const std::vector<int>& rows, const std::vector<int>& columns) {
    return blocks_at(g, t.size(), size_, rows, columns);
  };
  const std::vector<Scalar> own_t = entries_at(t, size_, sites);
  std::vector<Scalar> seen = part(sites, sites);
  if (!others.empty()) {
    const std::vector<Scalar> other_t = entries_at(t, size_, others);
    std::vector<Scalar> scattered = solved(part(others, others), other_t, part(others, sites));
    for (Scalar* column = scattered.data(); column < scattered.data() + scattered.size();
         column += other_t.size())
      std::transform(other_t.begin(), other_t.end(), column, column, std::multiplies<>());
    const Scalar one = 1;
    cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, count(own_t), count(own_t),
                count(other_t), &one, part(sites, others).data(), count(own_t), scattered.data(),
                count(other_t), &one, seen.data(), count(own_t));
  }
  descend(seen, own_t);
}

void OwnBlocks::descend(const std::vector<Scalar>& g, const std::vector<Scalar>& t) {
  const std::vector<int> all = first_numbers(static_cast<int>(t.size() / size_));
  if (t.size() > few_rows && all.size() > 1) {
    const auto middle = all.begin() + count(all) / 2;
    embed(g, t, {all.begin(), middle});
    embed(g, t, {middle, all.end()});
    return;
  }
  const std::vector<Scalar> green = solved(g, t, g);
  for (const int site : all) {
    const std::vector<Scalar> block = blocks_at(green, t.size(), size_, {site}, {site});
    blocks.insert(blocks.end(), block.begin(), block.end());
  }
}

}  // namespace kokkr::detail
