"""Serving agon on standard input and output."""

from __future__ import annotations

import functools
import json
import os
import sys
from collections.abc import Callable
from types import TracebackType
from typing import BinaryIO, NoReturn

from ._gather import Player
from ._repeated import Agent
from ._session import LONGEST, Mistake, converse


@functools.cache
def claim_streams() -> tuple[BinaryIO, int]:
    """Returns agon's ends of standard input and output, leaving the author an empty input and standard error."""
    lines, answers = open(os.dup(0), "rb"), os.dup(1)
    empty = os.open(os.devnull, os.O_RDONLY)
    os.dup2(empty, 0)
    os.close(empty)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return lines, answers


def serve(load: Callable[[], type[Agent | Player]]) -> NoReturn:
    """Plays the class that load returns until the input ends, and exits."""
    lines, answers = claim_streams()
    reserve = bytes(1 << 20)  # room to report a MemoryError
    try:
        converse(load(), lines, functools.partial(os.write, answers))
    except BaseException as error:
        del reserve
        summary = _report(error)
        try:
            os.write(answers, json.dumps({"type": "error", "message": " ".join(summary[:LONGEST].split())}).encode() + b"\n")
        except OSError:
            pass  # agon has gone
        _leave(1)
    _leave(0)


def _report(error: BaseException) -> str:
    """Prints an error, and returns its summary."""
    if isinstance(error, Mistake):
        return str(error)
    error.__traceback__ = _without_kit(error.__traceback__)
    sys.stderr = sys.__stderr__
    # The interpreter's own hook needs no import that one of the author's files could shadow.
    sys.__excepthook__(type(error), error, error.__traceback__)
    summary = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    if isinstance(error, MemoryError) and "MemoryError" not in summary:
        return f"MemoryError: {error}"
    return summary


def _without_kit(trace: TracebackType | None) -> TracebackType | None:
    calls = []
    while trace is not None:
        if trace.tb_frame.f_globals.get("__package__") != __package__:
            calls.append(trace)
        trace = trace.tb_next
    for call in reversed(calls):
        call.tb_next, trace = trace, call
    return trace


def _leave(code: int) -> NoReturn:
    # An ordinary exit closes the author's files, but would wait for the author's threads.
    threading = sys.modules.get("threading")
    if code == 0 and (threading is None or threading.active_count() == 1):
        sys.exit(0)
    try:
        sys.stderr.flush()
    finally:
        os._exit(code)
