"""The programs in `examples`, and those in the docs and the docstrings."""

import doctest
import importlib
import re
from pathlib import Path

import pytest
from conftest import ROOT, python


def numbers(name, pattern):
    printed = python(ROOT / "examples" / name).stdout
    return [float(number) for number in re.findall(pattern, printed)]


def test_training_set():
    printed = python(ROOT / "examples/training_set.py").stdout
    assert "(10000, 11, 32, 32)" in printed
    assert len(set(re.findall(r"(0\.\d+) alive", printed))) == 4


def test_two_gliders_make_what_they_are_known_to():
    printed = python(ROOT / "examples/glider_collisions.py").stdout
    outcomes = set(re.findall(r"× (.*)", printed))
    assert {
        "nothing",
        "1 block",
        "1 pond",
        "1 boat",
        "1 eater 1",
        "4 blinker",
        "4 beehive",
    } <= outcomes


def test_damage_spreads_with_chaos():
    orderly, life, chaotic = numbers("damage_spreading.py", r"([\d.]+) cells")
    assert orderly < 10 < life < chaotic


def test_avalanches_come_in_all_sizes():
    grains, *counts = numbers("sandpile_avalanches.py", r"(?m)([\d.]+)(?: grains|$)")
    assert 2.0 < grains < 2.125
    assert len(counts) == 4
    assert min(counts) > 0


def test_the_magnet_follows_onsager():
    found = numbers("ising_transition.py", r"(\d\.\d{3})")
    assert found[0:6:2] == pytest.approx(found[1:6:2], abs=0.02)
    assert max(found[6:]) < 0.15


def test_a_cluster_that_loses_a_worker_equals_the_command():
    assert "lost a worker" in python(ROOT / "examples/dask_search.py", "dask.json").stdout
    python("-m", "agar", "search", "--soups", "10000", "--root", "cluster", "--haul", "own.json")
    assert Path("dask.json").read_bytes() == Path("own.json").read_bytes()


@pytest.mark.parametrize("name", ["", "._board", "._evolve", "._soups"])
def test_docstrings(name):
    failed, attempted = doctest.testmod(importlib.import_module("agar" + name))
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_docs_programs_print_what_they_say(page):
    """A comment that starts with `# →` is what its line prints."""
    programs = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)
    Path("programs.py").write_text(program := "\n".join(programs))
    expected = re.findall(r"# → (.*)", program)
    assert python("-m", "agar.golly", "programs.py").stdout.splitlines() == expected != []
