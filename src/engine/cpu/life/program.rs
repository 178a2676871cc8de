//! Interprets the formula of a rule that no count describes, where it cannot be compiled.
//!
//! The machine has one accumulator. That is a dozen rows wide, so that it fills the vector
//! registers and decoding an instruction costs little beside doing it.

use std::collections::HashMap;

use crate::engine::cpu::vector::Vector;
use crate::rule::circuit::{self, Formula, Gate};

/// The rows that are made at a time.
pub const CHUNK: usize = 12;

/// The slots begin with the chunk's rows as seen from the left, the middle and the right.
const INPUT: usize = CHUNK + 2;
const ZERO: usize = 3 * INPUT;

/// Flags, where an enum would become a jump through a table. Processors learn the pattern of a
/// few hundred branches much better than that of as many jumps.
#[derive(Clone, Copy)]
struct Operation {
    /// AND NOT, or else AND, OR or XOR.
    inverts: bool,
    /// OR or XOR; with `inverts`, it is the accumulator that is inverted.
    turned: bool,
    exclusive: bool,
}

impl Operation {
    const AND: Self = Self { inverts: false, turned: false, exclusive: false };
    const OR: Self = Self { turned: true, ..Self::AND };
    const XOR: Self = Self { exclusive: true, ..Self::OR };
    const AND_NOT: Self = Self { inverts: true, ..Self::AND };
    const NOT_AND: Self = Self { turned: true, ..Self::AND_NOT };
}

/// One gate. Its places are the first of a chunk of slots.
struct Instruction {
    /// `None` carries on with the last gate's result.
    load: Option<usize>,
    operation: Operation,
    operand: usize,
    store: Option<usize>,
}

pub struct Program {
    instructions: Vec<Instruction>,
    inverted: bool,
    slots: usize,
}

impl Program {
    /// The gates of `formula` have two inputs.
    pub fn new(formula: &Formula) -> Self {
        let output = formula.output;
        let mut compiler = Compiler {
            gates: formula.gates.clone(),
            readers: HashMap::new(),
            stored: HashMap::new(),
            free: Vec::new(),
            load: None,
            program: Self {
                instructions: Vec::new(),
                inverted: output.inverted,
                slots: ZERO + CHUNK,
            },
        };
        for operand in formula.gates.iter().flat_map(|gate| gate.operands()) {
            *compiler.readers.entry(operand).or_default() += 1;
        }
        compiler.readers.insert(output.gate, 1);
        compiler.accumulate(output.gate);
        if compiler.load.is_some() {
            compiler.emit(Operation::OR, ZERO);
        }
        compiler.program
    }

    pub fn gates(&self) -> usize {
        self.instructions.len()
    }

    /// The vectors of working space that [`step`](Self::step) needs.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// As `Kernel::step`. `column` has a chunk to spare.
    #[inline(always)]
    pub fn step<V: Vector>(&self, column: &mut [V], rows: usize, slots: &mut [V]) {
        let inversion = if self.inverted { !V::zeroed() } else { V::zeroed() };
        slots[ZERO..][..CHUNK].fill(V::zeroed());
        for first in (0..rows).step_by(CHUNK) {
            let column = &mut column[first..][..INPUT];
            for (i, &row) in column.iter().enumerate() {
                slots[i] = row.west();
                slots[INPUT + i] = row;
                slots[2 * INPUT + i] = row.east();
            }
            let mut accumulator = [V::zeroed(); CHUNK];
            for &Instruction { load, operation, operand, store } in &self.instructions {
                macro_rules! each_row {
                    ($place:expr, |$a:ident, $b:ident| $statement:expr) => {{
                        let slot = &mut slots[$place..$place + CHUNK];
                        for i in 0..CHUNK {
                            let ($a, $b) = (&mut accumulator[i], &mut slot[i]);
                            $statement;
                        }
                    }};
                }
                if let Some(place) = load {
                    each_row!(place, |a, b| *a = *b);
                }
                match (operation.exclusive, operation.inverts, operation.turned) {
                    (true, ..) => each_row!(operand, |a, b| *a = *a ^ *b),
                    (_, false, false) => each_row!(operand, |a, b| *a = *a & *b),
                    (_, false, true) => each_row!(operand, |a, b| *a = *a | *b),
                    (_, true, false) => each_row!(operand, |a, b| *a = *a & !*b),
                    (_, true, true) => each_row!(operand, |a, b| *a = !*a & *b),
                }
                if let Some(place) = store {
                    each_row!(place, |a, b| *b = *a);
                }
            }
            for i in 0..CHUNK {
                column[i] = accumulator[i] ^ inversion;
            }
        }
    }
}

struct Compiler {
    gates: Vec<Gate>,
    /// How many gates have yet to read each one.
    readers: HashMap<usize, usize>,
    /// The slots of the gates that are kept for them.
    stored: HashMap<usize, usize>,
    free: Vec<usize>,
    /// What the next instruction loads.
    load: Option<usize>,
    program: Program,
}

impl Compiler {
    /// Where the gate's value is, if it need not be computed.
    fn slot(&self, gate: usize) -> Option<usize> {
        match self.gates[gate] {
            Gate::Zero => Some(ZERO),
            Gate::Alive { row, dx } => Some((dx + 1) as usize * INPUT + usize::from(row)),
            _ => self.stored.get(&gate).copied(),
        }
    }

    /// The gate's slot, which is freed after its last reader.
    fn read(&mut self, gate: usize) -> usize {
        let slot = self.slot(gate).expect("the gate is computed");
        self.readers.entry(gate).and_modify(|readers| *readers -= 1);
        if self.readers[&gate] == 0 {
            self.free.extend(self.stored.remove(&gate));
        }
        slot
    }

    fn emit(&mut self, operation: Operation, operand: usize) {
        let load = self.load.take();
        self.program.instructions.push(Instruction { load, operation, operand, store: None });
    }

    /// Keeps the gate that has just been computed.
    fn store(&mut self, gate: usize) {
        let slot = self.free.pop().unwrap_or(self.program.slots);
        self.program.slots = self.program.slots.max(slot + CHUNK);
        self.program.instructions.last_mut().expect("a gate is computed").store = Some(slot);
        self.stored.insert(gate, slot);
    }

    /// Brings the gate's value to the accumulator, for one of its readers.
    fn accumulate(&mut self, gate: usize) {
        if self.slot(gate).is_some() {
            self.load = Some(self.read(gate));
            return;
        }
        self.compute(gate);
        self.readers.entry(gate).and_modify(|readers| *readers -= 1);
        if self.readers[&gate] > 0 {
            self.store(gate);
        }
    }

    fn compute(&mut self, gate: usize) {
        let Gate::Logic(logic) = self.gates[gate] else { unreachable!("inputs have slots") };
        let (a, b, operation, mirrored) = match logic.operation() {
            circuit::Operation::And(a, b) => (a, b, Operation::AND, Operation::AND),
            circuit::Operation::AndNot(a, b) => (a, b, Operation::AND_NOT, Operation::NOT_AND),
            circuit::Operation::Or(a, b) => (a, b, Operation::OR, Operation::OR),
            circuit::Operation::Xor(a, b) => (a, b, Operation::XOR, Operation::XOR),
            other => unreachable!("a formula of two inputs has no {other:?}"),
        };
        // The earlier operand cannot depend on the later one, so it is the one to put aside.
        if self.slot(a).is_none() && self.slot(b).is_none() {
            self.compute(a.min(b));
            self.store(a.min(b));
        }
        let (first, operation, second) =
            if self.slot(a).is_some() { (b, mirrored, a) } else { (a, operation, b) };
        self.accumulate(first);
        let operand = self.read(second);
        self.emit(operation, operand);
    }
}
