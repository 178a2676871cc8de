//! A rule as a Boolean circuit, so that one machine operation serves a word of cells.
//!
//! A [`Circuit`] marches down the bit planes of a board, two rows a *round*. With a reach of 1:
//!
//! ```text
//! row 0   ┐       fed in the round before
//! row 1   │ ┐     fed in the round before, and put out in this one
//! row 2   ┘ │     fed and put out in this round
//! row 3     ┘     fed in this round
//! ```
//!
//! What has been worked out from earlier rows is kept in [`Gate::Delay`]s. The first rounds, as
//! many as the reach, only fill those. A family writes its circuit on a [`Sketch`], and a
//! [`Formula`] is the result of a search for two states. `docs/internals/kernels.md` is the overview.

pub mod arithmetic;
mod builder;
mod decompose;
mod delays;
mod formula;
mod gate;
pub mod logic;
mod memo;
mod merge;
mod network;
mod order;
mod proof;
mod rewire;
mod sketch;
mod summary;
#[cfg(test)]
mod tests;
mod truth;

pub use arithmetic::Bit;
pub use formula::{Effort, Formula};
pub use gate::{Gate, Logic, Operation, Signal, Target};
pub use memo::Memo;
pub use order::depth_first;
pub use proof::{Finding, Prover};
pub use sketch::{Block, Sketch};

use super::chance::Drawn;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Circuit {
    /// Operands come first. Rows 0 to 2 × `reach` + 1 are read.
    pub gates: Vec<Gate>,
    /// Rows `reach` and `reach` + 1 in the next generation, with a gate for each plane.
    pub outputs: [Vec<usize>; 2],
    pub reach: usize,
    /// Whether the last two planes are not the state's, but say whether x and y are odd. A driver
    /// fills them in once, and the circuit hands them on.
    pub reads_parities: bool,
    /// What it reads in further planes, of its two rows only. A driver fills those in each generation.
    pub draws: Vec<Drawn>,
    /// Whether the circuit may be fed with left and right exchanged.
    pub mirrors: bool,
}

impl Circuit {
    /// The circuit that gives the sketch's two blocks their `next` states.
    pub fn new<'a>(sketch: &'a Sketch, mut next: [Vec<Bit<'a>>; 2]) -> Self {
        let reads_parities = sketch.reads_parities.get();
        if reads_parities {
            for (planes, block) in next.iter_mut().zip(sketch.blocks()) {
                planes.extend(block.parities());
            }
        }
        let mut builder = sketch.builder.borrow().clone();
        let [upper, lower] = next.map(|planes| -> Vec<usize> {
            planes.iter().map(|bit| builder.gate_for(bit.signal)).collect()
        });
        let outputs = [&upper[..], &lower].concat();
        let gates = delays::with_delays(builder, &outputs, 2 * sketch.reach + 1);
        let (reach, draws) = (sketch.reach as usize, Vec::new());
        let circuit =
            Self { gates, outputs: [upper, lower], reach, reads_parities, draws, mirrors: false };
        circuit.for_target(sketch.target)
    }

    /// With only the gates that it needs, and as few as `target` can make do with.
    pub fn for_target(mut self, target: Target) -> Self {
        if target == Target::ThreeInputs {
            self.gates = merge::merged(&self.gates, &self.outputs.concat());
        }
        let [upper, lower] = &mut self.outputs;
        self.gates = order::pruned(&self.gates, &mut [upper, lower]);
        self
    }

    /// Whether it needs what [`Block::drawn`] gave for `plane` on its `sketch`.
    pub fn reads_drawn(&self, sketch: &Sketch, plane: u8) -> bool {
        let wanted = sketch.first_drawn() + plane;
        self.gates.iter().any(|gate| matches!(*gate, Gate::Plane { plane, .. } if plane == wanted))
    }

    /// Gives each plane that was drawn on its `sketch` one of the `places` among those of `draws`.
    pub fn with_draws(mut self, sketch: &Sketch, draws: Vec<Drawn>, places: &[u8]) -> Self {
        let first = self.planes() as u8;
        for gate in &mut self.gates {
            if let Gate::Plane { plane, .. } = gate
                && let Some(drawn) = plane.checked_sub(sketch.first_drawn())
            {
                *plane = first + places[usize::from(drawn)];
            }
        }
        Self { draws, ..self }
    }

    /// Its gates, each as late as it can come, which keeps few values in registers.
    /// What the next round needs comes first.
    pub fn lean_order(&self) -> Vec<usize> {
        let sources = self.delays().map(|(_, source)| source);
        order::depth_first(&self.gates, sources.chain(self.outputs.concat()))
    }

    /// How many bit planes the circuit puts out.
    pub fn planes(&self) -> usize {
        self.outputs[0].len()
    }

    /// The planes that it reads: those that it puts out, and then those of its draws.
    pub fn inputs(&self) -> usize {
        self.planes() + self.draws.iter().map(|drawn| drawn.planes()).sum::<usize>()
    }

    /// Logic instructions in a round, which makes two words.
    pub fn operations(&self) -> usize {
        self.gates.iter().filter(|gate| matches!(gate, Gate::Logic(_))).count()
    }

    /// Each delay's index, and that of the gate whose value it will have in the next round.
    pub fn delays(&self) -> impl Iterator<Item = (usize, usize)> {
        self.gates.iter().enumerate().filter_map(|(index, gate)| Some((index, gate.source()?)))
    }

    /// For each gate, whether the delays need it. Only those count in the first rounds.
    pub fn needed_by_delays(&self) -> Vec<bool> {
        order::needed(&self.gates, self.delays().map(|(_, source)| source))
    }

    /// Runs the circuit plainly, to check faster ways. Each of `planes` is an even number of rows of
    /// 64 cells. The result lacks `reach` rows at each end, and is wrong as far from each side.
    pub fn run(&self, planes: &[Vec<u64>]) -> Vec<Vec<u64>> {
        let mut next: Vec<Vec<u64>> = vec![Vec::new(); self.planes()];
        let mut values: Vec<u64> = vec![0; self.gates.len()];
        let above = 2 * self.reach as isize;
        for top in (-above..planes[0].len() as isize - above).step_by(2) {
            let before = values.clone();
            for (index, &gate) in self.gates.iter().enumerate() {
                values[index] = match gate {
                    Gate::Zero => 0,
                    Gate::Plane { row, plane } => usize::try_from(top + isize::from(row))
                        .map_or(0, |y| planes[usize::from(plane)][y]),
                    Gate::Shift { gate, by: by @ 0.. } => values[gate] >> by,
                    Gate::Shift { gate, by } => values[gate] << -by,
                    Gate::Delay(source) | Gate::Feedback(source) => before[source],
                    Gate::Logic(logic) => {
                        gate::apply(logic.table, logic.inputs.map(|input| values[input]))
                    }
                };
            }
            for outputs in self.outputs.iter().filter(|_| top >= 0) {
                for (rows, &output) in next.iter_mut().zip(outputs) {
                    rows.push(values[output]);
                }
            }
        }
        next
    }
}
