"""Messages, dialogs and events."""

from typing import NoReturn

from .._links import Stopped
from ._state import Exit, command, middle, session


def ask(title: str, prompt: str, text: str | None, buttons: list[str]) -> tuple[str, str] | None:
    """The button that was pressed and the text, unless the dialog was closed."""
    answer = session().request("ask", title=title, prompt=prompt, text=text, buttons=buttons)
    return None if answer is None else (buttons[answer[0]], answer[1])


@command
def show(message: str) -> None:
    session().request("show", text=str(message), is_error=False)


@command
def error(message: str) -> None:
    session().request("show", text=str(message), is_error=True)


def exit(message: str = "") -> NoReturn:
    if message:
        error(message)
    raise Exit(1 if message else 0)


def _tell(title: str, message: str, may_cancel: bool) -> None:
    answer = ask(title, str(message), None, ["OK", "Cancel"] if may_cancel else ["OK"])
    if may_cancel and (answer is None or answer[0] == "Cancel"):
        raise Stopped


@command
def note(message: str, showCancel: bool = True) -> None:
    _tell("Note", message, showCancel)


@command
def warn(message: str, showCancel: bool = True) -> None:
    _tell("Warning", message, showCancel)


@command
def query(
    query: str,
    message: str,
    labelYes: str = "Yes",
    labelNo: str = "No",
    labelCancel: str = "Cancel",
) -> str:
    buttons = [labelYes, labelNo, labelCancel] if labelCancel else [labelYes, labelNo]
    answer = ask(query, message, None, buttons)
    if answer is None and not labelCancel:
        raise Stopped
    return labelCancel if answer is None else answer[0]


@command
def getstring(prompt: str, initial: str = "", title: str = "") -> str:
    answer = ask(title or "The script asks", prompt, initial, ["OK"])
    if answer is None:
        raise Stopped
    return answer[1]


@command
def getevent(get: bool = True) -> str:
    return session().request("event", is_wanted=bool(get)) or ""


@command
def doevent(event: str) -> None:
    session().request("do_event", event=event)


@command
def getxy() -> str:
    cell, (dx, dy) = session().request("pointer"), middle()
    return "" if cell is None else f"{cell[0] - dx} {cell[1] - dy}"


_CHARACTERS = {"space": " ", "return": "\r", "tab": "\t"}


@command
def getkey() -> str:
    """The older `getevent`, for keys that type a character."""
    match getevent().split():
        case ["key", name, held] if len(name) == 1:
            return name.upper() if "shift" in held else name
        case ["key", name, _]:
            return _CHARACTERS.get(name, "")
    return ""


@command
def dokey(character: str) -> None:
    names = {typed: name for name, typed in _CHARACTERS.items()}
    held = "shift" if character.isupper() else "none"
    doevent(f"key {names.get(character, character.lower())} {held}" if character else "")


def check(flag: bool) -> None:
    """A script's commands never meet the user's, so there is nothing to hold back."""
