"""Opens an output file as the result of the command that wrote it."""

from pathlib import Path

from . import _core, _worker
from ._output import File, Result
from ._results import GreenResult, ScfResult, SolveResult

_KINDS: dict[str, type[Result]] = {
    "total_energy": ScfResult,
    "dos": GreenResult,
    "X/values": SolveResult,
}


def load(path: File) -> Result:
    """Reads any command's output, whole, and checks its checksum.

    It is an `ScfResult`, a `GreenResult` or a `SolveResult` for those commands.
    """
    _worker.submit(_core.require_intact, Path(path)).result()
    image = Path(path).read_bytes()
    found = Result(image)
    for mark, kind in _KINDS.items():
        if mark in found:
            return kind(image)
    return found
