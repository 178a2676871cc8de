//! A table's circuit from what it does, however its lines or its tree spell that.
//!
//! Among empty neighbours, each state has some *quiet* successor. A bit of the next state differs
//! from that under some *condition* on the neighbours alone, which states and bits often share:
//!
//! ```text
//! WireWorld    quiet: 0 → 0, 1 → 2, 2 → 3, 3 → 3    bit 1 of state 3 flips: one or two neighbours are 1
//! ```
//!
//! A condition that asks each neighbour one question is a rule of two states, and gets that rule's
//! formula. One that only counts gets adders. Any other follows its decision diagram.

use std::collections::{HashMap, HashSet};

use super::Budget;
use super::decisions::{Decisions, Function, Known, Node};
use crate::rule::circuit::arithmetic::looked_up;
use crate::rule::circuit::{Bit, Block, Circuit, Effort, Sketch};
use crate::rule::diagram::{Diagram, KEEP};
use crate::rule::{CellKind, Neighbourhood, StateSet, Transition};

/// A table that takes more [work](Decisions::work) than this has no small circuit of this kind.
const MOST_WORK: usize = 1 << 22;
/// A search takes milliseconds, or tenths of a second if it is thorough.
const MOST_SEARCHES: usize = 32;
const MOST_THOROUGH_SEARCHES: usize = 3;
/// About the gates that a count of eight neighbours takes.
const COUNT_GATES: usize = 16;
const MOST_COUNTS: usize = 5;

struct Condition {
    /// Its variables are the neighbours.
    function: Function,
    /// For each plane, the states in which the condition flips that.
    flips: Vec<StateSet>,
    shortcut: Option<Shortcut>,
}

enum Shortcut {
    /// With the states in which each neighbour counts as alive.
    TwoStates(Transition, Vec<StateSet>),
    /// A function of how many neighbours are in each of some sets.
    Counts(Function, Vec<StateSet>),
}

pub struct Conditions {
    states: u16,
    neighbours: Vec<[i32; 2]>,
    decisions: Decisions,
    quiet: Vec<u8>,
    conditions: Vec<Condition>,
    /// The rules of two states among the shortcuts.
    searches: HashSet<Transition>,
}

impl Conditions {
    /// `diagram` has one root. `None` if there are far too many conditions.
    pub fn of(diagram: &Diagram, states: u16) -> Option<Self> {
        let mut table = Self {
            states,
            neighbours: diagram.inputs.iter().copied().filter(|&at| at != [0, 0]).collect(),
            decisions: Decisions::default(),
            quiet: Vec::new(),
            conditions: Vec::new(),
            searches: HashSet::new(),
        };
        let planes = CellKind::States(states).planes() as usize;
        for state in (0..states).map(|state| state as u8) {
            let next = table.next_of(diagram, state, diagram.roots[0], 0, &mut Known::default())?;
            let quiet = table.decisions.value(next, table.neighbours.iter().map(|_| 0));
            table.quiet.push(quiet as u8);
            for plane in 0..planes {
                let flipped = |next: Function| (next ^ quiet) >> plane & 1;
                let function = table.decisions.mapped(next, &flipped, &mut Known::default());
                if function == 0 {
                    continue;
                }
                let known = table.conditions.iter().position(|it| it.function == function);
                let place = known.unwrap_or_else(|| {
                    let flips = vec![StateSet::default(); planes];
                    table.conditions.push(Condition { function, flips, shortcut: None });
                    table.conditions.len() - 1
                });
                table.conditions[place].flips[plane].insert(state);
            }
        }
        for place in 0..table.conditions.len() {
            table.conditions[place].shortcut = table.shortcut(table.conditions[place].function);
        }
        Some(table)
    }

    /// The next state of a cell in `state`, by the diagram from `node` on, which reads `input`.
    fn next_of(
        &mut self,
        diagram: &Diagram,
        state: u8,
        node: u32,
        input: usize,
        known: &mut Known<Function>,
    ) -> Option<Function> {
        let Some(&offset) = diagram.inputs.get(input) else {
            return Some(if node == KEEP { state.into() } else { node });
        };
        let entries = &diagram.entries[node as usize..][..self.states.into()];
        if offset == [0, 0] {
            return self.next_of(diagram, state, entries[usize::from(state)], input + 1, known);
        }
        if let Some(&function) = known.get(&node) {
            return Some(function);
        }
        let children = entries.iter().map(|&it| self.next_of(diagram, state, it, input + 1, known));
        let children = children.collect::<Option<Vec<Function>>>()?;
        let function = self.decisions.add(self.neighbour_at(offset)?, children);
        known.insert(node, function);
        (self.decisions.work <= MOST_WORK).then_some(function)
    }

    fn neighbour_at(&self, offset: [i32; 2]) -> Option<usize> {
        self.neighbours.iter().position(|&at| at == offset)
    }

    /// The sets of states that none of `nodes` tells apart. The first has state 0.
    fn classes(&self, nodes: &[&Node]) -> Vec<StateSet> {
        let mut classes: Vec<(u8, StateSet)> = Vec::new();
        for state in (0..self.states).map(|state| state as u8) {
            let is_like = |other: u8| {
                nodes
                    .iter()
                    .all(|it| it.children[usize::from(state)] == it.children[usize::from(other)])
            };
            match classes.iter_mut().find(|(first, _)| is_like(*first)) {
                Some((_, class)) => class.insert(state),
                None => classes.push((state, StateSet::of(&[state]))),
            }
        }
        classes.into_iter().map(|(_, class)| class).collect()
    }

    fn shortcut(&mut self, function: Function) -> Option<Shortcut> {
        let gates = self.decisions.gates(function);
        if gates <= COUNT_GATES {
            return None;
        }
        if let Some((transition, alive)) = self.as_two_states(function)
            && (self.searches.len() < MOST_SEARCHES || self.searches.contains(&transition))
        {
            self.searches.insert(transition);
            return Some(Shortcut::TwoStates(transition, alive));
        }
        let classes = self.classes(&self.decisions.nodes_of(function));
        if classes.len() - 1 > MOST_COUNTS.min(gates / COUNT_GATES) {
            return None;
        }
        let results = self.by_counts(function, &classes)?;
        let of_counts = self.of_counts(&results, &mut Vec::new(), classes.len() - 1);
        Some(Shortcut::Counts(of_counts, classes[1..].to_vec()))
    }

    fn as_two_states(&self, function: Function) -> Option<(Transition, Vec<StateSet>)> {
        let nodes = self.decisions.nodes_of(function);
        let mut alive: Vec<StateSet> = Vec::new();
        for neighbour in 0..self.neighbours.len() {
            let own: Vec<&Node> =
                nodes.iter().copied().filter(|it| it.variable == neighbour).collect();
            match self.classes(&own)[..] {
                [_] => alive.push(StateSet::default()),
                [_, other] => alive.push(other),
                _ => return None,
            }
        }
        let fits = |it: &Neighbourhood| it.size() as usize == self.neighbours.len();
        let neighbourhood = Neighbourhood::ALL.into_iter().find(fits)?;
        let transition = Transition::from_fn(neighbourhood, |block| {
            let state = |(&[dx, dy], alive): (&[i32; 2], &StateSet)| {
                alive.iter().next().filter(|_| block >> (4 - 3 * dy - dx) & 1 == 1).unwrap_or(0)
            };
            self.decisions.value(function, self.neighbours.iter().zip(&alive).map(state)) == 1
        });
        Some((transition, alive))
    }

    /// The result for each count of the neighbours in each class but the first. `None` if it
    /// matters which neighbours those are.
    fn by_counts(
        &self,
        function: Function,
        classes: &[StateSet],
    ) -> Option<HashMap<Vec<u8>, Function>> {
        let mut rests = HashMap::from([(vec![0; classes.len() - 1], function)]);
        for neighbour in 0..self.neighbours.len() {
            for (counts, rest) in std::mem::take(&mut rests) {
                for (class, states) in classes.iter().enumerate() {
                    let mut counts: Vec<u8> = counts.clone();
                    if class > 0 {
                        counts[class - 1] += 1;
                    }
                    let rest = self.decisions.follow(rest, neighbour, states.iter().next()?);
                    if *rests.entry(counts).or_insert(rest) != rest {
                        return None;
                    }
                }
            }
        }
        Some(rests)
    }

    /// `results` as a function of the counts that follow those `so_far`, of so many in `all`.
    fn of_counts(
        &mut self,
        results: &HashMap<Vec<u8>, Function>,
        so_far: &mut Vec<u8>,
        all: usize,
    ) -> Function {
        if so_far.len() == all {
            return results[so_far];
        }
        let mut children: Vec<Function> = Vec::new();
        for count in 0..=self.neighbours.len() as u8 - so_far.iter().sum::<u8>() {
            so_far.push(count);
            children.push(self.of_counts(results, so_far, all));
            so_far.pop();
        }
        // No higher count can be, so it may as well do as the last.
        children.resize(self.neighbours.len() + 1, children[children.len() - 1]);
        self.decisions.add(so_far.len(), children)
    }

    /// The circuits with the shortcuts and without, as far as they are within the budget.
    pub fn circuits(&self, budget: Budget) -> Vec<Circuit> {
        let has_shortcuts = self.conditions.iter().any(|it| it.shortcut.is_some());
        let choices = if has_shortcuts { &[true, false][..] } else { &[false] };
        choices
            .iter()
            .filter_map(|&takes_shortcuts| self.circuit(takes_shortcuts, budget))
            .collect()
    }

    fn circuit(&self, takes_shortcuts: bool, budget: Budget) -> Option<Circuit> {
        let is_thorough = self.searches.len() <= MOST_THOROUGH_SEARCHES;
        let effort = if is_thorough { budget.effort } else { Effort::Quick };
        let sketch = Sketch::new(self.states, 1, budget.target);
        let next = sketch.blocks().map(|block| {
            let (no, mut known) = (block.constant(false), Known::default());
            let is_in = |neighbour: usize, states| block.is_in(self.neighbours[neighbour], states);
            let mut flips = vec![no; block.state(0).len()];
            for condition in &self.conditions {
                let holds = match condition.shortcut.as_ref().filter(|_| takes_shortcuts) {
                    Some(shortcut) => self.by_shortcut(shortcut, block, effort),
                    None if budget.is_far_below(self.decisions.gates(condition.function)) => {
                        return None;
                    }
                    None => self.decisions.bit(condition.function, no, &is_in, &mut known),
                };
                for (flips, &states) in flips.iter_mut().zip(&condition.flips) {
                    *flips = *flips | holds & block.is_in([0, 0], states);
                }
                if budget.is_far_below(sketch.gates()) {
                    return None;
                }
            }
            let quiet =
                |plane: usize| block.own(|it| Some(self.quiet[usize::from(it)] >> plane & 1 == 1));
            Some(flips.into_iter().enumerate().map(|(plane, flips)| quiet(plane) ^ flips).collect())
        });
        let [upper, lower] = next;
        Some(Circuit::new(&sketch, [upper?, lower?])).filter(|circuit| budget.allows(circuit))
    }

    fn by_shortcut<'a>(&self, shortcut: &Shortcut, block: Block<'a>, effort: Effort) -> Bit<'a> {
        match shortcut {
            // The other cells of the block do not matter, but a formula may add them to its sums.
            Shortcut::TwoStates(transition, alive) => block.decide(transition, effort, |at| {
                block.is_in(at, alive[self.neighbour_at(at).unwrap_or(0)])
            }),
            Shortcut::Counts(function, classes) => {
                let counts: Vec<Vec<Bit>> =
                    classes.iter().map(|&class| block.count(&self.neighbours, class)).collect();
                let is_in = |class: usize, values: StateSet| {
                    let possible = 0..=self.neighbours.len() as u8;
                    let table: Vec<Option<bool>> =
                        possible.map(|n| Some(values.contains(n))).collect();
                    looked_up(&counts[class], &table)
                };
                self.decisions.bit(*function, block.constant(false), &is_in, &mut Known::default())
            }
        }
    }
}
