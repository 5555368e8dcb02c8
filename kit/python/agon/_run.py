"""The way in for an author's own program."""

from __future__ import annotations

import os
import sys
from typing import NoReturn

from ._gather import Player
from ._imports import StandardLibraryFirst
from ._repeated import Agent
from ._serve import claim_streams, serve
from ._session import Mistake, check

if os.environ.get("AGON_PROTOCOL"):
    claim_streams()  # now, before the rest of the author's file can print


class Chosen(BaseException):
    """Stops the loading of a file that calls run at its top level, and says which class it named."""


def run(agent: type[Agent | Player], practice: str = "", *more: str) -> NoReturn:
    """Plays a practice game with your agent inside this process, so that breakpoints work, and then exits.

    practice is an agon command in which ME stands for your agent:

        run(MyAgent, "repeated play bos-moods reluctant ME --rounds 10")
        run(MyPlayer, "gather play ME hunter --n 5 --l 20 --w 20")

    It is split at spaces. Any more arguments are added whole, so they may be paths with spaces. If agon itself
    started this program, run plays agon's games instead.
    """
    if "agon._launch" in sys.modules:
        raise Chosen(agent)
    if os.environ.get("AGON_PROTOCOL"):
        serve(lambda: check(agent))
    with StandardLibraryFirst():
        from ._practice import play  # late, since subprocess is slow to import
    try:
        code = play(check(agent), practice.split() + list(more))
    except Mistake as mistake:
        print(mistake, file=sys.stderr)
        code = 2
    sys.exit(code)
