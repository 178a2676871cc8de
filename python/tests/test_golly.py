"""The `golly` module, by what Golly's Help says of each function."""

import textwrap
from pathlib import Path

import numpy as np
import pytest
from conftest import python

import agar


def run(script, *options, **expectations):
    Path("script.py").write_text("import golly as g, pytest\n" + textwrap.dedent(script))
    return python("-m", "agar.golly", "script.py", *options, **expectations)


def test_cell_lists():
    run("""
        assert g.parse("2$b2o!o", 10, 0) == [11, 2, 12, 2]
        assert g.parse("\\n  .*\\n  .\\n  *") == [1, 0, 0, 2]
        assert g.parse(".BpA!") == [1, 0, 2, 2, 0, 25, 0]
        assert g.transform([1, 2, 3], 10, 20, 0, -1, 1, 0) == [8, 21, 3]
        assert g.join([1, 2], [0]) == [1, 2, 1] and g.join([], [0]) == []
        assert g.join([1, 2, 3], [4, 5]) == [1, 2, 3, 4, 5, 1, 0]
        assert g.evolve(g.parse("3o!"), 1) == [1, -1, 1, 0, 1, 1] and g.empty()
        g.setrule("WireWorld")
        assert g.evolve([0, 0, 1, 1, 0, 3, 0], 1) == [0, 0, 2, 1, 0, 1, 0]
        g.store([5, 5, 3], "one.rle")
        assert g.load("one.rle") == [0, 0, 3]
    """)


def test_the_modes_of_putcells_and_paste():
    run("""
        def row():
            return [g.getcell(x, 0) for x in range(4)]
        modes = "copy", "xor", "or", "and", "not"
        rows = [0, 1, 1, 3], [1, 3, 1, 0], [1, 1, 1, 3], [0, 0, 0, 3], [3, 2, 2, 0]
        for mode, expected in zip(modes, rows):
            g.new("")
            g.setrule("WireWorld")
            g.putcells(g.parse("AB.C!"))
            g.putcells([0, 0, 0, 1, 0, 1, 2, 0, 1, 3, 0, 3, 0], 0, 0, 1, 0, 0, 1, mode)
            assert row() == expected, mode
        g.setrule("B3/S23")
        rows = [0, 1, 1, 0], [1, 0, 1, 1], [1, 1, 1, 1], [0, 1, 0, 0]
        for mode, expected in zip(modes, rows):
            g.new("")
            g.putcells(g.parse("b2o!", 50, 51))
            g.select([50, 50, 4, 2])
            g.cut()
            assert g.empty() and g.getclip() == [4, 2, 1, 1, 2, 1]
            g.putcells(g.parse("2obo!"))
            g.paste(0, -1, mode)
            assert row() == expected, mode
    """)


def test_single_cells_agree_with_lists():
    run("""
        import random
        random.seed(1)
        known = {}
        for turn in range(20000):
            at = random.randrange(-70, 70), random.randrange(-70, 70)
            assert g.getcell(*at) == known.get(at, 0)
            known[at] = random.randrange(2)
            g.setcell(*at, known[at])
            if turn % 5000 == 0:
                g.run(1)
                cells = g.getcells(g.getrect())
                known = dict.fromkeys(zip(cells[::2], cells[1::2]), 1)
        assert int(g.getpop()) == sum(known.values())
    """)


def test_a_bounded_grid_has_its_middle_at_the_origin():
    run(
        """
        g.putcells([-3, -2, 2, 2, 9, 9])
        g.select([-50, 0, 51, 1])
        g.setrule("b36/s23:t6,5")
        assert (g.getrule(), g.getwidth(), g.getheight()) == ("B36/S23:T6,5", 6, 5)
        assert (g.getrect(), g.getselrect()) == ([-3, -2, 6, 5], [-3, 0, 4, 1])
        for bad in (
            lambda: g.setcell(3, 0, 1),
            lambda: g.putcells([0, 3]),
            lambda: g.setcell(0, 0, 2),
            lambda: g.setrule("nonsense"),
            lambda: g.getcells([0, 0, 0, 1]),
            lambda: g.open("none"),
        ):
            with pytest.raises(RuntimeError):
                bad()
        import agar
        board = agar.current()
        assert board[0, 0] == 1 and board.shape == (5, 6) and board.rule == "B36/S23"
        board[2, 3] = 1
        assert g.getcell(0, 0) == 1
        """,
        "--out=out.rle",
    )
    assert np.argwhere(agar.open("out.rle")[:]).tolist() == [[0, 0], [2, 3], [4, 5]]


def test_the_selection():
    run("""
        g.putcells(g.parse("3o$o!"))
        g.setcell(20, 20, 1)
        g.select([-5, -5, 12, 12])
        g.shrink()
        assert g.getselrect() == [0, 0, 3, 2]
        before = g.hash(g.getselrect())
        g.flip(0)
        assert g.getcell(2, 1) == 1 and g.hash(g.getselrect()) != before
        g.rotate(0)
        assert g.getselrect()[2:] == [2, 3]
        g.rotate(1), g.flip(0), g.clear(1)
        assert g.hash(g.getrect()) == before
        g.select([-5, -5, 12, 12])
        g.advance(0, 2)
        assert (g.getgen(), g.getpop()) == ("0", "6")
        g.randfill(100)
        assert g.getpop() == "144"
    """)


def test_stepping_and_going_back():
    run("""
        g.putcells(g.parse("bo$2bo$3o!"))
        g.setbase(2), g.setstep(100), g.step()
        assert g.getgen() == str(2**100) and g.getrect() == [2**98, 2**98, 3, 3]
        g.reset()
        g.run(4)
        g.setrule("B/S")
        # So many edits start the history afresh.
        for x in range(1500):
            g.putcells([x, 50])
        assert g.getpop(",") == "1,505"
        g.reset()
        assert (g.getgen(), g.getrect(), g.getrule()) == ("0", [0, 0, 3, 3], "B3/S23")
        g.setgen("1,000"), g.setgen("-1")
        assert g.getgen() == "999"
    """)


def test_layers_and_the_view():
    run("""
        g.new("first")
        g.putcells([0, 0, 999, 9])
        g.fit()
        assert g.visrect(g.getrect()) and g.getmag() == 0 and g.getpos() == ("500", "5")
        assert g.clone() == 1
        g.setname("close"), g.setmag(5), g.setcell(1, 1, 1)
        assert not g.visrect(g.getrect())
        assert g.duplicate() == 2 and g.addlayer() == 3 and g.empty()
        g.setname("copy", 2)
        g.movelayer(3, 0)
        assert [g.getname(i) for i in range(4)] == ["untitled", "first", "close", "copy"]
        g.setlayer(1)
        assert (g.getmag(), g.getpop()) == (0, "3")
        g.dellayer(), g.dellayer()
        assert (g.numlayers(), g.getname(), g.getmag(), g.getpop()) == (2, "close", 5, "3")
    """)


def test_the_user_is_options_and_then_the_terminal():
    script = """
        g.show([g.getstring("A?", "1"), g.query("B?", ""), g.getstring("C?", "3"), g.getselrect()])
        try:
            while True:
                g.show(g.getevent() + " at " + g.getxy())
        finally:
            g.setcell(7, 7, 1)
    """
    events = ["--event=click 1 -2 left none", "--event=move 5 5", "--event=key escape none"]
    options = ["--answer", "-5 0", "--select", "-1,-1,2,2", "--out=out.rle", *events]
    assert run(script, *options, input="no\n").stdout.splitlines() == [
        "['-5 0', 'No', '3', [-1, -1, 2, 2]]",
        "click 1 -2 left none at 1 -2",
        " at 5 5",
    ]
    assert agar.open("out.rle").bounding_box == (7, 7, 1, 1)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("g.overlay('create 9 9')", "agar has no overlay"),
        ("g.sound('play', 'a.wav')", "agar has no sound"),
        ("g.open('a.lua')", "no Lua"),
        ("\n1 / 0", 'script.py", line 3'),
        ("g.clear(0)", "clear error: nothing is selected"),
    ],
)
def test_a_script_that_fails_says_why_and_writes_nothing(script, words):
    Path("out.rle").write_text("as it was")
    complaint = run(script, "--out=out.rle", status=1).stderr
    assert words in complaint
    assert "runpy" not in complaint
    assert Path("out.rle").read_text() == "as it was"


def test_bad_options_are_refused_before_the_script_runs():
    for option in (
        "--out=board.doc",
        "--out=none/board.rle",
        "--open=none.rle",
        "--select=0,0,0,0",
    ):
        assert run("print('ran')", option, status=2).stdout == ""
    assert run("g.exit('No pattern.')", status=1).stderr == "No pattern.\n"


def test_glife_is_found_where_golly_is():
    folder = Path("Golly/Scripts/Python/glife")
    folder.mkdir(parents=True)
    (folder / "__init__.py").write_text("import golly\nhome = golly.getdir('app')")
    script = "import glife\nprint(glife.home)"
    assert run(script, env={"GOLLY_DIR": "Golly"}).stdout == f"{Path.cwd()}/Golly/\n"
    assert not (folder / "__pycache__").exists()


def test_the_board_on_show_is_a_board():
    Path("glider.rle").write_text("#CXRLE Pos=0,0\nbo$2bo$3o!")
    script = """
        import agar, numpy as np
        board = agar.current()
        assert board.step(8).bounding_box == (2, 2, 3, 3) and g.getgen() == "8"
        assert board.census().counts == {"glider": 1} and board.fate().period == 4
        board.rule = "const STATES = 2u; fn next() -> u32 { return cell(0, -1); }"
        board.write(agar.Pattern([[1]], board.rule), -9, 0)
        g.run(1)
        board.save("saved.agar")
        assert np.array_equal(agar.open("saved.agar"), board) and board[1, -9] == 1
    """
    run(script, "--open=glider.rle")
    with pytest.raises(agar.MachineError, match="Run script"):
        agar.current()
