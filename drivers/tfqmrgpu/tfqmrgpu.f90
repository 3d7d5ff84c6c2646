! A stand-in for the one call that KKRnano makes to tfQMRgpu; see kokkr/tfqmrgpu.h.
module tfqmrgpu
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: tfqmrgpu_bsrsv_complete

  type, bind(c) :: operand
    type(c_ptr) :: row_start, column, values
    integer(c_int) :: blocks
    character(kind=c_char) :: flag
  end type

  interface
    subroutine kokkr_tfqmrgpu_for_fortran(rows, block_size, a, b, x, solution, iterations, residual) bind(c)
      import
      integer(c_int), value :: rows, block_size
      type(operand), intent(in) :: a, b, x
      type(c_ptr), value :: solution
      integer(c_int), intent(inout) :: iterations
      real(c_double), intent(inout) :: residual
    end subroutine
  end interface

contains

  !> `o` is a unit for one line about the solve, or 0 for none.
  subroutine tfqmrgpu_bsrsv_complete(mb, ldA, rowPtrA, colIndA, Amat, transA, rowPtrX, colIndX, Xmat, transX, &
                                     rowPtrB, colIndB, Bmat, transB, iterations, residual, o, ierr)
    integer(c_int), intent(in) :: mb, ldA, o
    integer(c_int), intent(in), contiguous, target :: rowPtrA(:), colIndA(:), rowPtrX(:), colIndX(:), rowPtrB(:), colIndB(:)
    complex(c_double_complex), intent(in), target :: Amat(ldA, ldA, *), Bmat(ldA, ldA, *)
    complex(c_double_complex), intent(out), target :: Xmat(ldA, ldA, *)
    character, intent(in) :: transA, transX, transB
    integer(c_int), intent(inout) :: iterations, ierr
    real(c_double), intent(inout) :: residual

    call kokkr_tfqmrgpu_for_fortran(mb, ldA, &
      operand(c_loc(rowPtrA), c_loc(colIndA), c_loc(Amat), blocks(rowPtrA, colIndA), transA), &
      operand(c_loc(rowPtrB), c_loc(colIndB), c_loc(Bmat), blocks(rowPtrB, colIndB), transB), &
      operand(c_loc(rowPtrX), c_loc(colIndX), c_loc(Xmat), blocks(rowPtrX, colIndX), transX), &
      c_loc(Xmat), iterations, residual)
    ierr = 0
    if (o /= 0) write (o, '(a,i0,a,es8.1)') ' kokkr: ', iterations, ' iterations, residual', residual

  contains

    !> Zero, which is refused, if the arrays do not agree.
    integer(c_int) function blocks(row_start, column)
      integer(c_int), intent(in) :: row_start(:), column(:)
      blocks = 0
      if (size(row_start) > 0 .and. mb > 0) blocks = row_start(min(size(row_start), mb + 1)) - 1
      if (blocks > size(column)) blocks = 0
    end function

  end subroutine

end module
