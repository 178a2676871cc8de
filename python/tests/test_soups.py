import json
import pickle
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest
from conftest import ROOT, python

import agar


def command(line):
    return python("-m", "agar", *line.split()).stdout


def test_a_search_is_the_commands_wherever_it_runs():
    command("search --soups 600 --first 5 --root t --rule B36/S23 --symmetry C2_4 --haul own.json")
    options = {"root": "t", "rule": "B36/S23", "symmetry": "C2_4", "first": 5}
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for executor in (None, pool):
            haul = agar.search(600, executor=executor, **options)
            pickle.loads(pickle.dumps(haul)).save("python.json")
            assert Path("python.json").read_bytes() == Path("own.json").read_bytes()
    assert (haul.soups, haul.searched, haul.gaps) == (600, (range(5, 605),), ())


class LosesItsSecondShare(ThreadPoolExecutor):
    submitted = 0

    def submit(self, work, /, *arguments):
        self.submitted += 1
        if self.submitted != 2:
            return super().submit(work, *arguments)
        lost = Future()
        lost.set_exception(ConnectionError("the worker died"))
        return lost


def test_a_lost_share_costs_only_itself():
    with pytest.warns(agar.AgarWarning, match="1 of 4 shares are missing.*the worker died"):
        partial = agar.search(1000, root="t", executor=LosesItsSecondShare())
    assert (partial.soups, partial.gaps) == (750, (range(250, 500),))
    assert agar.search(1000, resume=partial) == agar.search(1000, root="t") != partial


def test_hauls_add_up_or_say_why_not():
    first, second = (agar.search(20, root="t", first=first) for first in (0, 20))
    assert first + second == agar.search(40, root="t")
    for words, call in [
        ("count twice", lambda: first + first),
        ("the root t", lambda: agar.search(5, root="u", resume=first)),
        (
            "only under Life-like",
            lambda: agar.search(5, "WireWorld", executor=LosesItsSecondShare()),
        ),
        ("no symmetry", lambda: agar.search(5, symmetry="C5")),
    ]:
        with pytest.raises(agar.InputError, match=words):
            call()
    assert agar.Haul.open(ROOT / "tests/files/haul-version-1.json").objects


def test_a_sweep_is_the_commands():
    printed = json.loads(command("sweep --between B3/S B378/S02368 --count 40 --root t --json"))
    expected = [(it["rule"], it["behaviour"], len(it["objects"])) for it in printed["rules"]]
    for executor in (None, ThreadPoolExecutor(2)):
        verdicts = agar.sweep(("B3/S", "B378/S02368"), 40, root="t", executor=executor)
        assert [(it.rule, it.behaviour, len(it.objects)) for it in verdicts] == expected
