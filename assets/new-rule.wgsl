//! Conway's Life. Change a number, and the board follows.
const STATES = 2u;

fn next() -> u32 {
    let live = neighbours(1u);
    let lives = live == 3u || (live == 2u && cell(0, 0) == 1u);
    return u32(lives);
}
