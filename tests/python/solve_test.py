import subprocess

import kokkr
import numpy as np
import pytest
from scipy import io, sparse

ORDER = 24


def matrix(dtype=complex):
    rng = np.random.default_rng(1)
    values = rng.normal(size=(ORDER, ORDER, 2)) @ [1, 1j if dtype is complex else 0]
    return values * (rng.random((ORDER, ORDER)) < 0.3) + 9 * np.eye(ORDER)


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.lil_array,
        lambda a: sparse.bsr_array(a, blocksize=(4, 4)),
        lambda a: sparse.bsr_array(a, blocksize=(2, 3)),
    ],
)
def test_any_format_gives_the_dense_solution(form):
    b = np.arange(ORDER * 19).reshape(ORDER, 19) + 1j
    result = kokkr.solve(form(matrix()), b)
    np.testing.assert_allclose(result.x, np.linalg.solve(matrix(), b), atol=1e-6)
    assert result.residual.max() < 1e-9


def test_a_real_vector_gives_a_real_vector():
    a = matrix(float)[:23, :23]
    x = np.asarray(kokkr.solve(sparse.csr_array(a), [1] * 23, block_size=4))
    assert (x.shape, x.dtype) == ((23,), float)
    np.testing.assert_allclose(a @ x, 1)


@pytest.mark.parametrize("blocks", [(4, 2), None])
def test_each_column_solves_its_zone(blocks):
    places = np.kron([[1, 0], [1, 1], [0, 1], [1, 0], [0, 1], [0, 0]], np.ones((4, 2)))
    if blocks is None:
        places[0, 0] = 0
    zones = sparse.bsr_array(places, blocksize=blocks) if blocks else sparse.csr_array(places)
    b = np.eye(ORDER)[:, 4:8]
    x = kokkr.solve(sparse.csr_array(matrix()), sparse.csr_array(b), zones=zones).x
    assert sparse.issparse(x)
    for column, zone in enumerate(places.T.astype(bool)):
        expected = np.zeros(ORDER, complex)
        expected[zone] = np.linalg.solve(matrix()[zone][:, zone], b[zone, column])
        np.testing.assert_allclose(x.toarray()[:, column], expected, atol=1e-9)


def test_it_gives_the_drivers_numbers():
    a = sparse.coo_array(matrix())
    io.mmwrite("a.mtx", a, precision=17)
    io.mmwrite("b.mtx", np.ones((ORDER, 1)))
    subprocess.run(["kokkr", "solve", "a.mtx", "--rhs", "b.mtx", "-o", "x.h5"], check=True)
    np.testing.assert_array_equal(kokkr.load("x.h5").x, kokkr.solve(a, np.ones((ORDER, 1))).x)


def test_a_good_guess_needs_no_iteration():
    x = np.ones(ORDER)
    assert kokkr.solve(matrix(), matrix() @ x, guess=x).iterations.tolist() == [0]


def test_failures_raise():
    b = np.ones(ORDER)
    with pytest.raises(kokkr.NotConverged, match="iteration limit") as failure:
        kokkr.solve(matrix(), b, max_iterations=1)
    assert failure.value.result.residual[0] > 1e-9
    one_place = sparse.csr_array(np.eye(ORDER, 1))
    for arguments, message in [
        ({"a": matrix()[:-1]}, "must be square"),
        ({"a": sparse.bsr_array(matrix()[:-4], blocksize=(4, 4))}, "must be square"),
        ({"b": b[:-1]}, "the problem needs 24 x 1"),
        ({"b": b * np.nan}, r"b\[0, 0\] is not finite"),
        ({"zones": one_place}, "where X has none"),
        ({"zones": one_place[:-1]}, "do not fit"),
        ({"method": "cg"}, "tfqmr"),
        ({"tolerance": 2}, "between 0 and 1"),
        ({"block_size": 0}, "from 1 to 64"),
    ]:
        with pytest.raises(kokkr.InputError, match=message):
            kokkr.solve(**{"a": matrix(), "b": b} | arguments)
