// A rule table by its decision diagram. The twin of src/engine/cpu/kernel/lookup.rs.
// Four cells of a word, 8 bits apart, go through the diagram together.

// The diagram's entries, and then its ROOTS roots.
@group(2) @binding(0) var<storage, read> diagram: array<u32>;

const KEEP = 256u;
const LOWEST = vec4u(0x01010101u);

// 32 cells, with a component for each plane.
struct Word {
    low: vec4u,
    high: vec4u,
}

fn any_plane(planes: vec4u) -> u32 {
    return planes.x | planes.y | planes.z | planes.w;
}

// The states in bits `first`, `first` + 8, + 16 and + 24.
fn four_cells(word: Word, first: u32) -> vec4u {
    let low = ((word.low >> vec4u(first)) & LOWEST) << vec4u(0u, 1u, 2u, 3u);
    let high = ((word.high >> vec4u(first)) & LOWEST) << vec4u(4u, 5u, 6u, 7u);
    return (vec4u(any_plane(low | high)) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
}

fn follow(nodes: vec4u, word: Word, first: u32) -> vec4u {
    let at = nodes + four_cells(word, first);
    return vec4u(diagram[at.x], diagram[at.y], diagram[at.z], diagram[at.w]);
}

// The next states of the cells in `inputs[OWN]`. With `is_empty`, they are known to be 0.
fn looked_up(inputs: array<Word, INPUTS>, is_empty: bool) -> Word {
    var word = Word();
    for (var first = 0u; first < 8u && !is_empty; first++) {
        var states = four_cells(inputs[OWN], first);
        // An earlier root overwrites what a later one has said.
        for (var root = 1u; root <= ROOTS; root++) {
            var nodes = vec4u(diagram[arrayLength(&diagram) - root]);
            //@ FOLLOW
            // KEEP has no bit in its lowest byte.
            states = (nodes & vec4u(255u)) | (nodes / KEEP * states);
        }
        let bytes = vec4u(any_plane(states << vec4u(0u, 8u, 16u, 24u)));
        word.low |= ((bytes >> vec4u(0u, 1u, 2u, 3u)) & LOWEST) << vec4u(first);
        word.high |= ((bytes >> vec4u(4u, 5u, 6u, 7u)) & LOWEST) << vec4u(first);
    }
    return word;
}
