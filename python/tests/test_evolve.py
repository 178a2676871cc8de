import tracemalloc

import numpy as np
import pytest
from conftest import life

import agar


@pytest.mark.parametrize("engine", ["auto", "gpu", "reference"])
@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_every_generation_is_numpys(rng, engine, edges):
    boards = rng.integers(0, 2, (3, 7, 19, 32), np.uint8)
    frames = [boards.copy()]
    for _ in range(25):
        frames.append(life(frames[-1], edges == "wrap"))
    history = agar.evolve(boards, 25, edges=edges, history=True, engine=engine)
    assert np.array_equal(history, np.stack(frames, axis=2))
    assert np.array_equal(agar.evolve(boards, 25, edges=edges, engine=engine), frames[-1])
    assert np.array_equal(boards, frames[0])


@pytest.mark.parametrize("engine", ["cpu", "gpu"])
def test_each_board_may_have_its_own_rule_and_seed(rng, engine):
    rules = ["B3/S23", "B2/S345/C4", "AsyncLife", "Sandpile", "B3/S23"]
    boards, seeds = rng.integers(0, 2, (2, 5, 16, 16)), [[1], [2]]
    ends = agar.evolve(boards, 9, rules, "wrap", seed=seeds, engine=engine)
    for row, column in np.ndindex(2, 5):
        alone = agar.Board(boards[row, column], rules[column], edges="wrap", seed=seeds[row][0])
        assert np.array_equal(ends[row, column], alone.step(9))


def test_chance_is_that_of_a_board_and_differs_by_seed(rng):
    twins = np.broadcast_to(rng.integers(0, 2, (16, 16)), (2, 16, 16))
    alike = agar.evolve(twins, 5, "AsyncLife")
    assert np.array_equal(alike[1], agar.Board(twins[0], "AsyncLife").step(5))
    assert not np.array_equal(*agar.evolve(twins, 5, "AsyncLife", seed=[1, 2]))


def test_the_smallest_cases():
    assert agar.evolve(np.zeros((0, 4, 4)), 3, history=True).shape == (0, 4, 4, 4)
    assert agar.evolve([[1]], 0).tolist() == [[1]]
    with pytest.warns(agar.AgarWarning, match="8 cells lie outside the dish"):
        agar.evolve(np.ones((2, 4, 4)), edges="dish")


def test_bad_batches_are_refused():
    boards = np.zeros((50, 4, 4), int)
    boards[41, 0, 0] = 300
    for words, call in [
        ("board 41 has state 300", lambda: agar.evolve(boards)),
        ("board 41 has state 2", lambda: agar.evolve(boards // 150, engine="gpu")),
        ("rule has the shape", lambda: agar.evolve(boards, rule=["B3/S23"] * 3)),
        ("have bounds", lambda: agar.evolve(boards, edges="plane")),
        ("height, width", lambda: agar.evolve([1, 0])),
    ]:
        with pytest.raises(agar.InputError, match=words):
            call()
    with pytest.raises((MemoryError, ValueError)):
        agar.evolve(boards, 10**15, history=True)


def test_numpy_allocates_only_the_result():
    boards = np.ones((4000, 32, 32), np.uint8)
    tracemalloc.start()
    agar.evolve(boards)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert boards.nbytes <= peak < 1.1 * boards.nbytes
