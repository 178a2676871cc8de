//! Tim Hutton's form of Nobili's rule, in which one arm can build, move on and draw back, so that
//! machines copy themselves far sooner.
const STATES = 32u;
//@ state 29 crossing, across #c8f0a0
//@ state 30 crossing, up or down #a0f0d8
//@ state 31 crossing, both #ffffff

fn next() -> u32 {
    let own = cell(0, 0);
    if own < ORDINARY {
        return being_built();
    }
    if is_arrow(own) && !is_ordinary(own) {
        return special_arrow();
    }
    if any(incoming(SPECIAL + EXCITED)) {
        return GROUND;
    }
    if is_arrow(own) {
        return ordinary_arrow();
    }
    if own > CROSSING || (own == JUNCTION && has_two_lines()) {
        return crossed();
    }
    return delayed(all_inputs_are_on());
}

fn has_two_lines() -> bool {
    let inputs = incoming(ORDINARY) | incoming(ORDINARY + EXCITED) | incoming(SPECIAL);
    return dot(vec4u(inputs), vec4(1u)) == 2u && dot(vec4u(outgoing()), vec4(1u)) == 2u;
}

// What is built is turned to suit the arm that builds it.
fn being_built() -> u32 {
    let ordinary = incoming(ORDINARY + EXCITED);
    let special = incoming(SPECIAL + EXCITED);
    let has_pulse = any(ordinary);
    // Of several excited arrows, the first in this order is the arm.
    var way = 0u;
    var arm_is_special = false;
    for (var heading = 3; heading >= 0; heading--) {
        if ordinary[heading ^ 2] || special[heading ^ 2] {
            way = u32(heading);
            arm_is_special = special[heading ^ 2];
        }
    }
    let turned = (way + vec4(0u, 1u, 2u, 3u)) % 4u;
    // Where no arm is left, the results are Golly's.
    let has_arm = has_pulse || any(special);
    switch cell(0, 0) {
        case 0u: { return select(select(GROUND, ORDINARY + way, has_arm), 1u, has_pulse); }
        case 1u: { return 2u + u32(has_pulse); }
        case 2u: { return 4u + u32(has_pulse); }
        case 3u: { return 6u + u32(has_pulse); }
        case 4u: { return select(8u, ORDINARY + turned[2], has_pulse); }
        case 5u: {
            let onward = select(SPECIAL, JUNCTION, arm_is_special) + way;
            return select(select(7u, ORDINARY + turned[3], has_arm), onward, has_pulse);
        }
        case 6u: { return SPECIAL + select(select(0u, turned[1], has_arm), turned[2], has_pulse); }
        case 7u: { return select(select(15u, SPECIAL + turned[3], has_arm), JUNCTION, has_pulse); }
        default: { return select(select(8u, ORDINARY + way, has_arm), ORDINARY + turned[1], has_pulse); }
    }
}

// Whether the cell itself points at one with a state from `first` to `last`.
fn faces(first: u32, last: u32) -> bool {
    let states = vec4(beside(0u), beside(1u), beside(2u), beside(3u));
    return any(!behind() & (states >= vec4(first)) & (states <= vec4(last)));
}

fn ordinary_arrow() -> u32 {
    let own = cell(0, 0);
    let is_on = is_excited(own);
    let ends_a_junction = is_on && faces(7u, 7u);
    if any((incoming(ORDINARY + EXCITED) | firing()) & behind()) {
        let ends_an_arrow = faces(8u, 8u) || select(faces(5u, 5u), faces(4u, 4u), is_on);
        // The arm draws back from what it has finished.
        if ends_an_arrow || faces(SPECIAL, SPECIAL + 3u) {
            return GROUND;
        }
        return select(calmed(own) + EXCITED, 1u, ends_a_junction);
    }
    if ends_a_junction {
        return GROUND;
    }
    // An excited special arrow marks the tip of an arm that has no pulse just now.
    return select(calmed(own), SPECIAL + EXCITED + way_of(own), is_on && faces(0u, 3u));
}

fn special_arrow() -> u32 {
    let own = cell(0, 0);
    let is_on = is_excited(own);
    let pulses = incoming(ORDINARY + EXCITED);
    let has_pulse = any(pulses);
    let plain = ORDINARY + way_of(own);
    if is_on && faces(1u, 8u) && any(pulses | incoming(ORDINARY)) {
        if faces(1u, 4u) {
            return select(own, plain + EXCITED, has_pulse);
        }
        return select(plain, GROUND, has_pulse);
    }
    let special = incoming(SPECIAL + EXCITED);
    if is_on && faces(GROUND, GROUND) {
        return select(calmed(own), own, any(special & behind()));
    }
    if has_pulse {
        return GROUND;
    }
    return select(calmed(own), calmed(own) + EXCITED, any((special | firing()) & behind()));
}

