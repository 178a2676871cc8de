// Steps a rule of range 1. An invocation goes down ROWS rows of one word, and so loads each row
// about once. The family's `fn next(above: Row, own: Row, below: Row) -> Word` comes after this text.

// A word's cells, and those to the left and the right of each.
struct Row {
    west: Word,
    centre: Word,
    east: Word,
}

// `word`, with the cells of `other` from `bit` on added at `place`, which must leave just one.
fn with_cell(word: Word, other: Word, bit: u32, place: u32) -> Word {
    return Word(
        word.low | (((other.low >> vec4u(bit)) & vec4u(1u)) << vec4u(place)),
        word.high | (((other.high >> vec4u(bit)) & vec4u(1u)) << vec4u(place)),
    );
}

fn row_at(column: u32, position: i32) -> Row {
    var y = u32(position);
    if y >= task.size.y {
        if task.wraps == 0u { return Row(); }
        y = wrapped(position, task.size.y);
    }
    let last = task.size.x - 1u;
    let centre = load(column, y);
    var west = Word(centre.low << vec4u(1u), centre.high << vec4u(1u));
    var east = Word(centre.low >> vec4u(1u), centre.high >> vec4u(1u));
    if column > 0u || task.wraps != 0u {
        let x = min(32u * column - 1u, last);
        west = with_cell(west, load(x / 32u, y), x % 32u, 0u);
    }
    if column < last / 32u {
        east = with_cell(east, load(column + 1u, y), 0u, 31u);
    } else if task.wraps != 0u {
        east = with_cell(east, load(0u, y), 0u, last % 32u);
    }
    return Row(west, centre, east);
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let top = task.top + ROWS * id.y;
    if 32u * id.x >= task.size.x || top >= task.bottom { return; }
    var above = row_at(id.x, i32(top) - 1);
    var own = row_at(id.x, i32(top));
    for (var y = top; y < min(top + ROWS, task.bottom); y++) {
        let below = row_at(id.x, i32(y) + 1);
        store(id.x, y, next(above, own, below));
        above = own;
        own = below;
    }
}

