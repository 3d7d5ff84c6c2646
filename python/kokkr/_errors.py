"""The driver's exit codes, as exceptions with its messages."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core

if TYPE_CHECKING:
    from ._output import Result

InputError = _core.InputError
"""The input is wrong. It is a `ValueError`, and its message names the key and the cause."""

ResourceError = _core.ResourceError
"""The machine cannot do what was asked: too little memory, a full disk."""


class NotConverged(RuntimeError):
    """The run did not converge, or missed its precision. `result` has what it reached."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message)
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.result)


class Stopped(RuntimeError):
    """The wall time has passed. The same call with `restart=True` goes on."""


NOT_CONVERGED = 3
FAILURES: dict[int, type[Exception]] = {1: ResourceError, 2: InputError, 4: Stopped}
