/* kokkr's solver for C: plan once for the patterns of A X = B, then solve for any values.
 *
 * Each block column of X, a source, is solved on the rows in which it has blocks. Make all calls
 * from one thread, outside parallel regions. */
#ifndef KOKKR_H
#define KOKKR_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C */
#ifdef __cplusplus
extern "C" {
#endif

/* What a function returns. kokkr_message() gives the cause of any but the first. */
enum {
  KOKKR_SUCCESS = 0,
  KOKKR_RESOURCE_ERROR = 1,
  KOKKR_INPUT_ERROR = 2,
  KOKKR_NOT_CONVERGED = 3
};

/* Flags. The defaults are indices from 0, blocks stored row by row, and double precision. */
enum { KOKKR_INDEX_FROM_ONE = 1, KOKKR_COLUMN_MAJOR = 2, KOKKR_SINGLE_PRECISION = 4 };

/* Methods. Symmetric QMR needs A = A^T; the automatic choice tests for that. */
enum { KOKKR_TFQMR = 0, KOKKR_SQMR = 1, KOKKR_AUTOMATIC = 2 };

/* The outcomes of a column. */
enum {
  KOKKR_CONVERGED = 0,
  KOKKR_ITERATION_LIMIT = 1,
  KOKKR_STAGNATION = 2,
  KOKKR_BREAKDOWN = 3,
  KOKKR_NOT_FINITE = 4
};

/* Block compressed rows, with the lengths of both arrays. row_start may end after the last row that
 * has blocks, and a row's columns may be in any order. */
typedef struct kokkr_pattern {
  int row_starts;
  const int* row_start;
  int blocks;
  const int* column;
} kokkr_pattern;

typedef struct kokkr_solver kokkr_solver;

/* A has rows x rows blocks of block_rows x block_rows. B and X have rows x sources blocks of
 * block_rows x block_columns. A null `x` means all blocks, row by row. The patterns are copied.
 * Starts Kokkos unless it is running. */
int kokkr_create(kokkr_solver** solver, int rows, int sources, int block_rows, int block_columns,
                 const kokkr_pattern* a, const kokkr_pattern* b, const kokkr_pattern* x, int flags);

/* The defaults are 1e-9, 10000, KOKKR_TFQMR and no guess. */
int kokkr_set_tolerance(kokkr_solver* solver, double tolerance);
int kokkr_set_max_iterations(kokkr_solver* solver, int max_iterations);
int kokkr_set_method(kokkr_solver* solver, int method);
int kokkr_set_use_guess(kokkr_solver* solver, int use_guess);

/* Values are complex numbers of the solver's precision, block after block, in the host's memory.
 * A null `a` keeps the last one. With KOKKR_NOT_CONVERGED, `x` holds the best that was found. */
int kokkr_solve_z(kokkr_solver* solver, const void* a, const void* b, void* x);
int kokkr_solve_c(kokkr_solver* solver, const void* a, const void* b, void* x);

/* Of the last solve, for each of the sources * block_columns scalar columns. Any may be null. */
int kokkr_get_results(const kokkr_solver* solver, int* outcome, int* iterations, double* residual);

/* Takes null too. */
int kokkr_destroy(kokkr_solver* solver);

/* Ends Kokkos if kokkr started it, as the program's end otherwise does. Once Kokkos has ended, by
 * this or by the caller, solvers can only be destroyed. */
int kokkr_finalize(void);

/* About the last call; empty after a success. */
const char* kokkr_message(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
