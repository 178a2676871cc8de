"""Searches and sweeps, on this machine's threads or on an executor."""

import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Protocol, Self, TypeVar

from . import _native, _numbers, _rule
from ._board import Shape
from ._errors import InputError, warn_of
from ._numbers import Count
from ._results import CutOff, Objects, Verdict, _HasObjects, decoded
from ._rule import RuleLike

Result = TypeVar("Result")

# Work is cut into about so many shares, so that a cluster stays busy and a loss is small.
SHARES = 256


class HasExecutor(Protocol):
    """Such as Dask's `Client`."""

    def get_executor(self) -> Executor: ...


class Haul(_HasObjects):
    """What a search has found. Hauls of different soups add up, with `+`, in any order.

    Attributes:
        rule, root: What the soups were made from.
        soups: How many it is of, and `searched` their numbers.
        gaps: The soups between its first and its last that it is not of.
        objects: The commonest first.
        cut_off: The soups that were not followed to their end.
        longest_lived: The number and the lifespan of the soups that lasted longest.
    """

    __module__ = "agar"

    def __init__(self, native: _native.Haul) -> None:
        found = decoded(native.findings())
        self._inner = native
        self.rule: str = found["rule"]
        self.root: str | None = found["root"]
        self.searched = tuple(range(*part) for part in found["searched"])
        self.soups = sum(part.stop - part.start for part in self.searched)
        self.gaps = tuple(range(one.stop, other.start) for one, other in pairwise(self.searched))
        self.objects: tuple[Objects, ...] = found["objects"]
        self.cut_off = tuple(CutOff(*cause) for cause in found["cut_off"])
        self.longest_lived: tuple[tuple[int, int], ...] = found["longest_lived"]

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """From a file that `save` or `agar search --haul` has written."""
        return cls(_native.Haul.open(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it, whole or not at all, for `open`, `agar merge` or `agar search --haul`."""
        self._inner.save(path)

    def __add__(self, other: "Haul") -> "Haul":
        return Haul(self._inner.plus(other._inner)) if isinstance(other, Haul) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Haul):
            return NotImplemented
        return self._inner.to_bytes() == other._inner.to_bytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._inner.to_bytes(),)

    def __repr__(self) -> str:
        return f"<agar.Haul of {self.soups:,} soups under {self.rule}: {len(self.objects):,} kinds>"


def _unpickled(content: bytes) -> Haul:
    return Haul(_native.Haul(content))


@dataclass(frozen=True)
class _Series:
    """All that a worker needs to make the soups."""

    root: str
    symmetry: str
    size: tuple[int, int]
    density: float
    threads: int | None

    def native(self) -> _native.Soups:
        return _native.Soups(self.root, self.symmetry, self.size, self.density, self.threads)


def _series(
    root: str | None, symmetry: str, shape: Shape, density: float, threads: int | None
) -> _Series:
    if threads is not None and not 1 <= threads <= 1024:
        raise InputError("threads is from 1 to 1,024")
    root = secrets.token_hex(6) if root is None else root
    return _Series(root, symmetry, _numbers.sides(shape), density, threads)


def _search_share(series: _Series, rule: str, first: int, end: int) -> bytes:
    return series.native().search(_native.Rule(rule), first, end).to_bytes()


def _sweep_share(series: _Series, rules: list[str], soups: int) -> str:
    return series.native().sweep(rules, soups)


def _gather(
    executor: Executor | HasExecutor, work: Callable[..., Result], shares: Sequence[tuple[Any, ...]]
) -> Iterator[tuple[int, Result]]:
    """The place and the result of each share that has one. It warns of the others."""
    pool = executor.get_executor() if hasattr(executor, "get_executor") else executor
    futures = {}
    failures: list[BaseException] = []
    try:
        for place, share in enumerate(shares):
            try:
                futures[pool.submit(work, *share)] = place
            except Exception as broken:
                failures.append(broken)
        for future in as_completed(futures):
            try:
                result = future.result()
            except Exception as failure:
                failures.append(failure)
            else:
                yield futures[future], result
    finally:
        for future in futures:
            future.cancel()
    if failures and len(failures) == len(shares):
        raise failures[0]
    if failures:
        warn_of([f"{len(failures)} of {len(shares)} shares are missing: {failures[0]!r}"])


def search(
    soups: Count = 100_000,
    rule: RuleLike = "B3/S23",
    *,
    root: str | None = None,
    first: Count = 0,
    symmetry: str = "C1",
    shape: Shape = 16,
    density: float = 0.5,
    resume: Haul | None = None,
    executor: Executor | HasExecutor | None = None,
    threads: int | None = None,
) -> Haul:
    """Run many small soups until each has settled, and count what they leave, as `agar search`.

    Args:
        soups: How many, numbered from `first`.
        rule: A Life-like, isotropic or Generations rule.
        root: Any text. With a number it makes a soup, as in apgsearch. It is otherwise random.
        symmetry, shape, density: Of the soups.
        resume: An earlier haul of this search, to which only the soups that it lacks are added.
        executor: Any `concurrent.futures` executor, or Dask's `Client`. If it loses a share of the
            soups, there is a warning, and the haul is of the rest: `resume` it.
        threads: For each share. The default is one on an executor, and else one for each core.

    >>> search(100, root="docs").counts["glider"]
    223
    """
    start = _numbers.count(first, "first", below=2**63)
    end = start + _numbers.count(soups, "soups", below=2**63)
    if root is None and resume is not None:
        root = resume.root
    if threads is None and executor is not None:
        threads = 1
    series, parsed = _series(root, symmetry, shape, density, threads), _rule.parsed(rule)
    # A search of no soups refuses here what every share would.
    total = series.native().search(parsed, start, start)
    if resume is not None:
        total = resume._inner.plus(total)
    lacking = total.lacks(start, end)
    if executor is None:
        for part in lacking:
            total = total.plus(series.native().search(parsed, *part))
        return Haul(total)
    # A share has a cost of its own, of some tens of soups. The largest takes about a minute.
    size = min(max((end - start) // SHARES, 250), 200_000)
    shares = [
        (series, str(parsed), number, min(number + size, stop))
        for begin, stop in lacking
        for number in range(begin, stop, size)
    ]
    for _, content in _gather(executor, _search_share, shares):
        total = total.plus(_native.Haul(content))
    return Haul(total)


def sweep(
    between: tuple[RuleLike, RuleLike] = ("B3/S", "B345678/S012345678"),
    count: Count | None = None,
    *,
    isotropic: bool = False,
    soups: Count = 8,
    root: str | None = None,
    symmetry: str = "C1",
    shape: Shape = 16,
    density: float = 0.5,
    executor: Executor | HasExecutor | None = None,
    threads: int | None = None,
) -> list[Verdict]:
    """Try the rules of a range on some soups, and say what each does, as `agar sweep`.

    Args:
        between: Each rule has all births and survivals of the first, and none that the second
            lacks.
        count: How many of them to try, chosen by the root. The default is all.
        isotropic: Whether to vary single arrangements of neighbours, though neither end does.
        soups: How many each rule is tried on.

    The other arguments are as for `search`.

    >>> [verdict.behaviour for verdict in sweep(("B3/S23", "B23/S23"), root="docs")]
    ['freezes', 'explodes']
    """
    if isinstance(between, str) or len(between) != 2:
        raise InputError("between is two rules: the least and the most")
    if threads is None and executor is not None:
        threads = 1
    series = _series(root, symmetry, shape, density, threads)
    tries = _numbers.count(soups, "soups", below=2**32)
    most = None if count is None else _numbers.count(count, "count", below=2**64)
    ends = _rule.parsed(between[0]), _rule.parsed(between[1])
    rules = series.native().rules_between(ends, most, isotropic)
    if executor is None:
        parts = {0: _sweep_share(series, rules, tries)}
    else:
        size = max(len(rules) // SHARES, 16)
        shares = [(series, rules[at : at + size], tries) for at in range(0, len(rules), size)]
        parts = dict(_gather(executor, _sweep_share, shares))
    return [Verdict(**fields) for place in sorted(parts) for fields in decoded(parts[place])]
