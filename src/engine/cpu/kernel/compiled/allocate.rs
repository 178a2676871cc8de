//! Turns a round of a circuit into instructions over a few vector registers.

use std::collections::HashMap;

use crate::engine::cpu::kernel::layout::COLUMN_ROWS;
use crate::rule::circuit::{Circuit, Gate, Logic, Operation};

pub type Register = u8;

/// Where a vector is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Register(Register),
    /// Of the columns, from the round's row 0 in the first.
    Row(usize),
    /// Working space: [`ZEROS`], [`ONES`], the delays that have no register, and then any value.
    Slot(usize),
}

pub const ZEROS: Place = Place::Slot(0);
pub const ONES: Place = Place::Slot(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    And,
    /// The second and not the first.
    NotAnd,
    Or,
    Xor,
}

/// What is written comes first.
#[derive(Clone, Copy, Debug)]
pub enum Instruction {
    Load(Register, Place),
    Store(Place, Register),
    /// Each cell becomes the one so many columns to its right.
    Shift(Register, Place, i8),
    Binary(Binary, Register, Register, Place),
    /// The register that is written is also the first input of the table.
    Ternary(u8, Register, Register, Place),
}

fn row_place(row: usize, plane: usize) -> Place {
    Place::Row(plane * COLUMN_ROWS + row)
}

/// Where each of the circuit's delays is between rounds. A store costs several gates' time, so the
/// first are in registers.
fn delay_places(circuit: &Circuit, registers: usize) -> Vec<Place> {
    let in_registers = registers * 5 / 8;
    let place = |number: usize| match number.checked_sub(in_registers) {
        None => Place::Register(number as Register),
        Some(slot) => Place::Slot(FIRST_FREE_SLOT + slot),
    };
    (0..circuit.delays().count()).map(place).collect()
}

const FIRST_FREE_SLOT: usize = 2;

/// The instructions of a whole kernel, in the order in which they run. Before each round, row 0
/// moves down by two rows.
pub struct Rounds {
    /// These set each delay to zero. [`ZEROS`] and [`ONES`] must be set before them.
    pub clearing: Vec<Instruction>,
    /// How far above the columns row 0 starts. So the first round's last two rows are their first two.
    pub rows_above: usize,
    /// These rounds only fill the delays.
    pub filling: Vec<Vec<Instruction>>,
    /// This round makes two rows, and is repeated.
    repeated: Vec<Instruction>,
    /// How many [`Place::Slot`]s they all use.
    pub slots: usize,
}

impl Rounds {
    pub fn new(circuit: &Circuit, registers: usize) -> Self {
        let clear = |place: Place| match place {
            Place::Register(register) => Instruction::Load(register, ZEROS),
            // The first delay has been given register 0, and so that holds zeros.
            slot => Instruction::Store(slot, 0),
        };
        let round = |rounds_above: usize| Round::new(circuit, registers, 2 * rounds_above);
        let filling: Vec<Round> = (1..=circuit.reach).rev().map(round).collect();
        let repeated = round(0);
        Self {
            clearing: delay_places(circuit, registers).into_iter().map(clear).collect(),
            rows_above: 2 * circuit.reach + 2,
            slots: filling.iter().map(|round| round.slots).fold(repeated.slots, usize::max),
            filling: filling.into_iter().map(|round| round.instructions).collect(),
            repeated: repeated.instructions,
        }
    }

    /// The round that is repeated, in two parts, so that there can be a prefetch for each row.
    pub fn halves(&self) -> [&[Instruction]; 2] {
        self.repeated.split_at(self.repeated.len() / 2).into()
    }
}

struct Round {
    instructions: Vec<Instruction>,
    /// How many [`Place::Slot`]s they use.
    slots: usize,
}

impl Round {
    /// A round whose first `rows_above` rows lie above the columns, and count as 0. If there are
    /// any, it only fills the delays.
    fn new(circuit: &Circuit, registers: usize, rows_above: usize) -> Self {
        let gates = &circuit.gates;
        let is_needed =
            if rows_above > 0 { circuit.needed_by_delays() } else { vec![true; gates.len()] };
        let mut allocator = Allocator::new(circuit, registers, rows_above);
        // What goes to memory does so as soon as it is made. The rest waits for the round's end.
        let mut stores: Vec<Vec<Place>> = vec![Vec::new(); gates.len()];
        let mut moves: Vec<(Register, usize)> = Vec::new();
        for (place, (_, source)) in
            delay_places(circuit, registers).into_iter().zip(circuit.delays())
        {
            if let Place::Register(register) = place {
                moves.push((register, source));
                allocator.readers[source].push(gates.len());
            } else {
                stores[source].push(place);
            }
        }
        for (row, outputs) in circuit.outputs.iter().enumerate().filter(|_| rows_above == 0) {
            for (plane, &output) in outputs.iter().enumerate() {
                stores[output].push(row_place(row, plane));
            }
        }
        for index in (0..gates.len()).rev().filter(|&index| is_needed[index]) {
            allocator.readers[index].extend((!stores[index].is_empty()).then_some(index));
            for operand in gates[index].operands() {
                allocator.readers[operand].push(index);
            }
        }

        for index in (0..gates.len()).filter(|&index| is_needed[index]) {
            allocator.release_unread();
            allocator.make(index, gates[index]);
            allocator.release_unread();
            for &place in &stores[index] {
                allocator.store(place, index);
            }
            allocator.readers[index].pop_if(|reader| *reader == index);
            gates[index].operands().for_each(|operand| allocator.free_slot_of(operand));
        }
        allocator.release_unread();
        allocator.hand_over(&moves);
        allocator.round
    }
}

struct Allocator {
    round: Round,
    /// The gate whose value each register holds.
    holders: Vec<Option<usize>>,
    /// For each gate, where memory has its value.
    copies: Vec<Option<Place>>,
    /// The gate that a row or a delay's slot holds as the round begins.
    occupants: HashMap<Place, usize>,
    /// The slots from here on take the values that have no register. Some of them are free.
    first_spill: usize,
    free_slots: Vec<Place>,
    /// For each gate, those that have yet to read it. The next is last.
    readers: Vec<Vec<usize>>,
}

impl Allocator {
    /// As the round begins, with the rows and the delays in their places.
    fn new(circuit: &Circuit, registers: usize, rows_above: usize) -> Self {
        let (mut holders, mut copies) = (vec![None; registers], vec![None; circuit.gates.len()]);
        let mut slots = FIRST_FREE_SLOT;
        for (place, (delay, _)) in
            delay_places(circuit, registers).into_iter().zip(circuit.delays())
        {
            if let Place::Register(register) = place {
                holders[usize::from(register)] = Some(delay);
            } else {
                copies[delay] = Some(place);
                slots += 1;
            }
        }
        for (copy, &gate) in copies.iter_mut().zip(&circuit.gates) {
            match gate {
                Gate::Zero => *copy = Some(ZEROS),
                Gate::Plane { row, .. } if (row as usize) < rows_above => *copy = Some(ZEROS),
                Gate::Plane { row, plane } => *copy = Some(row_place(row as usize, plane.into())),
                Gate::Shift { .. } | Gate::Delay(_) | Gate::Feedback(_) | Gate::Logic(_) => {}
            }
        }
        Self {
            round: Round { instructions: Vec::new(), slots },
            occupants: (0..).zip(&copies).filter_map(|(gate, &copy)| Some((copy?, gate))).collect(),
            first_spill: slots,
            free_slots: Vec::new(),
            readers: vec![Vec::new(); copies.len()],
            holders,
            copies,
        }
    }

    fn emit(&mut self, instruction: Instruction) {
        self.round.instructions.push(instruction);
    }

    fn register_of(&self, gate: usize) -> Option<Register> {
        self.holders.iter().position(|&holder| holder == Some(gate)).map(|place| place as Register)
    }

    fn place_of(&self, gate: usize) -> Place {
        let register = self.register_of(gate).map(Place::Register);
        register.or(self.copies[gate]).expect("operands are made first")
    }

    fn is_read_later(&self, gate: usize) -> bool {
        !self.readers[gate].is_empty()
    }

    fn release_unread(&mut self) {
        for holder in &mut self.holders {
            holder.take_if(|&mut gate| self.readers[gate].is_empty());
        }
    }

    /// A register for `gate`. If none is free, the value that is wanted last goes to memory,
    /// unless it is one of `busy`.
    fn claim(&mut self, gate: usize, busy: &[usize]) -> Register {
        let wait = |&register: &usize| match self.holders[register] {
            None => usize::MAX,
            Some(held) if busy.contains(&held) => 0,
            Some(held) => *self.readers[held].last().expect("unread values are released"),
        };
        let register = (0..self.holders.len()).max_by_key(wait).expect("there are registers");
        let evicted = self.holders[register].replace(gate);
        if let Some(evicted) = evicted.filter(|&evicted| self.copies[evicted].is_none()) {
            let place = self.free_slots.pop().unwrap_or_else(|| {
                self.round.slots += 1;
                Place::Slot(self.round.slots - 1)
            });
            self.copies[evicted] = Some(place);
            self.emit(Instruction::Store(place, register as Register));
        }
        register as Register
    }

    /// Frees the slot that `gate` was put aside in, if nothing will read it again.
    fn free_slot_of(&mut self, gate: usize) {
        let is_spill =
            |place: &mut Place| matches!(*place, Place::Slot(slot) if slot >= self.first_spill);
        if self.readers[gate].is_empty() {
            self.free_slots.extend(self.copies[gate].take_if(is_spill));
        }
    }

    fn in_register(&mut self, gate: usize, busy: &[usize]) -> Register {
        self.register_of(gate).unwrap_or_else(|| {
            let place = self.place_of(gate);
            let register = self.claim(gate, busy);
            self.emit(Instruction::Load(register, place));
            register
        })
    }

    /// An instruction's last operand may stay in memory. It is loaded only if that displaces nothing.
    fn last_operand(&mut self, gate: usize, busy: &[usize]) -> Place {
        let free = self.holders.iter().filter(|holder| holder.is_none()).count();
        if self.is_read_later(gate) && free > 1 {
            self.in_register(gate, busy);
        }
        self.place_of(gate)
    }

    /// Gives `gate` the register of one of `operands` that nothing else will read.
    fn inherit(&mut self, gate: usize, operands: &[usize]) -> Option<Register> {
        let mut spent = operands.iter().filter(|&&operand| !self.is_read_later(operand));
        let register = spent.find_map(|&operand| self.register_of(operand))?;
        self.holders[usize::from(register)] = Some(gate);
        Some(register)
    }

    /// What `place` has held so far goes to a register first, if it is still to be read.
    fn store(&mut self, place: Place, gate: usize) {
        let register = self.in_register(gate, &[]);
        if let Some(occupant) = self.occupants.remove(&place).filter(|&it| self.is_read_later(it)) {
            self.in_register(occupant, &[gate]);
            self.copies[occupant] = None;
        }
        self.emit(Instruction::Store(place, register));
        self.copies[gate].get_or_insert(place);
    }

    /// Ends the round with each gate's value in its register.
    fn hand_over(&mut self, registers: &[(Register, usize)]) {
        let mut moves: Vec<(Register, Place)> =
            registers.iter().map(|&(to, gate)| (to, self.place_of(gate))).collect();
        let first_spare = moves.len() as Register;
        moves.retain(|&(to, from)| from != Place::Register(to));
        while !moves.is_empty() {
            let is_read = |register: Register| {
                moves.iter().any(|(_, from)| *from == Place::Register(register))
            };
            if let Some(ready) = moves.iter().position(|&(to, _)| !is_read(to)) {
                let (to, from) = moves.remove(ready);
                self.emit(Instruction::Load(to, from));
            } else {
                // Only rings of moves are left, so no other register is still to be read.
                let from = std::mem::replace(&mut moves[0].1, Place::Register(first_spare));
                self.emit(Instruction::Load(first_spare, from));
            }
        }
    }

    fn make(&mut self, index: usize, gate: Gate) {
        match gate {
            Gate::Zero | Gate::Plane { .. } | Gate::Delay(_) | Gate::Feedback(_) => {}
            Gate::Shift { gate, by } => {
                self.readers[gate].pop();
                let source = self.last_operand(gate, &[gate]);
                let result =
                    self.inherit(index, &[gate]).unwrap_or_else(|| self.claim(index, &[gate]));
                self.emit(Instruction::Shift(result, source, by));
            }
            Gate::Logic(logic) => {
                for operand in logic.operands() {
                    self.readers[operand].pop();
                }
                match logic.operation() {
                    Operation::Not(a) => self.binary(index, Binary::Xor, a, None),
                    Operation::AndNot(a, b) => self.binary(index, Binary::NotAnd, b, Some(a)),
                    Operation::And(a, b) => self.commutative(index, Binary::And, a, b),
                    Operation::Or(a, b) => self.commutative(index, Binary::Or, a, b),
                    Operation::Xor(a, b) => self.commutative(index, Binary::Xor, a, b),
                    Operation::Ternary => self.ternary(index, logic),
                }
            }
        }
    }

    fn commutative(&mut self, index: usize, operation: Binary, a: usize, b: usize) {
        let (first, second) = if self.register_of(a).is_some() { (a, b) } else { (b, a) };
        self.binary(index, operation, first, Some(second));
    }

    /// Without `b`, the second operand is all ones.
    fn binary(&mut self, index: usize, operation: Binary, a: usize, b: Option<usize>) {
        let operands = [a, b.unwrap_or(a)];
        let first = self.in_register(a, &operands);
        let second = b.map_or(ONES, |b| self.last_operand(b, &operands));
        let result = self.inherit(index, &operands).unwrap_or_else(|| self.claim(index, &operands));
        self.emit(Instruction::Binary(operation, result, first, second));
    }

    fn ternary(&mut self, index: usize, logic: Logic) {
        // The first input is overwritten, so it had best be spent. The last may stay in memory.
        let mut order = [0, 1, 2];
        order.sort_by_key(|&place| {
            let input = logic.inputs[place];
            (self.register_of(input).is_none(), self.is_read_later(input))
        });
        let (first, last) = (logic.inputs[order[0]], logic.inputs[order[2]]);
        let is_spent = |input: usize| input != 0 && !self.is_read_later(input);
        if self.is_read_later(first) && is_spent(last) {
            order.rotate_right(1);
        }
        let Logic { table, inputs: inputs @ [a, b, c] } = logic.reordered(order);
        let second = self.in_register(b, &inputs);
        let third = self.last_operand(c, &inputs);
        let result = self.inherit(index, &[a]).unwrap_or_else(|| {
            let source = self.place_of(a);
            let result = self.claim(index, &inputs);
            self.emit(Instruction::Load(result, source));
            result
        });
        self.emit(Instruction::Ternary(table, result, second, third));
    }
}
