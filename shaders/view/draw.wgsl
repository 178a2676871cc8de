// Draws a picture of the board. Each pixel looks up its own sample, so a frame costs the
// window's pixels and not the board's cells.

// Nothing here is a position on the board, which an f32 could not hold. Places are in samples
// from the picture's first, or in pixels from the middle of the view.
struct View {
    // The middle of the view: its pixel, and its place as a whole sample and a fraction.
    centre_pixel: vec2<f32>,
    centre_sample: vec2<f32>,
    centre_fraction: vec2<f32>,
    // Along the board's own axes, which are slanted on hexagons.
    samples_per_pixel: vec2<f32>,
    // The board's edges, in pixels along its axes. An axis with none has the least and greatest f32.
    board_start: vec2<f32>,
    board_end: vec2<f32>,
    // On a tiled torus, the samples in one turn and those before the seam. Neither need be whole.
    period: vec2<f32>,
    seam: vec2<f32>,
    // The picture's size.
    samples: vec2<f32>,
    // From the middle of the view to that of the dish, in pixels.
    to_dish: vec2<f32>,
    // A sample's share of the texture, which is larger than the picture.
    texel: vec2<f32>,
    // On a map, a pixel looks at the samples this near.
    map_reach: vec2<f32>,
    outside: vec4<f32>,
    ground: vec4<f32>,
    // What stands out from the background, for glints on the rim; and how strong outlines are.
    ink: vec4<f32>,
    // The colour of grid lines, and how strong they are.
    grid: vec4<f32>,
    // A live cell's colour; and how far densities have gone from their share of that to their tone's.
    live: vec4<f32>,
    // The colour of activity.
    accent: vec4<f32>,
    // The middle cell's place, modulo 10; and how much of the ink a line after each tenth cell has.
    among_ten: vec2<f32>,
    tenth_line: f32,
    icon_side: f32,
    dish_radius: f32,
    // Pixels from one cell's centre to the next.
    scale: f32,
    // How far the cells have changed from their last tone to their new one.
    blend: f32,
    // 1 if no picture lies under this one.
    is_lowest: u32,
}

@group(0) @binding(0) var<uniform> view: View;
// As `Shading::tones` gives it.
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var palette: texture_2d<f32>;
@group(0) @binding(3) var smoothly: sampler;
// Sixteen to a row.
@group(0) @binding(4) var icons: texture_2d<f32>;

// src/view/layer.rs sets the switches FAR, MAP, FILLS, SMOOTH, STATES, ICONS, DETAILED, GROUPS, HEX,
// TRIANGLES, DISH, TILED and SRGB. They are constants because a software driver runs both arms of every branch.
const ROW_HEIGHT: f32 = 0.8660254;
const MARK: vec3<f32> = vec3(1.0, 0.16, 0.36);

fn colour_of(tone: f32) -> vec3<f32> {
    return textureLoad(palette, vec2(i32(tone * 255.0 + 0.5), 0), 0).rgb;
}

// The colour of a cell at a point that is so far `from_centre`.
fn face_of(tone: f32, from_centre: vec2<f32>) -> vec3<f32> {
    if !ICONS { return colour_of(tone); }
    let upright = select(from_centre, vec2(from_centre.x - 0.5 * from_centre.y, ROW_HEIGHT * from_centre.y), HEX);
    let within = clamp((upright + 0.5) * view.icon_side, vec2(0.5), vec2(view.icon_side - 0.5));
    let state = u32(tone * 255.0 + 0.5);
    let at = vec2<f32>(vec2(state % 16u, state / 16u)) * view.icon_side + within;
    return textureSampleLevel(icons, smoothly, at / vec2<f32>(textureDimensions(icons)), 0.0).rgb;
}

// From a point within a unit square of the sheared board, the step to the nearest hexagon.
// The twin of `Lattice::cell_at`.
fn nearest_hexagon(from_centre: vec2<f32>) -> vec2<f32> {
    let along = from_centre - 0.5 * from_centre.yx;
    let far = abs(along);
    return select(vec2(0.0), sign(along), vec2(far.x > 0.5 && far.x >= far.y, far.y > 0.5 && far.y > far.x));
}

// How far a point is from a triangle's centre towards its tip: ±0.5 at the tip and the base.
fn towards_tip(cell: vec2<f32>, down: f32) -> f32 {
    return select(down, -down, fract(0.5 * dot(cell + view.among_ten, vec2(1.0))) > 0.25);
}

// For each pair of a cell's opposite sides, how far a point is towards one: ±0.5 is on it.
fn towards_sides(from_centre: vec2<f32>) -> vec3<f32> {
    if HEX {
        return vec3(from_centre - 0.5 * from_centre.yx, 0.5 * (from_centre.x + from_centre.y));
    }
    return vec3(from_centre, 0.0);
}

// How much of a line `width` pixels wide covers a point that is so far `towards` it.
fn line(towards: vec3<f32>, width: f32) -> f32 {
    let distance = 0.5 - max(max(towards.x, towards.y), towards.z);
    return clamp(1.4 * (1.0 - distance * view.scale / width), 0.0, 1.0);
}

fn sample_at(at: vec2<i32>) -> vec4<f32> {
    return textureLoad(picture, clamp(at, vec2(0), vec2<i32>(view.samples) - 1), 0);
}

// The colour of the highest tone, or of the strongest state.
fn brightest_near(place: vec2<f32>) -> vec3<f32> {
    let low = vec2<i32>(clamp(place - view.map_reach, vec2(0.0), view.samples));
    let high = vec2<i32>(clamp(place + view.map_reach + 1.0, vec2(0.0), view.samples));
    var best = vec2(0.0);
    for (var y = low.y; y < high.y; y++) {
        for (var x = low.x; x < high.x; x++) {
            let sample = textureLoad(picture, vec2(x, y), 0).rg;
            if select(sample.r > best.r, sample.g > best.g, STATES) { best = sample; }
        }
    }
    return mix(view.ground.rgb, colour_of(best.r), select(1.0, best.g, STATES));
}

// Of the three sides nearest to a point, those that part the cell from another unit.
fn outer_sides(at: vec2<i32>, sample: vec4<f32>, towards: vec3<f32>) -> vec3<bool> {
    let step = vec3<i32>(sign(towards));
    return vec3(
        any(sample_at(at + vec2(step.x, 0)).ra != sample.ra),
        any(sample_at(at + vec2(0, step.y)).ra != sample.ra),
        HEX && any(sample_at(at + step.zz).ra != sample.ra),
    );
}

fn round_the_torus(place: vec2<f32>) -> vec2<f32> {
    let near = place - floor(place / view.period) * view.period;
    // The last sample before the seam may reach past the board, and that part is skipped.
    return near + select(vec2(0.0), ceil(view.seam) - view.seam, near >= view.seam);
}

// Shades the agar towards its edge, and puts a glass rim and its shadow round it.
fn in_dish(cells: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    let from_centre = pixel - view.to_dish;
    let distance = length(from_centre);
    let inner = view.dish_radius + 0.8 * view.scale;
    let width = max(3.0, 0.035 * view.dish_radius);
    let across = (distance - inner) / width;
    let light = dot(from_centre, vec2(-0.6, -0.8)) / max(distance, 1.0);

    let depth = min(distance / inner, 1.0);
    let meniscus = depth * depth * depth * depth;
    let agar = cells * (1.0 - 0.3 * meniscus * meniscus) + view.ink.rgb * 0.04 * (1.0 - depth * depth);
    let walls = abs(2.0 * clamp(across, 0.0, 1.0) - 1.0);
    let glint = light * light * light * light * (0.3 + 0.15 * light);
    let glass = mix(view.outside.rgb, view.ink.rgb, 0.1 + walls * walls * walls * (0.22 + glint) + 0.25 * glint);
    let table = view.outside.rgb * (1.0 - 0.35 * clamp(1.0 - (across - 1.0) / 2.0, 0.0, 1.0));
    return mix(mix(agar, glass, clamp(across * width + 0.5, 0.0, 1.0)), table, clamp((across - 1.0) * width + 0.5, 0.0, 1.0));
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn shade(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = position.xy - view.centre_pixel;
    // In pixels along the board's axes.
    var along = pixel;
    if HEX {
        along = vec2(pixel.x + 0.5 * pixel.y / ROW_HEIGHT, pixel.y / ROW_HEIGHT);
    }
    if TRIANGLES {
        along.y /= 2.0 * ROW_HEIGHT;
    }
    // In samples from the one in the middle of the view.
    let near = along * view.samples_per_pixel + view.centre_fraction;
    var whole = floor(near);
    var place = view.centre_sample + near;
    if !FAR {
        // A cell is on the board, and in the picture, if its centre is.
        if HEX {
            whole += nearest_hexagon(near - whole - 0.5);
        }
        if TRIANGLES {
            let from_centre = near - whole - 0.5;
            whole.x += sign(from_centre.x) * f32(abs(from_centre.x) > 0.5 - towards_tip(whole, from_centre.y));
        }
        along = (whole + 0.5 - view.centre_fraction) * view.scale;
        place = view.centre_sample + whole + 0.5;
    }
    if TILED {
        place = round_the_torus(place);
    }
    let on_board = FILLS || (all(along >= view.board_start) && all(along < view.board_end));
    let is_pictured = FILLS || (on_board && all(place >= vec2(0.0)) && all(place < view.samples));
    if on_board && !is_pictured && view.is_lowest == 0u {
        discard;
    }
    let inside = select(clamp(place, vec2(0.5), view.samples - 0.5), place, FILLS);

    var colour: vec3<f32>;
    if MAP {
        colour = brightest_near(place);
    } else if SMOOTH {
        let sample = select(vec4(0.0), textureSampleLevel(picture, smoothly, inside * view.texel, 0.0), is_pictured);
        colour = mix(mix(view.ground.rgb, view.live.rgb, sample.a), colour_of(sample.r), view.live.a);
        colour = mix(colour, view.accent.rgb, min(1.6 * sample.g, 1.0) * view.live.a);
        colour = mix(colour, MARK, min(3.0 * sample.b, 1.0));
    } else {
        let at = vec2<i32>(inside);
        let sample = select(vec4(0.0), sample_at(at), is_pictured);
        colour = face_of(sample.r, near - whole - 0.5);
        if STATES {
            colour = mix(view.ground.rgb, colour, sample.g);
        }
        if DETAILED {
            colour = mix(face_of(sample.g, near - whole - 0.5), colour, view.blend);
        }
        // A differing cell is bright if it is alive on this side, and dim if it is dead.
        colour = mix(colour, MARK, sample.b * select(0.4, 0.9, sample.a > 0.0));
        if DETAILED {
            var towards = towards_sides(near - whole - 0.5);
            if TRIANGLES {
                let tip = towards_tip(whole, towards.y);
                let distances = ROW_HEIGHT * vec2(0.5 - tip - abs(towards.x), 1.0 + 2.0 * tip);
                towards = vec3(max(0.5 - distances, vec2(0.0)), 0.0);
            }
            let width = 0.9 + view.scale / 96.0;
            var lined = mix(colour, view.grid.rgb, line(abs(towards), width) * view.grid.a);
            if !HEX && !TRIANGLES {
                let tenths = fract((near + view.among_ten) / 10.0) - 0.5;
                let bold = line(vec3(10.0 * abs(tenths) - 4.5, 0.0), width) * view.grid.a;
                lined = mix(lined, mix(view.grid.rgb, view.ink.rgb, view.tenth_line), bold);
            }
            if GROUPS {
                // A group has an outline in a stronger shade of its colour, and no lines within.
                let outer = select(vec3(0.0), abs(towards), outer_sides(at, sample, towards));
                let outlined = mix(colour, view.ink.rgb, 0.3 * line(outer, 1.8 * width) * view.ink.a);
                colour = select(lined, outlined, sample.a > 1.5 / 255.0);
            } else {
                colour = lined;
            }
        }
    }

    if DISH {
        colour = in_dish(colour, pixel);
    } else {
        colour = select(view.outside.rgb, colour, on_board);
    }
    if SRGB {
        colour = select(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, colour < vec3(0.04045));
    }
    return vec4(colour, 1.0);
}
