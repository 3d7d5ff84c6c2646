#include <kokkr/kkr/cluster_equation.hpp>

namespace kokkr::detail {
namespace {

/// Some rows of g t.
SmallMatrix times_t(const SmallMatrix& g, const std::vector<Scalar>& t, Interval rows) {
  SmallMatrix product(rows.size(), g.columns);
  for (int column = 0; column < g.columns; ++column) {
    for (int row = 0; row < rows.size(); ++row)
      product(row, column) = g(rows.first + row, column) * t[column];
  }
  return product;
}

SmallMatrix from_one(SmallMatrix matrix) {
  for (Scalar& value : matrix.values) value = -value;
  for (int k = 0; k < matrix.rows; ++k) matrix(k, k) += 1;
  return matrix;
}

}  // namespace

ClusterEquation::ClusterEquation(const SmallMatrix& g, const std::vector<Scalar>& t)
    : outwards_(times_t(g, t, {g.columns, g.rows})),
      inside_(from_one(times_t(g, t, {0, g.columns}))) {}

void ClusterEquation::scatter(SmallMatrix& waves) const {
  const SmallMatrix inside = inside_.solve(waves.resized(outwards_.columns, waves.columns));
  const SmallMatrix outside = outwards_ * inside;
  waves.set(0, 0, inside);
  for (int column = 0; column < waves.columns; ++column) {
    for (int row = 0; row < outside.rows; ++row)
      waves(inside.rows + row, column) += outside(row, column);
  }
}

}  // namespace kokkr::detail
