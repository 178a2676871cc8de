import pickle

import numpy as np
import pytest

import agar
from agar import Pattern

GLIDER = Pattern("bo$2bo$3o!")


def places(pattern):
    return {(x, y) for x, y, _ in pattern.cells.tolist()}


def test_a_pattern_is_a_value():
    assert places(GLIDER) == {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
    assert GLIDER.step(4) == GLIDER.shift(1, 1) != GLIDER
    assert len({GLIDER.step(n).at_origin() for n in range(12)}) == 4
    assert GLIDER.step(4 * 10**15) == GLIDER.shift(10**15, 10**15)
    assert Pattern.from_cells(places(GLIDER)) == Pattern(np.asarray(GLIDER)) == GLIDER
    assert Pattern(GLIDER.shift(-5, 7).to_text()) == GLIDER.shift(-5, 7)
    assert Pattern(GLIDER, "B36/S23") != GLIDER
    assert not Pattern("o!").step()


def test_turns_and_flips_are_numpys():
    acorn = Pattern.named("acorn")
    assert np.array_equal(acorn.turn(), np.rot90(acorn, -1))
    assert np.array_equal(acorn.flip(), np.fliplr(acorn))
    assert acorn.turn(-1) == acorn.turn(3)


def test_on_hexagons_a_turn_commutes_with_a_step(rng):
    soup = Pattern(rng.integers(0, 2, (9, 9)), "B2/S34H")
    assert soup.turn().step(5) == soup.step(5).turn() != soup.step(5)
    assert soup.turn(6) == soup


def test_operators_are_those_of_sets(rng):
    a, b = (Pattern(rng.integers(0, 2, (8, 8))) for _ in "ab")
    assert places(a + b) == places(a | b) == places(sum([a, b])) == places(a) | places(b)
    assert places(a - b) == places(a) - places(b)
    assert places(a & b) == places(a) & places(b)
    assert places(a ^ b) == places(a) ^ places(b)
    head, wire = Pattern([[1]], "WireWorld"), Pattern([[3, 3]], "WireWorld")
    assert np.asarray(wire + head).tolist() == [[1, 3]]


@pytest.mark.parametrize(
    "rule",
    ["B3/S23", "B2/S345/C4", "B3/S2-i34q", "LifeHistory", "B3/S23*2|B36/S2", "B03/S23", "Sandpile"],
)
def test_a_pattern_steps_as_a_board_does(rng, rule):
    pattern = Pattern(rng.integers(0, 6 if rule == "Sandpile" else 2, (12, 12)), rule).shift(-70, 9)
    board = agar.Board(pattern, engine="reference").step(21)
    halfway = pickle.loads(pickle.dumps(pattern.step(7)))
    assert halfway.step(14) == pattern.step(21) == board.pattern()
    assert pattern.step(21).population == board.population


def test_what_has_no_meaning_is_refused():
    schedule = Pattern(GLIDER, "B3/S23|B36/S23")
    for words, call in [
        ("one under B36/S23", lambda: GLIDER + Pattern(GLIDER, "B36/S23")),
        ("phases", lambda: schedule + schedule.step()),
        ("groups", lambda: Pattern([[1]], "Entropy")),
        ("bounds", lambda: Pattern([[1]], "IsingModel").step()),
        ("10¹⁸", lambda: GLIDER.shift(10**18, 0)),
        ("has state 2", lambda: Pattern.from_cells([(0, 0, 2)])),
        ("state -1", lambda: Pattern.from_cells([(0, 0, -1)])),
    ]:
        with pytest.raises(agar.InputError, match=words):
            call()
    with pytest.raises(TypeError):
        np.ones((3, 3)) + GLIDER


def test_a_pattern_is_put_on_a_board_without_its_gaps():
    board = agar.Board(np.pad([[1]], (2, 5)))
    board.write(GLIDER, 2, 2)
    assert board.pattern() == GLIDER.shift(2, 2) + Pattern.from_cells([(2, 2)])
