//! Bacteria spread over the food in a dish, and starve by chance where they have eaten it all.
//! Their remains slowly become food again.
//@ lattice hexagonal
const STATES = 4u;
const BARE = 0u;    //@ state 0 bare agar #17130f
const FOOD = 1u;    //@ state 1 food #6b5524
const ALIVE = 2u;   //@ state 2 bacterium #b6f56a
const STARVED = 3u; //@ state 3 starved #2f6b58

override spread: f32 = 0.3;     //@ range spread 0 1
override starvation: f32 = 0.2; //@ range starvation 0 1
override decay: f32 = 0.05;     //@ range decay 0.001 1
override feeding: f32 = 0.008;  //@ range feeding 0.0001 0.1

fn next() -> u32 {
    switch cell(0, 0) {
        case BARE: { return select(BARE, FOOD, chance(feeding, 0u)); }
        case FOOD: { return select(FOOD, ALIVE, neighbours(ALIVE) > 0u && chance(spread, 0u)); }
        case ALIVE: { return select(ALIVE, STARVED, neighbours(FOOD) == 0u && chance(starvation, 0u)); }
        default: { return select(STARVED, BARE, chance(decay, 0u)); }
    }
}
