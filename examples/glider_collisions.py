"""What two gliders make when they meet head on or at right angles."""

from collections import Counter
from itertools import product

import agar

glider = agar.Pattern("bo$2bo$3o!")  # It flies down and to the right.
first = glider.shift(-12, -12)
outcomes: Counter[str] = Counter()

for turns, phase, lane, delay in product((1, 2), range(4), range(-8, 9), range(8, 17)):
    second = glider.step(phase).shift(lane - delay, -delay).turn(turns)
    pair = first + second
    starts_apart = pair.step(4) == first.step(4) + second.step(4)
    if starts_apart and pair.step(120) != first.step(120) + second.step(120):
        left = pair.fate().counts
        outcomes[", ".join(f"{count} {name}" for name, count in left.items()) or "nothing"] += 1

for outcome, count in outcomes.most_common():
    print(f"{count:4} × {outcome}")
