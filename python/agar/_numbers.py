"""Counts and arrays as users give them, made into what the library takes."""

import operator
from decimal import Decimal
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError

Count = SupportsIndex | float | str
"""A whole number from 0 up: `1000`, `1e6` or `"2^20"`."""

States = NDArray[np.unsignedinteger[Any]]

LONGEST_SIDE = 2**20
FURTHEST = 10**18


def from_digits(digits: str) -> int:
    """`int` refuses more than 4,300 digits, and a generation may have 10,000."""
    return int(digits) if len(digits) < 100 else int(Decimal(digits))


def count(number: Count, name: str, *, below: int | None = None) -> int:
    """`number` as an `int`. `name` is for messages."""
    if isinstance(number, str):
        whole = from_digits(_native.digits(number))
    elif isinstance(number, float | np.floating):
        if not float(number).is_integer():
            raise InputError(f"{name} must be a whole number, and not {number}")
        # Whoever writes 1e30 means 10³⁰, and not the float nearest to it. 2.0**70 is exact.
        shortest = Decimal(repr(float(number)))
        whole = int(shortest) if len(shortest.normalize().as_tuple().digits) < 15 else int(number)
    else:
        whole = operator.index(number)
    if whole < 0:
        raise InputError(f"{name} cannot be negative")
    if below is not None and whole >= below:
        raise InputError(f"{name} can be at most {below - 1:,}")
    return whole


def digits(number: Count, name: str) -> str:
    """The decimal digits of a `count` of any size."""
    if type(number) is int and 0 <= number < FURTHEST:
        return str(number)
    whole = count(number, name)
    if whole >= 10**10_000:
        raise InputError(f"{name} can have at most 10,000 digits")
    return f"{Decimal(whole):f}"


def coordinate(number: SupportsIndex) -> int:
    whole = operator.index(number)
    if abs(whole) > 2 * FURTHEST:
        raise InputError("cells lie within 10¹⁸ of the origin")
    return whole


def sides(shape: SupportsIndex | tuple[SupportsIndex, ...]) -> tuple[int, int]:
    """The width and height of a `shape`, which is (height, width) or the side of a square."""
    both = tuple(shape) if isinstance(shape, tuple | list) else (shape, shape)
    if len(both) != 2:
        raise InputError(f"a board has a height and a width, and not the shape {both}")
    height, width = (count(side, "a side", below=LONGEST_SIDE + 1) for side in both)
    return width, height


def type_for(highest_state: int) -> type[np.uint8] | type[np.uint32]:
    return np.uint8 if highest_state < 256 else np.uint32


def states(cells: ArrayLike) -> States:
    """`cells` in C order, as bytes if they fit. No value is changed on the way."""
    if np.ma.is_masked(cells):
        raise InputError("a masked cell has no state; use the array's filled()")
    array = np.asarray(cells)
    if array.dtype.kind not in "buif":
        raise TypeError(f"the states of cells are whole numbers, and not {array.dtype}")
    if array.dtype == np.uint8 or array.dtype == np.bool_ or array.size == 0:
        return np.asarray(array, np.uint8, order="C")
    least, most = array.min().item(), array.max().item()
    if not 0 <= least <= most < 2**32:
        raise InputError(f"no rule has a state {least if least < 0 else most}")
    whole = np.asarray(array, type_for(most), order="C")
    if array.dtype.kind == "f" and not np.array_equal(whole, array):
        raise InputError("the states of cells are whole numbers, but the array has fractions")
    return np.require(whole, requirements="A")
