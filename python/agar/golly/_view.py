"""The view. Golly's magnification is the power of two of agar's scale."""

import math
import operator
from collections.abc import Sequence

from .._errors import InputError
from ._selection import getselrect
from ._state import command, middle, number_in, separated, session, to_agar, to_golly

CLOSEST = 5
# From so far out, all of the plane that a script can name is in view.
FURTHEST = -64


def _set(centre: Sequence[int] | None = None, mag: int | None = None) -> None:
    view = session().ask("view")
    scale = view["scale"] if mag is None else 2.0 ** min(max(mag, FURTHEST), CLOSEST)
    session().ask("set_view", centre=centre or view["centre"], scale=scale)


def _fit(rect_list: Sequence[int]) -> None:
    x, y, width, height = to_agar(rect_list)
    across, down = session().ask("view")["size"]
    mag = min(math.log2(across) - math.log2(width), math.log2(down) - math.log2(height))
    _set([x + width // 2, y + height // 2], math.floor(mag - 0.01))


@command
def setpos(x: str, y: str) -> None:
    dx, dy = middle()
    _set(centre=[number_in(x) + dx, number_in(y) + dy])


@command
def getpos(sepchar: str = "") -> tuple[str, str]:
    (x, y), (dx, dy) = session().ask("view")["centre"], middle()
    return separated(str(x - dx), sepchar), separated(str(y - dy), sepchar)


@command
def setmag(mag: int) -> None:
    _set(mag=operator.index(mag))


@command
def getmag() -> int:
    return min(math.floor(math.log2(session().ask("view")["scale"])), CLOSEST)


@command
def fit() -> None:
    _fit(to_golly(session().ask("bounds")) or [0, 0, 1, 1])


@command
def fitsel() -> None:
    rect = getselrect()
    if not rect:
        raise InputError("nothing is selected")
    _fit(rect)


@command
def visrect(rect_list: Sequence[int]) -> bool:
    rect, view = to_agar(rect_list), session().ask("view")
    for first, length, centre, points in zip(
        rect[:2], rect[2:], view["centre"], view["size"], strict=True
    ):
        half = points / view["scale"] / 2
        if first - centre - 0.5 < -half or first + length - centre - 0.5 > half:
            return False
    return True


@command
def getview(index: int = -1) -> tuple[int, int]:
    width, height = session().ask("view")["size"]
    return int(width), int(height)


def setview(wd: int, ht: int) -> None:
    raise NotImplementedError("agar has no setview: a script cannot resize its window")


@command
def update() -> None:
    session().flush()


def autoupdate(flag: bool) -> None:
    """The window always shows what a script does."""
