"""Many boards at once."""

import os
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _numbers
from ._board import Edges, Engine
from ._errors import InputError, warn_of
from ._numbers import Count, States
from ._rule import Parameters, Rule, RuleLike

Rules = RuleLike | Sequence["Rules"] | NDArray[Any]


def _each(values: object, name: str, shape: tuple[int, ...]) -> list[Any]:
    """One of `values` for all the boards, or one for each."""
    if isinstance(values, str | os.PathLike):
        return [values]
    array = np.array(values, object)
    if array.ndim == 0:
        return [array.item()]
    try:
        return list(np.broadcast_to(array, shape).flat)
    except ValueError:
        message = f"{name} has the shape {array.shape}, but the boards are in one of {shape}"
        raise InputError(message) from None


def _rules(
    rule: Rules, seed: ArrayLike | None, parameters: Parameters | None, shape: tuple[int, ...]
) -> list[_native.Rule]:
    known: dict[object, _native.Rule] = {}
    rules: list[_native.Rule] = []
    for each in _each(rule, "rule", shape):
        # Rules that were read from different texts may be spelt alike.
        key = each._inner if isinstance(each, Rule) else each
        if key not in known:
            known[key] = Rule(each, parameters)._inner
        rules.append(known[key])
    if seed is None:
        return rules
    seeds: list[SupportsIndex] = _each(seed, "seed", shape)
    if len(rules) == 1:
        rules *= len(seeds)
    elif len(seeds) == 1:
        seeds *= len(rules)
    pairs = zip(rules, seeds, strict=True)
    return [each.seed(_numbers.count(seed, "seed", below=2**64)) for each, seed in pairs]


def evolve(
    boards: ArrayLike,
    generations: Count = 1,
    rule: Rules = "B3/S23",
    edges: Edges = "dead",
    history: bool = False,
    *,
    engine: Engine = "auto",
    seed: ArrayLike | None = None,
    parameters: Parameters | None = None,
) -> States:
    """Step many boards together, each as it would go in a `Board` of its own.

    Args:
        boards: States in an array of shape (..., height, width), which is not changed.
        generations: How many to make.
        rule: One for all the boards, or one for each, in a shape that broadcasts to (...).
        edges: As for `Board`, but not "plane".
        history: Whether to keep every generation, from 0 on.
        engine: "cpu", "gpu" or "reference". "auto" is the first.
        seed: For chance: one, so that all the boards draw alike, or one for each.
        parameters: Values for the `override`s of a rule in WGSL.

    Returns:
        An array of the same shape, or with `history` (..., generations + 1, height, width).
        It is `uint8`, or `uint32` for a sandpile.

    >>> evolve(np.ones((1000, 32, 32), bool), 10, edges="wrap", history=True).shape
    (1000, 11, 32, 32)
    """
    states = _numbers.states(boards)
    if states.ndim < 2:
        raise InputError(f"boards have the shape (..., height, width), and not {states.shape}")
    outer, inner = states.shape[:-2], states.shape[-2:]
    sides = _numbers.sides(inner)
    steps = _numbers.count(generations, "generations", below=2**63)
    rules = _rules(rule, seed, parameters, outer)
    highest = max((each.highest_state() for each in rules), default=1)
    # A state that no byte holds stays as it is, for the library to name its board.
    dtype = np.promote_types(_numbers.type_for(highest), states.dtype)
    results: States = np.empty((*outer, steps + 1, *inner) if history else states.shape, dtype)
    arrays = states.astype(dtype, copy=False).reshape(-1), results.reshape(-1)
    warn_of(_native.evolve(arrays, sides, rules, (edges, engine), steps, bool(history)))
    return results
