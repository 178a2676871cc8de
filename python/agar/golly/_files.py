"""Files and folders. A path is relative to the script's folder, which is the current one."""

import atexit
import platform
import runpy
import shutil
import tempfile
from collections.abc import Iterable
from os import path as paths
from pathlib import Path

from .. import _native
from .._errors import InputError
from ._control import reset_step
from ._layers import getname, setname
from ._lists import to_cells, to_list
from ._state import command, session, state
from ._user import ask
from ._view import CLOSEST, setmag


@command
def new(title: str) -> None:
    name = title or getname()
    session().change("new")
    setname(name)
    setmag(CLOSEST)
    reset_step()


@command
def open(filename: str, remember: bool = False) -> None:
    path = Path(filename).absolute()
    if path.suffix.lower() == ".py":
        runpy.run_path(str(path), run_name="__main__")
        return
    if path.suffix.lower() in (".lua", ".htm", ".html"):
        raise NotImplementedError(f"agar runs no Lua and shows no HTML, so not {path.name}")
    session().change("open", path=str(path))
    if state().layer.name is not None:
        state().layer.name = path.name
    reset_step()


@command
def save(filename: str, format: str, remember: bool = False) -> None:
    """A name that ends in `.gz` is packed. agar's other formats will do too."""
    kind = format.lower().removesuffix(".gz")
    session().ask("save", path=paths.abspath(filename), format=kind)


@command
def load(filename: str) -> list[int]:
    """As in Golly, the top left of its bounding box is (0, 0)."""
    cells = session().fetch_cells("load", path=paths.abspath(filename))
    if not len(cells):
        return []
    left, top, _ = cells.min(axis=0).tolist()
    return to_list(cells, (left, top), has_states=bool(cells[:, 2].max() > 1))


@command
def store(cell_list: Iterable[int], filename: str, description: str | None = None) -> None:
    session().ask("store", to_cells(cell_list).tobytes(), path=paths.abspath(filename))


def _usual_folder(dirname: str) -> Path:
    if dirname == "temp":
        folder = tempfile.mkdtemp(prefix="agar-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)
    if dirname in ("app", "files", "patterns", "scripts"):
        golly = state().golly_folder
        if golly is None:
            raise InputError("Golly is not installed where agar looks; GOLLY_DIR names its folder")
        return golly / {"patterns": "Patterns", "scripts": "Scripts"}.get(dirname, "")
    within = {"data": "scripts", "rules": "rules", "download": "downloads"}.get(dirname)
    data = _native.data_folder()
    if within is None or data is None:
        raise InputError(f'there is no folder "{dirname}"')
    (data / within).mkdir(parents=True, exist_ok=True)
    return data / within


@command
def getdir(dirname: str) -> str:
    if dirname not in state().folders:
        state().folders[dirname] = _usual_folder(dirname)
    return paths.join(state().folders[dirname], "")


@command
def setdir(dirname: str, dirpath: str) -> None:
    if dirname not in ("rules", "files", "download", "patterns", "scripts"):
        raise InputError(f'the folder "{dirname}" cannot be set')
    if not paths.isdir(dirpath):
        raise InputError(f"{dirpath} is not a folder")
    state().folders[dirname] = Path(dirpath).absolute()
    if dirname == "rules":
        session().ask("look_in", path=paths.abspath(dirpath))


def appdir() -> str:
    return getdir("app")


def datadir() -> str:
    return getdir("data")


@command
def getinfo() -> str:
    return "".join(f"#C {line}\n" for line in session().about["comments"])


@command
def getpath() -> str:
    return session().ask("tabs")["path"] or ""


def _ask_for_path(title: str, folder: str, name: str) -> str:
    answer = ask(title, "Path", paths.join(paths.abspath(folder), name), ["OK"])
    path = paths.expanduser(answer[1]) if answer else ""
    return path and paths.abspath(path)


@command
def opendialog(
    title: str = "Choose a file",
    filetypes: str = "",
    initialdir: str = "",
    initialfname: str = "",
    mustexist: bool = True,
) -> str:
    path = _ask_for_path(title, initialdir, initialfname)
    is_there = paths.isdir(path) if filetypes == "dir" else paths.isfile(path)
    if path and mustexist and not is_there:
        raise InputError(f"there is no such {'folder' if filetypes == 'dir' else 'file'}: {path}")
    return paths.join(path, "") if path and filetypes == "dir" else path


@command
def savedialog(
    title: str = "Choose a save location and filename",
    filetypes: str = "",
    initialdir: str = "",
    initialfname: str = "",
    suppressprompt: bool = False,
) -> str:
    path = _ask_for_path(title, initialdir, initialfname)
    if paths.isdir(path):
        return ""
    if paths.exists(path) and not suppressprompt:
        answer = ask(title, f"{path} exists.", None, ["Cancel", "Replace"])
        return path if answer and answer[0] == "Replace" else ""
    return path


def os() -> str:
    return {"Darwin": "Mac", "Windows": "Windows"}.get(platform.system(), "Linux")
