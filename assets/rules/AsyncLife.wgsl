//! Life in which a cell takes its turn only by chance. Below a rate of about 0.9 the soup never
//! settles, and grows into a labyrinth.
const STATES = 2u;

override rate: f32 = 0.5; //@ range rate 0 1

fn next() -> u32 {
    let live = neighbours(1u);
    let lives = live == 3u || (live == 2u && cell(0, 0) == 1u);
    return select(cell(0, 0), u32(lives), chance(rate, 0u));
}
