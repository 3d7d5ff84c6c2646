"""`kokkr scf` and `kokkr green`."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import tomli_w
from ase import Atoms

from . import _core, _tables, _worker
from ._errors import InputError, NotConverged
from ._output import File, Result
from ._ranks import Ranks
from ._results import GreenResult, ScfResult

if TYPE_CHECKING:
    from mpi4py.MPI import Intracomm

R = TypeVar("R", bound=Result)


def scf(  # noqa: PLR0913
    source: Atoms | Mapping[str, Any] | File | None = None,
    /,
    *,
    output: File | None = None,
    restart: bool = False,
    wall_time: float = math.inf,
    comm: Intracomm | None = None,
    quiet: bool = False,
    **keys: object,
) -> ScfResult:
    """Finds the self-consistent potentials of some atoms, of an input's tables, or of its file.

    `keys` are further tables, or their keys: `functional="pbe"`, `kkr={"lmax": 2}`. `start` may be
    an earlier result. With an `output` file there is a checkpoint, from which `restart` goes on.
    """
    return _Job("scf", output, restart, wall_time, Ranks(comm), quiet).run(ScfResult, source, keys)


def green(  # noqa: PLR0913
    source: Atoms | ScfResult | Mapping[str, Any] | File | None = None,
    /,
    *,
    output: File | None = None,
    restart: bool = False,
    wall_time: float = math.inf,
    comm: Intracomm | None = None,
    quiet: bool = False,
    **keys: object,
) -> GreenResult:
    """Finds Green functions, densities of states and charges in given potentials.

    It takes what `scf` takes, or a result of `scf` for its potentials.
    """
    job = _Job("green", output, restart, wall_time, Ranks(comm), quiet)
    if isinstance(source, ScfResult):
        source = {"from": source}
    return job.run(GreenResult, source, keys)


@dataclass
class _Job:
    command: str
    output: File | None
    restart: bool
    wall_time: float
    ranks: Ranks
    quiet: bool

    def run(self, kind: type[R], source: object, keys: Mapping[str, object]) -> R:
        with self.ranks.scratch() as scratch:
            file, text = "", None
            if isinstance(source, str | os.PathLike):
                if keys:
                    raise InputError("an input file takes no further keys; give its tables instead")
                file = os.fspath(source)
            else:
                text = self._text_of(source, keys, scratch)
            output = Path(self.output) if self.output is not None else scratch / "output.h5"
            failure = _worker.run(
                lambda relay: _core.run_job(
                    relay,
                    self.command,
                    file,
                    text,
                    output,
                    self.output is None,
                    self.restart,
                    self.wall_time,
                    self.ranks.handle,
                ),
                quiet=self.quiet,
                tables=self.command == "scf",
            )
            result = kind(self.ranks.on_root(output.read_bytes))
        if failure is not None:
            raise NotConverged(failure, result)
        return result

    def _text_of(self, source: object, keys: Mapping[str, object], scratch: Path) -> str:
        given = _tables.in_tables(self.command, keys)
        if isinstance(source, Atoms):
            has_spins = self.command == "scf" and given.get("kkr", {}).get("spins") != 1
            source = _tables.of_atoms(source, with_moments=has_spins)
        if not isinstance(source, Mapping | None):
            raise TypeError(f"{self.command} takes ase.Atoms, tables or a path, not {type(source)}")
        tables = _tables.plain(_tables.merged(source or {}, given))

        for table, key in (tables, "from"), (tables.get("scf"), "start"):
            if isinstance(table, dict) and isinstance(table.get(key), Result):
                table[key] = str(self._stored(table[key], scratch / "earlier result.h5"))
        return tomli_w.dumps(tables)

    def _stored(self, result: Result, path: Path) -> Path:
        if not self.ranks.all_have(result._attribute("checksum")):
            raise InputError(
                "the earlier result is not the same on all ranks; for a job on each, give "
                "comm=MPI.COMM_SELF"
            )
        self.ranks.on_root(lambda: result.save(path))
        return path
