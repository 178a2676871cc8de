"""The `agar` command, as the wheel installs it."""

import os
import signal
import sys
from pathlib import Path

from . import _native


def main() -> int:
    """Run the command on this process's arguments, and return its exit status."""
    # Python would only note a Ctrl-C for later.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The window's scripts get the Python that has this package.
    os.environ.setdefault("AGAR_PYTHON", sys.executable)
    # Outside a desktop, Mesa's device-selection layer prints an error on every start.
    if "XDG_RUNTIME_DIR" not in os.environ:
        os.environ["NODEVICE_SELECT"] = "1"
    program = Path(sys.argv[0])
    if program.suffix == ".py":
        return _native.main(["agar", *sys.argv[1:]], None)
    return _native.main(sys.argv, program.absolute())


if __name__ == "__main__":
    sys.exit(main())
