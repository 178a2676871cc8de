"""Reading and writing the board's cells."""

import hashlib
import operator
from collections.abc import Iterable, Sequence

import numpy as np

from .. import _numbers
from .._errors import InputError
from .._session import Cells
from ._lists import to_cells, to_list, transform
from ._state import command, middle, separated, session, to_agar, to_golly

# The editor reads whole pages, so a single cell keeps clear of the very end of the plane.
_FURTHEST = _numbers.FURTHEST - 64


def _place(x: int, y: int) -> tuple[int, int]:
    width, height = session().about["sides"]
    at_x = operator.index(x) + (width or 0) // 2
    at_y = operator.index(y) + (height or 0) // 2
    if not (0 <= at_x < width if width else abs(at_x) < _FURTHEST) or not (
        0 <= at_y < height if height else abs(at_y) < _FURTHEST
    ):
        raise InputError(f"the cell at {x}, {y} is outside the grid")
    return at_x, at_y


def listed(cells: Cells) -> list[int]:
    return to_list(cells, middle(), session().about["states"] > 2)


@command
def getcell(x: int, y: int) -> int:
    return session().cell(*_place(x, y))


@command
def setcell(x: int, y: int, state: int) -> None:
    if not 0 <= operator.index(state) <= session().about["highest_state"]:
        raise InputError(f"the rule has no state {state}")
    session().set_cell(*_place(x, y), int(state))


@command
def getcells(rect_list: Sequence[int]) -> list[int]:
    return listed(session().fetch_cells("cells", within=to_agar(rect_list))) if rect_list else []


@command
def putcells(
    cell_list: Iterable[int],
    x0: int = 0,
    y0: int = 0,
    axx: int = 1,
    axy: int = 0,
    ayx: int = 0,
    ayy: int = 1,
    mode: str = "or",
) -> None:
    numbers = list(cell_list)
    if (x0, y0, axx, axy, ayx, ayy) != (0, 0, 1, 0, 0, 1):
        numbers = transform(numbers, x0, y0, axx, axy, ayx, ayy)
    put(to_cells(numbers), mode, has_states=len(numbers) % 2 == 1)


def put(cells: Cells, mode: str, has_states: bool) -> None:
    highest = session().about["states"] - 1
    new = cells[:, 2]
    match mode.lower():
        case "copy":
            pass
        case "or":
            cells = cells[new != 0]
        case "not":
            new[:] = highest - new if has_states else 0
        case "and":
            old = session().fetch_cells("states", cells.tobytes())[:, 2]
            cells = cells[old != new] * (1, 1, 0)
        case "xor":
            old = session().fetch_cells("states", cells.tobytes())[:, 2]
            if has_states:
                new[:] = np.where(new > highest, new, np.where(old ^ new > highest, old, old ^ new))
            else:
                new[:] = old == 0
        case _:
            raise InputError(f'the modes are and, copy, not, or and xor, and not "{mode}"')
    if len(cells):
        session().change("set", cells.tobytes())


@command
def evolve(cell_list: Iterable[int], numgens: int) -> list[int]:
    cells, generations = to_cells(cell_list), _numbers.digits(numgens, "numgens")
    cells = cells[cells[:, 2] != 0]
    return listed(session().fetch_cells("evolve", cells.tobytes(), generations=generations))


@command
def hash(rect_list: Sequence[int]) -> int:
    rect = to_agar(rect_list)
    cells = session().fetch_cells("cells", within=rect) - (rect[0], rect[1], 0)
    return int.from_bytes(hashlib.blake2b(cells.tobytes(), digest_size=8).digest(), signed=True)


@command
def getrect() -> list[int]:
    return to_golly(session().ask("bounds"))


@command
def empty() -> bool:
    return session().ask("bounds") is None


@command
def getpop(sepchar: str = "") -> str:
    return separated(session().ask("population"), sepchar)
