// The board of a rule table, of Larger than Life or of a rule with marks: up to 8 bit planes, laid
// out as `Cells` are on the host. The constant PLANES comes before this text.

struct Task {
    size: vec2u,
    // The rows that this dispatch makes.
    top: u32,
    bottom: u32,
    // Words in one plane of one row.
    stride: u32,
    wraps: u32,
    // Which of a rule's turns makes this generation.
    turn: u32,
    unused: u32,
}

@group(0) @binding(0) var<uniform> task: Task;
@group(0) @binding(1) var<storage, read> board: array<u32>;

// 32 cells side by side, with a component for each plane.
struct Word {
    low: vec4u,
    high: vec4u,
}

fn plane_word(column: u32, y: u32, plane: u32) -> u32 {
    if plane >= PLANES { return 0u; }
    return board[(y * PLANES + plane) * task.stride + column];
}

fn load(column: u32, y: u32) -> Word {
    return Word(
        vec4u(plane_word(column, y, 0u), plane_word(column, y, 1u), plane_word(column, y, 2u), plane_word(column, y, 3u)),
        vec4u(plane_word(column, y, 4u), plane_word(column, y, 5u), plane_word(column, y, 6u), plane_word(column, y, 7u)),
    );
}

fn any_plane(planes: vec4u) -> u32 {
    return planes.x | planes.y | planes.z | planes.w;
}

// The cells whose state is not 0.
fn occupied(word: Word) -> u32 {
    return any_plane(word.low | word.high);
}

fn in_state(word: Word, state: u32) -> u32 {
    let low = vec4u() - ((vec4u(state) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u));
    let high = vec4u() - ((vec4u(state) >> vec4u(4u, 5u, 6u, 7u)) & vec4u(1u));
    return ~any_plane((word.low ^ low) | (word.high ^ high));
}

