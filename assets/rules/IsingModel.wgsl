//! The Ising model of a magnet, by Metropolis's method. Below a temperature of 2.269 one
//! direction wins, and above it neither does.
const STATES = 2u;
//@ state 0 down #16234a
//@ state 1 up #f4b860

override temperature: f32 = 2.269; //@ range temperature 1 4

fn next() -> u32 {
    let spin = cell(0, 0);
    // The two colours of a checkerboard take turns, so no two neighbours flip together.
    let p = parity();
    if (p.x ^ p.y ^ p.z) == 1u {
        return spin;
    }
    let up = cell(0, -1) + cell(-1, 0) + cell(1, 0) + cell(0, 1);
    let alike = select(4u - up, up, spin == 1u);
    // A flip that costs energy is the rarer, the colder it is.
    let odds = array(1.0, 1.0, 1.0, exp(-4.0 / temperature), exp(-8.0 / temperature));
    return spin ^ u32(chance(odds[alike], 0u));
}
