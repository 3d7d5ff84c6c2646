#include <cmath>

#include <kokkr/math/lapack.hpp>
#include <kokkr/math/small_matrix.hpp>

namespace kokkr::detail {
namespace {

/// Of the overlaps of unit vectors. Smaller eigenvalues are mostly rounding.
constexpr double least_overlap = 1e-11;

/// The AVX2 zgemv of OpenBLAS 0.3.21 reads one column past the matrix and the workspace, and
/// crashes where a page ends there. So each gets a spare column.
bool diagonalize_hermitian(SmallMatrix& a, std::vector<double>& values) {
  const int order = a.rows;
  std::vector<double> real_work(std::size_t{3} * order);
  const auto call = [&](Scalar* work, int size) {
    return LAPACKE_zheev_work(LAPACK_COL_MAJOR, 'V', 'U', order, a.values.data(), order,
                              values.data(), work, size, real_work.data());
  };
  a = a.resized(order, order + 1);
  Scalar wanted = 0;
  call(&wanted, -1);
  std::vector<Scalar> work(static_cast<std::size_t>(wanted.real()) + order);
  const int info = call(work.data(), count(work) - order);
  a = a.resized(order, order);
  return info == 0;
}

}  // namespace

std::vector<double> least_squares(std::vector<double> a, std::vector<double> b) {
  const int rows = count(b);
  const int columns = count(a) / rows;
  const int info =
      LAPACKE_dgels(LAPACK_COL_MAJOR, 'N', rows, columns, 1, a.data(), rows, b.data(), rows);
  b.resize(columns);
  if (info != 0) b.assign(columns, NAN);
  return b;
}

RealEigenpairs diagonalize_tridiagonal(std::vector<double> diagonal, std::vector<double> beside) {
  const int order = count(diagonal);
  beside.resize(order);
  std::vector<double> vectors(diagonal.size() * order);
  const int info = LAPACKE_dstev(LAPACK_COL_MAJOR, 'V', order, diagonal.data(), beside.data(),
                                 vectors.data(), order);
  if (info != 0) diagonal.assign(order, NAN);
  return {std::move(diagonal), std::move(vectors)};
}

LuFactors::LuFactors(SmallMatrix a) : lu_(std::move(a)), pivots_(lu_.rows) {
  if (LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, lu_.rows, lu_.rows, lu_.values.data(), lu_.rows,
                          pivots_.data()) != 0)
    std::fill(lu_.values.begin(), lu_.values.end(), NAN);
}

SmallMatrix LuFactors::solve(SmallMatrix b) const {
  LAPACKE_zgetrs_work(LAPACK_COL_MAJOR, 'N', lu_.rows, b.columns, lu_.values.data(), lu_.rows,
                      pivots_.data(), b.values.data(), b.rows);
  return b;
}

double LuFactors::condition(double norm) const {
  double reciprocal = 0;
  if (std::isfinite(norm + std::abs(lu_(0, 0))))
    LAPACKE_zgecon(LAPACK_COL_MAJOR, '1', lu_.rows, lu_.values.data(), lu_.rows, norm, &reciprocal);
  return reciprocal > 0 ? 1 / reciprocal : HUGE_VAL;
}

double one_norm(const SmallMatrix& a) {
  return LAPACKE_zlange_work(LAPACK_COL_MAJOR, '1', a.rows, a.columns, a.values.data(), a.rows,
                             nullptr);
}

SmallMatrix operator*(const SmallMatrix& a, const SmallMatrix& b) {
  SmallMatrix c(a.rows, b.columns);
  const Scalar one = 1;
  if (!c.values.empty() && a.columns > 0) {
    cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, a.rows, b.columns, a.columns, &one,
                a.values.data(), a.rows, b.values.data(), b.rows, &one, c.values.data(), c.rows);
  }
  return c;
}

SmallMatrix adjoint(const SmallMatrix& a) {
  SmallMatrix result(a.columns, a.rows);
  for (int j = 0; j < a.columns; ++j) {
    for (int i = 0; i < a.rows; ++i) result(j, i) = std::conj(a(i, j));
  }
  return result;
}

Eigenpairs diagonalize(SmallMatrix a) {
  const int order = a.rows;
  std::vector<double> values(order);
  const auto all = [&](const auto& test) {
    return std::all_of(a.values.begin(), a.values.end(), test);
  };
  bool solved = order > 0 && all([](Scalar z) { return std::isfinite(std::norm(z)); });
  if (solved && all([](Scalar z) { return z.imag() == 0; })) {
    std::vector<double> real(a.values.size());
    std::transform(a.values.begin(), a.values.end(), real.begin(),
                   [](Scalar z) { return z.real(); });
    solved =
        LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'U', order, real.data(), order, values.data()) == 0;
    std::copy(real.begin(), real.end(), a.values.begin());
  } else if (solved) {
    solved = diagonalize_hermitian(a, values);
  }
  if (!solved) values.assign(order, NAN);
  return {std::move(values), std::move(a)};
}

SmallMatrix orthonormal_basis(const SmallMatrix& overlaps) {
  const int order = overlaps.rows;
  std::vector<double> scales(order);
  for (int k = 0; k < order; ++k)
    scales[k] = overlaps(k, k).real() > 1e-280 ? 1 / std::sqrt(overlaps(k, k).real()) : 0;
  SmallMatrix scaled = overlaps;
  for (int k = 0; k < order * order; ++k) scaled.values[k] *= scales[k % order] * scales[k / order];
  const Eigenpairs pairs = diagonalize(scaled);
  SmallMatrix basis(order, order);
  int kept = 0;
  for (int k = order - 1; k >= 0 && pairs.values[k] > least_overlap; --k, ++kept) {
    for (int i = 0; i < order; ++i)
      basis(i, kept) = scales[i] * pairs.vectors(i, k) / std::sqrt(pairs.values[k]);
  }
  return basis.resized(order, kept);
}

Eigenpairs diagonalize(const SmallMatrix& h, const SmallMatrix& overlaps) {
  const SmallMatrix basis = orthonormal_basis(overlaps);
  Eigenpairs pairs = diagonalize(adjoint(basis) * (h * basis));
  return {std::move(pairs.values), basis * pairs.vectors};
}

}  // namespace kokkr::detail
