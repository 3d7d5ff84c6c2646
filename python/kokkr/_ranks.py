"""The ranks that share a job."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from . import _core
from ._errors import ResourceError

if TYPE_CHECKING:
    from mpi4py.MPI import Intracomm

T = TypeVar("T")


class Ranks:
    """Those of `comm`, or else all that a launcher has started."""

    def __init__(self, comm: Intracomm | None) -> None:
        if comm is None and ("mpi4py.MPI" in sys.modules or _core.is_one_of_several_ranks()):
            comm = _world()
        self._comm = comm if comm is not None and comm.size > 1 else None
        self.handle = self._comm.py2f() if self._comm is not None else None

    def on_root(self, work: Callable[[], T]) -> T:
        """All ranks get its result, or its exception."""
        if self._comm is None:
            return work()
        outcome: T | Exception | None = None
        if self._comm.rank == 0:
            try:
                outcome = work()
            except Exception as error:
                outcome = error
        shared: T | Exception = self._comm.bcast(outcome)
        if isinstance(shared, Exception):
            raise shared
        return shared

    def all_have(self, value: object) -> bool:
        return self._comm is None or all(other == value for other in self._comm.allgather(value))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder that all ranks see. Nodes share the working folder, but not /tmp."""
        parent = None if self._comm is None else Path.cwd()
        with ExitStack() as stack:
            yield self.on_root(
                lambda: Path(stack.enter_context(tempfile.TemporaryDirectory("", "kokkr-", parent)))
            )


def _world() -> Intracomm:
    try:
        from mpi4py import MPI
    except ImportError as error:
        raise ResourceError(
            "this is one of several ranks, and without mpi4py each would do the whole job. "
            "Install it, or start Python alone"
        ) from error
    if MPI.COMM_WORLD.size == 1 and _core.is_one_of_several_ranks():
        raise ResourceError("mpi4py has another MPI than the launcher, so it sees no other rank")
    return MPI.COMM_WORLD
