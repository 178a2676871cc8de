//! The suite for an engine that has no arena: it is driven through a [`Universe`] on the endless
//! plane, beside the reference.

use std::time::Duration;

use proptest::prelude::*;

use crate::engine::{Backend, hash};
use crate::progress::Progress;
use crate::rule::program::strategy::{Uses, small};
use crate::rule::{Marks, Rule, strategy};
use crate::space::strategy::random_cells;
use crate::space::{Arena, Blocks, Board, CellMap, Edges, FAR, Offset, Pattern, Point, Rect};
use crate::space::{Size, World};
use crate::universe::Universe;

pub fn hash(threads: usize, memory: u64) -> Backend {
    Backend::hash(hash::Options { threads, memory: Some(memory) })
}

fn agree(ours: &Universe, judge: &Universe, rect: Rect, level: u32) {
    let cells = |side: &Universe| Pattern::copy(side, Rect::EVERYWHERE).unwrap().cells().unwrap();
    assert_eq!(ours.header(), judge.header());
    assert!(cells(ours) == cells(judge), "at generation {}", ours.generation());
    assert_eq!(ours.population().unwrap(), judge.population().unwrap());
    assert_eq!(ours.read(rect).unwrap(), judge.read(rect).unwrap());
    assert_eq!(ours.bounding_box().unwrap(), judge.bounding_box().unwrap());
    assert_eq!(ours.bounding_box_in(rect).unwrap(), judge.bounding_box_in(rect).unwrap());
    let (blocks, exact) = (Blocks::covering(rect, level).unwrap(), judge.board().unwrap().pattern);
    assert!(ours.density(blocks).unwrap() == exact.density(blocks).unwrap());
    assert!(ours.sample(blocks).unwrap() == exact.sample(blocks).unwrap());
}

/// Panics unless `backends` do as the reference does, through seeded events under `rules`.
pub fn conforms_on_the_plane(backends: &[Backend], rules: &[Rule], seed: u64) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let far = if rng.bool() { 0 } else { rng.i64(-FAR / 2..FAR / 2) };
    let some_rect = |rng: &mut fastrand::Rng| {
        let corner = Point::new(far, -far) + Offset::from_fn(|_| rng.i64(-50..20));
        Rect::at(corner, Size::new(rng.u32(1..50), rng.u32(1..50)))
    };
    let mut saved = Board::empty(World::plane(rules[0].clone()));
    let all = [&[Backend::reference()], backends].concat().into_iter();
    let mut sides: Vec<Universe> = all.map(|one| Universe::new(one, &saved).unwrap()).collect();
    for event in 0..12 {
        let (rect, world) = (some_rect(&mut rng), World::plane(rng.choice(rules).unwrap().clone()));
        let (kind, generations) = (if event == 0 { 0 } else { rng.u8(..9) }, rng.u64(1..=35));
        let rule = sides[0].world().rule.clone();
        let cells = random_cells(
            &Arena { size: rect.size().unwrap(), rule, edges: Edges::Dead },
            seed ^ event,
        );
        if kind == 1 {
            saved = sides.last().unwrap().board().unwrap();
        }
        for side in &mut sides {
            let end = side.generation() + generations;
            match kind {
                0 | 1 => side.write(rect.corner(), &cells).unwrap(),
                2 => drop(side.set_world(world.clone(), Offset::ZERO).unwrap()),
                3 => side.restore(&saved).unwrap(),
                4 | 5 => {
                    while side.generation() < end {
                        side.advance_to(&end, Duration::ZERO).unwrap();
                    }
                }
                _ => side.step(generations, &Progress::default()).unwrap(),
            }
        }
        for ours in &sides[1..] {
            agree(ours, &sides[0], some_rect(&mut rng), rng.u32(..9));
        }
    }
}

fn steady_rule() -> impl Strategy<Value = Rule> {
    let plain = strategy::plain().prop_filter("no B0", |rule| !rule.fills_empty_space());
    prop_oneof![1 => Just(Rule::life()), 3 => plain]
}

/// Tables, marks, Larger than Life of range 1, and `B0` against a full background.
fn other_rule() -> impl Strategy<Value = Rule> {
    let rules = prop_oneof![
        2 => (2..10_u16).prop_flat_map(strategy::table),
        2 => prop::sample::select(&Marks::ALL[..]).prop_flat_map(strategy::marked),
        1 => (2..5_u16).prop_flat_map(|states| strategy::ranged(Just(1), states)),
        1 => strategy::life_like(),
    ];
    rules.prop_filter("hash takes it", |rule| hash::refusal(&World::plane(rule.clone())).is_none())
}

fn program() -> impl Strategy<Value = Rule> {
    let rules =
        (2..6_u16).prop_flat_map(|states| small(states, Uses { chance: false, parity: false }));
    rules.prop_filter("hash takes it", |rule| hash::refusal(&World::plane(rule.clone())).is_none())
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..crate::testing::seeded(16) })]

    /// The last engine has room for little more than the board, and so collects all the time.
    #[test]
    fn hash_life(first in steady_rule(), second in steady_rule(), seed: u64) {
        let cramped = (48 << 10) * u64::from(first.planes().max(second.planes()));
        let backends = [hash(1, 1 << 30), hash(3, 1 << 30), hash(2, cramped)];
        conforms_on_the_plane(&backends, &[first, second], seed);
    }

    #[test]
    fn hash_other_families(first in other_rule(), second in other_rule(), seed: u64) {
        conforms_on_the_plane(&[hash(2, 1 << 30)], &[first, second], seed);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..crate::testing::seeded(4) })]

    #[test]
    fn hash_programs(first in program(), second in program(), seed: u64) {
        conforms_on_the_plane(&[hash(2, 1 << 30)], &[first, second], seed);
    }
}
