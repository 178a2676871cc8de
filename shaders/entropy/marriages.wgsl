// A generation's marriages: a union-find without locks, whose nodes are heads and lone cells.

// A node's word is (parent ^ node) << 2 | WARM | WEDDED, so an untouched node has 0.
@group(0) @binding(4) var<storage, read_write> parents: array<atomic<u32>>;

const WEDDED: u32 = 1u;
const WARM: u32 = 2u;

// Far out of reach: two trees of a billion cells are about 120 deep together.
const MOST_CLIMBS: u32 = 256u;

// The nodes of its own block that this invocation has touched, and not yet noted.
var<private> touched_here: u32;

fn note_touched(block: Block, node: u32) {
    if node / 32u == block.index {
        touched_here |= 1u << (node % 32u);
    } else {
        atomicOr(&notes.of_blocks[node / 32u].touched, 1u << (node % 32u));
    }
}

// The node that this invocation last marked as wedded.
var<private> last_wedded: u32 = 0xffffffffu;

// Joins two trees. Which root goes under the other is as good as random, so the trees stay
// shallow for any shape of group and in any order of work. Returns a node of the whole.
fn marry(one: u32, other: u32) -> u32 {
    var a = one;
    var b = other;
    var expected = 0u;
    var is_linked = false;
    for (var climb = 0u; climb < MOST_CLIMBS && a != b; climb++) {
        // A parent is scrambled higher than its child, so only the lower node need climb.
        let lower = select(b, a, scramble(a) < scramble(b));
        b = a ^ b ^ lower;
        let result = atomicCompareExchangeWeak(&parents[lower], expected, (lower ^ b) << 2u);
        is_linked = result.exchanged;
        a = select(lower ^ (result.old_value >> 2u), b, is_linked);
        expected = select(0u, result.old_value, a == lower);
    }
    if is_linked && b != last_wedded {
        last_wedded = b;
        atomicOr(&parents[b], WEDDED);
    }
    if a != b {
        give_up();
    }
    return b;
}

// The root above a node, shifted as a head is in a unit, with the root's marks.
fn root_of(start: u32) -> u32 {
    var node = start;
    var word = atomicLoad(&parents[node]);
    // The test comes first, as Mesa's software OpenGL loses a value that is loaded before a `break`.
    while word > (WARM | WEDDED) {
        node ^= word >> 2u;
        word = atomicLoad(&parents[node]);
    }
    return (node << 2u) | word;
}
