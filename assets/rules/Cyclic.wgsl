//! David Griffeath's cyclic automaton: each colour eats the one before it. Droplets grow out of
//! the noise, and spirals out of those.
const STATES = 14u;
//@ state 0 #1b1440
//@ state 1 #2a2a7a
//@ state 2 #2a50a8
//@ state 3 #2480bd
//@ state 4 #2aaab8
//@ state 5 #5ccba0
//@ state 6 #a8e08a
//@ state 7 #f0eb8c
//@ state 8 #fbc564
//@ state 9 #f7934c
//@ state 10 #e85d4e
//@ state 11 #bd3560
//@ state 12 #822267
//@ state 13 #481857

override diagonals: bool = false;

fn next() -> u32 {
    let eater = (cell(0, 0) + 1u) % STATES;
    let sides = vec4(cell(0, -1), cell(-1, 0), cell(1, 0), cell(0, 1));
    let is_eaten = select(any(sides == vec4(eater)), neighbours(eater) > 0u, diagonals);
    return select(cell(0, 0), eater, is_eaten);
}
