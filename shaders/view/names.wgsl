// Gives the groups in a picture names that last, since a group's number changes whenever one forms
// before it. Each cell remembers the name and the weight of the group that it was last seen in. A
// group claims the heaviest name that its cells remember, and of two that claim one name, the
// larger keeps it.
//
// After this text comes a `kernel` that calls one of `claim`, `contest` and `rename`.

struct NamingJob {
    // The picture's first block; and the blocks round a torus, or 0.
    first: vec2u,
    period: vec2u,
    size: vec2u,
    level: u32,
    // Groups are counted modulo this power of 2.
    slots: u32,
}

struct Group {
    samples: atomic<u32>,
    // The complement of its first sample's index.
    first: atomic<u32>,
    // A weight, and below it a name.
    claim: atomic<u32>,
}

@group(0) @binding(0) var<uniform> job: NamingJob;
// Alive in bit 0, then 8 bits of entropy, then the group. That is replaced by its name.
@group(0) @binding(1) var<storage, read_write> words: array<u32>;
// For each cell: 8 bits of weight, 16 of name, and 8 that tell it from others with the same slot.
@group(0) @binding(2) var<storage, read_write> memory: array<u32>;
@group(0) @binding(3) var<storage, read_write> groups: array<Group>;
// For each name, the strongest claim.
@group(0) @binding(4) var<storage, read_write> owners: array<atomic<u32>>;

// An invocation takes this many samples of a row, so that a large group needs few atomics.
const RUN = 16u;

fn scramble(word: u32) -> u32 {
    var mixed = (word ^ (word >> 16u)) * 0x7feb352du;
    mixed = (mixed ^ (mixed >> 15u)) * 0x846ca68bu;
    return mixed ^ (mixed >> 16u);
}

// The lowest bits of the place of a sample's cell.
fn cell_of(index: u32) -> vec2u {
    let block = job.first + vec2(index % job.size.x, index / job.size.x);
    return select(block, block - job.period, block >= job.period) << vec2(min(job.level, 31u));
}

fn hash_of(cell: vec2u) -> u32 {
    return scramble(cell.x + scramble(cell.y));
}

// Folding keeps the cells of a picture apart at any level.
fn slot_of(cell: vec2u) -> u32 {
    let folded = (cell ^ (cell >> vec2(11u)) ^ (cell >> vec2(22u))) & vec2(2047u);
    return 2048u * folded.y + folded.x;
}

fn group_of(index: u32) -> u32 {
    return (words[index] >> 9u) & (job.slots - 1u);
}

fn is_in_group(index: u32) -> bool {
    return words[index] >= 512u;
}

// Eight times the logarithm of its cells, with straight lines between the powers of 2.
fn weight_of(group: u32) -> u32 {
    let samples = atomicLoad(&groups[group].samples);
    let power = firstLeadingBit(samples);
    return min(8u * (power + 2u * job.level) + (((8u * samples) >> power) & 7u), 255u);
}

fn strength_of(group: u32) -> u32 {
    return (weight_of(group) << 24u) | (atomicLoad(&groups[group].first) & 0xffffffu);
}

fn claimed_by(group: u32) -> u32 {
    return atomicLoad(&groups[group].claim) & 0xffffu;
}

fn claim(start: u32, end: u32) {
    var first = start;
    var heaviest = 0u;
    for (var index = start; index < end; index++) {
        let cell = cell_of(index);
        let remembered = memory[slot_of(cell)];
        if ((remembered ^ hash_of(cell)) & 255u) == 0u {
            heaviest = max(heaviest, remembered >> 8u);
        }
        if index + 1u < end && (words[index + 1u] >> 9u) == (words[index] >> 9u) { continue; }
        if is_in_group(index) {
            let group = group_of(index);
            atomicAdd(&groups[group].samples, index + 1u - first);
            atomicMax(&groups[group].first, ~first);
            atomicMax(&groups[group].claim, heaviest);
        }
        first = index + 1u;
        heaviest = 0u;
    }
}

fn contest(start: u32, end: u32) {
    for (var index = start; index < end; index++) {
        let group = group_of(index);
        if is_in_group(index) && atomicLoad(&groups[group].first) == ~index {
            atomicMax(&owners[claimed_by(group)], strength_of(group));
        }
    }
}

fn rename(start: u32, end: u32) {
    for (var index = start; index < end; index++) {
        let cell = cell_of(index);
        var remembered = 0u;
        if is_in_group(index) {
            let group = group_of(index);
            var name = claimed_by(group);
            if name == 0u || atomicLoad(&owners[name]) != strength_of(group) {
                let first = cell_of(~atomicLoad(&groups[group].first));
                name = 1u + scramble(hash_of(first) + name) % 0xffffu;
            }
            remembered = (weight_of(group) << 16u) | name;
            words[index] = (words[index] & 511u) | (name << 9u);
        }
        memory[slot_of(cell)] = (remembered << 8u) | (hash_of(cell) & 255u);
    }
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x * RUN >= job.size.x || id.y >= job.size.y { return; }
    let row = id.y * job.size.x;
    kernel(row + id.x * RUN, row + min((id.x + 1u) * RUN, job.size.x));
}
