// A kernel for boards that are too small to give every invocation a tall tile to march down.
//
// Several invocations share a tile, one below the other. Each keeps ROWS rows in its registers, with
// their halos, for all DEPTH generations, and swaps its end rows with its neighbours before each. So
// the DEPTH extra rows above and below are paid for once a stack, and not once an invocation.
//
//     invocation 0    DEPTH rows above the tile; what is false comes in by a row a generation
//     invocation 1    ...
//     ...             the tile
//     the last        DEPTH rows below it, or a few more
//
// The rule reaches one cell. A workgroup has as many stacks as fit. What passes from one to the next does no harm.

const DEPTH = SPREAD;

// Each word of each invocation's first row, and then of its last. An odd length spreads them over the banks.
var<workgroup> ends: array<array<u32, 2u * ROW_WORDS + 1u>, WORKGROUP>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) local: u32) {
    let height = (band.tile_rows + 2u * u32(DEPTH) + ROWS - 1u) / ROWS;
    let stacks = WORKGROUP / height;
    var tile = tile_at(i32(workgroup.x * stacks + local / height));
    tile.rows = select(0u, tile.rows, local / height < stacks);
    let x = tile.column * 128;
    let y = i32(tile.top + local % height * ROWS) - DEPTH;
    var row = row_going_round(y);
    let above = max(local, 1u) - 1u;
    let below = min(local + 1u, WORKGROUP - 1u);
    //@ LOAD
    for (var generation = 0u; generation < u32(DEPTH); generation++) {
        //@ GENERATION
    }
    //@ STORE
}
