"""`kokkr solve`, on SciPy's and NumPy's matrices."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from . import _core, _worker
from ._errors import InputError, NotConverged
from ._results import SolveResult

if TYPE_CHECKING:
    from ._core import _Entries, _Pattern, _Values

# Whatever SciPy or NumPy takes for one. SciPy's classes have no types.
Matrix: TypeAlias = Any


def solve(  # noqa: PLR0913
    a: Matrix,
    b: Matrix,
    *,
    zones: Matrix | None = None,
    guess: Matrix | None = None,
    method: Literal["auto", "tfqmr", "sqmr"] = "auto",
    tolerance: float | None = None,
    max_iterations: int | None = None,
    block_size: int | None = None,
    quiet: bool = False,
) -> SolveResult:
    """Solves A X = B, to a true relative residual of `tolerance` in each column: by default 1e-9.

    `zones` is a sparse matrix of B's shape. X then has only the places that it stores, and each
    column solves the rows and columns of A that it has. It is fastest in BSR format, whose blocks
    the solver then takes.
    """
    columns = _entries(b)
    if zones is not None:
        zones = _in_blocks(zones)
        shapes = np.shape(a), zones.shape, columns[0]
        if shapes[0] != (zones.shape[0],) * 2 or zones.shape != columns[0]:
            raise InputError("a is {}, zones {} and b {}; they do not fit".format(*shapes))
        a = sparse.bsr_array(a, blocksize=(zones.blocksize[0],) * 2)
    system = _core.System(
        _blocks(a) if sparse.issparse(a) and a.format == "bsr" else _entries(a),
        columns,
        None if zones is None else _pattern(zones),
        None if guess is None else _entries(guess),
    )
    with tempfile.TemporaryDirectory(prefix="kokkr-") as scratch:
        output = Path(scratch, "output.h5")
        failure = _worker.run(
            lambda relay: _core.run_solve(
                relay, system, output, block_size, method, tolerance, max_iterations
            ),
            quiet=quiet,
            tables=False,
        )
        result = SolveResult(output.read_bytes())
    result._is_vector = np.ndim(b) == 1
    result._is_real = not any(np.iscomplexobj(part) for part in (a, b, guess) if part is not None)
    result._is_sparse = zones is not None
    if failure is not None:
        raise NotConverged(failure, result)
    return result


def _entries(matrix: Matrix) -> _Entries:
    if np.ndim(matrix) == 1:
        matrix = np.reshape(matrix, (-1, 1))
    coo = sparse.coo_array(matrix if sparse.issparse(matrix) else np.asarray(matrix))
    return coo.shape, coo.row.astype(np.int64), coo.col.astype(np.int64), _complex(coo.data)


def _complex(values: ArrayLike) -> _Values:
    return np.ascontiguousarray(values, dtype=np.complex128)


def _in_blocks(matrix: Matrix) -> sparse.bsr_array:
    """SciPy would guess a larger block, and so add places."""
    has_blocks = sparse.issparse(matrix) and matrix.format == "bsr"
    blocks = sparse.bsr_array(matrix, blocksize=matrix.blocksize if has_blocks else (1, 1))
    if not blocks.has_canonical_format:
        blocks = blocks.copy()
        blocks.sum_duplicates()
    return blocks


def _pattern(blocks: sparse.bsr_array) -> _Pattern:
    shape = blocks.shape[0] // blocks.blocksize[0], blocks.shape[1] // blocks.blocksize[1]
    return shape, blocks.indptr.astype(np.int64), blocks.indices.astype(np.int64)


def _blocks(matrix: Matrix) -> _Entries | tuple[_Pattern, _Values]:
    if matrix.blocksize[0] != matrix.blocksize[1]:
        return _entries(matrix)
    blocks = _in_blocks(matrix)
    return _pattern(blocks), _complex(blocks.data)
