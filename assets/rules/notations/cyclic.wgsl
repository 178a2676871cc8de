
// A cell takes the next state once enough of its neighbours have that.
fn next() -> u32 {
    let eater = (cell(0, 0) + 1u) % STATES;
    var count = 0u;
    for (var dy = -RANGE; dy <= RANGE; dy++) {
        for (var dx = -RANGE; dx <= RANGE; dx++) {
            if (dx != 0 || dy != 0) && (IS_SQUARE || abs(dx) + abs(dy) <= RANGE) {
                count += u32(cell(dx, dy) == eater);
            }
        }
    }
    return select(cell(0, 0), eater, count >= THRESHOLD);
}
