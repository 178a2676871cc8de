// A rule of range 1 by its decision diagram, whose entries are `rule`. The twin of
// cpu/general/lookup.rs. Four cells, 8 apart, go through the diagram together.
//
// After this text comes `fn look_up(above, own, below, first) -> vec4u`, which follows the inputs.

const KEEP = 256u;
const LOWEST = vec4u(0x01010101u);

// The states of cells `first`, `first` + 8, + 16 and + 24.
fn four_cells(word: Word, first: u32) -> vec4u {
    let low = ((word.low >> vec4u(first)) & LOWEST) << vec4u(0u, 1u, 2u, 3u);
    let high = ((word.high >> vec4u(first)) & LOWEST) << vec4u(4u, 5u, 6u, 7u);
    return (vec4u(any_plane(low | high)) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
}

fn follow(nodes: vec4u, word: Word, first: u32) -> vec4u {
    let at = nodes + four_cells(word, first);
    return vec4u(vec4i(rule[at.x], rule[at.y], rule[at.z], rule[at.w]));
}

fn row_occupied(row: Row) -> u32 {
    return occupied(row.west) | occupied(row.centre) | occupied(row.east);
}

fn next(above: Row, own: Row, below: Row) -> Word {
    var word = Word();
    if !FILLS_EMPTY_SPACE && (row_occupied(above) | row_occupied(own) | row_occupied(below)) == 0u {
        return word;
    }
    for (var first = 0u; first < 8u; first++) {
        let results = look_up(above, own, below, first);
        // KEEP has no bit in its lowest byte.
        let states = (results & vec4u(255u)) | (results / KEEP * four_cells(own.centre, first));
        let bytes = vec4u(any_plane(states << vec4u(0u, 8u, 16u, 24u)));
        word.low |= ((bytes >> vec4u(0u, 1u, 2u, 3u)) & LOWEST) << vec4u(first);
        word.high |= ((bytes >> vec4u(4u, 5u, 6u, 7u)) & LOWEST) << vec4u(first);
    }
    return word;
}

