// The Dyson equation G = (1 - g t)^-1 g of a dense matrix. That is by columns, and has a row for
// each entry of the diagonal t. At a pole, the results are NaN.
#pragma once

#include <vector>

#include <kokkr/base/numbers.hpp>

namespace kokkr::detail {

/// Solves (1 - g t) y = x in place of x.
void solve_dyson(std::vector<Scalar> g, const std::vector<Scalar>& t, std::vector<Scalar>& x);

/// Of that, for so many columns.
inline double dyson_flops(double order, double columns) {
  return 8 * order * order * (order / 3 + columns);
}

/// |x - (1 - g t) y| / |x| for one column.
double dyson_residual(const std::vector<Scalar>& g, const std::vector<Scalar>& t, const Scalar* x,
                      const Scalar* y);

/// The blocks of G on the diagonal, for 0.6 of the flops of all its columns. Once some sites B
/// scatter, the others A see
///   g_AA + g_AB t_B (1 - g_BB t_B)^-1 g_BA
/// in place of g. So each half of the sites is embedded in the other, until few are left.
class OwnBlocks {
 public:
  OwnBlocks(std::size_t block_size, const std::vector<Scalar>& g, const std::vector<Scalar>& t,
            const std::vector<int>& sites);

  /// Of that, for so many rows of the sites.
  static double flops(double order, double rows);

  std::vector<Scalar> blocks;  // [site][column][row]
  double residual = 0;         // the worst, of one column of each solve

 private:
  void descend(const std::vector<Scalar>& g, const std::vector<Scalar>& t);
  void embed(const std::vector<Scalar>& g, const std::vector<Scalar>& t,
             const std::vector<int>& sites);
  std::vector<Scalar> solved(const std::vector<Scalar>& g, const std::vector<Scalar>& t,
                             std::vector<Scalar> x);

  std::size_t size_;
};

}  // namespace kokkr::detail
