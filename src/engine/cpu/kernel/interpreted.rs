//! Interprets a circuit where it cannot be compiled.
//!
//! The machine has one accumulator, which holds a gate's values in several rounds. It fills the
//! vector registers, so decoding an instruction costs little beside doing it. A delay is its
//! source's values, read from one round earlier.

use super::layout::{Column, SPOILT_ROWS};
use crate::engine::cpu::vector::Vector;
use crate::rule::circuit::{self, Circuit, Gate, depth_first};

/// The rounds that are made at a time.
const ROUNDS: usize = SPOILT_ROWS / 2 - 1;

/// A place is the first of [`ROUNDS`] slots. The slot before it is free for the round before.
const PITCH: usize = ROUNDS + 1;
const ZEROS: usize = 1;
const ONES: usize = ZEROS + PITCH;

/// Flags, where an enum would become a jump through a table. Processors learn the pattern of a
/// few hundred branches much better than that of as many jumps.
#[derive(Clone, Copy)]
struct Operation {
    /// The accumulator moves by this many cells, and nothing else happens.
    shift: i8,
    /// AND NOT, or else AND, OR or XOR.
    inverts: bool,
    /// OR or XOR; with `inverts`, it is the accumulator that is inverted.
    turned: bool,
    exclusive: bool,
}

impl Operation {
    const AND: Self = Self { shift: 0, inverts: false, turned: false, exclusive: false };
    const OR: Self = Self { turned: true, ..Self::AND };
    const XOR: Self = Self { exclusive: true, ..Self::OR };
    const AND_NOT: Self = Self { inverts: true, ..Self::AND };
    const NOT_AND: Self = Self { turned: true, ..Self::AND_NOT };
}

/// One gate.
struct Instruction {
    /// `None` carries on with the last gate's result.
    load: Option<usize>,
    operation: Operation,
    operand: usize,
    store: Option<usize>,
}

/// A row of a round in one plane, and its place among the slots.
struct Port {
    row: usize,
    plane: usize,
    place: usize,
}

pub struct Interpreted {
    inputs: Vec<Port>,
    instructions: Vec<Instruction>,
    outputs: Vec<Port>,
    /// The places of the delays' sources.
    carried: Vec<usize>,
    reach: usize,
    /// The vectors of working space that [`step`](Self::step) needs.
    pub slots: usize,
}

impl Interpreted {
    /// The circuit's gates have two inputs, and it has no running sums.
    pub fn new(circuit: &Circuit) -> Self {
        // For the order of the gates, a delay is as a shift: it needs its source first.
        let as_shift =
            |&gate: &Gate| gate.source().map_or(gate, |gate| Gate::Shift { gate, by: 0 });
        let gates: Vec<Gate> = circuit.gates.iter().map(as_shift).collect();
        let mut readers: Vec<usize> = vec![0; gates.len()];
        // Delays and outputs count as readers that never come, so what they read keeps its place.
        let outputs = circuit.outputs.iter().flatten().copied();
        for read in gates.iter().flat_map(|gate| gate.operands()).chain(outputs.clone()) {
            readers[read] += 1;
        }

        let (inputs, instructions, carried) = Default::default();
        let mut program = Self {
            inputs,
            instructions,
            outputs: Vec::new(),
            carried,
            reach: circuit.reach,
            slots: 2 * PITCH,
        };
        let (mut places, mut free) = (vec![ZEROS; gates.len()], Vec::new());
        let mut in_accumulator: Option<usize> = None;
        for index in depth_first(&gates, outputs) {
            let (first, operation, second) = match circuit.gates[index] {
                Gate::Zero => continue,
                Gate::Plane { row, plane } => {
                    places[index] = program.new_place();
                    program.inputs.push(Port {
                        row: row as usize,
                        plane: plane.into(),
                        place: places[index],
                    });
                    continue;
                }
                Gate::Delay(source) | Gate::Feedback(source) => {
                    // A place has room for one earlier round only, so a delay is copied to be delayed.
                    let mut place = places[source];
                    if circuit.gates[source].source().is_some() {
                        let (load, operation) = (Some(place), Operation::AND);
                        place = program.new_place();
                        program.instructions.push(Instruction {
                            load,
                            operation,
                            operand: ONES,
                            store: Some(place),
                        });
                        in_accumulator = None;
                    }
                    program.carried.push(place);
                    places[index] = place - 1;
                    readers[index] += 1;
                    continue;
                }
                Gate::Shift { gate, by } => (gate, Operation { shift: by, ..Operation::OR }, None),
                Gate::Logic(logic) => as_instruction(logic.operation(), in_accumulator),
            };
            let load = (in_accumulator != Some(first)).then_some(places[first]);
            let operand = second.map_or(ONES, |second| places[second]);
            for operand in [first].into_iter().chain(second) {
                readers[operand] -= 1;
                let is_spent = operand != 0 && readers[operand] == 0;
                free.extend(is_spent.then_some(places[operand]));
            }
            if let Some(last) = program.instructions.last_mut()
                && load.is_none()
                && readers[first] == 0
            {
                last.store = None;
            }
            places[index] = free.pop().unwrap_or_else(|| program.new_place());
            program.instructions.push(Instruction {
                load,
                operation,
                operand,
                store: Some(places[index]),
            });
            in_accumulator = Some(index);
        }
        for (row, outputs) in circuit.outputs.iter().enumerate() {
            let port = |(plane, &gate): (usize, &usize)| Port { row, plane, place: places[gate] };
            program.outputs.extend(outputs.iter().enumerate().map(port));
        }
        program
    }

    fn new_place(&mut self) -> usize {
        self.slots += PITCH;
        self.slots - ROUNDS
    }

    /// As `ColumnKernel::step`. The first rounds only fill the delays, and their upper rows lie
    /// above the columns.
    #[inline(always)]
    pub fn step<V: Vector>(&self, columns: &mut [Column<V>], rows: usize, slots: &mut [V]) {
        slots[ZEROS - 1..][..PITCH].fill(V::zeroed());
        slots[ONES..][..ROUNDS].fill(!V::zeroed());
        for first in (0..rows / 2 + self.reach).step_by(ROUNDS) {
            for &Port { row, plane, place } in &self.inputs {
                for (round, slot) in (first..).zip(&mut slots[place..][..ROUNDS]) {
                    *slot = columns[plane][(2 * round + row).saturating_sub(2 * self.reach)];
                }
            }
            self.run(slots);
            for &Port { row, plane, place } in &self.outputs {
                for (round, &slot) in (first..).zip(&slots[place..][..ROUNDS]) {
                    if round >= self.reach {
                        columns[plane][2 * (round - self.reach) + row] = slot;
                    }
                }
            }
            for &place in &self.carried {
                slots[place - 1] = slots[place + ROUNDS - 1];
            }
        }
    }

    #[inline(always)]
    fn run<V: Vector>(&self, slots: &mut [V]) {
        let mut accumulator = [V::zeroed(); ROUNDS];
        for &Instruction { load, operation, operand, store } in &self.instructions {
            macro_rules! each_round {
                ($place:expr, |$a:ident, $b:pat_param| $statement:expr) => {{
                    let slot = &mut slots[$place..$place + ROUNDS];
                    for i in 0..ROUNDS {
                        let ($a, $b) = (&mut accumulator[i], &mut slot[i]);
                        $statement;
                    }
                }};
            }
            if let Some(place) = load {
                each_round!(place, |a, b| *a = *b);
            }
            match (operation.shift, operation.exclusive, operation.inverts, operation.turned) {
                (..=-1, ..) => {
                    for _ in operation.shift..0 {
                        each_round!(operand, |a, _| *a = a.west());
                    }
                }
                (1.., ..) => {
                    for _ in 0..operation.shift {
                        each_round!(operand, |a, _| *a = a.east());
                    }
                }
                (_, true, ..) => each_round!(operand, |a, b| *a = *a ^ *b),
                (_, _, false, false) => each_round!(operand, |a, b| *a = *a & *b),
                (_, _, false, true) => each_round!(operand, |a, b| *a = *a | *b),
                (_, _, true, false) => each_round!(operand, |a, b| *a = *a & !*b),
                (_, _, true, true) => each_round!(operand, |a, b| *a = !*a & *b),
            }
            if let Some(place) = store {
                each_round!(place, |a, b| *b = *a);
            }
        }
    }
}

/// The gate that goes in the accumulator, what is done to it, and with which other gate. Without
/// one, that is all ones.
fn as_instruction(
    operation: circuit::Operation,
    in_accumulator: Option<usize>,
) -> (usize, Operation, Option<usize>) {
    let (a, b, straight, exchanged) = match operation {
        circuit::Operation::Not(a) => return (a, Operation::XOR, None),
        circuit::Operation::And(a, b) => (a, b, Operation::AND, Operation::AND),
        circuit::Operation::AndNot(a, b) => (a, b, Operation::AND_NOT, Operation::NOT_AND),
        circuit::Operation::Or(a, b) => (a, b, Operation::OR, Operation::OR),
        circuit::Operation::Xor(a, b) => (a, b, Operation::XOR, Operation::XOR),
        circuit::Operation::Ternary => unreachable!("the circuit's gates have two inputs"),
    };
    if in_accumulator == Some(b) { (b, exchanged, Some(a)) } else { (a, straight, Some(b)) }
}
