"""The Ising magnet loses its order at a temperature of 2.27. Lars Onsager found how it does."""

import numpy as np

import agar

for temperature in (1.5, 2.0, 2.2, 2.4, 3.0):
    magnet = agar.Board(
        np.ones((256, 256)),
        "IsingModel",
        edges="wrap",
        seed=4,
        parameters={"temperature": temperature},
    )
    magnet.step(2000)
    samples = [abs(2 * magnet.step(20).population / 256**2 - 1) for _ in range(50)]
    exact = max(1 - np.sinh(2 / temperature) ** -4, 0) ** (1 / 8)
    print(f"T = {temperature}: magnetisation {np.mean(samples):.3f}, in theory {exact:.3f}")
