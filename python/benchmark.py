"""Times the package beside NumPy. Run it with a release build, as `pip install .` makes."""

import resource
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import agar


def best_time(work: Callable[[], object], runs: int) -> float:
    times: list[float] = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def peak_mib() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def numpys_life(boards: NDArray[np.uint8], generations: int) -> NDArray[np.uint8]:
    for _ in range(generations):
        rows = boards + np.roll(boards, 1, 1) + np.roll(boards, -1, 1)
        around = rows + np.roll(rows, 1, 2) + np.roll(rows, -1, 2) - boards
        boards = ((around | boards) == 3).view(np.uint8)
    return boards


boards = np.random.default_rng(1).integers(0, 2, (20_000, 32, 32), np.uint8)
before = peak_mib()
ours = best_time(lambda: agar.evolve(boards, 100, edges="wrap"), 5)
print(f"evolve: {ours * 1e3:.1f} ms and {peak_mib() - before:.0f} MiB more, with its result")
theirs = best_time(lambda: numpys_life(boards, 100), 2)
print(f"NumPy: {theirs * 1e3:.0f} ms, or {theirs / ours:.0f} times as long")
assert np.array_equal(agar.evolve(boards[:500], 100, edges="wrap"), numpys_life(boards[:500], 100))

board = agar.soup(0.35, 256, edges="wrap", seed=1)
each = best_time(lambda: [np.asarray(board.step()).size for _ in range(100)], 5) / 100
print(f"a step and a read of 256 × 256 cells: {each * 1e3:.3f} ms")
