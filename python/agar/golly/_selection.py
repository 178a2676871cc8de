"""The selection and the clipboard."""

import re
from collections.abc import Sequence

import numpy as np

from .._errors import InputError
from ._cells import put
from ._lists import parse, to_cells, to_list
from ._state import command, session, to_agar, to_golly


def _edit(edit: object) -> None:
    session().change("edit_selection", edit=edit)


def _part(where: int) -> str:
    return "Outside" if where else "Inside"


@command
def select(rect_list: Sequence[int]) -> None:
    session().ask("select", rect=to_agar(rect_list) if rect_list else None)


@command
def getselrect() -> list[int]:
    return to_golly(session().ask("selection"))


@command
def shrink(remove_if_empty: bool = False) -> None:
    rect = session().ask("selection")
    if rect is None:
        raise InputError("nothing is selected")
    cells = to_golly(session().ask("bounds", within=rect))
    if cells or remove_if_empty:
        select(cells)


@command
def clear(where: int) -> None:
    _edit({"clear": _part(where)})


@command
def advance(where: int, numgens: int) -> None:
    for _ in range(numgens):
        _edit({"advance": _part(where)})


@command
def flip(direction: int) -> None:
    _edit({"move": "FlipTopBottom" if direction else "FlipLeftRight"})


@command
def rotate(direction: int) -> None:
    _edit({"move": "Anticlockwise" if direction else "Clockwise"})


@command
def randfill(percentage: int) -> None:
    if not 1 <= percentage <= 100:
        raise InputError("the percentage is from 1 to 100")
    _edit({"fill": percentage / 100})


@command
def copy() -> None:
    _edit("copy")


@command
def cut() -> None:
    _edit("copy")
    _edit({"clear": "Inside"})


@command
def getclipstr() -> str:
    return str(session().ask("clipboard"))


@command
def setclipstr(string: str) -> None:
    session().ask("set_clipboard", text=string)


@command
def getclip() -> list[int]:
    text = getclipstr()
    if not text.strip():
        raise InputError("the clipboard holds no pattern")
    # Only RLE has empty borders, which its header tells.
    header = re.search(r"(?m)^\s*x\s*=\s*(\d+)\s*,\s*y\s*=\s*(\d+)", text)
    if header:
        cell_list = parse(text)
        stride = 2 + len(cell_list) % 2
        end = len(cell_list) // stride * stride
        sides = [max(cell_list[axis:end:stride], default=-1) + 1 for axis in (0, 1)]
        return [max(sides[0], int(header[1])), max(sides[1], int(header[2])), *cell_list]
    cells = session().fetch_cells("load", text.encode())
    if not len(cells):
        return [0, 0]
    left, top, _ = cells.min(axis=0).tolist()
    right, bottom, highest = cells.max(axis=0).tolist()
    return [right - left + 1, bottom - top + 1, *to_list(cells, (left, top), highest > 1)]


@command
def paste(x: int, y: int, mode: str) -> None:
    if mode.lower() not in ("and", "copy", "or", "xor"):
        raise InputError(f'the modes are and, copy, or and xor, and not "{mode}"')
    width, height, *cell_list = getclip()
    if not width or not height:
        return
    cells = to_cells(cell_list) + np.array((x, y, 0))
    cells[:, 2] = np.minimum(cells[:, 2], session().about["states"] - 1)
    if mode.lower() in ("or", "xor"):
        put(cells, mode, has_states=True)
        return
    # These two also decide for the cells that the pattern leaves dead.
    under = session().fetch_cells("cells", within=to_agar([x, y, width, height]))
    if mode.lower() == "and":
        kept = set(map(tuple, cells.tolist()))
        lost = [cell for cell in under.tolist() if tuple(cell) not in kept]
        put(np.array(lost, np.int64).reshape(-1, 3) * (1, 1, 0), "copy", has_states=True)
    else:
        put(np.concatenate([under * (1, 1, 0), cells]), "copy", has_states=True)
