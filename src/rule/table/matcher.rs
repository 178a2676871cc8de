//! Makes a diagram of a table's transitions, of which the first that matches wins.
//!
//! After some cells have been read, what is left of a transition is a *tail*. The diagram has a
//! node for each list of tails that can still match. Transitions share their tails, and a tail
//! whose cells may come in any order stays one tail, so `permute` is never spelt out.

use std::collections::HashMap;

use crate::rule::diagram::{Automaton, Diagram, KEEP};

/// A step is one tail put in one list. This many take about two seconds.
pub const MAX_STEPS: usize = 1 << 27;
const MAX_TAILS: usize = 1 << 21;

/// The number of a set of states.
pub type Set = u32;

struct Tail {
    output: u8,
    /// Whether it matches whatever comes.
    is_certain: bool,
    /// The sets that the next cell may be in, each with the tail that is then left.
    ways: Vec<(Set, u32)>,
}

pub struct Matcher {
    states: usize,
    /// Whether the neighbours may come in any order.
    permutes: bool,
    sets: Vec<Vec<u8>>,
    set_numbers: HashMap<Vec<u8>, Set>,
    tails: Vec<Tail>,
    tail_numbers: HashMap<(Vec<Set>, u8), u32>,
    /// Each transition's tail before any cell is read.
    transitions: Vec<u32>,
    steps: usize,
}

impl Matcher {
    pub fn new(states: u16, permutes: bool) -> Self {
        Self {
            states: states.into(),
            permutes,
            sets: Vec::new(),
            set_numbers: HashMap::new(),
            tails: Vec::new(),
            tail_numbers: HashMap::new(),
            transitions: Vec::new(),
            steps: 0,
        }
    }

    /// `states` has no state twice.
    pub fn set(&mut self, states: &[u8]) -> Set {
        let mut states = states.to_vec();
        states.sort_unstable();
        *self.set_numbers.entry(states).or_insert_with_key(|states| {
            self.sets.push(states.clone());
            self.sets.len() as Set - 1
        })
    }

    /// Adds a transition, below those so far. `None` if there are too many.
    pub fn add(&mut self, cell: Set, mut neighbours: Vec<Set>, output: u8) -> Option<()> {
        if self.permutes {
            neighbours.sort_unstable();
        }
        let rest = self.tail(neighbours, output);
        let whole = self.push(output, vec![(cell, rest)]);
        self.transitions.push(whole);
        (self.tails.len() <= MAX_TAILS).then_some(())
    }

    fn tail(&mut self, sets: Vec<Set>, output: u8) -> u32 {
        let key = (sets, output);
        if let Some(&known) = self.tail_numbers.get(&key) {
            return known;
        }
        let sets = &key.0;
        let mut ways: Vec<(Set, u32)> = Vec::new();
        for (index, &set) in sets.iter().enumerate() {
            if index == 0 || self.permutes && set != sets[index - 1] {
                let rest = [&sets[..index], &sets[index + 1..]].concat();
                ways.push((set, self.tail(rest, output)));
            }
        }
        let tail = self.push(output, ways);
        self.tail_numbers.insert(key, tail);
        tail
    }

    fn push(&mut self, output: u8, ways: Vec<(Set, u32)>) -> u32 {
        let is_certain = ways.iter().all(|&(set, rest)| {
            self.sets[set as usize].len() == self.states && self.tails[rest as usize].is_certain
        });
        self.tails.push(Tail { output, is_certain, ways });
        self.tails.len() as u32 - 1
    }

    /// `list` in one form for all that differ only in what cannot matter: the order of neighbours
    /// with one output, and what follows a tail that is certain.
    fn tidied(&self, mut list: Vec<u32>) -> Vec<u32> {
        let tail = |number: u32| &self.tails[number as usize];
        if let Some(last) = list.iter().position(|&number| tail(number).is_certain) {
            let certain = list[last];
            let differs = |&number: &u32| tail(number).output != tail(certain).output;
            list.truncate(list[..last].iter().rposition(differs).map_or(0, |at| at + 1));
            list.push(certain);
        }
        for alike in list.chunk_by_mut(|&a, &b| tail(a).output == tail(b).output) {
            alike.sort_unstable();
        }
        list.dedup();
        list
    }

    /// `inputs` are the cell and its neighbours. `None` if it would be too large.
    pub fn diagram(mut self, inputs: &[[i32; 2]]) -> Option<Diagram> {
        let start = std::mem::take(&mut self.transitions);
        Diagram::of(self, start, inputs)
    }
}

impl Automaton for Matcher {
    type Memory = Vec<u32>;

    fn read(&mut self, list: &Vec<u32>, _input: usize) -> Option<Vec<Vec<u32>>> {
        /// A list costs as much as this many tails in it.
        const LIST: usize = 8;
        let mut lists: Vec<Vec<u32>> = vec![Vec::new(); self.states];
        self.steps += LIST * self.states;
        for &(set, rest) in list.iter().flat_map(|&tail| &self.tails[tail as usize].ways) {
            let states = &self.sets[set as usize];
            states.iter().for_each(|&state| lists[usize::from(state)].push(rest));
            self.steps += states.len();
            if self.steps > MAX_STEPS {
                return None;
            }
        }
        Some(lists.into_iter().map(|list| self.tidied(list)).collect())
    }

    fn result(&self, list: &Vec<u32>) -> u32 {
        list.first().map_or(KEEP, |&tail| self.tails[tail as usize].output.into())
    }
}
