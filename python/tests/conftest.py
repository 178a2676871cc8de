import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("AGAR_CACHE_DIR", str(ROOT / "target/agar-cache"))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def python(*arguments, status=0, env=None, **options):
    """Runs this interpreter, with nothing to read unless there is an `input`."""
    options.setdefault("input", "")
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=300,
        env={**os.environ, **(env or {})},
        **options,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def life(boards, wraps=False):
    """One generation, by NumPy alone."""
    pad = [(0, 0)] * (boards.ndim - 2) + [(1, 1)] * 2
    padded = np.pad(boards.astype(np.uint8), pad, mode="wrap" if wraps else "constant")
    block = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (-2, -1)).sum(axis=(-2, -1))
    return ((block == 3) | (block == 4) & (boards == 1)).astype(np.uint8)
