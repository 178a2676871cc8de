// What the kernels that step or survey an Entropy board share. One of their functions is called
// by a `kernel`, which comes last.

@group(0) @binding(1) var units: texture_storage_2d<r32uint, read_write>;

// A dispatch calls its kernel with each index from `first` up to `end`.
struct Task {
    first: u32,
    end: u32,
    cools: u32,
    // The samples to move cells from or to, which are 2^level cells apart.
    x: u32,
    y: u32,
    width: u32,
    level: u32,
    // The units to look for.
    mask: u32,
    pattern: u32,
}

@group(1) @binding(0) var<uniform> task: Task;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if task.first + id.x < task.end {
        kernel(task.first + id.x);
    }
}

fn unit_at(cell: u32) -> u32 {
    return textureLoad(units, texel_of(cell)).x;
}
