"""What Golly keeps for a script and agar's editor does not, and the way to that editor."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from .. import _errors, _numbers, _session
from .._session import Session

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Exit(SystemExit):
    """The script has called `exit`."""


@dataclass(eq=False)
class Tab:
    """The settings that a layer shares with its clones."""

    algorithm: str = "QuickLife"
    base: int = 10
    exponent: int = 0
    colours: dict[int, list[int]] = field(default_factory=dict)


@dataclass(eq=False)
class Layer:
    """A tab as one layer shows it. A clone has a name and a view of its own."""

    tab: Tab
    name: str | None = None
    view: dict[str, Any] | None = None


class State:
    def __init__(self, session: Session, golly_folder: Path | None) -> None:
        listed = session.ask("tabs")
        self.golly_folder = golly_folder
        # These are in the order of the editor's.
        self.tabs = [Tab() for _ in listed["names"]]
        self.layers = [Layer(tab) for tab in self.tabs]
        self.layer: Layer = self.layers[listed["shown"]]
        self.folders: dict[str, Path] = {}
        self.settings: dict[str, Any] = {}


running: State | None = None

_NOT_RUNNING = "the golly module needs Run script, or python -m agar.golly"


def state() -> State:
    if running is None:
        raise RuntimeError(_NOT_RUNNING)
    return running


def session() -> Session:
    if _session.running is None:
        raise RuntimeError(_NOT_RUNNING)
    return _session.running


def command(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Golly's scripts catch its errors as `RuntimeError`."""

    @functools.wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            return function(*arguments, **keywords)
        except (_errors.Error, OSError) as error:
            raise RuntimeError(f"{function.__name__} error: {error}") from None

    return call


def middle() -> tuple[int, int]:
    """Where agar has the cell that is (0, 0) in Golly."""
    width, height = session().about["sides"]
    return (width or 0) // 2, (height or 0) // 2


def to_agar(rect: Sequence[int]) -> list[int]:
    if len(rect) != 4:
        raise _errors.InputError("a rectangle is [] or [x, y, width, height]")
    # Golly's own scripts give floats.
    x, y, width, height = map(int, rect)
    if width <= 0 or height <= 0:
        raise _errors.InputError("a rectangle's width and height must be above 0")
    dx, dy = middle()
    return [x + dx, y + dy, width, height]


def to_golly(rect: Sequence[int | str] | None) -> list[int]:
    if rect is None:
        return []
    x, y, width, height = (_numbers.from_digits(str(number)) for number in rect)
    dx, dy = middle()
    return [x - dx, y - dy, width, height]


def number_in(text: str) -> int:
    """Golly passes over the punctuation in a number."""
    digits = "".join(filter(str.isdecimal, text))
    if any(map(str.isalpha, text)):
        raise _errors.InputError(f'"{text}" is not a whole number')
    size = _numbers.from_digits(digits or "0")
    return -size if text.strip().startswith("-") else size


def separated(digits: str, separator: str) -> str:
    """With `separator` between the thousands, unless that is none."""
    if separator in ("", "\0"):
        return digits
    size = digits.removeprefix("-")
    groups = [size[max(end - 3, 0) : end] for end in range(len(size), 0, -3)]
    return digits.removesuffix(size) + separator[0].join(reversed(groups))
