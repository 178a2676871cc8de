//! One generation of a column of vectors, for each bit plane. The `cpu` engine, HashLife's leaves
//! and the census all step by these kernels.
//!
//! A kernel works in place, and moves the columns up by its reach: with a reach of 1, row i becomes
//! the next generation of row i + 1. So a column loses two rows, and each lane its outermost cells.

mod built_in;
mod chance;
mod compiled;
mod interpreted;
mod layout;
mod lookup;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};

use built_in::Totalistic;
pub use built_in::step_life;
pub use chance::Corners;
use compiled::Compiled;
use interpreted::Interpreted;
pub use layout::{Column, MOST_ROWS, MOST_SPREAD, Upcoming, columns_and_slots, scratch_for};
use lookup::Lookup;

use super::vector::{Path, Vector, apart};
use crate::rule::Transition;
use crate::rule::circuit::{Circuit, Effort, Target};
use crate::rule::kernel::{Budget, Kernel, Turn, TurnMemo};

/// What a kernel needs in the columns after the state's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extra {
    Nothing,
    /// Two: whether each cell's x is odd, and its y.
    Parities,
    /// One: the cells that may have changed in the last generation. It starts as all of them.
    Changes,
}

enum Code {
    Life,
    Totalistic(Totalistic),
    Compiled(Compiled),
    Interpreted(Interpreted),
    Lookup(Lookup),
}

/// It steps only the vectors of the path that it was made for.
pub struct ColumnKernel {
    code: Code,
    pub reach: usize,
    pub extra: Extra,
    /// How many columns its draws take, after those.
    pub drawn: usize,
    /// The vectors of working space that [`step`](Self::step) needs.
    pub slots: usize,
    /// Roughly the time that it takes, as a multiple of Life's.
    pub cost: usize,
}

type KernelMemo = TurnMemo<(Path, Effort), Option<Arc<ColumnKernel>>>;

static KERNELS: LazyLock<KernelMemo> = LazyLock::new(TurnMemo::new);

impl ColumnKernel {
    /// The whole process shares it. `None` only for Larger than Life past a range of 1, where sums
    /// of runs do better.
    pub fn of(turn: &Turn, path: Path, effort: Effort) -> Option<Arc<Self>> {
        Option::clone(
            &KERNELS.get(turn, (path, effort), || Self::new(turn, path, effort).map(Arc::new)),
        )
    }

    /// The best that is known without a long search.
    pub fn at_hand(turn: &Turn, path: Path) -> Option<Arc<Self>> {
        match KERNELS.peek(turn, (path, Effort::Thorough)) {
            Some(known) => Option::clone(&known),
            None => Self::of(turn, path, Effort::Quick),
        }
    }

    fn new(turn: &Turn, path: Path, effort: Effort) -> Option<Self> {
        let totalistic = match turn {
            Turn::Life(transition, 2) if *transition == Transition::life() => {
                return Some(Self::plain(Code::Life, 1));
            }
            Turn::Life(transition, 2) if transition.is_totalistic() => {
                Some(Self::plain(Code::Totalistic(Totalistic::new(transition)), 2))
            }
            _ => None,
        };
        // Counts need no search, and do better than a quick one.
        if (effort == Effort::Thorough || totalistic.is_none())
            && let Some(target) = path.assembler_target()
        {
            let kernel = Kernel::of(turn, budget(turn, Some(target), effort));
            let Kernel::Circuit(circuit) = &*kernel else { return Self::uncompiled(&kernel) };
            if let Some(compiled) = Compiled::new(circuit, path) {
                let (slots, cost) = (compiled.slots, 1 + circuit.operations() / 48);
                return Some(Self::of_circuit(Code::Compiled(compiled), circuit, slots, cost));
            }
        }
        totalistic.or_else(|| Self::uncompiled(&Kernel::of(turn, budget(turn, None, effort))))
    }

    /// `kernel` is for gates of two inputs.
    pub fn uncompiled(kernel: &Kernel) -> Option<Self> {
        match kernel {
            Kernel::Circuit(circuit) => {
                let program = Interpreted::new(circuit);
                let (slots, cost) = (program.slots, 1 + circuit.operations() / 16);
                Some(Self::of_circuit(Code::Interpreted(program), circuit, slots, cost))
            }
            Kernel::Diagram(diagram) => {
                let code = Code::Lookup(Lookup::new(diagram.clone()));
                Some(Self { extra: Extra::Changes, ..Self::plain(code, 200 * diagram.roots.len()) })
            }
            Kernel::Runs(..) | Kernel::Piles(_) => None,
        }
    }

    fn plain(code: Code, cost: usize) -> Self {
        Self { code, reach: 1, extra: Extra::Nothing, drawn: 0, slots: 0, cost }
    }

    fn of_circuit(code: Code, circuit: &Circuit, slots: usize, cost: usize) -> Self {
        let extra = if circuit.reads_parities { Extra::Parities } else { Extra::Nothing };
        let (drawn, cost) = (circuit.inputs() - circuit.planes(), cost + 4 * circuit.draws.len());
        Self { code, reach: circuit.reach, extra, drawn, slots, cost }
    }

    pub fn is_life(&self) -> bool {
        matches!(self.code, Code::Life)
    }

    /// How its code came about.
    pub fn name(&self) -> &'static str {
        match self.code {
            Code::Life | Code::Totalistic(_) => "built in",
            Code::Compiled(_) => "compiled",
            Code::Interpreted(_) => "interpreted",
            Code::Lookup(_) => "diagram",
        }
    }

    /// How many columns it steps, for states of so many `planes`.
    pub fn columns(&self, planes: usize) -> usize {
        let extra = match self.extra {
            Extra::Nothing => 0,
            Extra::Changes => 1,
            Extra::Parities => 2,
        };
        planes + extra + self.drawn
    }

    /// Makes an even number of `rows` from twice the reach more. What follows them is spoilt.
    #[inline(always)]
    pub fn step<V: Vector>(
        &self,
        columns: &mut [Column<V>],
        rows: usize,
        slots: &mut [V],
        upcoming: Upcoming,
    ) {
        match &self.code {
            Code::Life => apart!(V, built_in::life(&mut columns[0][..rows + 2], upcoming)),
            Code::Totalistic(rule) => rule.step(&mut columns[0][..rows + 2], upcoming),
            Code::Compiled(compiled) => compiled.step(columns, rows, slots, upcoming),
            Code::Interpreted(program) => apart!(V, program.step(columns, rows, slots)),
            Code::Lookup(lookup) => {
                lookup.step(bytemuck::cast_slice_mut(columns.as_flattened_mut()), V::LANES, rows);
            }
        }
    }
}

/// For machine code with the gates of a `target`, or else for the interpreter.
fn budget(turn: &Turn, target: Option<Target>, effort: Effort) -> Budget {
    // On a busy board, a diagram takes as long as a round of about so many operations.
    let for_tables = match target {
        Some(Target::ThreeInputs) => 8000,
        Some(Target::TwoInputs) => 4000,
        None => 1000,
    };
    let most_operations = match turn {
        Turn::Ranged(rule, _) if rule.shape.reach() == 1 => usize::MAX,
        Turn::Ranged(..) => 800,
        Turn::Life(..)
        | Turn::Marked(_)
        | Turn::Table(_)
        | Turn::Sandpile(_)
        | Turn::Circuit(_) => for_tables,
    };
    let most_reach = if target.is_some() { MOST_SPREAD } else { 1 };
    Budget { target: target.unwrap_or(Target::TwoInputs), effort, most_operations, most_reach }
}
