// An invocation owns TEXELS texels of each row of a tile, and marches down it. Each pair of rows that
// it loads goes through a copy of the rule's circuit for each generation, all in registers: a stage is
// fed the rows that the stage before it has just made, and trails it by the rule's reach. SPREAD extra
// rows above and below warm the stages up.
//
// The cells to the left and right come by one of two means, each with its own entry point:
// overlap.wgsl and shuffle.wgsl.

// `lanes` are the subgroup's ids of the invocations before and after this one.
fn march(tile: Tile, lanes: vec2<u32>) {
    let x = tile.column * 128;
    // `y` is the first of the rows being fed, and runs off the board; `row` goes round instead.
    var y = i32(tile.top) - SPREAD;
    var row = row_going_round(y);
    //@ STATE
    // Every invocation makes the same rounds, so that none is missing from a shuffle.
    for (var fed = 0u; fed < band.tile_rows + 2u * u32(SPREAD); fed += ROWS) {
        //@ ROWS
    }
}
