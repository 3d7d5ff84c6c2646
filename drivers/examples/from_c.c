/* One plan and two solves, for a matrix of 2 x 2 blocks. */
#include <complex.h>
#include <stdio.h>

#include <kokkr/bindings/kokkr.h>

int main(void) {
  const int a_start[] = {0, 2, 3};
  const int a_column[] = {0, 1, 1};
  const int b_start[] = {0, 1, 2};
  const int b_column[] = {0, 0};
  const kokkr_pattern a_pattern = {3, a_start, 3, a_column};
  const kokkr_pattern b_pattern = {3, b_start, 2, b_column};
  const double complex a[3][2][2] = {{{2, 1}, {0, 2}}, {{1, 0}, {0, 1}}, {{3, 0}, {1, 3}}};
  const double complex b[2][2][2] = {{{4, 3}, {3, 4}}, {{8, 6}, {6, 8}}};
  double complex x[2][2];

  kokkr_solver* solver = NULL;
  int status = kokkr_create(&solver, 2, 1, 2, 1, &a_pattern, &b_pattern, NULL, 0);
  if (status == KOKKR_SUCCESS) status = kokkr_set_tolerance(solver, 1e-12);
  if (status == KOKKR_SUCCESS) status = kokkr_solve_z(solver, a, b[0], x);
  if (status == KOKKR_SUCCESS) status = kokkr_solve_z(solver, NULL, b[1], x);
  if (status != KOKKR_SUCCESS) puts(kokkr_message());
  kokkr_destroy(solver);
  if (status != KOKKR_SUCCESS) return status;

  printf("x[0] = %g, where 2 is right\n", creal(x[0][0]));
  return creal(x[0][0]) > 2 - 1e-10 && creal(x[0][0]) < 2 + 1e-10 ? 0 : 1;
}
