"""A practice game, in which agon is the child of the agent's process."""

from __future__ import annotations

import contextlib
import io
import os
import shutil
import subprocess
import sys
import threading
from typing import IO

from . import _installed
from ._gather import Player
from ._repeated import Agent
from ._session import Mistake, converse


def play(kind: type[Agent | Player], words: list[str]) -> int:
    """Runs the agon command in words, and returns its exit code."""
    command = _arguments(kind, words)
    program = _find_agon()
    # Editors such as IDLE replace sys.stderr, and show nothing that is written past it.
    report = None if sys.stderr is sys.__stderr__ else subprocess.PIPE
    try:
        child = subprocess.Popen([program, *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=report)
    except OSError as error:
        raise Mistake(f"cannot start {program} ({error.strerror}); set the environment variable AGON to the path of agon") from None
    lines, answers = child.stdout, child.stdin
    assert lines is not None and answers is not None
    relay = threading.Thread(target=_relay, args=[child.stderr], daemon=True)
    relay.start()

    def send(line: bytes) -> None:
        with contextlib.suppress(OSError):  # agon has stopped, and says why
            answers.write(line)
            answers.flush()

    try:
        converse(kind, lines, send)
    finally:
        with contextlib.suppress(OSError):
            answers.close()
        lines.read()
        lines.close()
        relay.join()
        child.wait()
    return child.returncode


def _relay(stream: IO[bytes] | None) -> None:
    if stream is not None:
        with io.TextIOWrapper(stream, encoding="utf-8", errors="replace") as text:
            sys.stderr.writelines(text)


def _arguments(kind: type[Agent | Player], words: list[str]) -> list[str]:
    usual = "repeated play bos ME reluctant" if issubclass(kind, Agent) else "gather play ME --n 5 --l 20 --w 20"
    words = words or usual.split()
    if "ME" not in words:
        raise Mistake(f'the practice command needs the word ME where your agent goes, as in "{usual}"')
    if words[0] == "agon":
        words = words[1:]
    return [f"stdio:{kind.__name__}" if word == "ME" else word for word in words]


def _find_agon() -> str:
    found = os.environ.get("AGON") or (_installed.AGON if os.path.isfile(_installed.AGON) else shutil.which("agon"))
    if not found:
        raise Mistake("cannot find agon; put its folder on the PATH, or set the environment variable AGON to its path")
    return found
