"""A fast, exact explorer for cellular automata on very large boards.

>>> import agar
>>> board = agar.soup(0.35, (256, 256), edges="wrap", seed=1)
>>> board.step(100).generation
100
>>> glider = agar.Pattern("bo$2bo$3o!")
>>> glider.step(4) == glider.shift(1, 1)
True

A `Board` runs in an engine, and a `Pattern` is a value. `evolve` steps many small boards at once.
`search` and `sweep` run on this machine or on an executor. `python -m agar.golly` runs a script
that was written for Golly.
"""

import atexit

from . import _native
from ._board import Board, open, parse, scene, soup
from ._current import current
from ._errors import AgarWarning, Error, InputError, MachineError
from ._evolve import evolve
from ._pattern import Pattern
from ._results import Box, Census, CutOff, Fate, Objects, Verdict
from ._rule import Rule
from ._soups import Haul, search, sweep

__version__: str = _native.VERSION

__all__ = [
    "AgarWarning",
    "Board",
    "Box",
    "Census",
    "CutOff",
    "Error",
    "Fate",
    "Haul",
    "InputError",
    "MachineError",
    "Objects",
    "Pattern",
    "Rule",
    "Verdict",
    "current",
    "evolve",
    "open",
    "parse",
    "scene",
    "search",
    "soup",
    "sweep",
]

atexit.register(_native.finish)
