//! The transitions of a `@TABLE`, as they are written and as they are spelt out.

use std::collections::HashMap;

use crate::rule::StateSet;

/// The number of a list of states. Those below 256 are that one state.
pub type Set = u32;

/// One transition, as it is written.
pub struct Line {
    /// The cell, its neighbours, and then the output.
    pub entries: Vec<Set>,
    /// For each variable that appears more than once, its places among the entries. It has one
    /// value in all of them. The first variable runs through its values fastest.
    pub bound: Vec<Vec<usize>>,
}

/// A transition with one value for each bound variable, in one of its rotations and reflections.
#[derive(Clone, Copy)]
pub struct Case {
    /// The cell, and then its neighbours.
    pub sets: [Set; 9],
    pub output: u8,
}

pub struct Lines {
    /// The offsets of the cell and of its neighbours.
    pub inputs: &'static [[i32; 2]],
    /// The orders in which a line's neighbours are tried.
    pub orders: Vec<Vec<usize>>,
    /// Whether they may come in any order.
    pub permutes: bool,
    /// The first that matches wins.
    pub lines: Vec<Line>,
    /// Each list in the order in which it is written, and as a set.
    lists: Vec<(Vec<u8>, StateSet)>,
    numbers: HashMap<Vec<u8>, Set>,
    case_count: u64,
}

impl Lines {
    pub fn new(inputs: &'static [[i32; 2]], orders: Vec<Vec<usize>>, permutes: bool) -> Self {
        let lists = (0..=u8::MAX).map(|state| (vec![state], StateSet::of(&[state]))).collect();
        let (lines, numbers) = (Vec::new(), HashMap::new());
        Self { inputs, orders, permutes, lines, lists, numbers, case_count: 0 }
    }

    /// Adds a line below those so far, from the states of each of its entries.
    pub fn push(&mut self, entries: Vec<Vec<u8>>, bound: Vec<Vec<usize>>) {
        let values: u64 = bound.iter().map(|places| entries[places[0]].len() as u64).product();
        self.case_count += values * self.orders.len() as u64;
        let number = |states: Vec<u8>| match states[..] {
            [only] => only.into(),
            _ => *self.numbers.entry(states).or_insert_with_key(|states| {
                self.lists.push((states.clone(), StateSet::of(states)));
                self.lists.len() as Set - 1
            }),
        };
        let entries = entries.into_iter().map(number).collect();
        self.lines.push(Line { entries, bound });
    }

    pub fn list(&self, set: Set) -> &[u8] {
        &self.lists[set as usize].0
    }

    pub fn set(&self, set: Set) -> StateSet {
        self.lists[set as usize].1
    }

    pub fn case_count(&self) -> u64 {
        self.case_count
    }

    /// In the order in which they are tried. `permute` is not spelt out.
    pub fn cases(&self) -> Vec<Case> {
        let mut cases = Vec::new();
        for Line { entries, bound } in &self.lines {
            let values = |places: &Vec<usize>| self.list(entries[places[0]]);
            for mut choice in 0..bound.iter().map(|places| values(places).len()).product() {
                let mut entries = entries.clone();
                for places in bound {
                    let values = values(places);
                    places
                        .iter()
                        .for_each(|&at| entries[at] = values[choice % values.len()].into());
                    choice /= values.len();
                }
                for order in &self.orders {
                    let mut sets = [entries[0]; 9];
                    sets[1..].iter_mut().zip(order).for_each(|(set, n)| *set = entries[n + 1]);
                    cases.push(Case { sets, output: entries[self.inputs.len()] as u8 });
                }
            }
        }
        cases
    }

    /// Whether an empty cell among empty neighbours comes alive.
    pub fn fills_empty_space(&self) -> bool {
        let output = self.inputs.len();
        let matches =
            |line: &&Line| line.entries[..output].iter().all(|&it| self.set(it).contains(0));
        // An output that is a variable has the value of an input.
        self.lines.iter().find(matches).is_some_and(|line| (1..256).contains(&line.entries[output]))
    }
}
