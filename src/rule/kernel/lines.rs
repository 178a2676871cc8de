//! A table's circuit, straight from its lines: each is an AND of tests, and the first that matches wins.

use std::collections::BTreeMap;

use super::Budget;
use crate::rule::StateSet;
use crate::rule::circuit::arithmetic::is_at_least;
use crate::rule::circuit::{Bit, Block, Circuit, Sketch};
use crate::rule::table::{Case, Lines};

/// `None` if it is past the budget.
pub fn circuit(lines: &Lines, states: u16, budget: Budget) -> Option<Circuit> {
    if budget.is_far_below(lines.case_count() as usize) {
        return None;
    }
    let (sketch, cases) = (Sketch::new(states, 1, budget.target), lines.cases());
    let mut next = sketch.blocks().map(|block| block.state(0));
    // An earlier line overwrites what a later one has done.
    for alike in cases.chunk_by(|a, b| a.output == b.output).rev() {
        for (planes, block) in next.iter_mut().zip(sketch.blocks()) {
            let mut matches = block.constant(false);
            for same_cell in alike.chunk_by(|a, b| a.sets[0] == b.sets[0]) {
                let mut around = block.constant(false);
                for case in same_cell {
                    around = around | neighbours_match(lines, case, block);
                    if budget.is_far_below(sketch.gates()) {
                        return None;
                    }
                }
                matches = matches | around & block.is_in([0, 0], lines.set(same_cell[0].sets[0]));
            }
            for (plane, bit) in planes.iter_mut().enumerate() {
                *bit = matches.choose(block.constant(alike[0].output >> plane & 1 == 1), *bit);
            }
        }
    }
    Some(Circuit::new(&sketch, next)).filter(|circuit| budget.allows(circuit))
}

fn neighbours_match<'a>(lines: &Lines, case: &Case, block: Block<'a>) -> Bit<'a> {
    let offsets = &lines.inputs[1..];
    let sets = case.sets[1..=offsets.len()].iter().map(|&set| lines.set(set));
    if !lines.permutes {
        let tests = offsets.iter().zip(sets).map(|(&at, set)| block.is_in(at, set));
        return tests.fold(block.constant(true), |all, test| all & test);
    }
    // By Hall's theorem, the neighbours can be shared out among the entries just if, for any choice
    // of entries, as many neighbours have a state that one of them takes.
    let mut unions: BTreeMap<StateSet, i64> = BTreeMap::from([(StateSet::default(), 0)]);
    for set in sets {
        for (union, entries) in unions.clone() {
            let most = unions.entry(union | set).or_default();
            *most = (entries + 1).max(*most);
        }
    }
    let mut matches = block.constant(true);
    for (union, entries) in unions {
        if entries > 0 && union.count() < block.states() {
            matches = matches & is_at_least(&block.count(offsets, union), entries);
        }
    }
    matches
}
