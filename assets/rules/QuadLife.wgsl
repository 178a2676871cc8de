//! Life of four species: a newborn cell takes after most of its three parents. If they all
//! differ, it is of the fourth kind.
const STATES = 5u;
//@ state 1 red #ff6a55
//@ state 2 blue #46b4ff
//@ state 3 green #5fd878
//@ state 4 yellow #ffd84d

fn next() -> u32 {
    let own = cell(0, 0);
    let live = 8u - neighbours(0u);
    if own != 0u {
        return select(0u, own, live == 2u || live == 3u);
    }
    if live != 3u {
        return 0u;
    }
    var absent = 0u;
    for (var species = 1u; species <= 4u; species++) {
        if neighbours(species) >= 2u {
            return species;
        }
        if neighbours(species) == 0u {
            absent = species;
        }
    }
    return absent;
}
