"""The one thread on which all C++ runs.

Kokkos needs that, and it leaves the calling thread free to show progress and to hear Ctrl-C.
"""

import os
import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from . import _core
from ._errors import FAILURES, NOT_CONVERGED, ResourceError

P = ParamSpec("P")
T = TypeVar("T")

_own = threading.local()
_first_process: list[int] = []


def _begin() -> None:
    _own.host = _core.Host()


_executor = ThreadPoolExecutor(1, "kokkr", _begin)


def submit(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    if not _first_process:
        _first_process.append(os.getpid())
    if _first_process[0] != os.getpid():
        raise ResourceError(
            "kokkr has run in the process from which this one was forked, and its threads did not "
            'come along. Start processes with multiprocessing.get_context("spawn")'
        )
    return _executor.submit(work, *args, **kwargs)


def run(
    command: Callable[[_core.Relay], tuple[int, bytes]], *, quiet: bool, tables: bool
) -> str | None:
    """Returns why the command did not converge, if so, and raises for any other failure."""
    texts: queue.SimpleQueue[tuple[bytes, bool] | None] = queue.SimpleQueue()
    relay = _core.Relay(lambda text, is_result: texts.put((text, is_result)), sys.stderr.isatty())

    def show_until_done() -> None:
        while not (ending.done() and texts.empty()):
            try:
                entry = texts.get(timeout=0.1)  # a signal to another thread does not wake this one
            except queue.Empty:
                continue
            if entry and not quiet and (tables or not entry[1]):
                stream = sys.stdout if entry[1] else sys.stderr
                print(entry[0].decode(errors="replace"), end="", file=stream, flush=True)

    ending = submit(command, relay)
    try:
        ending.add_done_callback(lambda _: texts.put(None))
        show_until_done()
    except BaseException:
        relay.stop()
        if not ending.cancel():
            ending.exception()  # waits for the checkpoint; a second Ctrl-C does not
        raise

    code, text = ending.result()
    message = text.decode(errors="replace")
    if code in FAILURES:
        raise FAILURES[code](message)
    return message if code == NOT_CONVERGED else None
