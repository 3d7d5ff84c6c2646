#include <kokkr/kkr/cluster_equation.hpp>
#include <kokkr/math/lapack.hpp>

namespace kokkr::detail {

LuFactors dyson_factors(SmallMatrix g, const std::vector<Scalar>& t) {
  for (int column = 0; column < g.columns; ++column) {
    const Scalar factor = -t[column];
    cblas_zscal(g.rows, &factor, &g(0, column), 1);
    g(column, column) += 1;
  }
  return LuFactors(std::move(g));
}

ClusterEquation::ClusterEquation(const SmallMatrix& g, const std::vector<Scalar>& t)
    : outwards_(g.rows - g.columns, g.columns),
      inside_(dyson_factors(g.resized(g.columns, g.columns), t)) {
  for (int column = 0; column < g.columns; ++column) {
    for (int row = 0; row < outwards_.rows; ++row)
      outwards_(row, column) = g(g.columns + row, column) * t[column];
  }
}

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
