// Small dense matrices on the host, and the problems that LAPACK solves for them.
#pragma once

#include <vector>

#include <kokkr/base/numbers.hpp>

namespace kokkr::detail {

/// By columns, as LAPACK has it. Zero at first.
struct SmallMatrix {
  SmallMatrix(int row_count, int column_count)
      : rows(row_count), columns(column_count), values(std::size_t{1} * rows * columns) {}
  SmallMatrix(int row_count, std::vector<Scalar> all)
      : rows(row_count), columns(static_cast<int>(all.size() / rows)), values(std::move(all)) {}

  Scalar& operator()(int row, int column) { return values[std::size_t{1} * column * rows + row]; }
  const Scalar& operator()(int row, int column) const {
    return values[std::size_t{1} * column * rows + row];
  }

  /// Puts `part` at that corner, as far as it fits.
  void set(int row, int column, const SmallMatrix& part) {
    for (int j = 0; j < std::min(part.columns, columns - column); ++j) {
      for (int i = 0; i < std::min(part.rows, rows - row); ++i)
        (*this)(row + i, column + j) = part(i, j);
    }
  }

  /// Cut, or filled up with zeros.
  SmallMatrix resized(int row_count, int column_count) const {
    SmallMatrix result(row_count, column_count);
    result.set(0, 0, *this);
    return result;
  }

  int rows, columns;
  std::vector<Scalar> values;
};

// Two small real problems on the host, by LAPACK. Matrices are by columns.

/// The x that makes |A x - b| least, where A has no more columns than rows. NaN if they are
/// dependent.
std::vector<double> least_squares(std::vector<double> a, std::vector<double> b);

struct RealEigenpairs {
  std::vector<double> values;  // ascending, or NaN if LAPACK fails
  std::vector<double> vectors;
};

/// Of a symmetric matrix, with `beside[k]` between the rows k and k + 1.
RealEigenpairs diagonalize_tridiagonal(std::vector<double> diagonal, std::vector<double> beside);

/// The small dense problems of a subspace, by LAPACK.
SmallMatrix operator*(const SmallMatrix& a, const SmallMatrix& b);
SmallMatrix adjoint(const SmallMatrix& a);
double one_norm(const SmallMatrix& a);

/// The LU factors of a square matrix.
class LuFactors {
 public:
  explicit LuFactors(SmallMatrix a);

  /// A^-1 b, which is NaN if A is singular.
  SmallMatrix solve(SmallMatrix b) const;

  /// An estimate, from the `one_norm` of A. It is infinite if A is singular.
  double condition(double norm) const;

 private:
  SmallMatrix lu_;
  std::vector<int> pivots_;
};

struct Eigenpairs {
  std::vector<double> values;  // ascending
  SmallMatrix vectors;
};

/// Of a Hermitian matrix. A real one gives real vectors.
Eigenpairs diagonalize(SmallMatrix a);

/// Columns that are orthonormal in the metric `overlaps`. Directions that are nearly dependent on
/// others are left out.
SmallMatrix orthonormal_basis(const SmallMatrix& overlaps);

/// Solves h c = value overlaps c, in that basis.
Eigenpairs diagonalize(const SmallMatrix& h, const SmallMatrix& overlaps);

}  // namespace kokkr::detail
