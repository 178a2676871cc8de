"""The two ways from a script to an editor: pipes to the window's, or one in this process."""

import json
import os
import sys
import time
from collections import deque
from collections.abc import Iterable
from typing import Any, Protocol

from . import _native
from ._errors import InputError, MachineError, warn_of


class Stopped(KeyboardInterrupt):
    """The user has stopped the script, with Escape or by cancelling its question."""


class Link(Protocol):
    def obey(self, command: dict[str, Any], data: bytes) -> tuple[Any, bytes]:
        """Give the editor a command. `src/editor/command.rs` has them."""

    def request(self, request: dict[str, Any]) -> Any:
        """Ask something of the user. `src/app/scripting/desk.rs` has what can be."""


class Pipes:
    """To the window that started this process, over its standard input and output."""

    def __init__(self) -> None:
        self._replies = os.fdopen(os.dup(0), "rb")
        self._requests = os.fdopen(os.dup(1), "wb")
        # What the script prints goes to standard error, and it has nothing to read.
        os.dup2(2, 1)
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        self._requests.write(b"\n")
        self._process = os.getpid()

    def _exchange(
        self, command: dict[str, Any], data: bytes, for_window: bool
    ) -> tuple[Any, bytes]:
        if os.getpid() != self._process:
            raise MachineError("only the script's own process can reach the window")
        head = {"bytes": len(data), "for_window": for_window, "command": command}
        # Text that is not Unicode has no place in the window.
        line = json.dumps(head, ensure_ascii=False, allow_nan=False).encode()
        self._requests.write(line + b"\n" + data)
        self._requests.flush()
        answer = self._replies.readline()
        if not answer:
            raise SystemExit("the window has closed")
        reply = json.loads(answer)
        content = self._replies.read(reply["bytes"])
        if "error" in reply:
            errors = {2: InputError, 130: Stopped}
            raise errors.get(reply["status"], MachineError)(reply["error"])
        warn_of(reply["warnings"])
        return reply["value"], content

    def obey(self, command: dict[str, Any], data: bytes) -> tuple[Any, bytes]:
        return self._exchange(command, data, for_window=False)

    def request(self, request: dict[str, Any]) -> Any:
        return self._exchange(request, b"", for_window=True)[0]


class Terminal:
    """To an editor with no window. The user is `answers` and `events`, and then the terminal."""

    # After so many seconds of asking for events and nothing else, a script is taken to wait.
    PATIENCE = 3

    def __init__(self, answers: Iterable[str] = (), events: Iterable[str] = ()) -> None:
        self._editor = _native.Editor()
        self._answers, self._events = deque(answers), deque(events)
        self._pointer: list[int] | None = None
        self._pen = 1
        self._shown = ""
        self._worked_at: float | None = time.monotonic()

    def obey(self, command: dict[str, Any], data: bytes) -> tuple[Any, bytes]:
        value, content, warnings = self._editor.obey(json.dumps(command, allow_nan=False), data)
        warn_of(warnings)
        self._worked_at = self._worked_at and time.monotonic()
        return json.loads(value), content

    def request(self, request: dict[str, Any]) -> Any:
        match request:
            case {"do": "show", "text": text, "is_error": is_error}:
                if text.strip() and text != self._shown:
                    print(text, file=sys.stderr if is_error else sys.stdout, flush=True)
                self._shown = text
            case {"do": "ask", "prompt": prompt, "text": text, "buttons": buttons}:
                return self._ask(prompt, text, buttons)
            case {"do": "event", "is_wanted": True}:
                return self._next_event()
            case {"do": "pointer"} if self._pointer:
                sides = self.obey({"do": "about"}, b"")[0]["sides"]
                return [
                    at + (side or 0) // 2 for at, side in zip(self._pointer, sides, strict=True)
                ]
            case {"do": "pen", "state": state}:
                old, self._pen = self._pen, self._pen if state is None else state
                return old
        return None

    def _answer(self, usual: str) -> str:
        print(f"[{usual}] ", end="", file=sys.stderr, flush=True)
        is_typed = not self._answers and sys.stdin is not None
        answer = (
            sys.stdin.readline().rstrip("\r\n") or usual if is_typed else self._answers.popleft()
        )
        if not (is_typed and sys.stdin.isatty()):
            print(answer, file=sys.stderr)
        return answer

    def _ask(self, prompt: str, text: str | None, buttons: list[str]) -> tuple[int, str | None]:
        if text is None and buttons[0] == "OK":
            print(prompt, flush=True)
            return 0, None
        print(prompt, *(["/".join(buttons)] if text is None else []), file=sys.stderr)
        if text is not None:
            return 0, self._answer(text)
        answer = self._answer(buttons[0])
        if answer.lower() not in (names := [button.lower() for button in buttons]):
            raise InputError(f'"{answer}" is not one of the answers: {", ".join(buttons)}')
        return names.index(answer.lower()), None

    def _next_event(self) -> str | None:
        if not self._events:
            if self._worked_at and time.monotonic() - self._worked_at > self.PATIENCE:
                self._worked_at = None
                advice = "the script may be waiting for a key or a click, which --event gives"
                print(advice, file=sys.stderr)
            return None
        event = self._events.popleft()
        match event.split():
            case ["key", "escape", *_]:
                raise Stopped
            case ["move", x, y]:
                self._pointer = [int(x), int(y)]
                return None
            case ["click", x, y, *_]:
                self._pointer = [int(x), int(y)]
        return event
