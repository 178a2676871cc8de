//! Functions of a few variables, as decision diagrams that share their nodes. Equal functions are
//! the same node, and a node whose variable does not matter is left out.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use crate::rule::StateSet;
use crate::rule::circuit::Bit;

/// A function. Those below [`FIRST_NODE`] are constants.
pub type Function = u32;

const FIRST_NODE: Function = 256;

/// A result for each function that has been met.
pub type Known<V> = HashMap<Function, V, FixedState>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    /// A node's variable is lower than those of all the nodes under it.
    pub variable: usize,
    /// For each value of the variable.
    pub children: Vec<Function>,
}

impl Node {
    /// Each child that is not 0, with the values that lead to it.
    fn branches(&self) -> Vec<(Function, StateSet)> {
        let mut branches: Vec<(Function, StateSet)> = Vec::new();
        for (value, &child) in self.children.iter().enumerate().filter(|&(_, &child)| child != 0) {
            match branches.iter_mut().find(|(known, _)| *known == child) {
                Some((_, values)) => values.insert(value as u8),
                None => branches.push((child, StateSet::of(&[value as u8]))),
            }
        }
        branches
    }
}

#[derive(Default)]
pub struct Decisions {
    nodes: Vec<Node>,
    functions: HashMap<Node, Function, FixedState>,
    /// How many children have been looked at.
    pub work: usize,
}

impl Decisions {
    pub fn add(&mut self, variable: usize, children: Vec<Function>) -> Function {
        self.work += children.len();
        if children.iter().all(|&child| child == children[0]) {
            return children[0];
        }
        *self.functions.entry(Node { variable, children }).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            FIRST_NODE + self.nodes.len() as Function - 1
        })
    }

    fn node(&self, function: Function) -> Option<&Node> {
        function.checked_sub(FIRST_NODE).map(|index| &self.nodes[index as usize])
    }

    /// What is left of `function` once its first `variable` has a `value`.
    pub fn follow(&self, function: Function, variable: usize, value: u8) -> Function {
        let node = self.node(function).filter(|node| node.variable == variable);
        node.map_or(function, |node| node.children[usize::from(value)])
    }

    /// `function` of `values`, which are those of all its variables.
    pub fn value(&self, function: Function, values: impl IntoIterator<Item = u8>) -> Function {
        let values = values.into_iter().enumerate();
        values.fold(function, |rest, (variable, value)| self.follow(rest, variable, value))
    }

    /// `change` of the function's result.
    pub fn mapped(
        &mut self,
        function: Function,
        change: &impl Fn(Function) -> Function,
        known: &mut Known<Function>,
    ) -> Function {
        if let Some(&mapped) = known.get(&function) {
            return mapped;
        }
        let Some(Node { variable, children }) = self.node(function).cloned() else {
            return change(function);
        };
        let children = children.into_iter().map(|it| self.mapped(it, change, known)).collect();
        let mapped = self.add(variable, children);
        known.insert(function, mapped);
        mapped
    }

    /// Every node of `function`.
    pub fn nodes_of(&self, function: Function) -> Vec<&Node> {
        let (mut nodes, mut seen) = (Vec::new(), Known::default());
        let mut unseen = vec![function];
        while let Some(function) = unseen.pop() {
            if let Some(node) = self.node(function).filter(|_| seen.insert(function, ()).is_none())
            {
                unseen.extend(&node.children);
                nodes.push(node);
            }
        }
        nodes
    }

    /// About how many gates [`bit`](Self::bit) takes, beside its tests.
    pub fn gates(&self, function: Function) -> usize {
        self.nodes_of(function).into_iter().map(|node| 2 * node.branches().len() - 1).sum()
    }

    /// A function whose results are 0 and 1, as gates. `is_in` tests a variable for some values.
    pub fn bit<'a>(
        &self,
        function: Function,
        no: Bit<'a>,
        is_in: &impl Fn(usize, StateSet) -> Bit<'a>,
        known: &mut Known<Bit<'a>>,
    ) -> Bit<'a> {
        let Some(node) = self.node(function) else { return no.constant(function == 1) };
        if let Some(&bit) = known.get(&function) {
            return bit;
        }
        let mut branches = node.branches();
        let mut follow = |child: Function| self.bit(child, no, is_in, known);
        let bit = if branches.len() == 2 && !node.children.contains(&0) {
            // The test that leaves out value 0 is the likelier to be wanted elsewhere too.
            let [(first, _), (second, values)] = [branches.remove(0), branches.remove(0)];
            let (first, second) = (follow(first), follow(second));
            is_in(node.variable, values).choose(second, first)
        } else {
            let terms = branches.into_iter();
            terms
                .fold(no, |any, (child, values)| any | follow(child) & is_in(node.variable, values))
        };
        known.insert(function, bit);
        bit
    }
}
