//@ state 0 ground
//@ state 1 being built, 1 #ff5a3c
//@ state 2 being built, 10 #ff7a3c
//@ state 3 being built, 11 #ff9a3c
//@ state 4 being built, 100 #ffb23c
//@ state 5 being built, 101 #ffc43c
//@ state 6 being built, 110 #ffd63c
//@ state 7 being built, 111 #ffe85a
//@ state 8 being built, 1000 #fff58c
//@ state 9 ordinary east #4468c8
//@ state 10 ordinary north #4468c8
//@ state 11 ordinary west #4468c8
//@ state 12 ordinary south #4468c8
//@ state 13 ordinary east, excited #5af0a0
//@ state 14 ordinary north, excited #5af0a0
//@ state 15 ordinary west, excited #5af0a0
//@ state 16 ordinary south, excited #5af0a0
//@ state 17 special east #b8446a
//@ state 18 special north #b8446a
//@ state 19 special west #b8446a
//@ state 20 special south #b8446a
//@ state 21 special east, excited #ff8cf0
//@ state 22 special north, excited #ff8cf0
//@ state 23 special west, excited #ff8cf0
//@ state 24 special south, excited #ff8cf0
//@ state 25 junction #d08a2c
//@ state 26 junction, about to fire #f0c050
//@ state 27 junction, firing #b0f060
//@ state 28 junction, firing twice #f0ff90
const GROUND = 0u;
const ORDINARY = 9u;
const SPECIAL = 17u;
const EXCITED = 4u;
const JUNCTION = 25u;
const CROSSING = 28u;

// A way is 0 to 3: east, north, west and south.
const WAYS = array(vec2(1, 0), vec2(0, -1), vec2(-1, 0), vec2(0, 1));

fn beside(way: u32) -> u32 {
    return cell(WAYS[way].x, WAYS[way].y);
}

fn is_arrow(state: u32) -> bool {
    return state >= ORDINARY && state < JUNCTION;
}

fn is_ordinary(state: u32) -> bool {
    return state >= ORDINARY && state < SPECIAL;
}

fn is_excited(state: u32) -> bool {
    return is_arrow(state) && (state - ORDINARY) % 8u >= EXCITED;
}

fn way_of(arrow: u32) -> u32 {
    return (arrow - ORDINARY) % 4u;
}

fn points(state: u32, way: u32) -> bool {
    return is_arrow(state) && way_of(state) == way;
}

fn calmed(arrow: u32) -> u32 {
    return select(arrow, arrow - EXCITED, is_excited(arrow));
}

// For each way, whether the cell there is such an arrow, and points here.
fn incoming(first: u32) -> vec4<bool> {
    let states = vec4(beside(0u), beside(1u), beside(2u), beside(3u));
    return states == first + vec4(2u, 3u, 0u, 1u);
}

// For each way, whether the cell there is an arrow that does not point here.
fn outgoing() -> vec4<bool> {
    var found: vec4<bool>;
    for (var way = 0u; way < 4u; way++) {
        found[way] = is_arrow(beside(way)) && !points(beside(way), way ^ 2u);
    }
    return found;
}

// For each way, whether a junction there fires along it.
fn firing() -> vec4<bool> {
    var found: vec4<bool>;
    for (var way = 0u; way < 4u; way++) {
        let state = beside(way);
        found[way] = state >= JUNCTION + 2u && state != CROSSING + 2u - way % 2u;
    }
    return found;
}

// For each way, whether the cell itself is no arrow that points there.
fn behind() -> vec4<bool> {
    let own = cell(0, 0);
    return !vec4(points(own, 0u), points(own, 1u), points(own, 2u), points(own, 3u));
}

// A junction's next state when two lines cross in it.
fn crossed() -> u32 {
    let pulses = incoming(ORDINARY + EXCITED);
    let lines = u32(any(pulses.xz)) + 2u * u32(any(pulses.yw));
    return select(JUNCTION, CROSSING + lines, lines > 0u);
}

// The same when it holds a pulse back for a generation, and takes in the next or not.
fn delayed(takes_a_pulse: bool) -> u32 {
    let fires = cell(0, 0) == JUNCTION + 1u || cell(0, 0) == JUNCTION + 3u;
    return JUNCTION + 2u * u32(fires) + u32(takes_a_pulse);
}

// Whether ordinary arrows lead in, and all of them are excited.
fn all_inputs_are_on() -> bool {
    return any(incoming(ORDINARY + EXCITED)) && !any(incoming(ORDINARY));
}
