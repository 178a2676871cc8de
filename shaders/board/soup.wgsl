// Fills the back texture with a soup, a texel an invocation. The twin of src/space/soup.rs.

struct SoupTask {
    keys: vec2<u32>,
    // The density in units of 2^-24.
    threshold: u32,
    first_row: u32,
}

@group(1) @binding(0) var<uniform> task: SoupTask;

const DIGITS: u32 = 24u;

fn stir(seed: vec4<u32>) -> vec4<u32> {
    var x = (seed ^ (seed >> vec4(16u))) * 0x85ebca6bu;
    x = (x ^ (x >> vec4(13u))) * 0xc2b2ae35u;
    return x ^ (x >> vec4(16u));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let y = task.first_row + id.y;
    if id.x >= board.texels || y >= board.end_row {
        return;
    }
    let x = id.x * 128u + vec4(0u, 32u, 64u, 96u);
    let inner = stir(vec4(y ^ task.keys.x));
    let outer = stir(inner + task.keys.y);
    var cells = vec4(select(0u, 0xffffffffu, task.threshold >> DIGITS != 0u));
    for (var digit = countTrailingZeros(task.threshold); digit < DIGITS; digit++) {
        let random = stir(stir(x + digit + inner) ^ outer);
        cells = select(cells & random, cells | random, ((task.threshold >> digit) & 1u) == 1u);
    }
    store(id.x, stored(y), 0u, cells & inside(id.x, y));
    for (var plane = 1u; plane < PLANES; plane++) {
        store(id.x, stored(y), plane, vec4(0u));
    }
}
