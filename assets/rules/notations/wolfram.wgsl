
// Each row draws the next beneath it. The background is full in every second row, so there the
// cells that are dead get state 2.
const STATES = 3u;
//@ state 1 alive, in an empty row
//@ state 2 dead, in a full row

fn next() -> u32 {
    let above = vec3(cell(-1, -1), cell(0, -1), cell(1, -1));
    let others = cell(-1, 0) | cell(1, 0) | cell(-1, 1) | cell(0, 1) | cell(1, 1);
    if cell(0, 0) != 0u || others != 0u {
        return cell(0, 0);
    }
    let live = dot(vec3u(above == vec3(1u)), vec3(4u, 2u, 1u));
    let dead = dot(vec3u(above == vec3(2u)), vec3(4u, 2u, 1u));
    if dead == 0u && ((NUMBER >> live) & 1u) == 0u {
        return 2u;
    }
    return u32(live == 0u && ((NUMBER >> (7u - dead)) & 1u) == 1u);
}
