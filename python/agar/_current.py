"""The board on show, for a script that the window or `agar.golly` runs."""

import os
from typing import Any, cast

import numpy as np

from . import _native, _session
from ._board import Board
from ._errors import MachineError
from ._numbers import States
from ._session import Session

Place = tuple[int, int, int, int]


class _EditorsBoard:
    """Stands in for `_native.Simulation`. What the editor has no command for is done on a copy."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def _copy(self) -> _native.Simulation:
        return _native.Setup.content(self.to_bytes("agar")).start("auto")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._copy(), name)

    def take_warnings(self) -> list[str]:
        return []

    def step(self, generations: str) -> None:
        self._session.change("step", generations=generations)

    def generation(self) -> str:
        return str(self._session.about["generation"])

    def set_generation(self, generation: str) -> None:
        self._session.change("set_generation", generation=generation)

    def population(self) -> str:
        return str(self._session.ask("population"))

    def bounding_box(self) -> Any:
        return self._session.ask("bounds")

    def sides(self) -> Any:
        return self._session.about["sides"]

    def edges(self) -> Any:
        return self._session.about["edges"]

    def engine(self) -> Any:
        return self._session.ask("engine")

    def highest_state(self) -> Any:
        return self._session.about["highest_state"]

    def rule(self) -> _native.Rule:
        return _native.Rule.from_bytes(self._session.fetch("rule"))

    def set_rule(self, text: str) -> None:
        self.put_under(_native.Rule(text))

    def put_under(self, rule: _native.Rule) -> None:
        self._session.change("put_under", rule.to_bytes())

    def read(self, place: Place, states: States) -> None:
        if states.size:
            states[:] = np.frombuffer(self._session.fetch("read", within=place), np.uint32)

    def write(self, place: Place, states: States) -> None:
        if states.size:
            self._session.change("write", states.astype(np.uint32).tobytes(), within=place)

    def put(self, pattern: _native.Pattern) -> None:
        self._session.change("set", pattern.cells().tobytes())

    def save(self, path: Any) -> None:
        self._session.ask("save", path=os.path.abspath(path))

    def to_bytes(self, format: str) -> bytes:
        return self._session.fetch("save", format=format)


def current() -> Board:
    """The board on show, in a script that the window or `python -m agar.golly` runs.

    It is no copy: the window shows each step and each write. Its places are agar's, so a bounded
    board's top left is (0, 0), where the `golly` module has its middle.
    """
    if _session.running is None:
        raise MachineError("there is a board on show only for Run script, or python -m agar.golly")
    board = object.__new__(Board)
    board._inner = cast(_native.Simulation, _EditorsBoard(_session.running))
    board._engine = "auto"
    return board
