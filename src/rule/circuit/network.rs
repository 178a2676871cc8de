//! Gates in the making, each with what it computes.

use super::gate::{Gates, Logic, Signal};
use super::truth::TruthTable;

/// Its first nodes are *leaves*, whose values are given. Leaf 0 is false.
#[derive(Clone)]
pub struct Network {
    pub leaves: usize,
    /// For each node. A leaf's has no inputs.
    pub logic: Vec<Logic>,
    pub tables: Vec<TruthTable>,
    pub output: Signal,
}

impl Gates for Network {
    fn add(&mut self, logic: Logic) -> usize {
        self.tables.push(TruthTable::of_logic(logic, &self.tables));
        self.logic.push(logic);
        self.logic.len() - 1
    }
}

impl Network {
    pub fn new(leaves: &[TruthTable]) -> Self {
        let logic = vec![Logic { table: 0, inputs: [0; 3] }; leaves.len()];
        Self { leaves: leaves.len(), logic, tables: leaves.to_vec(), output: Signal::FALSE }
    }

    pub fn nodes(&self) -> usize {
        self.logic.len()
    }

    pub fn table(&self, signal: Signal) -> TruthTable {
        self.tables[signal.gate].inverted_if(signal.inverted)
    }

    /// Adds to `gates` those that the output needs, over these `leaves`, and returns the output.
    /// Each gate comes as late as it can, which keeps few values in registers.
    pub fn copy_to(&self, gates: &mut impl Gates, leaves: &[Signal]) -> Signal {
        let mut copies: Vec<Option<Signal>> = leaves.iter().copied().map(Some).collect();
        copies.resize(self.nodes(), None);
        self.copy_node(self.output.gate, gates, &mut copies).inverted_if(self.output.inverted)
    }

    fn copy_node(
        &self,
        node: usize,
        gates: &mut impl Gates,
        copies: &mut [Option<Signal>],
    ) -> Signal {
        if let Some(copy) = copies[node] {
            return copy;
        }
        let Logic { table, inputs } = self.logic[node];
        let inputs = inputs.map(|input| self.copy_node(input, gates, copies));
        *copies[node].insert(gates.logic(table, inputs))
    }

    /// Without the gates that nothing needs, and with inputs before their readers.
    pub fn tidied(&self) -> Self {
        let mut tidy = Self::new(&self.tables[..self.leaves]);
        tidy.logic.reserve(self.nodes());
        tidy.tables.reserve(self.nodes());
        let leaves: Vec<Signal> = (0..self.leaves).map(Signal::of).collect();
        tidy.output = self.copy_to(&mut tidy, &leaves);
        tidy
    }
}
