"""Rules."""

import os
from collections.abc import Mapping
from typing import Any, Self

from . import _native

RuleLike = str | os.PathLike[str]
Parameters = Mapping[str, float | int | bool]


class Rule(str):
    """A rule's canonical spelling, which also carries the rule itself.

    So one that came from a file or a WGSL string can go to another board, or to another machine.
    Wherever a rule is wanted, a plain string will do: a notation, a name, the path of a `.rule` or
    `.wgsl` file, or the text of one.

    >>> Rule("23/36")
    'B36/S23'
    """

    __module__ = "agar"
    _inner: _native.Rule

    def __new__(cls, rule: RuleLike, parameters: Parameters | None = None) -> Self:
        native = parsed(rule)
        for name, value in (parameters or {}).items():
            native = native.set(name, setting(value))
        return cls._of(native)

    @classmethod
    def _of(cls, native: _native.Rule) -> Self:
        rule = str.__new__(cls, native)
        rule._inner = native
        return rule

    @property
    def highest_state(self) -> int:
        """The highest state that a cell can be given."""
        return self._inner.highest_state()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._inner.to_bytes(),)


def _unpickled(snapshot: bytes) -> Rule:
    return Rule._of(_native.Rule.from_bytes(snapshot))


def parsed(rule: RuleLike) -> _native.Rule:
    return rule._inner if isinstance(rule, Rule) else _native.Rule(os.fspath(rule))


def setting(value: float | int | bool) -> str:
    """A parameter's value as WGSL spells it."""
    return str(value).lower()


def under(setup: _native.Setup, rule: RuleLike | None) -> _native.Setup:
    """A rule's text is left to `setup`, which knows of bounds and of tables beside a file."""
    if rule is None:
        return setup
    return setup.under(rule._inner) if isinstance(rule, Rule) else setup.rule(os.fspath(rule))
