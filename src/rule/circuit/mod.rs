//! A transition as a Boolean circuit, so that one machine operation serves a word of cells.
//!
//! A [`Formula`] decides one cell from its block. A [`Circuit`] marches down a board with two
//! copies of one, two rows a *round*:
//!
//! ```text
//! row 0   ┐       fed in the round before
//! row 1   │ ┐     fed in the round before, and put out in this one
//! row 2   ┘ │     fed and put out in this round
//! row 3     ┘     fed in this round
//! ```
//!
//! What it needs of rows 0 and 1 is kept in [`Gate::Delay`]s, so the first round's outputs are
//! meaningless. `docs/engines/circuits.md` is the overview.

mod builder;
mod decompose;
mod formula;
mod gate;
pub mod logic;
mod memo;
mod network;
mod rewire;
mod summary;
mod table;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use builder::{Builder, Wire, needed, pruned};
pub use formula::{Effort, Formula};
pub use gate::{Gate, Logic, Operation, Target};
use gate::{Gates, Signal};
pub use memo::Memo;

use super::Transition;

#[derive(Debug)]
pub struct Circuit {
    /// Operands come first. Only rows 2 and 3 are read.
    pub gates: Vec<Gate>,
    /// The next states of rows 1 and 2, a gate for each plane.
    pub outputs: [Vec<usize>; 2],
    /// Whether the circuit may be fed with left and right exchanged.
    pub mirrors: bool,
}

impl Circuit {
    pub fn of(transition: &Transition, states: u16, target: Target, effort: Effort) -> Self {
        let formula = Formula::of(transition, target, effort);
        let builder = RefCell::new(Builder::new());
        let [upper, lower] = formula.add_two_rows(&mut builder.borrow_mut(), 0);
        let mut outputs = Vec::new();
        for (row, next) in [(1, upper), (2, lower)] {
            let planes = match target {
                _ if states == 2 => vec![next],
                Target::TwoInputs => aged::<false>(&builder, row, next, states),
                Target::ThreeInputs => aged::<true>(&builder, row, next, states),
            };
            outputs.extend(planes.iter().map(|&bit| builder.borrow_mut().gate_for(bit, target)));
        }
        let gates = with_delays(builder.into_inner(), &outputs);
        let gates = pruned(&gates, &mut outputs);
        let lower = outputs.split_off(outputs.len() / 2);
        Self { gates, outputs: [outputs, lower], mirrors: formula.mirrors }
    }

    /// Logic instructions in a round, which makes two words.
    pub fn operations(&self) -> usize {
        self.gates.iter().filter(|gate| matches!(gate, Gate::Logic(_))).count()
    }

    /// Each delay's index, and that of the gate whose value it will have in the next round.
    pub fn delays(&self) -> impl Iterator<Item = (usize, usize)> {
        self.gates.iter().enumerate().filter_map(|(index, gate)| match *gate {
            Gate::Delay(source) => Some((index, source)),
            _ => None,
        })
    }

    /// For each gate, whether the delays need it. Only those count in the first round.
    pub fn needed_by_delays(&self) -> Vec<bool> {
        needed(&self.gates, self.delays().map(|(_, source)| source))
    }
}

/// The planes of a row's next states under a Generations rule.
fn aged<const TERNARY: bool>(
    builder: &RefCell<Builder>,
    row: u8,
    next: Signal,
    states: u16,
) -> Vec<Signal> {
    let wire = |signal: Signal| Wire::<TERNARY> { builder, signal };
    let planes = 0..=(states - 1).ilog2() as u8;
    let mut state: Vec<_> =
        planes.clone().map(|plane| Wire::input(builder, Gate::Plane { row, plane })).collect();
    let is_zero = |plane: u8| wire(Signal::FALSE.inverted_if((states - 1) >> plane & 1 == 0));
    // With a power of two the counter wraps by itself.
    let last = if states.is_power_of_two() {
        wire(Signal::FALSE)
    } else {
        logic::in_last_state(&state, &planes.map(is_zero).collect::<Vec<_>>())
    };
    logic::age(&mut state, wire(next), last);
    state.iter().map(|bit| bit.signal).collect()
}

/// The gates, with a delay in place of each that the round before has made: the cells of rows 0
/// and 1, and any logic on those that `outputs` also need for rows 2 and 3.
fn with_delays(mut builder: Builder, outputs: &[usize]) -> Vec<Gate> {
    let is_needed = needed(&builder.gates, outputs.iter().copied());
    // For each gate on rows 0 and 1 alone, the same two rows further down.
    let mut twins: Vec<Option<usize>> = Vec::new();
    let mut delays = Vec::new();
    for index in 0..is_needed.len() {
        let gate = builder.gates[index];
        let twin = match gate {
            Gate::Zero => Some(0),
            Gate::Alive { row: row @ ..2, dx } => {
                Some(builder.push(Gate::Alive { row: row + 2, dx }))
            }
            Gate::Plane { row: row @ ..2, plane } => {
                Some(builder.push(Gate::Plane { row: row + 2, plane }))
            }
            Gate::Logic(Logic { table, inputs }) => match inputs.map(|input| twins[input]) {
                [Some(a), Some(b), Some(c)] => {
                    let twin = builder.logic(table, [a, b, c].map(Signal::of));
                    (!twin.inverted).then_some(twin.gate)
                }
                _ => None,
            },
            _ => None,
        };
        twins.push(twin);
        let is_input = matches!(gate, Gate::Alive { .. } | Gate::Plane { .. });
        let is_free = |&twin: &usize| is_input || index > 0 && is_needed.get(twin) == Some(&true);
        delays.extend(twin.filter(is_free).map(|twin| (index, twin)));
    }
    for (index, twin) in delays {
        builder.gates[index] = Gate::Delay(twin);
    }
    builder.gates
}
