// The populated share of square blocks of cells, a byte a block, for drawing from afar.
// An invocation takes four blocks side by side, which make one word of the result.

struct DensityTask {
    // The first block, and how many there are; across, both are in fours.
    origin: vec2<u32>,
    count: vec2<u32>,
    // A block is 2^level cells a side.
    level: u32,
    unused: u32,
}

@group(1) @binding(0) var<uniform> task: DensityTask;
@group(1) @binding(1) var<storage, read_write> shares: array<u32>;

const EACH: vec4<u32> = vec4(0u, 1u, 2u, 3u);

// For each of four word numbers, that word of the texel.
fn gather(texel: vec4<u32>, index: vec4<u32>) -> vec4<u32> {
    let odd = vec4(0u) - (index & vec4(1u));
    let upper = vec4(0u) - ((index >> vec4(1u)) & vec4(1u));
    let low = texel.xxxx ^ ((texel.xxxx ^ texel.yyyy) & odd);
    let high = texel.zzzz ^ ((texel.zzzz ^ texel.wwww) & odd);
    return low ^ ((low ^ high) & upper);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if any(id.xy >= task.count) {
        return;
    }
    let side = 1u << task.level;
    let x = ((task.origin.x + id.x) * 4u + EACH) * side;
    let top = (task.origin.y + id.y) * side;
    let bottom = min(top + side, board.end_row);
    let last_column = min((x.w + side - 1u) / 128u, board.texels - 1u);

    var counts = vec4(0u);
    if side <= 32u {
        // Each block is a field within one word, and all four are in one texel.
        let masks = vec4(low_bits(i32(side))) << (x % 32u);
        for (var y = top; y < bottom; y++) {
            counts += countOneBits(gather(occupied(last_column, stored(y)), x / 32u) & masks);
        }
    } else {
        // Each half of a texel lies within one block.
        for (var column = x.x / 128u; column <= last_column; column++) {
            var words = vec4(0u);
            for (var y = top; y < bottom; y++) {
                words += countOneBits(occupied(column, stored(y)));
            }
            let offset = column * 128u - x.x;
            counts += (words.x + words.y) * vec4<u32>(EACH == vec4(offset / side));
            counts += (words.z + words.w) * vec4<u32>(EACH == vec4((offset + 64u) / side));
        }
    }
    let share = (counts * 255u + side * side - 1u) >> vec4(2u * task.level);
    shares[id.y * task.count.x + id.x] = share.x | (share.y << 8u) | (share.z << 16u) | (share.w << 24u);
}
