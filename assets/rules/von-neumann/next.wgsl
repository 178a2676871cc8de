
// What a cell that is being built becomes, by twice its state and then its next pulse.
const BUILT = array(0u, 1u, 2u, 3u, 4u, 5u, 6u, 7u, 8u, 11u, 12u, 17u, 18u, 19u, 20u, 25u, 9u, 10u);

fn next() -> u32 {
    let own = cell(0, 0);
    let ordinary = incoming(ORDINARY + EXCITED);
    let special = incoming(SPECIAL + EXCITED);
    if own < ORDINARY {
        return select(BUILT[2u * own], BUILT[2u * own + 1u], any(ordinary | special));
    }
    // A pulse of the other kind destroys.
    if select(any(special), any(ordinary), is_arrow(own) && !is_ordinary(own)) {
        return GROUND;
    }
    if is_arrow(own) {
        return select(calmed(own), calmed(own) + EXCITED, any((ordinary | special | firing()) & behind()));
    }
    if HAS_CROSSINGS {
        let inputs = ordinary | incoming(ORDINARY);
        let outputs = outgoing();
        if any(inputs.xz) && any(inputs.yw) && any(outputs.xz) && any(outputs.yw) {
            return crossed();
        }
        // With no way out, a junction keeps what it has.
        if !all_inputs_are_on() && !any(outputs) && own <= CROSSING {
            return own;
        }
    }
    return delayed(all_inputs_are_on());
}
