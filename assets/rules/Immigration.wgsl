//! Don Woods's Life of two species: a newborn cell takes after most of its three parents.
const STATES = 3u;
const RED = 1u;  //@ state 1 red #ff6a55
const BLUE = 2u; //@ state 2 blue #46b4ff

fn next() -> u32 {
    let own = cell(0, 0);
    let live = neighbours(RED) + neighbours(BLUE);
    if own != 0u {
        return select(0u, own, live == 2u || live == 3u);
    }
    let most = select(BLUE, RED, neighbours(RED) >= 2u);
    return select(0u, most, live == 3u);
}
