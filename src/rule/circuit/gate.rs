//! Gates, and the one way in which each is written.

use std::ops::Not;

/// The instructions that a circuit is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// AND, AND NOT, OR, XOR and NOT, as in AVX2, NEON and most GPUs.
    TwoInputs,
    /// Any function of three inputs, as in AVX-512 and NVIDIA's GPUs.
    ThreeInputs,
}

/// A gate names others by their index. Gate 0 is always [`Zero`](Self::Zero).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    Zero,
    /// One bit of the states in a row.
    Plane {
        row: i8,
        plane: u8,
    },
    /// What an earlier gate is `by` columns to the right.
    Shift {
        gate: usize,
        by: i8,
    },
    /// What a gate, which may be a later one, was in the round before. It starts at 0.
    Delay(usize),
    /// As [`Delay`](Self::Delay), of a gate that is itself made from this one: a running sum.
    Feedback(usize),
    Logic(Logic),
}

impl Gate {
    /// The gates of the same round that it reads.
    pub fn operands(self) -> impl Iterator<Item = usize> {
        let inputs = match self {
            Self::Logic(logic) => logic.inputs,
            Self::Shift { gate, .. } => [gate, 0, 0],
            Self::Zero | Self::Plane { .. } | Self::Delay(_) | Self::Feedback(_) => [0; 3],
        };
        inputs.into_iter().filter(|&input| input != 0)
    }

    /// The gate whose value it carries over from the round before.
    pub fn source(self) -> Option<usize> {
        match self {
            Self::Delay(source) | Self::Feedback(source) => Some(source),
            Self::Zero | Self::Plane { .. } | Self::Shift { .. } | Self::Logic(_) => None,
        }
    }

    /// The same gate, once the gates that it names have been given a new `index`.
    pub fn renumbered(self, index: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::Logic(logic) => Self::Logic(Logic { inputs: logic.inputs.map(index), ..logic }),
            Self::Shift { gate, by } => Self::Shift { gate: index(gate), by },
            Self::Delay(source) => Self::Delay(index(source)),
            Self::Feedback(source) => Self::Feedback(index(source)),
            Self::Zero | Self::Plane { .. } => self,
        }
    }
}

/// The truth tables of three inputs a, b and c themselves.
pub const COLUMNS: [u8; 3] = [0b1111_0000, 0b1100_1100, 0b1010_1010];

/// Bit 4a + 2b + c of `table`, where a, b and c are earlier gates. Those that it does not need
/// come last, and are gate 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Logic {
    pub table: u8,
    pub inputs: [usize; 3],
}

/// [`Logic`] as an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Not(usize),
    And(usize, usize),
    /// The first and not the second.
    AndNot(usize, usize),
    Or(usize, usize),
    Xor(usize, usize),
    /// Only [`Target::ThreeInputs`] has it.
    Ternary,
}

impl Logic {
    pub fn operation(self) -> Operation {
        let [a, b, _] = self.inputs;
        match self.table {
            0b0000_1111 => Operation::Not(a),
            0b1100_0000 => Operation::And(a, b),
            0b0011_0000 => Operation::AndNot(a, b),
            0b0000_1100 => Operation::AndNot(b, a),
            0b1111_1100 => Operation::Or(a, b),
            0b0011_1100 => Operation::Xor(a, b),
            _ => Operation::Ternary,
        }
    }

    /// The inputs that it needs.
    pub fn operands(self) -> impl Iterator<Item = usize> {
        self.inputs.into_iter().filter(|&input| input != 0)
    }

    /// The same function with its inputs in another order: input i is the old `order[i]`.
    pub fn reordered(self, order: [usize; 3]) -> Self {
        let mut columns = [0; 3];
        for (old, column) in order.into_iter().zip(COLUMNS) {
            columns[old] = column.into();
        }
        Self { table: apply(self.table, columns) as u8, inputs: order.map(|old| self.inputs[old]) }
    }
}

/// Looks each bit of the three words up in `table`.
#[inline(always)]
pub fn apply(table: u8, [a, b, c]: [u64; 3]) -> u64 {
    let entry = |case: u32| u64::from(table >> case & 1).wrapping_neg();
    let choose = |by: u64, low: u64, high: u64| low ^ (by & (low ^ high));
    let by_c = |case: u32| choose(c, entry(case), entry(case + 1));
    choose(a, choose(b, by_c(0), by_c(2)), choose(b, by_c(4), by_c(6)))
}

/// A gate's output or its opposite. The gate that reads it takes the inversion into its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signal {
    pub gate: usize,
    pub inverted: bool,
}

impl Signal {
    pub const FALSE: Self = Self::of(0);

    pub const fn of(gate: usize) -> Self {
        Self { gate, inverted: false }
    }

    pub fn inverted_if(self, invert: bool) -> Self {
        Self { inverted: self.inverted != invert, ..self }
    }
}

impl Not for Signal {
    type Output = Self;
    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

/// Something that gates can be added to.
pub trait Gates {
    /// Returns the gate's index.
    fn add(&mut self, logic: Logic) -> usize;

    /// `table` of `inputs`. If that needs a gate, its inputs are distinct, needed and falling, and
    /// it gives 0 for all zeros. So equal functions make equal gates, and those of two inputs are
    /// all instructions of [`Target::TwoInputs`].
    fn logic(&mut self, table: u8, inputs: [Signal; 3]) -> Signal {
        let table_over = |gates: [usize; 3]| {
            let column = |signal: Signal| {
                let place = gates.iter().position(|&gate| gate == signal.gate && gate != 0);
                let column = place.map_or(0, |place| COLUMNS[place]);
                u64::from(if signal.inverted { !column } else { column })
            };
            apply(table, inputs.map(column)) as u8
        };
        let falling = |mut gates: [usize; 3]| {
            gates.sort_unstable_by(|a, b| b.cmp(a));
            gates
        };
        let mut gates = falling(inputs.map(|signal| signal.gate));
        let mut table = table_over(gates);
        let is_needed = |place: usize| (table ^ table << (4 >> place)) & COLUMNS[place] != 0;
        let needed = [0, 1, 2].map(|place| if is_needed(place) { gates[place] } else { 0 });
        if needed != gates {
            gates = falling(needed);
            table = table_over(gates);
        }
        let inverted = table & 1 == 1;
        let table = if inverted { !table } else { table };
        let gate = if gates[1] == 0 { gates[0] } else { self.add(Logic { table, inputs: gates }) };
        Signal { gate, inverted }
    }

    fn and(&mut self, a: Signal, b: Signal) -> Signal {
        self.logic(COLUMNS[0] & COLUMNS[1], [a, b, Signal::FALSE])
    }

    fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        self.logic(COLUMNS[0] ^ COLUMNS[1], [a, b, Signal::FALSE])
    }
}
