//! Makes a diagram of a table's transitions, of which the first that matches wins.
//!
//! After some cells have been read, what is left of a transition is a *tail*. The diagram has a
//! node for each list of tails that can still match. Transitions share their tails, and a tail
//! whose cells may come in any order stays one tail, so `permute` is never spelt out.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::lines::{Case, Lines, Set};
use crate::rule::diagram::{Diagram, KEEP, MAX_ENTRIES};

/// A step is one tail put in one list. This many take about two seconds.
const MAX_STEPS: usize = 1 << 27;

/// A diagram with one root. `None` if it would be far larger than the table.
pub fn whole_diagram(lines: &Lines, states: u16) -> Option<Diagram> {
    let mut diagram = empty_diagram(lines);
    let is_made = Matcher::add_root(&mut diagram, lines, states, &lines.cases(), &mut 0);
    is_made.then_some(diagram)
}

/// A diagram with a root for each of as many runs of lines as it takes. `None` if even that takes
/// too long, or too much room.
pub fn chained_diagram(lines: &Lines, states: u16) -> Option<Diagram> {
    let (mut diagram, cases, mut steps) = (empty_diagram(lines), lines.cases(), 0);
    let (first, second) = cases.split_at(cases.len() / 2);
    let mut waiting = vec![second, first];
    while let Some(cases) = waiting.pop() {
        if Matcher::add_root(&mut diagram, lines, states, cases, &mut steps) {
            continue;
        }
        if cases.len() <= 1 || steps > MAX_STEPS {
            return None;
        }
        let (first, second) = cases.split_at(cases.len() / 2);
        waiting.extend([second, first]);
    }
    Some(diagram)
}

fn empty_diagram(lines: &Lines) -> Diagram {
    Diagram { inputs: lines.inputs.to_vec(), entries: Vec::new(), roots: Vec::new() }
}

struct Tail {
    output: u8,
    /// Whether it matches whatever comes.
    is_certain: bool,
    /// The sets that the next cell may be in, each with the tail that is then left.
    ways: Vec<(Set, u32)>,
}

type Numbers<K> = HashMap<K, u32, FixedState>;

struct Matcher<'a> {
    lines: &'a Lines,
    states: u16,
    tails: Vec<Tail>,
    tail_numbers: Numbers<(Vec<Set>, u8)>,
    /// For each input, the node that a list of tails leads to, and the node that has some entries.
    by_list: Vec<Numbers<Vec<u32>>>,
    by_entries: Vec<Numbers<Vec<u32>>>,
    entries: &'a mut Vec<u32>,
    steps_left: usize,
}

impl Matcher<'_> {
    /// Adds the root for `cases` and returns true, unless it takes too many steps for so few. Those
    /// that it takes are added to `steps` either way.
    fn add_root(
        diagram: &mut Diagram,
        lines: &Lines,
        states: u16,
        cases: &[Case],
        steps: &mut usize,
    ) -> bool {
        let allowed = ((1 << 20) + (cases.len() << 12)).min(MAX_STEPS.saturating_sub(*steps));
        let (inputs, entries_before) = (lines.inputs.len(), diagram.entries.len());
        let mut matcher = Matcher {
            lines,
            states,
            tails: Vec::new(),
            tail_numbers: Numbers::default(),
            by_list: vec![Numbers::default(); inputs],
            by_entries: vec![Numbers::default(); inputs],
            entries: &mut diagram.entries,
            steps_left: allowed,
        };
        let list: Option<Vec<u32>> = cases.iter().map(|case| matcher.add(case)).collect();
        let root = list.and_then(|list| matcher.node(list, 0));
        *steps += allowed - matcher.steps_left;
        if root.is_none() {
            diagram.entries.truncate(entries_before);
        }
        diagram.roots.extend(root);
        root.is_some()
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        (self.steps_left > 0).then_some(())
    }

    /// A case's tail before any cell is read.
    fn add(&mut self, case: &Case) -> Option<u32> {
        /// A new tail takes as long as this many steps.
        const TAIL: usize = 64;
        let (mut neighbours, known) =
            (case.sets[1..self.lines.inputs.len()].to_vec(), self.tails.len());
        if self.lines.permutes {
            neighbours.sort_unstable();
        }
        let rest = self.tail(neighbours, case.output);
        self.spend(TAIL * (self.tails.len() - known))?;
        Some(self.push(case.output, vec![(case.sets[0], rest)]))
    }

    fn tail(&mut self, sets: Vec<Set>, output: u8) -> u32 {
        let key = (sets, output);
        if let Some(&known) = self.tail_numbers.get(&key) {
            return known;
        }
        let sets = &key.0;
        let mut ways: Vec<(Set, u32)> = Vec::new();
        for (index, &set) in sets.iter().enumerate() {
            if index == 0 || self.lines.permutes && set != sets[index - 1] {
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
            self.lines.set(set).count() == self.states && self.tails[rest as usize].is_certain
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

    /// The node that reads `input` while the tails in `list` can still match.
    fn node(&mut self, list: Vec<u32>, input: usize) -> Option<u32> {
        let Some(known) = self.by_list.get(input) else {
            return Some(
                list.first().map_or(KEEP, |&tail| self.tails[tail as usize].output.into()),
            );
        };
        if let Some(&node) = known.get(&list) {
            return Some(node);
        }
        let mut entries: Vec<u32> = Vec::new();
        for next in self.after_each_state(&list)? {
            entries.push(self.node(next, input + 1)?);
        }
        let node = *self.by_entries[input].entry(entries).or_insert_with_key(|entries| {
            self.entries.extend(entries);
            (self.entries.len() - entries.len()) as u32
        });
        self.by_list[input].insert(list, node);
        (self.entries.len() <= MAX_ENTRIES).then_some(node)
    }

    /// What is left of `list`, for each state that the next cell may have.
    fn after_each_state(&mut self, list: &[u32]) -> Option<Vec<Vec<u32>>> {
        /// A list costs as much as this many tails in it.
        const LIST: usize = 8;
        let ways = || list.iter().flat_map(|&tail| &self.tails[tail as usize].ways);
        let tails: usize = ways().map(|&(set, _)| self.lines.list(set).len()).sum();
        self.spend(LIST * usize::from(self.states) + tails)?;
        let mut lists: Vec<Vec<u32>> = vec![Vec::new(); self.states.into()];
        for &(set, rest) in list.iter().flat_map(|&tail| &self.tails[tail as usize].ways) {
            self.lines.list(set).iter().for_each(|&state| lists[usize::from(state)].push(rest));
        }
        Some(lists.into_iter().map(|list| self.tidied(list)).collect())
    }
}
