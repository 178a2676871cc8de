"""A script's end of its editor. Single cells are read and written in bulk behind the scenes."""

import threading
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._links import Link

Cells = NDArray[np.int64]
"""A row of x, y and state for each cell."""

# Cells are read in squares of 2 ** PAGE_BITS a side.
PAGE_BITS = 6
PAGE = 1 << PAGE_BITS
MOST_PAGES = 4096
# Cells that are set reach the board within about so many seconds.
BETWEEN_FLUSHES = 0.1


class Session:
    """Places are agar's own, so a bounded board's top left is (0, 0)."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._lock = threading.RLock()
        self._about: dict[str, Any] | None = None
        self._pages: dict[tuple[int, int], memoryview] = {}
        self._unsent: dict[tuple[int, int], int] = {}
        self._sent_at = time.monotonic()

    def flush(self) -> None:
        with self._lock:
            if self._unsent:
                cells = np.array(
                    [(x, y, state) for (x, y), state in self._unsent.items()], np.int64
                )
                self._link.obey({"do": "set"}, cells.tobytes())
                self._unsent.clear()
            self._sent_at = time.monotonic()

    def _obey(self, do: str, data: bytes, arguments: dict[str, Any]) -> tuple[Any, bytes]:
        with self._lock:
            self.flush()
            return self._link.obey({"do": do, **arguments}, data)

    def ask(self, do: str, data: bytes = b"", **arguments: Any) -> Any:
        """For a command that leaves the board on show as it is."""
        return self._obey(do, data, arguments)[0]

    def fetch(self, do: str, data: bytes = b"", **arguments: Any) -> bytes:
        """The same, for one that answers with bytes."""
        return self._obey(do, data, arguments)[1]

    def fetch_cells(self, do: str, data: bytes = b"", **arguments: Any) -> Cells:
        return np.frombuffer(self.fetch(do, data, **arguments), np.int64).reshape(-1, 3)

    def change(self, do: str, data: bytes = b"", **arguments: Any) -> None:
        """For a command that may change the board on show, or show another."""
        try:
            self._obey(do, data, arguments)
        finally:
            self._pages.clear()
            self._about = self._about if do == "set" else None

    def request(self, do: str, **arguments: Any) -> Any:
        """Ask something of the user, who sees the board as it stands."""
        with self._lock:
            self.flush()
            return self._link.request({"do": do, **arguments})

    @property
    def about(self) -> dict[str, Any]:
        if self._about is None:
            self._about = self.ask("about")
        return self._about

    def cell(self, x: int, y: int) -> int:
        state = self._unsent.get((x, y))
        if state is not None:
            return state
        key = (x >> PAGE_BITS, y >> PAGE_BITS)
        page = self._pages.get(key)
        if page is None:
            if len(self._pages) == MOST_PAGES:
                self._pages.clear()
            content = self.fetch("read", within=[key[0] * PAGE, key[1] * PAGE, PAGE, PAGE])
            page = self._pages[key] = memoryview(bytearray(content)).cast("I")
        return page[y % PAGE * PAGE + x % PAGE]

    def set_cell(self, x: int, y: int, state: int) -> None:
        """The caller knows that the board can hold it."""
        # Only the editor knows the shape of a dish, and a refusal must come from this call.
        if self.about["edges"] == "dish":
            self.change("set", np.array([x, y, state], np.int64).tobytes())
            return
        self._unsent[x, y] = state
        page = self._pages.get((x >> PAGE_BITS, y >> PAGE_BITS))
        if page is not None:
            page[y % PAGE * PAGE + x % PAGE] = state
        if time.monotonic() - self._sent_at > BETWEEN_FLUSHES:
            self.flush()


running: Session | None = None
"""That of the script that `agar.golly` or the window runs."""
