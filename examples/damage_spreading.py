"""How far one flipped cell spreads, under an orderly rule, under Life and under a chaotic rule."""

import numpy as np

import agar

boards = np.random.default_rng(2).integers(0, 2, (200, 64, 64))
damaged = boards.copy()
damaged[:, 32, 32] ^= 1

for rule in ("B5678/S45678", "B3/S23", "B34/S34"):
    clean, flipped = agar.evolve(np.stack([boards, damaged]), 100, rule, "wrap")
    print(f"{rule}: {(clean != flipped).sum(axis=(1, 2)).mean():.1f} cells differ")
