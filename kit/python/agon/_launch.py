"""The way in for agon, which names a file and perhaps a class in it."""

from __future__ import annotations

import codecs
import os
import sys
from types import ModuleType
from typing import NoReturn

from ._gather import Player
from ._repeated import Agent
from ._run import Chosen
from ._serve import serve
from ._session import Mistake, check


def launch() -> NoReturn:
    """Serves the agent that the arguments, FILE [CLASS], name."""
    path, name = os.path.abspath(sys.argv[1]), "".join(sys.argv[2:3])
    sys.argv[:] = [path]
    serve(lambda: _load(path, name))


def _load(path: str, name: str) -> type[Agent | Player]:
    # The kit and the modules that it needs are loaded by now, so nothing in this folder can replace them.
    sys.path.insert(0, os.path.dirname(path))
    file = os.path.basename(path)
    stem = os.path.splitext(file)[0]
    module = ModuleType("_agon_agent" if stem in sys.modules else stem)
    module.__file__ = path
    sys.modules[module.__name__] = module
    try:
        exec(compile(_source(path), path, "exec", dont_inherit=True), vars(module))
    except Chosen as chosen:
        if not name:
            return check(chosen.args[0])
    if not name:
        return check(_only_agent(module, file))
    if name not in vars(module):
        raise Mistake(f"{file} has no class {name}; check entry: in agon.yaml")
    return check(vars(module)[name])


def _source(path: str) -> str | bytes:
    with open(path, "rb") as file:
        data = file.read()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    if any(line.startswith(b"#") and (b"coding:" in line or b"coding=" in line) for line in data.splitlines()[:2]):
        return data  # it declares its encoding
    codecs.register_error("agon-cp1252", _as_windows_1252)
    return data.decode("utf-8-sig", "agon-cp1252")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Read only the bytes that are no part of UTF-8 as Windows-1252, as agon reads every other file."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


def _only_agent(module: ModuleType, file: str) -> type:
    found = [value for value in vars(module).values() if isinstance(value, type) and issubclass(value, (Agent, Player))]
    found = [kind for kind in dict.fromkeys(found) if not kind.__module__.startswith("agon.")]
    found = [kind for kind in found if kind.__module__ == module.__name__] or found
    found = [kind for kind in found if not any(other is not kind and issubclass(other, kind) for other in found)]
    if not found:
        raise Mistake(f"{file} has no class that extends agon.Agent, agon.Machine or agon.Player")
    found = [kind for kind in found if not kind.__abstractmethods__] or found[:1]
    if len(found) > 1:
        names = [kind.__name__ for kind in found]
        raise Mistake(f"{file} has several agents ({', '.join(names)}); choose one in agon.yaml, as in entry: {file}:{names[0]}")
    return found[0]
