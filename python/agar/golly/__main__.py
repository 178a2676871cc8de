"""Runs a script that was written for Golly: with no window, or for the window that starts this."""

import argparse
import contextlib
import os
import runpy
import sys
import traceback
import warnings
from pathlib import Path

from .. import _native, _session, golly
from .._errors import AgarWarning, Error
from .._links import Pipes, Stopped, Terminal
from .._session import Session
from . import _state

PACKAGE = str(Path(__file__).parent.parent)


def rectangle(text: str) -> list[int]:
    x, y, width, height = map(int, text.split(","))
    return [x, y, width, height]


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m agar.golly",
        description="Run a Python script that was written for Golly, with no window.",
        epilog="Exit status: 0 done; 1 the script failed, or left with a message; 2 bad input; "
        "130 interrupted.",
    )
    add = parser.add_argument
    add("script", type=Path, metavar="SCRIPT")
    add("--open", type=Path, metavar="FILE", help="start from this board, not the empty plane")
    add("--out", type=Path, metavar="FILE", help="write the board here, unless the script fails")
    add("--select", type=rectangle, metavar="X,Y,W,H", help="start with this selected")
    add("--clipboard", type=Path, metavar="FILE", help="start with this text on the clipboard")
    add(
        "--answer",
        action="append",
        default=[],
        metavar="TEXT",
        help="answer the next question; after these, standard input does, and then the defaults",
    )
    add(
        "--event",
        action="append",
        default=[],
        metavar="TEXT",
        help='the next for getevent, such as "click 3 4 left none"; "move X Y" moves the pointer, '
        'and "key escape none" stops the script',
    )
    add("--window", help=argparse.SUPPRESS)
    return parser


def find_golly(script: Path) -> Path | None:
    """The folder of the Golly that `script` came with, or else of one that is installed."""
    own = [up for up in script.parents if (up / "Scripts/Python/glife").is_dir()]
    return next((it.absolute() for it in own + _native.gollys_folders() if it.is_dir()), None)


def run(script: Path) -> None:
    """As Golly does: in the script's folder, with `glife` at hand."""
    folder = _state.state().golly_folder
    sys.modules["golly"] = golly
    sys.argv = [str(script)]
    sys.path.insert(0, str(script.parent))
    if folder:
        sys.path.append(str(folder / "Scripts" / "Python"))
    # Nothing is written into Golly's folders.
    sys.dont_write_bytecode = True
    os.chdir(script.parent)
    runpy.run_path(str(script), run_name="__main__")


def report(error: BaseException) -> str:
    """The traceback of the script's own lines."""
    details = traceback.TracebackException.from_exception(error)
    is_own = [not (it.filename.startswith((PACKAGE, "<frozen runpy"))) for it in details.stack]
    details.stack[:] = [frame for frame, own in zip(details.stack, is_own, strict=True) if own]
    text = "".join(details.format())
    if isinstance(error, ModuleNotFoundError) and error.name == "glife":
        text += "glife comes with Golly. Set GOLLY_DIR to the folder that has its Scripts.\n"
    return text.encode(errors="replace").decode()


def finish(session: Session, script: Path) -> tuple[int, str | None]:
    """Runs the script to its end. Returns the exit status, and what went wrong."""
    try:
        try:
            run(script)
        finally:
            with contextlib.suppress(Stopped):
                session.flush()
            session.flush()
    except Stopped:
        return 0, None
    except KeyboardInterrupt:
        return 130, None
    except SystemExit as leaving:
        if isinstance(leaving.code, int | None):
            return leaving.code or 0, None
        golly.error(leaving.code)
        return 1, None
    except BaseException as error:
        return 1, report(error)
    return 0, None


def for_window(script: Path, version: str) -> int:
    if version != _native.VERSION:
        sys.exit(f"This Python has agar {_native.VERSION}, and the window is agar {version}.")
    session = _session.running = Session(Pipes())
    usual = warnings.showwarning

    def show_warning(message: Warning | str, *rest: object, **more: object) -> None:
        if isinstance(message, AgarWarning):
            session.request("warn", text=str(message))
        else:
            usual(message, *rest, **more)  # type: ignore[arg-type]

    warnings.showwarning = show_warning
    # The user may stop the script before it has begun, or after it has ended.
    with contextlib.suppress(Stopped):
        _state.running = _state.State(session, find_golly(script))
        _, failure = finish(session, script)
        if failure:
            session.request("failed", traceback=failure)
    return 0


def prepare(session: Session, options: argparse.Namespace) -> None:
    """Refuses what it can before the script takes its time."""
    options.script.open().close()
    if options.out:
        name = options.out.name.lower().removesuffix(".gz")
        session.fetch("save", format=Path(name).suffix.removeprefix("."))
        if not options.out.parent.is_dir():
            raise FileNotFoundError(f"there is no folder {options.out.parent}")
    if options.open:
        session.change("open", path=os.path.abspath(options.open))
    if options.select:
        golly.select(options.select)
    if options.clipboard:
        golly.setclipstr(options.clipboard.read_text("utf-8-sig"))


def main() -> int:
    # argparse would take the -5 of "--select -5,0,9,9" or "--answer -5 0" for an option.
    words, given = [], iter(sys.argv[1:])
    for word in given:
        words.append(f"{word}={next(given, '')}" if word in ("--select", "--answer") else word)
    options = parser().parse_args(words)
    script = options.script.absolute()
    if options.window:
        return for_window(script, options.window)
    options.out = options.out and options.out.absolute()
    try:
        session = _session.running = Session(Terminal(options.answer, options.event))
        _state.running = _state.State(session, find_golly(script))
        prepare(session, options)
        status, failure = finish(session, script)
        if failure:
            print(failure, end="", file=sys.stderr)
        elif options.out:
            session.ask("save", path=str(options.out))
    except (Error, OSError, RuntimeError, UnicodeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return status


if __name__ == "__main__":
    sys.exit(main())
