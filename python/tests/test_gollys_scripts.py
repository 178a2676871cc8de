"""The scripts at the top of Golly 5.1's Scripts/Python, each by what it builds.

They are not part of agar, and Debian's Golly lacks them. GOLLY_DIR names a folder that has them.
"""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import python

import agar
from agar import Pattern

GOLLY = Path(os.environ.get("GOLLY_DIR", "/nowhere")).absolute()
SCRIPTS = GOLLY / "Scripts/Python"
GLIDER = Pattern("bo$2bo$3o!")
ESCAPE = "key escape none"

pytestmark = pytest.mark.skipif(not SCRIPTS.is_dir(), reason="GOLLY_DIR has no Scripts/Python")


def run(name, start=None, *options, events=(), status=0):
    """The board that a script leaves, and what it has shown."""
    if isinstance(start, Pattern):
        start.save("start.rle")
        start = "start.rle"
    options = [*options, *(["--open", start] if start else []), "--out", "end.agar"]
    options += [f"--event={event}" for event in events]
    done = python("-m", "agar.golly", SCRIPTS / f"{name}.py", *options, status=status)
    return agar.open("end.agar"), done.stdout + done.stderr


def cells(name, *arguments, **options):
    return run(name, *arguments, **options)[0].pattern()


def period_within(board, box, longest):
    """That of the cells in `box`, once they have had time to settle."""
    first = board.step(2 * longest).read(*box)
    return next(n for n in range(1, longest + 1) if np.array_equal(board.step().read(*box), first))


def test_bricklayer_lays_a_row_of_blocks():
    board, _ = run("bricklayer")
    early = board.step(5000).census().counts["block"]
    assert board.step(154 * 20).census().counts["block"] > early + 5


def test_density():
    assert "Density = 0.555556" in run("density", GLIDER)[1]


def test_draw_lines():
    events = ["click 0 0 left none", "move 4 4", "click 9 9 left none", ESCAPE]
    assert cells("draw-lines", events=events) == Pattern(np.eye(10))


def test_envelope():
    diehard = Pattern.named("diehard")
    Path("wrapper.py").write_text(
        f"import golly as g\ng.open({str(SCRIPTS / 'envelope.py')!r})\ng.setlayer(0)"
    )
    diehard.save("start.rle")
    python("-m", "agar.golly", "wrapper.py", "--open=start.rle", "--out=end.rle")
    assert Pattern.open("end.rle") == sum(diehard.step(n) for n in range(131))


def test_flood_fill():
    ring = Pattern(np.pad(np.zeros((70, 90)), 1, constant_values=1))
    assert cells("flood-fill", ring, events=["click 5 5 left none"]) == Pattern(np.ones((72, 92)))


@pytest.mark.parametrize(("name", "answer"), [("goto", "1,000,000"), ("goto_expression", "10^6")])
def test_goto(name, answer):
    board, _ = run(name, GLIDER, "--answer", answer)
    assert (board.generation, board.pattern()) == (10**6, GLIDER.shift(250_000, 250_000))


def test_gun_demo():
    board, _ = run("gun-demo")
    for y, period in [(-100, 24), (0, 24), (70, 30), (130, 46)]:
        assert period_within(board, (60, y - 8, 30, 16), 200) == period


def test_heisenburp_passes_its_gliders_on_and_stays_whole():
    board, shown = run("heisenburp", events=["key return none"] + [""] * 1200 + [ESCAPE])
    assert board.generation > 5000
    assert "Next signal placement" in shown
    census = board.census()
    assert census.counts["eater 1"] > 100


def test_invert():
    expected = Pattern(np.ones((100, 200))).shift(-50, -50) - GLIDER
    assert cells("invert", GLIDER, "--select=-50,-50,200,100") == expected


def test_the_integer_becomes_a_gun():
    board, _ = run("life-integer-gun30")
    early = board.step(30_000).population
    assert board.step(3000).population == early + 100 * 5


@pytest.mark.parametrize(
    ("name", "rule", "state", "place"),
    [
        ("make-Codd-constructor", "Codd", 1, (19, 7)),
        ("make-Banks-IV-constructor", "Banks-IV", 3, (-8, 2)),
    ],
)
def test_a_constructor_builds_the_selection(name, rule, state, place):
    design = Pattern(np.array([[1, 0, 0, 0, 1]]) * state, rule)
    machine = cells(name, design, "--select=0,0,5,1") - design
    board, around = agar.Board(machine), (place[0] - 1, place[1], 7, 1)
    assert not board.read(*around).any()
    built = [[0, state, 0, 0, 0, state, 0]]
    assert any(board.step(10).read(*around).tolist() == built for _ in range(200))


def test_devores_tape_is_that_of_gollys_own_replicator():
    """The script states a length of 105,000, and the data of Golly's file end otherwise."""
    [body] = GOLLY.glob("Patterns/**/Devore-body.rle*")
    board, _ = run("make-Devore-tape", body)
    ours, theirs = board.pattern(), Pattern.open(body.with_name("Devore-rep.rle"))
    differing = (ours.at_origin() ^ theirs.at_origin()).bounding_box
    assert (board.bounding_box.width // 1000, differing.height) == (105, 1)
    assert differing.x > 75_000


def test_make_torus():
    board, _ = run("make-torus", GLIDER + GLIDER.shift(50, 0), "--select=-1,-1,8,6")
    assert (board.edges, board.shape, board.pattern()) == ("wrap", (6, 8), GLIDER.shift(1, 1))


def test_metafier_makes_a_blinker_that_blinks():
    def lit(board):
        x, y, _, _ = board.bounding_box
        middles = [(x + 2048 * i + 900, y + 2048 * j + 900) for j in range(3) for i in range(3)]
        return [int(board.read(*at, 200, 200).sum() > 0) for at in middles]

    board, _ = run("metafier", Pattern("3o!"), "--select=0,-1,3,3")
    assert lit(board) == [0, 0, 0, 1, 1, 1, 0, 0, 0]
    # A metacell's first cycle only tells its neighbours its state.
    assert lit(board.step(2 * 35_328)) == [0, 1, 0, 0, 1, 0, 0, 1, 0]


def test_move_object():
    events = ["click 1 0 left none", "move 21 30", "mup left", ESCAPE]
    block = Pattern("2o$2o!").shift(9, 0)
    assert cells("move-object", GLIDER + block, events=events) == GLIDER.shift(20, 30) + block


def test_move_selection():
    events = ["click 1 1 left none", "move 21 31", "key x none", "mup left", ESCAPE]
    moved = cells("move-selection", GLIDER, "--select=0,0,3,3", events=events)
    assert moved == GLIDER.flip().shift(22, 30)


def test_oscar():
    assert "period = 15" in run("oscar", Pattern.named("pentadecathlon"))[1]
    assert "speed = c/10" in run("oscar", Pattern.named("copperhead"))[1]


def test_the_p1100_gun():
    board, _ = run("p1100-MWSS-gun")
    early, late = (board.step(11_000).census().counts for _ in range(2))
    assert late == {**early, "middleweight spaceship": early["middleweight spaceship"] + 40}


def test_pd_glider():
    board, _ = run("pd-glider")
    assert board.population == 15 * 19 * (12 + 5)
    assert board.read(-730, -930, 60, 60).sum() == 17


def test_pop_plot():
    plot = cells("pop-plot", Pattern.named("r-pentomino"), "--answer=500")
    populations = [Pattern.named("r-pentomino").step(n).population for n in range(501)]
    scale = (max(populations) - min(populations)) / 500
    points = [(n, -int((count - min(populations)) / scale)) for n, count in enumerate(populations)]
    assert not Pattern.from_cells(points) - plot


def test_pop_sounds_says_that_there_is_no_sound():
    assert "Sound support is not enabled" in run("pop-sounds", GLIDER, status=1)[1]


def test_shift():
    assert cells("shift", GLIDER, "--select=0,0,3,3", "--answer", "-7 40") == GLIDER.shift(-7, 40)


def test_slide_show_opens_each_pattern():
    """Golly's own folder also has Lua and 3D files, at which the show ends."""
    shutil.copytree(SCRIPTS / "glife", "Golly/Scripts/Python/glife")
    script = shutil.copy(SCRIPTS / "slide-show.py", "Golly/Scripts/Python")
    Path("Golly/Patterns").mkdir()
    for number in range(3):
        GLIDER.shift(number, 0).save(f"Golly/Patterns/{number}.rle")
    events = ["--event=key space none"] * 2 + [f"--event={ESCAPE}"]
    python("-m", "agar.golly", script, *events, "--out=end.rle")
    assert Pattern.open("end.rle") == Pattern.open(
        Path("Golly/Patterns", os.listdir("Golly/Patterns")[2])
    )


def test_tile_with_clip():
    Path("clip.rle").write_text("x = 4, y = 5, rule = B3/S23\n$b2o$bo!")
    tile = np.zeros((5, 4))
    tile[1, 1:3] = tile[2, 1] = 1
    tiled = cells("tile-with-clip", None, "--select=0,0,30,17", "--clipboard=clip.rle")
    assert tiled == Pattern(np.tile(tile, (4, 8))[:17, :30])


def test_tile():
    assert cells("tile", GLIDER, "--select=-3,-3,11,9") == Pattern(
        np.tile(GLIDER, (3, 4))[:, :11]
    ).shift(-3, -3)
