//! Rock, paper, scissors: a cell is taken over by the kind that beats it, once enough of those are
//! around. The three chase each other into spirals.
const STATES = 3u;
//@ state 0 rock #27304f
//@ state 1 paper #f2e3c2
//@ state 2 scissors #d9534a

override needed: u32 = 3u; //@ range needed 1 5

fn next() -> u32 {
    let winner = (cell(0, 0) + 1u) % STATES;
    return select(cell(0, 0), winner, neighbours(winner) >= needed);
}
