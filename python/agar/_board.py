"""A board in an engine, and the ways to come by one."""

import operator
import os
import secrets
from collections.abc import Iterable
from typing import Any, Literal, Self, SupportsIndex, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native, _numbers, _rule, _window
from ._errors import InputError, warn_of
from ._numbers import Count, States
from ._pattern import Pattern, array_setup, text_of
from ._results import Box, Census, Fate, decoded
from ._rule import Parameters, Rule, RuleLike

Edges = Literal["dead", "wrap", "dish", "plane", "klein", "cross", "sphere"]
Engine = Literal["auto", "cpu", "gpu", "hash", "reference"]
Shape = SupportsIndex | tuple[SupportsIndex, SupportsIndex]
Index = SupportsIndex | slice


class _Choices(TypedDict, total=False):
    edges: Edges | None
    engine: Engine
    seed: SupportsIndex | None
    parameters: Parameters | None
    b0: Literal["literal", "background"] | None
    memory: Count | None


class Options(_Choices, total=False):
    """The keywords that `Board` describes."""

    shape: Shape | None


def _started(
    setup: _native.Setup,
    rule: RuleLike | None,
    *,
    edges: Edges | None = None,
    engine: Engine = "auto",
    shape: Shape | None = None,
    seed: SupportsIndex | None = None,
    parameters: Parameters | None = None,
    b0: str | None = None,
    memory: Count | None = None,
) -> _native.Simulation:
    setup = _rule.under(setup, rule)
    if edges is not None:
        setup = setup.edges(edges)
    if shape is not None:
        setup = setup.size(*_numbers.sides(shape))
    if seed is not None:
        setup = setup.seed(_numbers.count(seed, "seed", below=2**64))
    for name, value in (parameters or {}).items():
        setup = setup.set(name, _rule.setting(value))
    if b0 is not None:
        setup = setup.b0(b0)
    if memory is not None:
        setup = setup.memory(_numbers.count(memory, "memory", below=2**64))
    board = setup.start(engine)
    warn_of(board.take_warnings())
    return board


class Board:
    """Cells under a rule, in an engine that steps them.

    Args:
        cells: A 2-D array of states, which gives the board its bounds. A `Pattern`, or nothing,
            lies on the endless plane.
        rule: In place of Life, or of the pattern's own. See `Rule`.
        edges: "dead", which an array has otherwise, "wrap", "dish", "plane", "klein", "cross" or
            "sphere".
        engine: "auto", "cpu", "gpu", "hash" or "reference". All give the same cells.
        shape: The height and width of other bounds, on which the cells are centred.
        seed: For the rule's chance, in place of its own or of 0.
        parameters: Values for the `override`s of a rule in WGSL.
        b0: "literal" or "background": what the cells mean under a rule with B0.
        memory: The most bytes for the "hash" engine.

    `np.asarray(board)` is a copy of its states, and `board[y, x]` reads and writes them, with
    slices too. On an endless axis an index is a coordinate, so -1 is the cell before 0.

    >>> board = Board([[0, 0, 0], [1, 1, 1], [0, 0, 0]])
    >>> board.step()[:, 1]
    array([1, 1, 1], dtype=uint8)
    """

    __module__ = "agar"
    _inner: _native.Simulation
    _engine: Engine

    def __init__(
        self,
        cells: ArrayLike | Pattern | None = None,
        rule: RuleLike | None = None,
        **options: Unpack[Options],
    ) -> None:
        if isinstance(cells, str | bytes | os.PathLike):
            raise TypeError("Board takes an array; agar.open takes a file, and agar.parse text")
        if cells is None:
            setup = _native.Setup.empty()
        elif isinstance(cells, Pattern):
            setup = _native.Setup.placing(cells._inner)
        elif isinstance(cells, Board):
            setup = _native.Setup.content(cells.to_bytes())
        else:
            setup = array_setup(cells)
        self._inner = _started(setup, rule, **options)
        self._engine = options.get("engine", "auto")

    @staticmethod
    def _of(setup: _native.Setup, rule: RuleLike | None, **options: Unpack[Options]) -> "Board":
        board = object.__new__(Board)
        board._inner = _started(setup, rule, **options)
        board._engine = options.get("engine", "auto")
        return board

    def step(self, generations: Count = 1) -> Self:
        """Make so many more generations, and return this board. Ctrl-C leaves it whole."""
        self._inner.step(_numbers.digits(generations, "generations"))
        warn_of(self._inner.take_warnings())
        return self

    @property
    def generation(self) -> int:
        """Counted from 0, or on from the file's. Setting it changes no cell."""
        return _numbers.from_digits(self._inner.generation())

    @generation.setter
    def generation(self, generation: Count) -> None:
        self._inner.set_generation(_numbers.digits(generation, "a generation"))

    @property
    def population(self) -> int:
        """How many cells live."""
        return _numbers.from_digits(self._inner.population())

    @property
    def rule(self) -> Rule:
        """The rule. When it is set, cells in states that the new one lacks die."""
        return Rule._of(self._inner.rule())

    @rule.setter
    def rule(self, rule: RuleLike) -> None:
        if isinstance(rule, Rule):
            self._inner.put_under(rule._inner)
        else:
            self._inner.set_rule(os.fspath(rule))

    @property
    def edges(self) -> str:
        """What lies beyond its bounds."""
        return self._inner.edges()

    @property
    def engine(self) -> str:
        """The engine that has it now. Under "auto" that may change as it runs."""
        return self._inner.engine()

    @property
    def bounding_box(self) -> Box | None:
        """The smallest box that holds every cell whose state is not 0, unless there is none."""
        box = self._inner.bounding_box()
        return None if box is None else Box(*map(_numbers.from_digits, box))

    @property
    def box(self) -> Box:
        """What `np.asarray` gives: all of a bounded axis, and the cells' part of an endless one."""
        width, height = self._inner.sides()
        if width and height:
            return Box(0, 0, width, height)
        cells = self.bounding_box or Box(0, 0, 0, 0)
        x, y = 0 if width else cells.x, 0 if height else cells.y
        return Box(x, y, width or cells.width, height or cells.height)

    @property
    def shape(self) -> tuple[int, int]:
        """The height and width of its `box`."""
        box = self.box
        return box.height, box.width

    def read(self, x: SupportsIndex, y: SupportsIndex, width: Count, height: Count) -> States:
        """The states of a rectangle, as `uint8`, or `uint32` for a sandpile. Off the board is 0."""
        width, height = (
            _numbers.count(side, "a side of an array", below=_numbers.LONGEST_SIDE + 1)
            for side in (width, height)
        )
        states: States = np.empty((height, width), _numbers.type_for(self._inner.highest_state()))
        place = (_numbers.coordinate(x), _numbers.coordinate(y), width, height)
        self._inner.read(place, states.reshape(-1))
        return states

    def write(self, cells: ArrayLike | Pattern, x: SupportsIndex = 0, y: SupportsIndex = 0) -> None:
        """Replace the cells from (`x`, `y`) on with an array, or add a pattern moved so far.

        If a cell is off the board, or in a state that the rule lacks, none is changed.
        """
        if isinstance(cells, Pattern):
            self._inner.put(cells.shift(x, y)._inner)
            return
        states = _numbers.states(cells)
        place = (_numbers.coordinate(x), _numbers.coordinate(y), *_numbers.sides(states.shape))
        self._inner.write(place, states.reshape(-1))

    def _ranges(self, key: Index | tuple[Index, Index]) -> tuple[list[range], tuple[Index, ...]]:
        """The rows and columns that `key` spans, and the same key for an array of just those."""
        indices = key if isinstance(key, tuple) else (key, slice(None))
        if len(indices) != 2:
            raise IndexError("a board has two axes: board[y, x]")
        spans: list[range] = []
        local: list[Index] = []
        for axis, (index, side) in enumerate(zip(indices, self._inner.sides()[::-1], strict=True)):
            if not isinstance(index, slice):
                at = operator.index(index)
                if side and not -side <= at < side:
                    raise IndexError(f"{at} is off a side of {side} cells")
                at = at % side if side else at
                spans.append(range(at, at + 1))
                local.append(0)
                continue
            cells = range(*index.indices(side)) if side else self._endless_range(index, axis)
            ends = (cells[0], cells[-1]) if cells else (0, -1)
            spans.append(range(min(ends), max(ends) + 1) if cells else range(0))
            local.append(slice(None, None, cells.step))
        return spans, tuple(local)

    def _endless_range(self, index: slice, axis: int) -> range:
        """An end that is left out is that of the bounding box."""
        start, stop, step = index.start, index.stop, 1 if index.step is None else index.step
        if start is None or stop is None:
            box = self.box
            first, length = (box.x, box.width) if axis else (box.y, box.height)
            whole = range(first, first + length)[:: 1 if step > 0 else -1]
            start = whole.start if start is None else start
            stop = whole.stop if stop is None else stop
        return range(start, stop, step)

    def __getitem__(self, key: Index | tuple[Index, Index]) -> Any:
        (rows, columns), local = self._ranges(key)
        states = self.read(columns.start, rows.start, len(columns), len(rows))[local]
        return states if isinstance(states, np.ndarray) else int(states)

    def __setitem__(self, key: Index | tuple[Index, Index], cells: ArrayLike) -> None:
        (rows, columns), local = self._ranges(key)
        new = _numbers.states(cells)
        states = self.read(columns.start, rows.start, len(columns), len(rows))
        states = states.astype(np.promote_types(states.dtype, new.dtype), copy=False)
        states[local] = new
        self.write(states, columns.start, rows.start)

    # With only `__getitem__`, Python would go through an endless board for ever.
    __iter__ = None

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a board's cells are in its engine, so an array of them is a copy")
        return np.asarray(self.read(*self.box), dtype)

    def pattern(self) -> Pattern:
        """Its cells as a value, where they are, without its bounds."""
        return Pattern._of(self._inner.pattern())

    def census(self, places: Count = 1) -> Census:
        """Count and name its objects, and keep so many `places` of each kind."""
        return Census(**decoded(self._inner.census(_numbers.count(places, "places", below=2**32))))

    def fate(self, within: Count | None = None) -> Fate:
        """What becomes of a copy `within` so many generations, or some seconds' worth of work."""
        limit = None if within is None else _numbers.count(within, "within", below=2**64)
        return Fate(**decoded(self._inner.fate(limit)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it in the format that the extension names, whole or not at all.

        A snapshot, `.agar`, holds everything. Any other format warns of what it drops.
        """
        self._inner.save(path)
        warn_of(self._inner.take_warnings())

    def to_bytes(self, format: str = "agar") -> bytes:
        """The content of such a file, which `agar.parse` reads."""
        content = self._inner.to_bytes(format)
        warn_of(self._inner.take_warnings())
        return content

    def to_text(self, format: str = "rle") -> str:
        """Its text in a `format` such as "rle", "cells" or "mc"."""
        return text_of(self._inner, format)

    def copy(self) -> "Board":
        """Another board with the same cells, rule and generation."""
        return _unpickled(self.to_bytes(), self._engine)

    __copy__ = copy

    def show(self, *, wait: bool = True) -> None:
        """Open agar's window on a copy of it, and `wait` until that is closed."""
        _window.show(self.to_bytes(), wait)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.to_bytes(), self._engine)

    def __repr__(self) -> str:
        width, height = (side or "endless" for side in self._inner.sides())
        bounds = "the plane" if self.edges == "plane" else f"{width} × {height}, {self.edges} edges"
        return f"<agar.Board under {self.rule}: {bounds}, generation {self._inner.generation()}>"

    def _repr_png_(self) -> bytes:
        return self._inner.picture()


def _unpickled(snapshot: bytes, engine: Engine) -> Board:
    return parse(snapshot, engine=engine)


def open(
    path: str | os.PathLike[str], rule: RuleLike | None = None, **options: Unpack[Options]
) -> Board:
    """The board in a file of any format that agar reads. The options are `Board`'s."""
    return Board._of(_native.Setup.file(path), rule, **options)


def parse(text: str | bytes, rule: RuleLike | None = None, **options: Unpack[Options]) -> Board:
    """The board in the content of such a file. The options are `Board`'s.

    >>> parse("bo$2bo$3o!").step(4e30).population
    5
    """
    content = text.encode() if isinstance(text, str) else memoryview(text).tobytes()
    return Board._of(_native.Setup.content(content), rule, **options)


def soup(
    density: float = 0.35,
    shape: Shape = 256,
    rule: RuleLike | None = None,
    *,
    states: Iterable[SupportsIndex] | None = None,
    **options: Unpack[_Choices],
) -> Board:
    """A random board, whose live cells mix `states` evenly. The options are `Board`'s.

    A `seed` gives the same soup on every engine and machine, and the same as `agar --soup`.
    """
    setup = _native.Setup.soup(density)
    if states is not None:
        listed = bytes(_numbers.count(state, "a state", below=256) for state in states)
        if not listed:
            raise InputError("a soup mixes at least one state")
        setup = setup.states(listed)
    if options.get("seed") is None:
        options["seed"] = secrets.randbits(32)
    return Board._of(setup, rule, shape=shape, **options)


def scene(name: str, rule: RuleLike | None = None, **options: Unpack[Options]) -> Board:
    """A built-in scene, such as "forest-fire", as `agar --preset` names it.

    The options are `Board`'s. A `seed` makes it the same each time.
    """
    if options.get("seed") is None:
        options["seed"] = secrets.randbits(32)
    return Board._of(_native.Setup.scene(name), rule, **options)
