"""A pattern as a value."""

import operator
import os
from collections.abc import Iterable, Sequence
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native, _numbers, _rule, _window
from ._errors import InputError, warn_of
from ._numbers import Count, States
from ._results import Box, Census, Fate, decoded
from ._rule import Rule, RuleLike


def array_setup(cells: ArrayLike) -> _native.Setup:
    states = _numbers.states(cells)
    return _native.Setup.array(*_numbers.sides(states.shape), states.reshape(-1))


class Pattern:
    """Cells on the endless plane under a rule. It never changes: each method gives a new one.

    `cells` is text in any format that agar reads, such as RLE or an apgcode, or a 2-D array.

    >>> glider = Pattern("bo$2bo$3o!")
    >>> (glider + glider.turn().shift(10, 0)).step(100).census().counts
    {'beehive': 4}

    `a + b` has the cells of either, with `b`'s state where they overlap. `-`, `&` and `^` are as
    for sets. Two are equal if they have the same rule, and the same cells in the same places.
    """

    __module__ = "agar"
    __slots__ = ("_inner",)
    _inner: _native.Pattern
    # `array + pattern` is an error, and not a sum of arrays.
    __array_ufunc__ = None

    def __init__(self, cells: str | ArrayLike | None = None, rule: RuleLike | None = None) -> None:
        if cells is None:
            setup = _native.Setup.empty()
        elif isinstance(cells, Pattern):
            setup = _native.Setup.placing(cells._inner)
        elif isinstance(cells, str):
            setup = _native.Setup.content(cells.encode())
        else:
            # An array has bounds only for want of a plane, so its B0 is read as a pattern's is.
            listed = _listed(_numbers.states(cells))
            self._inner = _native.Pattern(_rule.parsed(rule or "B3/S23"), listed.reshape(-1), 0)
            return
        self._inner = _taken(setup, rule)

    @classmethod
    def _of(cls, native: _native.Pattern) -> Self:
        pattern = object.__new__(cls)
        pattern._inner = native
        return pattern

    @classmethod
    def named(cls, name: str, rule: RuleLike | None = None) -> Self:
        """A built-in pattern, such as "glider". `agar patterns` lists them."""
        return cls._of(_taken(_native.Setup.named(name), rule))

    @classmethod
    def open(cls, path: str | os.PathLike[str], rule: RuleLike | None = None) -> Self:
        """The cells of a file, without any bounds that it has."""
        return cls._of(_taken(_native.Setup.file(path), rule))

    @classmethod
    def from_cells(
        cls, cells: Iterable[Sequence[SupportsIndex]], rule: RuleLike = "B3/S23"
    ) -> Self:
        """From the (x, y) or the (x, y, state) of each cell."""
        numbers: list[int] = []
        for cell in cells:
            if len(cell) not in (2, 3):
                raise InputError(f"a cell is (x, y) or (x, y, state), and not {cell}")
            numbers.extend(map(_numbers.coordinate, (*cell, 1)[:3]))
        return cls._of(_native.Pattern(_rule.parsed(rule), np.array(numbers, np.int64), 0))

    @property
    def rule(self) -> Rule:
        """The rule that it steps by."""
        return Rule._of(self._inner.rule())

    @property
    def population(self) -> int:
        """How many cells live."""
        return self._inner.population()

    @property
    def cells(self) -> NDArray[np.int64]:
        """A row of x, y and state for each cell whose state is not 0, in reading order."""
        return self._inner.cells().reshape(-1, 3)

    @property
    def bounding_box(self) -> Box | None:
        """The smallest box that holds every cell, unless there is none."""
        box = self._inner.bounding_box()
        return None if box is None else Box(*box)

    def shift(self, dx: SupportsIndex, dy: SupportsIndex) -> Self:
        """Moved right by `dx` and down by `dy`."""
        return self._of(self._inner.shifted(_numbers.coordinate(dx), _numbers.coordinate(dy)))

    def turn(self, turns: SupportsIndex = 1) -> Self:
        """Turned clockwise about the cell (0, 0), by 90° a turn, or by 60° on hexagons."""
        return self._of(self._inner.turned(operator.index(turns) % 12))

    def flip(self) -> Self:
        """With left and right exchanged, about the cell (0, 0)."""
        return self._of(self._inner.flipped())

    def at_origin(self) -> Self:
        """With the top left of its bounding box at (0, 0), so that shapes can be compared."""
        x, y, _, _ = self._inner.bounding_box() or (0, 0, 0, 0)
        return self._of(self._inner.shifted(-x, -y))

    def step(self, generations: Count = 1) -> Self:
        """So many generations on."""
        return self._of(self._inner.stepped(_numbers.digits(generations, "generations")))

    def census(self, places: Count = 1) -> Census:
        """Count and name its objects, and keep so many `places` of each kind."""
        return Census(**decoded(self._inner.census(_numbers.count(places, "places", below=2**32))))

    def fate(self, within: Count | None = None) -> Fate:
        """What becomes of it `within` so many generations, or else some seconds' worth of work."""
        limit = None if within is None else _numbers.count(within, "within", below=2**64)
        return Fate(**decoded(self._inner.fate(limit)))

    def _board(self) -> _native.Simulation:
        return _native.Setup.placing(self._inner).start("cpu")

    def to_text(self, format: str = "rle") -> str:
        """Its text in a `format` such as "rle", "cells" or "mc"."""
        return text_of(self._board(), format)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it in the format that the extension names, whole or not at all."""
        board = self._board()
        board.save(path)
        warn_of(board.take_warnings())

    def show(self, *, wait: bool = True) -> None:
        """Open agar's window on it, and `wait` until that is closed."""
        _window.show(self._board().to_bytes("agar"), wait)

    def __add__(self, other: "Pattern") -> Self:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._of(self._inner.union(other._inner))

    __or__ = __add__

    def __radd__(self, other: int) -> Self:
        """`sum` starts from 0."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __sub__(self, other: "Pattern") -> Self:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._of(self._inner.difference(other._inner))

    def __and__(self, other: "Pattern") -> Self:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._of(self._inner.intersection(other._inner))

    def __xor__(self, other: "Pattern") -> Self:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._of(self._inner.symmetric_difference(other._inner))

    def __eq__(self, other: object) -> bool:
        return self._inner == other._inner if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._inner)

    def __bool__(self) -> bool:
        return not self._inner.is_empty()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """The states of its bounding box."""
        if copy is False:
            raise ValueError("a pattern is a list of cells, so an array of it is a copy")
        x, y, width, height = self._inner.bounding_box() or (0, 0, 0, 0)
        states = np.zeros((height, width), dtype or _numbers.type_for(self.rule.highest_state))
        xs, ys, values = self.cells.T
        states[ys - y, xs - x] = values
        return states

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.rule, self.cells, self._inner.phase())

    def __repr__(self) -> str:
        return f"<agar.Pattern of {self.population:,} cells under {self.rule}>"

    def _repr_png_(self) -> bytes:
        return self._board().picture()


def text_of(board: _native.Simulation, format: str) -> str:
    if format.lower() not in ("rle", "cells", "txt", "mc"):
        raise InputError(f'the formats for text are rle, cells, txt and mc, and not "{format}"')
    text = board.to_bytes(format).decode()
    warn_of(board.take_warnings())
    return text


def _listed(states: States) -> NDArray[np.int64]:
    _numbers.sides(states.shape)
    ys, xs = np.nonzero(states)
    return np.column_stack([xs, ys, states[ys, xs]]).astype(np.int64)


def _taken(setup: _native.Setup, rule: RuleLike | None) -> _native.Pattern:
    pattern, warnings = _rule.under(setup, rule).pattern()
    warn_of(warnings)
    return pattern


def _unpickled(rule: Rule, cells: NDArray[np.int64], phase: int) -> Pattern:
    numbers = np.require(cells, np.int64, ["C", "A"]).reshape(-1)
    return Pattern._of(_native.Pattern(rule._inner, numbers, phase))
