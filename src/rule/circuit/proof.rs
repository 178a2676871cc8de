//! Finds cells that would set a bit of a sketch, or shows that there are none, with a SAT solver.

use std::collections::HashMap;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::arithmetic::Bit;
use super::gate::Gate;
use super::sketch::Sketch;

/// In all the searches of one prover. It is a count, so that every machine gives the same answer.
const MOST_CONFLICTS: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Never,
    /// With the number that was asked about.
    Example(u32),
    TooHard,
}

#[derive(Default)]
struct Patience {
    conflicts: usize,
}

impl Callbacks for Patience {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.conflicts += usize::from(kind == ClauseKind::Learnt);
    }

    fn stop(&self) -> bool {
        self.conflicts > MOST_CONFLICTS
    }
}

/// A gate, so many columns to the right.
type Shifted = (usize, i8);

pub struct Prover<'a> {
    sketch: &'a Sketch,
    solver: Solver<Patience>,
    literals: HashMap<Shifted, Lit>,
    /// The planes of the cell in a row and a column.
    cells: HashMap<(i8, i8), Vec<Lit>>,
    /// All of those, in the order in which they were made.
    planes: Vec<Lit>,
}

impl<'a> Prover<'a> {
    pub fn new(sketch: &'a Sketch) -> Self {
        let solver = Solver::new(SolverOpts::default(), Patience::default());
        let (literals, cells, planes) = Default::default();
        Self { sketch, solver, literals, cells, planes }
    }

    /// Looks for any states, parities and draws that set `bit`. An example gives `number` for those.
    pub fn search(&mut self, bit: Bit<'a>, number: &[Bit<'a>]) -> Finding {
        let (wanted, digits) =
            (self.literal(bit), number.iter().map(|&it| self.literal(it)).collect::<Vec<Lit>>());
        self.solve(&[wanted], &digits)
    }

    /// The same where every cell is in state 0.
    pub fn search_empty_space(&mut self, bit: Bit<'a>) -> Finding {
        let wanted = self.literal(bit);
        let assumed: Vec<Lit> = self.planes.iter().map(|&plane| !plane).chain([wanted]).collect();
        self.solve(&assumed, &[])
    }

    fn solve(&mut self, assumed: &[Lit], digits: &[Lit]) -> Finding {
        let outcome = self.solver.solve_limited(assumed);
        if outcome == lbool::TRUE {
            let digit = |&it: &Lit| u32::from(self.solver.value_lit(it) == lbool::TRUE);
            Finding::Example(digits.iter().rfold(0, |number, it| number << 1 | digit(it)))
        } else if outcome == lbool::FALSE {
            Finding::Never
        } else {
            Finding::TooHard
        }
    }

    fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    /// Tells the solver of the bit's gate, and of all that it does not yet know beneath that.
    fn literal(&mut self, bit: Bit<'a>) -> Lit {
        let mut waiting: Vec<Shifted> = vec![(bit.signal.gate, 0)];
        while let Some(&(index, dx)) = waiting.last() {
            let gate = self.sketch.builder.borrow().gates[index];
            let by = if let Gate::Shift { by, .. } = gate { by } else { 0 };
            let operands: Vec<Shifted> = gate.operands().map(|it| (it, dx + by)).collect();
            match operands.iter().find(|operand| !self.literals.contains_key(operand)) {
                Some(&unknown) => waiting.push(unknown),
                None if self.literals.contains_key(&(index, dx)) => _ = waiting.pop(),
                None => {
                    let operands: Vec<Lit> = operands.iter().map(|it| self.literals[it]).collect();
                    let literal = self.define(gate, dx, &operands);
                    self.literals.insert((index, dx), literal);
                }
            }
        }
        self.literals[&(bit.signal.gate, 0)] ^ bit.signal.inverted
    }

    fn define(&mut self, gate: Gate, dx: i8, operands: &[Lit]) -> Lit {
        let table = match gate {
            Gate::Shift { .. } => return operands[0],
            Gate::Plane { row, plane } if plane < self.sketch.planes() => {
                return self.cell(row, dx)[usize::from(plane)];
            }
            Gate::Plane { .. } | Gate::Delay(_) | Gate::Feedback(_) => return self.fresh(),
            Gate::Zero => 0,
            Gate::Logic(logic) => logic.table,
        };
        // For each row of the truth table: either the operands differ from it, or the output follows.
        let output = self.fresh();
        for case in (0..8).step_by(8 >> operands.len()) {
            let differs =
                operands.iter().zip([4, 2, 1]).map(|(&it, weight)| it ^ (case & weight != 0));
            let mut clause: Vec<Lit> = differs.chain([output ^ (table >> case & 1 == 0)]).collect();
            self.solver.add_clause_reuse(&mut clause);
        }
        output
    }

    /// The planes of a cell, which can only spell one of the rule's states.
    fn cell(&mut self, row: i8, dx: i8) -> &[Lit] {
        if !self.cells.contains_key(&(row, dx)) {
            let planes: Vec<Lit> = (0..self.sketch.planes()).map(|_| self.fresh()).collect();
            for lacking in self.sketch.states..1 << planes.len() {
                let differs =
                    planes.iter().enumerate().map(|(at, &it)| it ^ (lacking >> at & 1 == 1));
                self.solver.add_clause_reuse(&mut differs.collect());
            }
            self.planes.extend(&planes);
            self.cells.insert((row, dx), planes);
        }
        &self.cells[&(row, dx)]
    }
}
