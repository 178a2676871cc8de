//! For each family, the arenas that its engines must support.

use std::ops::Range;

use proptest::prelude::*;

use super::rivals::{Rival, Rivals};
use super::script::Script;
use crate::rule::program::strategy::{Uses, small};
use crate::rule::{Marks, Rule, RuleTable, Schedule, strategy};
use crate::space::strategy::{edges, random_cells};
use crate::space::{Arena, Axis, Edges, Size, Twist};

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
        let own = [self.arena.edges];
        let edges = if self.arena.edges.twist().is_some() { &own[..] } else { &Edges::ALL };
        Script { events: 16, strides, rules: &self.rules, edges, is_calm: false }.run(&mut rivals);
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

/// Narrow boards, and boards that end near the end of a word, or of a block along one axis.
fn general_sides() -> impl Strategy<Value = (u32, u32)> {
    let tile = [1536_u32, 256];
    prop_oneof![
        1 => (1..9_u32, 1..9_u32),
        3 => (1..140_u32, 1..50_u32),
        1 => (tile[0] - 2..tile[0] + 70, 1..6_u32),
        1 => (1..20_u32, tile[1] - 2..tile[1] + 40),
    ]
}

/// Tables that have small circuits.
pub fn tables() -> impl Strategy<Value = Case> {
    let states = prop_oneof![6 => 2..6_u16, 1 => Just(17), 1 => Just(256)];
    cases(general_sides(), states.prop_flat_map(|n| prop::collection::vec(strategy::table(n), 2)))
}

/// The same tables, stepped by their diagrams. A change of rule may be to a circuit.
pub fn tables_by_diagram() -> impl Strategy<Value = Case> {
    tables().prop_map(|mut case| {
        case.arena.rule = Rule::Table(RuleTable::of(&case.arena.rule).unwrap().by_diagram());
        case.rules[0] = case.arena.rule.clone();
        case
    })
}

/// The interpreter is slow, so a long board is a narrow one.
pub fn programs(uses: Uses) -> impl Strategy<Value = Case> {
    let sides = prop_oneof![
        1 => (1..9_u32, 1..9_u32),
        3 => (1..140_u32, 1..12_u32),
        1 => (1534..1600_u32, 1..3_u32),
        1 => (1..8_u32, 254..296_u32),
    ];
    let states = prop_oneof![8 => 2..6_u16, 1 => Just(17)];
    cases(sides, states.prop_flat_map(move |n| prop::collection::vec(small(n, uses), 2)))
}

pub fn marked(marks: Marks) -> impl Strategy<Value = Case> {
    cases(general_sides(), prop::collection::vec(strategy::marked(marks), 2))
}

/// The second rule is often one against a background.
pub fn larger_than_life(ranges: Range<u32>) -> impl Strategy<Value = Case> {
    let rules =
        prop_oneof![4 => Just(2), 2 => 3..6_u16, 1 => Just(256)].prop_flat_map(move |states| {
            prop::collection::vec(strategy::ranged(ranges.clone(), states), 2).prop_map(
                |mut rules| {
                    if rules[0].fills_empty_space() {
                        rules.extend(rules[0].against_background());
                    }
                    rules
                },
            )
        });
    cases(general_sides(), rules)
}

/// Any of `cases` on twisted edges that its rules allow.
pub fn twisted(cases: impl Strategy<Value = Case>) -> impl Strategy<Value = Case> {
    let along = || prop::sample::select(&Axis::BOTH[..]);
    let twist = prop_oneof![
        (along(), -300..300_i32).prop_map(|(along, by)| Twist::Shifted { along, by }),
        (along(), any::<bool>()).prop_map(|(along, is_shifted)| Twist::Klein { along, is_shifted }),
        Just(Twist::Cross),
        Just(Twist::Sphere),
    ];
    (cases, twist).prop_filter_map("the rule must suit the twist", |(mut case, twist)| {
        let Size { width, height } = case.arena.size;
        let size = if twist == Twist::Sphere {
            Size::new(width.min(height), width.min(height))
        } else {
            case.arena.size
        };
        case.rules.retain(|rule| twist.check(size, rule).is_ok());
        case.arena =
            Arena { size, rule: case.rules.first()?.clone(), edges: Edges::Twisted(twist) };
        Some(case)
    })
}
