"""What a census, a fate, a search and a sweep find. The fields are named as in `agar --json`."""

import json
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple


class Box(NamedTuple):
    """A rectangle of cells. `x` runs right and `y` down."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Objects:
    """Some objects of one kind."""

    apgcode: str
    name: str | None
    count: int
    kind: str
    """Such as "still life", "spaceship" or "gun"."""
    period: int
    speed: str | None
    emits: tuple["Objects", ...]
    """What a gun, a puffer or a rake makes in a period."""
    places: tuple[tuple[int, int], ...]
    """In a census, the x and y of the top left of the first so many."""
    soups: tuple[int, ...]
    """In a search or a sweep, the first few soups that left one."""


class _HasObjects:
    objects: tuple[Objects, ...]

    @property
    def counts(self) -> dict[str, int]:
        """How many there are of each object, by its name, or else by its apgcode."""
        counts: dict[str, int] = {}
        for found in self.objects:
            title = found.name or found.apgcode
            counts[title] = counts.get(title, 0) + found.count
        return counts


@dataclass(frozen=True)
class Census(_HasObjects):
    """The objects on a board, the commonest first."""

    objects: tuple[Objects, ...]
    unsettled: int
    """How many cells are in no object."""


@dataclass(frozen=True)
class Fate(_HasObjects):
    """What becomes of a pattern that is left alone."""

    fate: Literal["dies", "repeats", "settles", "grows", "unknown"]
    lifespan: int | None
    """How many generations from now it first has that fate."""
    period: int | None
    displacement: tuple[int, int] | None
    """How far it moves right and down in a period."""
    speed: str | None
    objects: tuple[Objects, ...]
    """What is left, or the engines of what grows."""
    heat: float | None
    min_population: int | None
    max_population: int | None
    min_rule: str | None
    """With `max_rule`, the range of isotropic rules in which its cycle is the same."""
    max_rule: str | None


@dataclass(frozen=True)
class Verdict(_HasObjects):
    """What a sweep makes of one rule."""

    rule: str
    behaviour: Literal["dies", "freezes", "chaotic", "explodes"]
    objects: tuple[Objects, ...]
    """The oscillators and spaceships that were met."""
    swing: float | None
    """Under a schedule, the greatest population of a round over its least, on average."""


class CutOff(NamedTuple):
    """Soups that a search did not follow to their end, and the first few of them."""

    cause: str
    total: int
    soups: tuple[int, ...]


def _frozen(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_frozen, value))
    if isinstance(value, dict):
        fields = {key: _frozen(part) for key, part in value.items()}
        return Objects(**fields) if "apgcode" in fields else fields
    return value


def decoded(text: str) -> Any:
    """The library's JSON, with tuples for its lists and `Objects` for its objects."""
    return _frozen(json.loads(text))
