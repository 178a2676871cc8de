//! Sand pours from spouts, falls, and slides down heaps. Draw walls to catch it.
const STATES = 4u;
const AIR = 0u;   //@ state 0 air #10141f
const SAND = 1u;  //@ state 1 sand #f0c674
const WALL = 2u;  //@ state 2 wall #7b879c
const SPOUT = 3u; //@ state 3 spout #ff6a55

override flow: f32 = 0.2; //@ range flow 0 1

// The board is cut into blocks of 2 × 2 cells, in two ways that take turns. The four cells of a
// block all work out the same move, so no grain is lost or doubled.
fn moved() -> u32 {
    let place = parity().xy ^ parity().zz;
    let across = 1 - 2 * i32(place.x);
    let top = -i32(place.y);
    // This cell's column of the block, and the other, each from the top.
    let own = vec2(cell(0, top), cell(0, top + 1));
    let other = vec2(cell(across, top), cell(across, top + 1));

    let falls = own.x == SAND && own.y == AIR;
    if place.y == 0u {
        return select(cell(0, 0), AIR, falls || slides(own, other));
    }
    return select(cell(0, 0), SAND, falls || slides(other, own));
}

fn slides(heap: vec2u, beside: vec2u) -> bool {
    return heap.x == SAND && heap.y != AIR && all(beside == vec2(AIR));
}

fn next() -> u32 {
    let state = moved();
    return select(state, SAND, state == AIR && cell(0, -1) == SPOUT && chance(flow, 0u));
}
