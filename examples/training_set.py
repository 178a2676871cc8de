"""A training set: 10,000 random boards, with 11 generations of each, under four rules."""

import numpy as np

import agar

rng = np.random.default_rng(1)
starts = rng.random((10_000, 32, 32), np.float32) < 0.35
names = np.array(["B3/S23", "B36/S23", "B3678/S34678", "B2/S"])
labels = rng.integers(len(names), size=len(starts))

frames = agar.evolve(starts, 10, rule=names[labels], edges="wrap", history=True)

print(f"frames of shape {frames.shape}")
for label, name in enumerate(names):
    print(f"{name}: {frames[labels == label, -1].mean():.2f} alive at the end")
