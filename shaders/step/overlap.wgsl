// The entry point of march.wgsl in which each invocation works alone, with a halo.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < band.tiles {
        march(tile_at(i32(id.x)), vec2(0u));
    }
}
