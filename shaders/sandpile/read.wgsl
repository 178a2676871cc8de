// Copies a region to `data`. An invocation copies every plane of one word.

@compute @workgroup_size(32, 2)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= task.stride || id.y >= task.extent.y { return; }
    let x = min(32u * id.x, task.extent.x);
    let count = min(32u, task.extent.x - x);
    for (var first = 0u; first < task.planes; first += 4u) {
        let four = cells(task.corner + vec2u(x, id.y), count, first);
        for (var plane = first; plane < min(first + 4u, task.planes); plane++) {
            data[(id.y * task.planes + plane) * task.stride + id.x] = four[plane - first];
        }
    }
}
