// A History rule, 32 cells at a time. cpu/general/history.rs is its twin, and explains the planes.
//
// After this text come two functions of `above`, `own` and `below`: `plain_rule`, which is what the
// rule makes of the live cells, and `beside_a_wall`.

fn walls(word: Word) -> u32 {
    return word.low.y & word.low.z;
}

// The ones and the twos of a + b + c.
fn add(a: u32, b: u32, c: u32) -> vec2u {
    return vec2u(a ^ b ^ c, (a & b) | (c & (a ^ b)));
}

fn row_sum(row: Row) -> vec2u {
    return add(row.west.low.x, row.centre.low.x, row.east.low.x);
}

fn life(above: Row, own: Row, below: Row) -> u32 {
    let a = row_sum(above);
    let b = row_sum(own);
    let c = row_sum(below);
    let low = add(a.x, b.x, c.x);
    let high = add(a.y, b.y, c.y);
    // With the cell itself, the block has 3, or has 4 and the cell is alive.
    let one_pair = (low.y ^ high.x) & ~high.y;
    let two_pairs = ~(low.y ^ high.x) & (high.y ^ low.y);
    return (low.x & one_pair) | (~low.x & two_pairs & own.centre.low.x);
}

fn either(if_clear: u32, if_set: u32, bits: u32) -> u32 {
    return (if_clear & ~bits) | (if_set & bits);
}

fn next(above: Row, own: Row, below: Row) -> Word {
    let alive = own.centre.low.x;
    let middle = own.centre.low.y;
    let high = own.centre.low.z;
    let barred = either(middle & high, beside_a_wall(above, own, below), alive);
    let lives = plain_rule(above, own, below) & ~barred;
    let is_marked = high | (alive & middle);
    let is_start = high & alive;
    let next_middle = either((middle & high) | (~is_marked & (alive | middle)), is_marked & ~is_start, lives);
    return Word(vec4u(lives, next_middle, either(is_marked, is_start, lives), 0u), vec4u());
}

