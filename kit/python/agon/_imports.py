"""Keeps an author's random.py or json.py from standing in for the modules that the kit needs."""

import os
import sys


class StandardLibraryFirst:
    """Within this context, the folder that holds the kit is not searched for modules."""

    def __enter__(self) -> None:
        self._path = sys.path[:]
        project = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
        sys.path[:] = [folder for folder in self._path if os.path.abspath(folder) != project]

    def __exit__(self, *_: object) -> None:
        sys.path[:] = self._path
