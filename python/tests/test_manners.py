"""Signals, threads, forks and a GPU's faults."""

import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import python

import agar


@pytest.fixture
def alarm():
    """It stands in for SIGINT, which a job in the background ignores."""

    def arm(handler, seconds=0.3):
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, seconds)

    yield arm
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)


def restless():
    return agar.soup(0.5, 512, "B2/S", edges="wrap", seed=1)


@pytest.mark.parametrize(
    "endless",
    [
        lambda: restless().step(2**60),
        lambda: restless().fate(2**60),
        lambda: agar.evolve(np.ones((9, 32, 32)), 2**60),
        lambda: agar.evolve(np.ones((9, 32, 32)), 2**60, "IsingModel"),
        lambda: agar.Pattern("3o$obo$2o!", "B234/S").step(2**40),
        lambda: agar.search(2**60),
        lambda: agar.search(2**25, executor=ThreadPoolExecutor(1)),
        lambda: agar.sweep(soups=10**6),
    ],
)
def test_ctrl_c_ends_any_long_call(alarm, endless):
    alarm(signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        endless()


def test_a_handler_can_save_the_board_that_it_interrupts(alarm):
    def save_and_stop(*_):
        board.save("interrupted.agar")
        raise TimeoutError

    board = restless()
    alarm(save_and_stop)
    with pytest.raises(TimeoutError):
        board.step(2**60)
    assert agar.open("interrupted.agar").generation == board.generation > 0
    assert np.array_equal(board, restless().step(board.generation))


def test_other_threads_run_during_a_step(alarm):
    alarm(signal.default_int_handler, 60)
    board, seen = restless(), []

    def watch():
        while board.generation == 0:
            pass
        seen.append(board.generation)
        signal.raise_signal(signal.SIGALRM)

    threading.Thread(target=watch).start()
    with pytest.raises(KeyboardInterrupt):
        board.step(2**60)
    assert 0 < seen[0] <= board.generation


def test_threads_may_share_a_board():
    board = restless()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(board.step, [5] * 20))
    assert np.array_equal(board, restless().step(100))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_board_steps_after_a_fork():
    board = agar.soup(0.5, 4096, seed=1).step(8)
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(board.step(8).population), daemon=True)
    child.start()
    assert results.get(timeout=120) == board.step(8).population


def test_a_gpus_fault_is_an_exception_or_a_warning():
    script = """
import agar, numpy as np, warnings
for call in (
    lambda: agar.soup(0.5, 512, engine="gpu", seed=1).step(500).population,
    lambda: agar.evolve(np.ones((9, 32, 32)), 50, engine="gpu"),
):
    try:
        call()
    except agar.MachineError as error:
        print("refused:", error)
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    survivor = agar.soup(0.5, 512, seed=1).step(500)
    print(np.array_equal(survivor, agar.soup(0.5, 512, engine="cpu", seed=1).step(500)))
print("warned:", caught[0].message)
"""
    printed = python("-c", script, env={"AGAR_FAULT": "hardware,lost-device"}).stdout
    assert printed.count("refused:") == 2
    assert "True\nwarned:" in printed
