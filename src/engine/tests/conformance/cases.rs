//! For each family, the arenas that its engines must support.

use proptest::prelude::*;

use super::rivals::{Rival, Rivals};
use super::script::Script;
use crate::rule::{Rule, Schedule, strategy};
use crate::space::strategy::{edges, random_cells};
use crate::space::{Arena, Edges, Size};

#[derive(Clone, Debug)]
pub struct Case {
    pub arena: Arena,
    /// What the rule may change to.
    pub rules: Vec<Rule>,
    pub seed: u64,
}

impl Case {
    /// `rivals` must be new engines for the case's arena.
    pub fn run(&self, mut rivals: Rivals<impl Rival>) {
        match rivals.rng.u8(..4) {
            0 | 1 => rivals.write(0, 0, &random_cells(&self.arena, self.seed)),
            2 => rivals.paint_in(self.arena.size.region()),
            _ => {}
        }
        let strides = &[1, 1, 1, 1, 2, 3, 4, 5, 7, 8, 17, 33, 70];
        Script { events: 16, strides, rules: &self.rules, edges: &Edges::ALL, is_calm: false }
            .run(&mut rivals);
    }
}

fn cases(
    sides: impl Strategy<Value = (u32, u32)>,
    rules: impl Strategy<Value = Vec<Rule>>,
) -> impl Strategy<Value = Case> {
    (sides, rules, edges(), any::<u64>()).prop_map(|((width, height), rules, edges, seed)| {
        let arena = Arena { size: Size::new(width, height), rule: rules[0].clone(), edges };
        Case { arena, rules, seed }
    })
}

/// A rule of the Life family, over another number of states.
pub fn with_states(rule: &Rule, states: u16) -> Rule {
    Rule::Life(Schedule::new(Schedule::of(rule).phases().to_vec(), states).unwrap())
}

/// Narrow boards, and boards that end near the end of a word, a texel or a block.
pub fn life() -> impl Strategy<Value = Case> {
    let width = prop_oneof![1..12_u32, 1..140_u32, 250..262_u32];
    let height = prop_oneof![1..12_u32, 1..70_u32, 250..262_u32];
    let rule = || prop_oneof![1 => Just(Rule::life()), 3 => strategy::rule()];
    let rules = (rule(), rule())
        .prop_map(|(first, second)| vec![first.clone(), with_states(&second, first.states())]);
    cases((width, height), rules)
}

/// Narrow boards, and boards that end just before, at and just after the end of a word or tile.
pub fn sandpiles() -> impl Strategy<Value = Case> {
    let width = prop_oneof![1..6_u32, 1..140_u32, 190..196_u32, 254..260_u32, 500..560_u32];
    let height = prop_oneof![1..6_u32, 1..70_u32, 94..100_u32, 126..132_u32, 250..300_u32];
    cases((width, height), prop::collection::vec(strategy::lattice().prop_map(Rule::sandpile), 4))
}

/// The smallest boards, and boards of about one and two tiles.
pub fn entropy() -> impl Strategy<Value = Case> {
    let side = || prop_oneof![2 => 3..6_u32, 1 => 13..17_u32, 1 => 27..31_u32, 4 => 3..70_u32];
    cases((side(), side()), prop::collection::vec(strategy::entropy().prop_map(Rule::Entropy), 4))
}
