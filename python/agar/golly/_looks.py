"""Golly's options, colours and cursors. agar has its own look, so most are only remembered."""

from collections.abc import Sequence
from typing import Any

from .._errors import InputError, warn_of
from ._state import command, session, state

_OFF = """autofit fullscreen hyperspeed mindelay showallstates showexact showfiles showhashinfo
    showicons showlayerbar showoverlay showtimeline smartscale stacklayers swapcolors switchlayers
    syncviews tilelayers showbuttons"""
_ON = """restoreview savexrle showboldlines showcellborders showeditbar showgrid showpopulation
    showprogress showscrollbars showstatusbar showtoolbar synccursors"""
_OPTIONS = {
    **dict.fromkeys(_OFF.split(), 0),
    **dict.fromkeys(_ON.split(), 1),
    "boldspacing": 10,
    "maxdelay": 2000,
    "opacity": 80,
}
_CURSORS = ("Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out")
_DEAD, _LIVE = [48, 48, 48], [255, 255, 255]


def _swap(key: str, usual: Any, value: Any) -> Any:
    old = state().settings.get(key, usual)
    if value is not None:
        state().settings[key] = value
    return old


def _option(name: str, value: int | None) -> int:
    if name == "drawingstate":
        highest = session().about["states"] - 1
        wanted = None if value is None else min(max(value, 0), highest)
        return int(min(session().request("pen", state=wanted), highest))
    if name not in _OPTIONS:
        raise InputError(f'no option is named "{name}"')
    if value and name in ("stacklayers", "tilelayers"):
        warn_of([f"agar shows layers as tabs, one at a time, so {name} has no effect"])
    return int(_swap(name, _OPTIONS[name], value))


@command
def setoption(name: str, value: int) -> int:
    return _option(name, int(value))


@command
def getoption(name: str) -> int:
    return _option(name, None)


@command
def setcursor(string: str) -> str:
    names = [name for name in _CURSORS if name.lower() == str(string).lower()]
    if not names:
        raise InputError(f'no cursor is named "{string}"')
    return str(_swap("cursor", "Draw", names[0]))


def getcursor() -> str:
    return str(_swap("cursor", "Draw", None))


def setcolor(name: str, r: int, g: int, b: int) -> tuple[int, ...]:
    return tuple(_swap(f"colour of {name}", getcolor(name), (r, g, b)))


def getcolor(name: str) -> tuple[int, ...]:
    return tuple(_swap(f"colour of {name}", _DEAD if name == "deadcells" else _LIVE, None))


@command
def setcolors(color_list: Sequence[int]) -> None:
    colours, live = state().layer.tab.colours, range(1, session().about["states"])
    if not color_list:
        colours.clear()
        return
    if len(color_list) == 6:
        ends = list(zip(color_list[:3], color_list[3:], strict=True))
        for each in live:
            colours[each] = [a + (b - a) * (each - 1) // max(len(live) - 1, 1) for a, b in ends]
    elif len(color_list) % 4 == 0:
        for at in range(0, len(color_list), 4):
            each, *colour = color_list[at : at + 4]
            colours.update(dict.fromkeys(live if each == -1 else [each], colour))
    else:
        raise InputError("the list has 6 numbers, or 4 for each state")
    warn_of(["agar draws in the colours of its theme, so setcolors has no effect"])


@command
def getcolors(of_state: int = -1) -> list[int]:
    colours, states = state().layer.tab.colours, range(session().about["states"])
    if of_state != -1 and of_state not in states:
        raise InputError(f"the rule has no state {of_state}")
    wanted = states if of_state == -1 else [of_state]
    return [n for each in wanted for n in (each, *colours.get(each, _LIVE if each else _DEAD))]


def sound(*arguments: object) -> int:
    """With no arguments, 0 says that there is no sound."""
    if arguments:
        raise NotImplementedError("agar has no sound")
    return 0
