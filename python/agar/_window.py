"""Opens agar's window. It is a process of its own, as a window needs a main thread to itself."""

import subprocess
import sys
import tempfile
import threading

from ._errors import MachineError


def show(snapshot: bytes, wait: bool) -> None:
    with tempfile.TemporaryFile() as board:
        board.write(snapshot)
        board.seek(0)
        command = [sys.executable, "-P", "-m", "agar", "-"]
        window = subprocess.Popen(command, stdin=board, stderr=subprocess.PIPE if wait else None)
    if not wait:
        threading.Thread(target=window.wait, daemon=True).start()
        return
    complaint = window.communicate()[1].decode(errors="replace").strip()
    if window.returncode != 0:
        raise MachineError(complaint.removeprefix("error: ") or "the window failed")
