! kokkr's solver for Fortran, on top of kokkr.h. Indices count from 1, and values are ordinary
! arrays (row, column, block), whose sizes are checked. Every function returns a status.
module kokkr
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: kokkr_create, kokkr_solve, kokkr_get_results, kokkr_destroy, kokkr_finalize, kokkr_message

  integer, parameter, public :: kokkr_success = 0, kokkr_resource_error = 1, kokkr_input_error = 2, &
                                kokkr_not_converged = 3
  integer, parameter, public :: kokkr_tfqmr = 0, kokkr_sqmr = 1, kokkr_automatic = 2
  integer, parameter, public :: kokkr_converged = 0, kokkr_iteration_limit = 1, kokkr_stagnation = 2, &
                                kokkr_breakdown = 3, kokkr_not_finite = 4
  integer(c_int), parameter :: index_from_one = 1, column_major = 2, single_precision = 4

  type, public :: kokkr_pattern
    integer(c_int), allocatable :: row_start(:), column(:)
  end type

  type, public :: kokkr_solver
    real(c_double) :: tolerance = 1e-9_c_double
    integer(c_int) :: max_iterations = 10000
    integer(c_int) :: method = kokkr_tfqmr
    logical :: use_guess = .false.
    type(c_ptr), private :: handle = c_null_ptr
    integer, private :: shapes(9) = 0, columns = 0  ! of A, B and X; scalar columns
  end type

  type, bind(c) :: c_pattern
    integer(c_int) :: row_starts = 0
    type(c_ptr) :: row_start = c_null_ptr
    integer(c_int) :: blocks = 0
    type(c_ptr) :: column = c_null_ptr
  end type

  interface kokkr_solve
    module procedure solve_double, solve_single
  end interface

  abstract interface
    integer(c_int) function set_integer(handle, number) bind(c)
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: number
    end function
    integer(c_int) function solve_values(handle, a, b, x) bind(c)
      import
      type(c_ptr), value :: handle, a, b, x
    end function
  end interface
  procedure(set_integer), bind(c) :: kokkr_set_max_iterations, kokkr_set_method, kokkr_set_use_guess
  procedure(solve_values), bind(c) :: kokkr_solve_z, kokkr_solve_c

  interface
    integer(c_int) function c_create(handle, rows, sources, block_rows, block_columns, a, b, x, flags) &
      bind(c, name='kokkr_create')
      import
      type(c_ptr), intent(out) :: handle
      integer(c_int), value :: rows, sources, block_rows, block_columns, flags
      type(c_pattern), intent(in) :: a, b
      type(c_pattern), intent(in), optional :: x
    end function
    integer(c_int) function kokkr_set_tolerance(handle, tolerance) bind(c)
      import
      type(c_ptr), value :: handle
      real(c_double), value :: tolerance
    end function
    integer(c_int) function c_get_results(handle, outcome, iterations, residual) bind(c, name='kokkr_get_results')
      import
      type(c_ptr), value :: handle
      integer(c_int), intent(out) :: outcome(*), iterations(*)
      real(c_double), intent(out) :: residual(*)
    end function
    integer(c_int) function c_destroy(handle) bind(c, name='kokkr_destroy')
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function kokkr_finalize() bind(c)
      import
    end function
    type(c_ptr) function c_message() bind(c, name='kokkr_message')
      import
    end function
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

  character(200) :: own_message = ''  ! of a call that was refused before it reached C

contains

  !> Without x, X has all blocks, row by row.
  integer function kokkr_create(solver, rows, sources, block_rows, block_columns, a, b, x, single) result(status)
    type(kokkr_solver), intent(inout) :: solver
    integer(c_int), intent(in) :: rows, sources, block_rows, block_columns
    type(kokkr_pattern), intent(in), target :: a, b
    type(kokkr_pattern), intent(in), target, optional :: x
    logical, intent(in), optional :: single
    type(c_pattern) :: a_view, b_view
    type(c_pattern), allocatable :: x_view  ! absent as an argument unless allocated
    integer(c_int) :: flags

    status = kokkr_destroy(solver)
    flags = index_from_one + column_major
    if (present(single)) flags = flags + merge(single_precision, 0_c_int, single)
    a_view = view(a)
    b_view = view(b)
    if (present(x)) x_view = view(x)
    status = c_create(solver%handle, rows, sources, block_rows, block_columns, a_view, b_view, x_view, flags)
    if (status /= kokkr_success) return
    solver%shapes(:8) = [block_rows, block_rows, a_view%blocks, block_rows, block_columns, b_view%blocks, &
                         block_rows, block_columns]
    if (present(x)) then
      solver%shapes(9) = x_view%blocks
    else
      solver%shapes(9) = rows*sources
    end if
    solver%columns = sources*block_columns
  end function

  type(c_pattern) function view(pattern)
    type(kokkr_pattern), intent(in), target :: pattern
    view = c_pattern()
    if (.not. (allocated(pattern%row_start) .and. allocated(pattern%column))) return
    view = c_pattern(size(pattern%row_start), c_loc(pattern%row_start), size(pattern%column), c_loc(pattern%column))
  end function

  !> Checks the arrays' shapes, and hands the options over.
  integer function prepare(solver, shapes) result(status)
    type(kokkr_solver), intent(in) :: solver
    integer, intent(in) :: shapes(9)
    own_message = ''
    if (c_associated(solver%handle) .and. any(shapes /= solver%shapes)) then
      write (own_message, '(a,9(1x,i0),a,9(1x,i0))') 'A, B and X have the shapes', shapes, ', not', solver%shapes
      status = kokkr_input_error
      return
    end if
    status = kokkr_set_tolerance(solver%handle, solver%tolerance)
    if (status == kokkr_success) status = kokkr_set_max_iterations(solver%handle, solver%max_iterations)
    if (status == kokkr_success) status = kokkr_set_method(solver%handle, solver%method)
    if (status == kokkr_success) status = kokkr_set_use_guess(solver%handle, merge(1_c_int, 0_c_int, solver%use_guess))
  end function

  integer function solve_double(solver, a, b, x) result(status)
    type(kokkr_solver), intent(in) :: solver
    complex(c_double_complex), intent(in), contiguous, target :: a(:, :, :), b(:, :, :)
    complex(c_double_complex), intent(inout), contiguous, target :: x(:, :, :)
    status = prepare(solver, [shape(a), shape(b), shape(x)])
    if (status == kokkr_success) status = kokkr_solve_z(solver%handle, c_loc(a), c_loc(b), c_loc(x))
  end function

  integer function solve_single(solver, a, b, x) result(status)
    type(kokkr_solver), intent(in) :: solver
    complex(c_float_complex), intent(in), contiguous, target :: a(:, :, :), b(:, :, :)
    complex(c_float_complex), intent(inout), contiguous, target :: x(:, :, :)
    status = prepare(solver, [shape(a), shape(b), shape(x)])
    if (status == kokkr_success) status = kokkr_solve_c(solver%handle, c_loc(a), c_loc(b), c_loc(x))
  end function

  !> Of the last solve, for each scalar column.
  integer function kokkr_get_results(solver, outcome, iterations, residual) result(status)
    type(kokkr_solver), intent(in) :: solver
    integer(c_int), intent(out), allocatable :: outcome(:), iterations(:)
    real(c_double), intent(out), allocatable :: residual(:)
    own_message = ''
    allocate (outcome(solver%columns), iterations(solver%columns), residual(solver%columns))
    status = c_get_results(solver%handle, outcome, iterations, residual)
  end function

  integer function kokkr_destroy(solver) result(status)
    type(kokkr_solver), intent(inout) :: solver
    own_message = ''
    status = c_destroy(solver%handle)
    solver%handle = c_null_ptr
  end function

  function kokkr_message() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_message(), letters, [strlen(c_message())])
    message = transfer(letters, repeat(' ', size(letters)))
    if (own_message /= '') message = trim(own_message)
  end function

end module
