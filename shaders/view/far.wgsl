
// The part of tones.wgsl that is for blocks of cells with states.
//
// First a gauge is taken from some samples of the picture. Its texels are:
//
//     0          the ramp's two ends; the tone at its low end; and how strongly activity glows
//     1 to 25    the rarity of that state, or for the last of all higher ones: 4 if each block has it

const GAUGED = 2048u;
// With fewer occupied samples than this, nothing is known of the picture.
const TOO_FEW = 32u;
// A narrower ramp would show mostly the rounding of shares.
const NARROWEST = 12u;
// As in src/view/tones.rs and src/space/presence.rs.
const USUAL_RAMP = vec2(1u, 140u);
const THINNEST_TONE = 51u;
const LISTED = 24u;

// A block's population in 255ths of its cells, rounded up.
fn share_at(at: vec2i) -> u32 {
    let count = value_at(at);
    if job.log_area == 0u { return count; }
    // The product must fit in 32 bits.
    let kept = min(job.log_area, 24u);
    let reduced = (less(count, 1u) >> min(job.log_area - kept, 31u)) + min(count, 1u);
    return (255u * reduced + (1u << kept) - 1u) >> kept;
}

// A block's share at each of the six beats, in four bits, and then its heat. Whatever has a period
// of 1, 2, 3 or 6 has the same share whenever a beat comes round, and so stays cold.
fn watch(at: vec2i, share: u32) -> vec4u {
    let trace = past(past_traces, at) * job.has_traces;
    var beats = trace.x | (trace.y << 8u) | (trace.z << 16u);
    let before = (beats >> (4u * job.beat)) & 15u;
    let now = 1u + share % 15u;
    var heat = trace.w;
    if before != 0u && job.elapsed > 0u {
        heat = select(heat * 7u / 8u, heat + (258u - heat) / 4u, before != now);
    }
    beats ^= (before ^ now) << (4u * job.beat);
    return vec4((vec3(beats) >> vec3(0u, 8u, 16u)) & vec3(255u), heat);
}

// The golden ratio keeps the gauged samples out of step with any pattern.
fn gauged(index: u32) -> vec2i {
    let size = vec2u(job.size);
    return vec2i(vec2u((((index * 40503u) & 65535u) * size.x) >> 16u, index * size.y / GAUGED));
}

fn rarity_of(state: u32) -> u32 {
    var occupied = 0u;
    var with_it = 0u;
    for (var index = 0u; index < GAUGED; index++) {
        let states = occupancy_at(gauged(index));
        occupied += u32(states != 0u);
        with_it += u32(((states >> (state - 1u)) & select(1u, 255u, state > LISTED)) != 0u);
    }
    return select(min(4u * occupied / max(with_it, 1u), 255u), 255u, with_it == 0u);
}

// An end of the ramp stays while its goal is near. As the board runs, it moves a part of the way,
// unless the goal is so far that much of the picture would be left off the ramp.
fn followed(end: u32, goal: u32, width: u32) -> u32 {
    let distance = max(end, goal) - min(end, goal);
    let part = select(min(job.elapsed + 1u, 16u), 16u, job.elapsed == 0u || distance > width / 2u);
    let way = select((distance * part + 15u) / 16u, 0u, distance <= 1u + width / 8u);
    return select(end - way, end + way, goal > end);
}

// The ramp leaves out the densest 1% of the occupied samples, and the thinnest 4% or all that lie
// far below the middle half. It starts darker the less there is of empty space to tell it from.
// The glow fades as more than a fifth of the samples are warm.
fn ramp_and_glow() -> vec4u {
    var counts: array<u32, 256>;
    var warm = 0u;
    for (var index = 0u; index < GAUGED; index++) {
        let share = share_at(gauged(index));
        counts[share]++;
        if WATCHED { warm += u32(share > 0u && watch(gauged(index), share).w > 0u); }
    }
    let occupied = GAUGED - counts[0];
    // The shares at these percentiles.
    let percents = vec4(4u, 25u, 75u, 99u);
    var at_percents = vec4(1u);
    var so_far = 0u;
    for (var share = 1u; share < 255u; share++) {
        so_far += counts[share];
        at_percents += vec4u(vec4(100u * so_far) <= percents * occupied);
    }
    let fence = less(at_percents.y, 3u * (at_percents.z - at_percents.y) / 2u + NARROWEST / 2u);
    var ends = vec2(max(at_percents.x, fence), at_percents.w);
    if occupied < TOO_FEW { ends = USUAL_RAMP; }
    if job.past_size.x > 0 {
        let old = bytes_at(gauge, vec2(0)).xy;
        ends = vec2(followed(old.x, ends.x, old.y - old.x), followed(old.y, ends.y, old.y - old.x));
    }
    ends.y = max(ends.y, min(ends.x + NARROWEST, 255u));
    ends.x = min(ends.x, ends.y - NARROWEST);
    if job.fixed_ramp.y > 0u { ends = job.fixed_ramp; }
    let glow = min(less(425u, 850u * warm / max(occupied, TOO_FEW)), 255u);
    return vec4(ends, THINNEST_TONE - 40u * less(occupied, GAUGED / 2u) / (GAUGED / 2u), glow);
}

@fragment
fn take_gauge(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = i32(position.x);
    if STATES && texel > 0 { return vec4(f32(rarity_of(u32(texel))) / 255.0); }
    return vec4f(ramp_and_glow()) / 255.0;
}

// One of a block's `states`, and its rarity. Each draws a number, always the same in one place,
// and that counts for more the rarer it is. So equal states are mixed, and a rare one always shows.
fn chosen_state(states: u32, at: vec2i) -> vec2u {
    let place = job.origin + vec2u(at);
    var best = vec3u();
    var rest = states;
    while rest != 0u {
        // OpenGL ES 3.0 cannot count bits, but a float's exponent tells the lowest one.
        let lowest = (bitcast<u32>(f32(rest & (0u - rest))) >> 23u) - 126u;
        let state = select(lowest, states >> LISTED, lowest > LISTED);
        let rarity = bytes_at(gauge, vec2(i32(min(lowest, LISTED + 1u)), 0)).r;
        var draw = place.x * 0x9e3779b1u + place.y * 0x85ebca6bu + state * 0x27d4eb2fu;
        draw = (draw ^ (draw >> 15u)) * 0x2c1b3c6du;
        let score = rarity * rarity * (1u + (draw >> 24u));
        if score > best.z { best = vec3(state, rarity, score); }
        rest = select(rest & (rest - 1u), 0u, lowest > LISTED);
    }
    return best.xy;
}

struct Block {
    sample: vec4u,
    trace: vec4u,
}

fn block_at(at: vec2i) -> Block {
    let share = share_at(at);
    let ramp = bytes_at(gauge, vec2(0));
    // A software driver divides floats far faster, and with the half they give the same.
    let rise = u32((f32(less(share, ramp.x) * (255u - ramp.z)) + 0.5) / f32(ramp.y - ramp.x));
    let tone = select(0u, min(ramp.z + rise, 255u), share > 0u);
    if STATES {
        let chosen = chosen_state(occupancy_at(at), at);
        // The smallest blocks are as bright as their cells. Marks have no share at all.
        let ramped = (share * less(3u, job.level) + max(share, tone) * min(job.level - 1u, 2u)) / 2u;
        let strength = max(select(ramped, 128u, share == 0u), min(13u * less(chosen.y, 4u), 255u));
        return Block(vec4(chosen.x, select(0u, strength, chosen.x > 0u), mark_at(at), share), vec4u());
    }
    var trace = vec4u();
    if WATCHED { trace = watch(at, share); }
    if HEAT { return Block(vec4(max(trace.w, tone / 4u), 0u, mark_at(at), share), trace); }
    return Block(vec4(tone, trace.w * ramp.w / 255u, mark_at(at), share), trace);
}

@fragment
fn watched(@builtin(position) position: vec4f) -> Aged {
    let block = block_at(vec2i(position.xy));
    return Aged(vec4f(block.sample) / 255.0, vec4f(block.trace) / 255.0);
}
