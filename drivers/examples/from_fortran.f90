! The inverse of one block, in both precisions.
program from_fortran
  use kokkr
  implicit none
  integer, parameter :: dp = kind(1d0)
  type(kokkr_solver) :: solver
  type(kokkr_pattern) :: one_block
  complex(dp) :: a(2, 2, 1), b(2, 2, 1), x(2, 2, 1)
  complex :: x_single(2, 2, 1)
  integer, allocatable :: outcome(:), iterations(:)
  real(dp), allocatable :: residual(:)

  one_block = kokkr_pattern(row_start=[1, 2], column=[1])
  a = reshape([(2, 1), (0, 1), (1, 0), (3, -1)], shape(a))
  b = reshape([1, 0, 0, 1], shape(b))

  call check(kokkr_create(solver, 1, 1, 2, 2, one_block, one_block))
  solver%tolerance = 1d-12
  call check(kokkr_solve(solver, a, b, x))
  call check(kokkr_get_results(solver, outcome, iterations, residual))
  print *, 'residuals', residual
  if (maxval(abs(matmul(a(:, :, 1), x(:, :, 1)) - b(:, :, 1))) > 1d-11) error stop 'wrong inverse'

  if (kokkr_solve(solver, a, b(:, 1:1, :), x) /= kokkr_input_error) error stop 'B is too narrow'
  print *, 'as expected: ', kokkr_message()

  call check(kokkr_create(solver, 1, 1, 2, 2, one_block, one_block, x=one_block, single=.true.))
  solver%tolerance = 1d-5
  call check(kokkr_solve(solver, cmplx(a, kind=kind(1.0)), cmplx(b, kind=kind(1.0)), x_single))
  if (maxval(abs(cmplx(x_single, kind=dp) - x)) > 1d-4) error stop 'wrong in single precision'
  call check(kokkr_destroy(solver))

contains

  subroutine check(status)
    integer, intent(in) :: status
    if (status == kokkr_success) return
    print *, kokkr_message()
    error stop
  end subroutine

end program
