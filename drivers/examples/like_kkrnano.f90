! The call that KKRnano makes, with a row pointer of B that ends at the source's row.
program like_kkrnano
  use tfqmrgpu, only: tfqmrgpu_bsrsv_complete
  implicit none
  integer, parameter :: dp = kind(1d0)
  complex(dp) :: a(2, 2, 3), b(2, 2, 1), x(2, 2, 2)
  real(dp) :: residual
  integer :: iterations, ierr, energy

  b = reshape([1, 0, 0, 1], shape(b))
  do energy = 1, 2
    a = reshape([4, 1, 0, 4, 1, 2, 0, 1, 5, 0, 1, 5], shape(a))*cmplx(1, energy, dp)
    iterations = 100
    residual = 1d-12
    ierr = 0
    call tfqmrgpu_bsrsv_complete(2, 2, [1, 2, 4], [1, 1, 2], a, 't', [1, 2, 3], [1, 1], x, 't', &
                                 [1, 2], [1], b, 't', iterations, residual, 6, ierr)
    if (maxval(abs(matmul(a(:, :, 1), x(:, :, 1)) - b(:, :, 1))) > 1d-11) error stop 'row 1'
    if (maxval(abs(matmul(a(:, :, 2), x(:, :, 1)) + matmul(a(:, :, 3), x(:, :, 2)))) > 1d-11) error stop 'row 2'
  end do
end program
