"""The package's exceptions and its warning."""

import re
import sys
import warnings
from collections.abc import Iterable

# The library's advice names options of the command line.
_OPTION = re.compile(
    r"(?<!\S)--(rule|size|edges|engine|memory|b0|count)\b(?: (cpu|hash|reference|background))?"
)


def _for_python(text: str) -> str:
    def keyword(option: re.Match[str]) -> str:
        name = "shape" if option[1] == "size" else option[1]
        return f'{name}="{option[2]}"' if option[2] else f"{name}="

    return _OPTION.sub(keyword, text)


class Error(Exception):
    """The base of agar's own exceptions. A file that fails gives an `OSError`."""

    __module__ = "agar"

    def __init__(self, message: str) -> None:
        super().__init__(_for_python(message))


class InputError(Error, ValueError):
    """A file, a rule, an array or another argument is bad."""

    __module__ = "agar"


class MachineError(Error, RuntimeError):
    """The machine lacks an adapter or a display, or its GPU has failed."""

    __module__ = "agar"


class AgarWarning(UserWarning):
    """Something was dropped or changed, or the processor has taken over from the GPU."""

    __module__ = "agar"


def warn_of(texts: Iterable[str]) -> None:
    """Give each as a warning, from the line that called into the package."""
    for text in texts:
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] == "agar":
            frame, level = frame.f_back, level + 1
        warnings.warn(_for_python(text), AgarWarning, stacklevel=level)
