//! What the fast engines step a rule by. A family brings a [`Kernel`], and a device's driver does
//! the rest. `docs/internals/kernels.md` is the overview.

mod conditions;
mod decisions;
mod life;
mod lines;
mod marks;
mod sandpile;
mod sums;
#[cfg(test)]
mod tests;
mod turns;

use std::sync::{Arc, LazyLock};

use conditions::Conditions;
pub use turns::{Turn, Turns};

use super::circuit::{Circuit, Effort, Memo, Target};
use super::diagram::Diagram;
use super::table::Definition;
use super::{Family, Lattice, Ranged, RuleTable};

/// One generation of a rule.
#[derive(Debug)]
pub enum Kernel {
    Circuit(Circuit),
    /// For a table whose circuit would be too large.
    Diagram(Arc<Diagram>),
    /// For Larger than Life, likewise: the driver adds up runs of cells as numbers. The rule comes
    /// with the number of its turn.
    Runs(Ranged, usize),
    /// For a high sandpile, likewise: the driver loops over its planes.
    Piles(Lattice),
}

/// What a device asks of a circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Budget {
    pub target: Target,
    pub effort: Effort,
    /// With so many [operations](Circuit::operations), another kind of kernel is cheaper.
    pub most_operations: usize,
    pub most_reach: u32,
}

/// Keeps what has been made for some turns. A table or a program can be large, so few of those are kept.
pub struct TurnMemo<K, V> {
    tables: Memo<(Turn, K), V>,
    others: Memo<(Turn, K), V>,
}

impl<K: Eq + std::hash::Hash, V> TurnMemo<K, V> {
    pub fn new() -> Self {
        Self { tables: Memo::keeping(8), others: Memo::keeping(1024) }
    }

    fn memo(&self, turn: &Turn) -> &Memo<(Turn, K), V> {
        if matches!(turn, Turn::Table(_) | Turn::Circuit(_)) { &self.tables } else { &self.others }
    }

    /// As [`Memo::get`].
    pub fn get(&self, turn: &Turn, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        self.memo(turn).get((turn.clone(), key), make)
    }

    /// As [`Memo::peek`].
    pub fn peek(&self, turn: &Turn, key: K) -> Option<Arc<V>> {
        self.memo(turn).peek(&(turn.clone(), key))
    }
}

impl Kernel {
    /// Always the same kernel for the same arguments. All the turns of a rule get the same kind.
    pub fn of(turn: &Turn, budget: Budget) -> Arc<Self> {
        static MADE: LazyLock<TurnMemo<Budget, Kernel>> = LazyLock::new(TurnMemo::new);
        MADE.get(turn, budget, || match turn {
            Turn::Life(transition, states) => {
                Self::Circuit(life::circuit(transition, *states, budget))
            }
            Turn::Marked(rule) => Self::Circuit(marks::circuit(rule, budget)),
            Turn::Circuit(circuit) => {
                Self::Circuit(Circuit::clone(circuit).for_target(budget.target))
            }
            Turn::Table(table) => Self::of_table(table, budget),
            Turn::Sandpile(rule) => sandpile::circuit(*rule, budget.target)
                .map_or(Self::Piles(rule.lattice), Self::Circuit),
            Turn::Ranged(rule, turn) => match sums::circuits(rule, budget) {
                Some(mut circuits) => Self::Circuit(circuits.swap_remove(*turn)),
                None => Self::Runs(rule.clone(), *turn),
            },
        })
    }

    /// The smallest circuit within the budget, or else the diagram, or else a circuit of any size.
    fn of_table(table: &RuleTable, mut budget: Budget) -> Self {
        let states = table.kind().states();
        let from_lines = |budget: Budget| match table.definition() {
            Definition::Lines(lines) => lines::circuit(lines, states, budget),
            Definition::Tree(_) => None,
        };
        if table.is_by_diagram() {
            budget.most_operations = 0;
        }
        let mut best = from_lines(budget);
        budget.most_operations = best.as_ref().map_or(budget.most_operations, Circuit::operations);
        let conditions = table.whole_diagram().and_then(|it| Conditions::of(&it, states));
        for circuit in conditions.iter().flat_map(|conditions| conditions.circuits(budget)) {
            if best.as_ref().is_none_or(|best| circuit.operations() < best.operations()) {
                best = Some(circuit);
            }
        }
        if let Some(circuit) = best {
            return Self::Circuit(circuit);
        }
        if let Some(diagram) = table.diagram() {
            return Self::Diagram(diagram);
        }
        let circuit = from_lines(Budget { most_operations: usize::MAX, ..budget });
        Self::Circuit(circuit.expect("a tree is a diagram, and lines always make a circuit"))
    }
}

impl Budget {
    /// Whether a sketch of so many `gates` is sure to make too large a circuit.
    fn is_far_below(self, gates: usize) -> bool {
        gates / 4 > self.most_operations.saturating_add(64)
    }

    fn allows(self, circuit: &Circuit) -> bool {
        circuit.operations() < self.most_operations
    }
}
