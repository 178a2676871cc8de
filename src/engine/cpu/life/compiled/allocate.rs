//! Turns a round of a circuit into instructions over a few vector registers.

use crate::rule::circuit::{Circuit, Gate, Logic, Operation};

pub type Register = u8;

/// Where a vector is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(Register),
    /// Of the column, from the round's row 0.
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
    /// Each cell becomes its neighbour on the left.
    West(Register),
    East(Register),
    Binary(Binary, Register, Register, Place),
    /// The register that is written is also the first input of the table.
    Ternary(u8, Register, Register, Place),
}

pub struct Round {
    pub instructions: Vec<Instruction>,
    /// How many [`Place::Slot`]s they use.
    pub slots: usize,
}

impl Round {
    /// The first round only fills the delays. `circuit` has two states.
    ///
    /// Between rounds the delays are in the first registers, as a store costs several gates' time.
    pub fn new(circuit: &Circuit, registers: usize, is_first: bool) -> Self {
        let gates = &circuit.gates;
        let is_needed = if is_first { circuit.needed_by_delays() } else { vec![true; gates.len()] };
        let mut allocator = Allocator {
            round: Self { instructions: Vec::new(), slots: 2 },
            first_free_slot: 2,
            holders: vec![None; registers],
            copies: vec![None; gates.len()],
            readers: vec![Vec::new(); gates.len()],
        };
        let mut handover: Vec<(Place, usize)> = Vec::new();
        for (number, (delay, source)) in circuit.delays().enumerate() {
            let place = if number < registers * 5 / 8 {
                allocator.holders[number] = Some(delay);
                Place::Register(number as Register)
            } else {
                allocator.first_free_slot += 1;
                allocator.round.slots += 1;
                *allocator.copies[delay].insert(Place::Slot(allocator.first_free_slot - 1))
            };
            handover.push((place, source));
            allocator.readers[source].push(gates.len());
        }
        for index in (0..gates.len()).rev().filter(|&index| is_needed[index]) {
            // An output is read as soon as it is made.
            let is_output = !is_first && circuit.outputs.iter().any(|planes| planes[0] == index);
            allocator.readers[index].extend(is_output.then_some(index));
            for operand in gates[index].operands() {
                allocator.readers[operand].push(index);
            }
        }
        for index in (0..gates.len()).filter(|&index| is_needed[index]) {
            allocator.release_unread();
            allocator.make(index, gates[index]);
            for row in (0..2).filter(|&row| !is_first && circuit.outputs[row][0] == index) {
                allocator.store(Place::Row(row), index);
            }
            allocator.readers[index].pop_if(|reader| *reader == index);
        }
        allocator.release_unread();
        allocator.hand_over(&handover);
        allocator.round
    }
}

struct Allocator {
    round: Round,
    first_free_slot: usize,
    /// The gate whose value each register holds.
    holders: Vec<Option<usize>>,
    /// For each gate, where memory has its value.
    copies: Vec<Option<Place>>,
    /// For each gate, those that have yet to read it. The next is last.
    readers: Vec<Vec<usize>>,
}

impl Allocator {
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
            let place = self.free_slot(busy);
            self.copies[evicted] = Some(place);
            self.emit(Instruction::Store(place, register as Register));
        }
        register as Register
    }

    fn free_slot(&mut self, busy: &[usize]) -> Place {
        let is_live = |gate: &usize| self.is_read_later(*gate) || busy.contains(gate);
        let taken: Vec<Place> =
            (0..self.copies.len()).filter(is_live).filter_map(|gate| self.copies[gate]).collect();
        let slot = (self.first_free_slot..)
            .find(|&slot| !taken.contains(&Place::Slot(slot)))
            .expect("few are taken");
        self.round.slots = self.round.slots.max(slot + 1);
        Place::Slot(slot)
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

    fn store(&mut self, place: Place, gate: usize) {
        let register = self.in_register(gate, &[]);
        self.emit(Instruction::Store(place, register));
    }

    /// Ends the round with each gate's value in its place.
    fn hand_over(&mut self, places: &[(Place, usize)]) {
        for &(place, gate) in places.iter().filter(|(place, _)| matches!(place, Place::Slot(_))) {
            self.store(place, gate);
        }
        let mut moves: Vec<(Register, Place)> = Vec::new();
        for &(place, gate) in places {
            if let Place::Register(to) = place {
                moves.push((to, self.place_of(gate)));
            }
        }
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
            Gate::Zero => self.copies[index] = Some(ZEROS),
            Gate::Delay(_) => {}
            Gate::Alive { row, dx: 0 } => self.copies[index] = Some(Place::Row(row.into())),
            Gate::Alive { row, dx } => {
                let register = self.claim(index, &[]);
                self.emit(Instruction::Load(register, Place::Row(row.into())));
                let shift = if dx < 0 { Instruction::West } else { Instruction::East };
                self.emit(shift(register));
            }
            Gate::Plane { .. } => unreachable!("the circuit has two states"),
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
