"""Self-consistent KKR Green functions. docs/python.md is the manual."""

from . import _core, ase
from ._errors import InputError, NotConverged, ResourceError, Stopped
from ._jobs import green, scf
from ._linear import solve
from ._loading import load
from ._output import Result
from ._results import Exchange, GreenResult, History, ScfResult, SolveResult

__version__: str = _core.version

RYDBERG: float = _core.rydberg
"""One Ry in eV."""

BOHR: float = _core.bohr
"""One Bohr in Angstrom."""

__all__ = [
    "BOHR",
    "RYDBERG",
    "Exchange",
    "GreenResult",
    "History",
    "InputError",
    "NotConverged",
    "ResourceError",
    "Result",
    "ScfResult",
    "SolveResult",
    "Stopped",
    "ase",
    "green",
    "load",
    "scf",
    "solve",
]
