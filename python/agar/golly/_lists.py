"""Golly's cell lists: x and y for each cell, or, if the length is odd, x, y and state."""

import operator
import re
from collections.abc import Iterable

import numpy as np

from .._errors import InputError
from .._session import Cells
from ._state import command, middle

_RUN = re.compile(r"(\d*)([p-y][A-X]|[A-X]|[a-z.$!])")


def _split(cell_list: Iterable[int]) -> tuple[list[int], int]:
    """Its numbers without padding, and how many a cell has. glife's lists cannot be sliced."""
    numbers = list(cell_list)
    if len(numbers) % 2 == 0:
        return numbers, 2
    return numbers[: len(numbers) // 3 * 3], 3


def _padded(numbers: list[int]) -> list[int]:
    return [*numbers, 0] if numbers and len(numbers) % 2 == 0 else numbers


def _with_states(numbers: list[int], stride: int) -> list[int]:
    if stride == 3:
        return numbers
    triples = [1] * (len(numbers) // 2 * 3)
    triples[0::3], triples[1::3] = numbers[0::2], numbers[1::2]
    return triples


def to_cells(cell_list: Iterable[int]) -> Cells:
    """At the places that agar's board has for them."""
    numbers = _with_states(*_split(cell_list))
    cells = np.fromiter(map(operator.index, numbers), np.int64, len(numbers)).reshape(-1, 3)
    cells[:, :2] += middle()
    return cells


def to_list(cells: Cells, origin: tuple[int, int], has_states: bool) -> list[int]:
    """With the cell at `origin` as (0, 0)."""
    moved = cells - (*origin, 0)
    return _padded(moved.ravel().tolist()) if has_states else moved[:, :2].ravel().tolist()


@command
def join(cell_list1: Iterable[int], cell_list2: Iterable[int]) -> list[int]:
    first, second = _split(cell_list1), _split(cell_list2)
    if first[1] == second[1] == 2:
        return first[0] + second[0]
    return _padded(_with_states(*first) + _with_states(*second))


@command
def transform(
    cell_list: Iterable[int],
    x0: int,
    y0: int,
    axx: int = 1,
    axy: int = 0,
    ayx: int = 0,
    ayy: int = 1,
) -> list[int]:
    numbers, stride = _split(cell_list)
    x0, y0, axx, axy, ayx, ayy = map(operator.index, (x0, y0, axx, axy, ayx, ayy))
    places = list(zip(numbers[0::stride], numbers[1::stride], strict=True))
    numbers[0::stride] = [x0 + x * axx + y * axy for x, y in places]
    numbers[1::stride] = [y0 + x * ayx + y * ayy for x, y in places]
    return _padded(numbers) if stride == 3 else numbers


def _parse_picture(text: str) -> list[int]:
    rows = ("".join(filter(".*".__contains__, line)) for line in text.split("\n"))
    marks = enumerate(row for row in rows if row)
    return [at for y, row in marks for x, mark in enumerate(row) if mark == "*" for at in (x, y)]


def _parse_runs(text: str) -> list[int]:
    x = y = 0
    numbers: list[int] = []
    for digits, mark in _RUN.findall("".join(text.split())):
        length = int(digits or 1)
        if mark == "!":
            break
        if mark == "$":
            x, y = 0, y + length
            continue
        if mark not in "b.":
            state = 1
            if mark[-1].isupper():
                state = (
                    ord(mark[-1]) - ord("A") + 1 + 24 * (len(mark) - 1) * (ord(mark[0]) - ord("o"))
                )
            if length > 10**8:
                raise InputError(f"a run of {length} live cells is too long for a list")
            for at in range(x, x + length):
                numbers += (at, y, state)
        x += length
    if re.search(r"[A-X]", text.partition("!")[0]):
        return _padded(numbers)
    del numbers[2::3]
    return numbers


@command
def parse(
    string: str, x0: int = 0, y0: int = 0, axx: int = 1, axy: int = 0, ayx: int = 0, ayy: int = 1
) -> list[int]:
    """Unlike a file, the text needs no rule for its states, and its top left is (0, 0)."""
    body = re.sub(r"(?m)^\s*(#|x\s*=).*", "", string)
    cells = _parse_picture(body) if "*" in body else _parse_runs(body)
    return transform(cells, x0, y0, axx, axy, ayx, ayy)
