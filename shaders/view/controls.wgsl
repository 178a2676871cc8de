// Draws egui's triangles. src/app/display/controls.rs sets SRGB.

// Clip space's units in a point.
@group(0) @binding(0) var<uniform> scale: vec4f;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var filtered: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
    @location(1) colour: vec4f,
}

@vertex
fn corners(@location(0) point: vec2f, @location(1) place: vec2f, @location(2) colour: vec4f) -> Corner {
    return Corner(vec4(point * scale.xy + vec2(-1.0, 1.0), 0.0, 1.0), place, colour);
}

@fragment
fn tint(corner: Corner) -> @location(0) vec4f {
    let colour = corner.colour * textureSampleLevel(image, filtered, corner.place, 0.0);
    if SRGB {
        let curve = pow((colour.rgb + 0.055) / 1.055, vec3(2.4));
        return vec4(select(curve, colour.rgb / 12.92, colour.rgb < vec3(0.04045)), colour.a);
    }
    return colour;
}
