// A hash of each bit plane of each tile of 256 × 256 cells, as src/space/tile_hash.rs defines it.
// An invocation takes one column of texels in one strip of rows, and adds that to its tile's sums.

struct HashTask {
    // The first tile, and how many there are.
    origin: vec2<u32>,
    count: vec2<u32>,
}

@group(1) @binding(0) var<uniform> task: HashTask;
// Two for each plane of each tile, row by row.
@group(1) @binding(1) var<storage, read_write> sums: array<atomic<u32>>;

const SIDE: u32 = 256u;
const TILE_TEXELS: u32 = SIDE / 128u;
const STRIP_ROWS: u32 = 64u;

fn scramble(words: vec4<u32>) -> vec4<u32> {
    var mixed = (words ^ (words >> vec4(16u))) * 0x7feb352du;
    mixed = (mixed ^ (mixed >> vec4(15u))) * 0x846ca68bu;
    return mixed ^ (mixed >> vec4(16u));
}

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let column = task.origin.x * TILE_TEXELS + id.x;
    if id.x >= task.count.x * TILE_TEXELS || column >= board.texels {
        return;
    }
    let top = task.origin.y * SIDE + id.y * STRIP_ROWS;
    let end = min(top + STRIP_ROWS, board.end_row);
    let tile = id.y * STRIP_ROWS / SIDE * task.count.x + id.x / TILE_TEXELS;
    let in_row = vec4(1u, 2u, 3u, 4u) + id.x % TILE_TEXELS * 4u;
    for (var plane = 0u; plane < PLANES; plane++) {
        var plain = vec4(0u);
        var rotated = vec4(0u);
        for (var y = top; y < end; y++) {
            let keys = scramble(in_row + y % SIDE * (SIDE / 32u)) | vec4(1u);
            let mixed = scramble(fetch(column, stored(y), plane));
            plain += mixed * keys;
            rotated += ((mixed << vec4(16u)) | (mixed >> vec4(16u))) * keys;
        }
        let first = 2u * (tile * PLANES + plane);
        atomicAdd(&sums[first], plain.x + plain.y + plain.z + plain.w);
        atomicAdd(&sums[first + 1u], rotated.x + rotated.y + rotated.z + rotated.w);
    }
}
