//! Trees grow, lightning strikes, and fire spreads.
//! After Barbara Drossel and Franz Schwabl.
const STATES = 3u;
const GROUND = 0u; //@ state 0 ground #14100c
const TREE = 1u;   //@ state 1 tree #2f9150
const FIRE = 2u;   //@ state 2 fire #ffb030

//@ range growth 0.0001 0.2
override growth: f32 = 0.01;
//@ range lightning 0.0000001 0.01
override lightning: f32 = 0.00001;

fn next() -> u32 {
    let own = cell(0, 0);
    if own == GROUND && chance(growth, 0u) {
        return TREE;
    }
    if own == TREE {
        let is_struck = chance(lightning, 0u);
        let burns = is_struck || neighbours(FIRE) > 0u;
        return select(TREE, FIRE, burns);
    }
    return GROUND;
}
