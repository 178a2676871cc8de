// Counts the population. An invocation takes one column of texels in one band of rows.
// Each band has its own total, since the whole board's can pass 32 bits.

struct PopulationTask {
    first_row: u32,
    band_rows: u32,
}

@group(1) @binding(0) var<uniform> task: PopulationTask;
@group(1) @binding(1) var<storage, read_write> totals: array<atomic<u32>>;

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= board.texels {
        return;
    }
    var counts = vec4(0u);
    let top = task.first_row + id.y * task.band_rows;
    let end = min(top + task.band_rows, board.end_row);
    for (var y = top; y < end; y++) {
        counts += countOneBits(occupied(id.x, stored(y)));
    }
    atomicAdd(&totals[id.y], counts.x + counts.y + counts.z + counts.w);
}
