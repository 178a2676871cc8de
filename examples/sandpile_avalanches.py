"""Drops grains on a critical sandpile, one at a time. The avalanches come in all sizes."""

import numpy as np

import agar

SIDE = 48


def avalanche(pile: agar.Board) -> int:
    """Steps until nothing topples, and returns how many topplings there were."""
    size = 0
    while toppling := int((np.asarray(pile) // 4).sum()):
        size += toppling
        pile.step()
    return size


rng = np.random.default_rng(3)
pile = agar.Board(rng.integers(4, 8, (SIDE, SIDE)), rule="Sandpile")
avalanche(pile)

sizes = []
for y, x in rng.integers(SIDE, size=(2000, 2)):
    pile[y, x] += 1
    sizes.append(avalanche(pile))

print(f"{np.asarray(pile).mean():.2f} grains a cell")
counts, bounds = np.histogram(sizes, bins=[1, 10, 100, 1000, 10**6])
for count, least in zip(counts, bounds, strict=False):
    print(f"from {least} topplings: {count}")
