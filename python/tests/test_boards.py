import copy
import json
import pickle
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, life, python

import agar

GLIDER = "x = 3, y = 3\nbo$2bo$3o!"
DRIFT = """
const STATES = 7u;
override by: u32 = 0;
fn next() -> u32 { return (cell(-1, 0) + by) % 7u; }
"""


@pytest.mark.parametrize("engine", ["auto", "cpu", "gpu", "reference"])
@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_a_board_steps_as_numpy_does(rng, engine, edges):
    cells = rng.integers(0, 2, (37, 70))
    board = agar.Board(cells, edges=edges, engine=engine).step(5)
    for _ in range(5):
        cells = life(cells, edges == "wrap")
    assert np.array_equal(np.asarray(board), cells)
    assert (board.generation, board.population, board.shape) == (5, cells.sum(), (37, 70))
    assert type(board.population) is int


def layouts(cells):
    for dtype in (bool, np.int8, ">i2", np.uint32, ">u4", np.int64, np.uint64, np.float32):
        yield cells.astype(dtype)
    yield np.asfortranarray(cells)
    yield np.repeat(cells, 2, axis=1)[:, ::2]
    yield cells[::-1].copy()[::-1]
    yield cells.tolist()
    yield np.frombuffer(b"\0" + cells.astype(np.uint32).tobytes(), np.uint32, offset=1).reshape(
        cells.shape
    )


def test_any_layout_and_type_gives_the_same_board(rng):
    cells = rng.integers(0, 2, (9, 11), np.uint8)
    for array in layouts(cells):
        assert np.array_equal(agar.Board(array), cells)
        assert np.array_equal(agar.evolve(array), life(cells))
        assert np.array_equal(agar.Board(array, "Sandpile"), cells)


@pytest.mark.parametrize(
    ("cells", "options", "words"),
    [
        ([[2]], {}, "has state 2"),
        ([[256]], {}, "has state 256"),
        ([[257]], {"rule": "B2/S/C256"}, "has state 257"),
        ([[-1]], {}, "no rule has a state -1"),
        ([[2**40]], {"rule": "Sandpile"}, "no rule has a state"),
        ([[0.5]], {}, "fractions"),
        ([[np.nan]], {}, "nan"),
        (np.ma.array([[1]], mask=True), {}, "masked"),
        ([1, 0], {}, "a height and a width"),
        (np.zeros((0, 3)), {}, "each side must be from 1"),
        ([[1]], {"rule": "B9/S"}, "from 0 to 8"),
        ([[1]], {"rule": "fn next() -> u32 { return x; }"}, "line 1"),
        ([[1]], {"edges": "torus"}, "plane, dead, wrap"),
        ([[1]], {"engine": "hash"}, "hash"),
        ([[1]], {"seed": -1}, "negative"),
        ([[1]], {"parameters": {"p": 1}}, "parameters"),
        (np.ones((9, 9)), {"shape": 4}, "shape="),
        (None, {"rule": "IsingModel"}, "bounds"),
    ],
)
def test_bad_input_is_refused_by_name(cells, options, words):
    with pytest.raises(agar.InputError, match=re.escape(words)) as refusal:
        agar.Board(cells, **options)
    assert isinstance(refusal.value, ValueError)


def test_other_failures_are_pythons_own():
    board = agar.parse(GLIDER)
    for error, call in [
        (FileNotFoundError, lambda: agar.open("none.rle")),
        (FileNotFoundError, lambda: board.save("none/board.rle")),
        (TypeError, lambda: agar.Board([["a"]])),
        (TypeError, lambda: board.step(None)),
        (TypeError, lambda: list(board)),
        (ValueError, lambda: board.step(-1)),
        (ValueError, lambda: board.step(1.5)),
        (ValueError, lambda: board.step(10**10_000)),
        (ValueError, lambda: board.read(10**19, 0, 1, 1)),
        (ValueError, lambda: board.write([[1]], 10**18 + 1, 0)),
        (MemoryError, lambda: agar.soup(0.5, 2**20, "B2/S/C256", engine="cpu")),
    ]:
        with pytest.raises(error):
            call()
    assert board.generation == 0


def test_numbers_have_any_size():
    board = agar.parse("#CXRLE Pos=0,0\n" + GLIDER).step(4e30)
    assert (board.generation, board.bounding_box) == (4 * 10**30, (10**30, 10**30, 3, 3))
    board.generation = "2^20000"
    assert board.step(2).generation == 2**20000 + 2
    assert agar.parse("2o$2o!").step(2.0**70).step(np.int8(3)).generation == 2**70 + 3


def test_indexing_is_numpys_within_bounds(rng):
    cells = rng.integers(0, 4, (12, 17), np.uint8)
    board = agar.Board(cells, "WireWorld")
    keys = [
        np.s_[3, 4],
        np.s_[-1, -2],
        5,
        np.s_[2:9, ::3],
        np.s_[::-2, 4],
        np.s_[4:4, :],
        np.s_[:99],
    ]
    for key in keys:
        assert np.array_equal(board[key], cells[key])
        cells[key] = board[key] = rng.integers(0, 4, np.shape(cells[key]))
        assert np.array_equal(board, cells)
    with pytest.raises(IndexError):
        board[12, 0]
    with pytest.raises(agar.InputError, match="has state 300"):
        board[0, :2] = [1, 300]
    with pytest.raises(agar.InputError, match="off the board"):
        board.write(np.ones((2, 2)), 16, 0)
    assert np.array_equal(board, cells)


def test_on_the_plane_an_index_is_a_coordinate():
    board = agar.Board()
    assert np.asarray(board).shape == (0, 0)
    board[-1, 10**12 - 1 : 10**12 + 2] = 1
    assert board.step().bounding_box == (10**12, -2, 1, 3)
    assert board[:, :].tolist() == [[1], [1], [1]]
    assert board[-3:0, 10**12].tolist() == [0, 1, 1]


def test_sandpiles_and_entropy_are_arrays_too():
    pile = agar.Board([[0, 0, 0], [0, 1000, 0], [0, 0, 0]], "Sandpile").step()
    assert (pile[0, 1], pile[1, 1], np.asarray(pile).dtype) == (250, 0, np.uint32)
    blinker = np.pad(np.ones((1, 3)), ((5, 5), (4, 4)))
    assert np.array_equal(agar.Board(blinker, "Entropy").step(), blinker.T)


def test_a_rule_in_wgsl_travels_with_its_board(rng):
    cells = rng.integers(0, 7, (8, 8))
    board = agar.Board(cells, DRIFT, edges="wrap", parameters={"by": 2}).step()
    others = [pickle.loads(pickle.dumps(board)), copy.deepcopy(board), board.copy()]
    others.append(agar.Board(board[:], pickle.loads(pickle.dumps(board.rule)), edges="wrap"))
    for each in [*others, board]:
        assert np.array_equal(each.step(), (np.roll(cells, 2, axis=1) + 4) % 7)


def test_the_command_makes_the_same_soup_and_census():
    board = agar.soup(0.4, (50, 90), "B36/S23", edges="wrap", seed=7).step(2000)
    options = "--soup 0.4 --size 90x50 --rule B36/S23 --edges wrap --seed 7 --at 2000 --json"
    command = json.loads(python("-m", "agar", "census", *options.split()).stdout)
    expected = [(found["apgcode"], found["count"]) for found in command["objects"]]
    assert [(found.apgcode, found.count) for found in board.census().objects] == expected != []


def test_a_scene_is_seeded_and_a_soup_is_otherwise_random():
    one, two, three = (agar.scene("forest-fire", seed=seed, shape=64).step(9) for seed in (1, 1, 2))
    assert np.array_equal(one, two)
    assert not np.array_equal(one, three)
    assert not np.array_equal(agar.soup(), agar.soup())
    assert set(np.unique(agar.soup(0.5, 32, "WireWorld", states=[1, 3]))) == {0, 1, 3}


def test_a_snapshot_holds_all_and_other_formats_warn():
    board = agar.soup(0.5, 20, edges="klein", seed=1).step(3)
    board.save(Path("board.agar"))
    again = agar.open("board.agar")
    assert (again.generation, again.edges) == (3, "klein")
    assert np.array_equal(again.step(9), board.step(9))
    with pytest.warns(agar.AgarWarning, match="npy") as caught:
        board.save("board.npy")
    assert caught[0].filename == __file__
    assert np.array_equal(np.load("board.npy"), board)


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/files/version-*.agar")), ids=str)
def test_stored_snapshots_open(path):
    info = json.loads(python("-m", "agar", "info", path, "--json").stdout)
    assert agar.open(path).population == info["population"]


def test_fate_and_picture():
    fate = agar.parse("b2o$2o$bo!").fate()
    assert (fate.fate, fate.lifespan, fate.counts["glider"]) == ("settles", 1103, 6)
    assert agar.parse(GLIDER).fate().displacement == (1, 1)
    for shown in (agar.soup(), agar.Board(), agar.Pattern(GLIDER), agar.scene("sandpile")):
        assert shown._repr_png_().startswith(b"\x89PNG")


def test_show_says_when_there_is_no_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with pytest.raises(agar.MachineError, match="cannot open a window"):
        agar.parse(GLIDER).show()


def test_the_installed_command_names_itself():
    program = Path(sys.executable).with_name("agar")
    python(program, "extras", "share")
    assert f'Exec="{program}"' in Path("share/applications/agar.desktop").read_text()
    assert "B9" in python(program, "run", "--soup", "0.5", "--rule", "B9/S", status=2).stderr
