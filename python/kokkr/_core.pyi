from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_Indices: TypeAlias = NDArray[np.int64]
_Values: TypeAlias = NDArray[np.complex128]
_Entries: TypeAlias = tuple[tuple[int, int], _Indices, _Indices, _Values]
_Pattern: TypeAlias = tuple[tuple[int, int], _Indices, _Indices]

version: str
rydberg: float
bohr: float
plotted_precision: float

class InputError(ValueError): ...
class ResourceError(RuntimeError): ...
class Host: ...

class Relay:
    def __init__(self, write: Callable[[bytes, bool], None], is_terminal: bool, /) -> None: ...
    def stop(self) -> None: ...

class System:
    def __init__(
        self,
        a: _Entries | tuple[_Pattern, _Values],
        b: _Entries,
        zones: _Pattern | None,
        guess: _Entries | None,
        /,
    ) -> None: ...

def run_job(
    relay: Relay,
    command: str,
    input: Path | str,
    text: str | None,
    output: Path,
    is_scratch: bool,
    restart: bool,
    wall_time: float,
    ranks: int | None,
    /,
) -> tuple[int, bytes]: ...
def run_solve(
    relay: Relay,
    system: System,
    output: Path,
    block_size: int | None,
    method: str,
    tolerance: float | None,
    max_iterations: int | None,
    /,
) -> tuple[int, bytes]: ...
def require_intact(path: Path, /) -> None: ...
def write_file(path: Path, image: bytes, /) -> None: ...
def plots_of(path: Path, /) -> str: ...
def keys_of(command: str, /) -> list[str]: ...
def is_one_of_several_ranks() -> bool: ...
