/* A stand-in for the one-call functions of tfQMRgpu. They return 0, or print the cause and stop the
 * program. The plan is kept while the patterns stay the same.
 *
 * A has mb x mb blocks of lda x lda, and B and X have blocks of lda x ldb. A row pointer may end
 * after the last row that has blocks. A flag says how blocks are stored: 'n' row by row, 't' column
 * by column, '*' as 'n' and conjugated, 'h' or 'c' as 't' and conjugated. `iterations` and
 * `residual` bring the limits in and take the results out; null means 200 and 1e-9. */
#ifndef KOKKR_TFQMRGPU_H
#define KOKKR_TFQMRGPU_H

#ifdef __cplusplus
extern "C" {
#endif

int tfqmrgpu_bsrsv_z(int mb, int lda, int ldb, const int* a_start, int a_blocks,
                     const int* a_column, const double* a, char a_flag, const int* x_start,
                     int x_blocks, const int* x_column, double* x, char x_flag, const int* b_start,
                     int b_blocks, const int* b_column, const double* b, char b_flag,
                     int* iterations, float* residual, int index_base, int echo);

int tfqmrgpu_bsrsv_c(int mb, int lda, int ldb, const int* a_start, int a_blocks,
                     const int* a_column, const float* a, char a_flag, const int* x_start,
                     int x_blocks, const int* x_column, float* x, char x_flag, const int* b_start,
                     int b_blocks, const int* b_column, const float* b, char b_flag,
                     int* iterations, float* residual, int index_base, int echo);

#ifdef __cplusplus
}
#endif

#endif
