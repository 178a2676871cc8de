//! The fast engines for Entropy of Life against the reference, and the facts of its definition.

use std::time::Duration;

use proptest::prelude::*;

use super::conformance::{Rivals, board, cases, cpu, gpu, step};
use crate::engine::{Backend, Engine, Tally};
use crate::rule::Lattice;
use crate::rule::entropy::{Cell, PLANES};
use crate::space::strategy::random_cells;
use crate::space::{Arena, Cells, Edges, Region, Size, Soup};
use crate::testing::seeded;

fn fast_backends() -> Vec<Backend> {
    vec![cpu(3, true), cpu(1, false), gpu(true)]
}

fn arena(width: u32, height: u32, rule: &str, edges: Edges) -> Arena {
    Arena { size: Size::new(width, height), rule: rule.parse().unwrap(), edges }
}

fn tally(engine: &dyn Engine) -> Tally {
    engine.groups().unwrap().tally().unwrap().wait().unwrap()
}

fn cells(size: Size, mut cell: impl FnMut(u32, u32) -> Cell) -> Cells {
    let row = |y: u32, states: &mut [u64]| {
        (0..).zip(states).for_each(|(x, state)| *state = cell(x, y).into());
    };
    Cells::from_rows(size, PLANES, row).unwrap()
}

fn rivals(arena: &Arena, seed: u64) -> Rivals {
    Rivals::on(&fast_backends(), arena, seed)
}

fn any_arena() -> impl Strategy<Value = Arena> {
    cases::entropy().prop_map(|case| case.arena)
}

/// The group of each cell, in shapes that are hard to count or to join.
const SHAPES: [fn(u32, u32, Size) -> u32; 6] = [
    // One snake down the whole board, with lone cells between its coils.
    |x, y, size| (y % 2 == 0 || x == if y % 4 == 1 { size.width - 1 } else { 0 }).into(),
    // Two combs whose teeth interlock.
    |x, y, size| if y == 0 || y < size.height - 1 && x % 2 == 0 { 1 } else { 2 },
    // One group on the whole board.
    |_, _, _| 1,
    // Every cell a group of its own: the most pairs that there can be.
    |x, y, size| 1 + y * size.width + x,
    // Dominoes, with gaps.
    |x, y, size| if (x / 2 + y) % 5 == 0 { 0 } else { 1 + y * size.width + x / 2 * 2 },
    // Groups that only a torus's seams hold together.
    |x, y, size| {
        let at_end = |at: u32, side: u32| u32::from(at == 0 || at == side - 1);
        at_end(x, size.width) + 2 * at_end(y, size.height)
    },
];

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn random_boards_agree(arena in any_arena(), seed: u64, start in 0..3_u32) {
        let mut rivals = rivals(&arena, seed);
        rivals.write(0, 0, &random_cells(&arena, seed));
        rivals.each(|engine| engine.set_generation((u64::from(start) << 32).saturating_sub(3)));
        rivals.run(&[1, 1, 2, 9]);
    }

    #[test]
    fn soups_agree(arena in any_arena(), seed: u64) {
        let mut rivals = rivals(&arena, seed);
        rivals.each(|engine| engine.fill_with_soup(Soup::new(0.35, seed)).unwrap());
        rivals.run(&[4, 8, 40]);
    }

    #[test]
    fn hard_shapes_agree(arena in any_arena(), shape in 0..SHAPES.len(), seed: u64) {
        let mut rivals = rivals(&arena, seed);
        let mut rng = fastrand::Rng::with_seed(seed);
        let lives: Vec<bool> = (0..=arena.size.area()).map(|_| rng.u8(..3) == 0).collect();
        rivals.write(0, 0, &cells(arena.size, |x, y| {
            let group = SHAPES[shape](x, y, arena.size);
            let alive = if group == 0 { rng.u8(..3) == 0 } else { lives[group as usize] };
            Cell { alive, entropy: rng.u8(..5), group }
        }));
        rivals.run(&[1, 1, 6]);
    }
}

#[test]
fn boards_that_threads_share_agree() {
    for rule in ["Entropy", "Entropy/M2/C3/D2H"] {
        let mut rivals = rivals(&arena(421, 253, rule, Edges::Wrap), 1);
        rivals.each(|engine| engine.fill_with_soup(Soup::new(0.35, 1)).unwrap());
        rivals.run(&[8, 12]);
    }
}

#[test]
fn a_settled_board_wakes_for_cooling_and_for_writes() {
    let mut rivals = rivals(&arena(60, 45, "Entropy/C150/D4", Edges::Dead), 1);
    rivals.each(|engine| {
        let block = cells(Size::new(2, 2), |_, _| 1.into());
        let group = cells(Size::new(20, 9), |_, _| Cell { alive: false, entropy: 4, group: 1 });
        engine.write(50, 40, &block).unwrap();
        engine.write(5, 10, &group).unwrap();
    });
    rivals.run(&[149]);
    assert_eq!(tally(rivals.reference.as_ref()).groups, 1);
    rivals.run(&[1]);
    assert_eq!(tally(rivals.reference.as_ref()).groups, 0);
    rivals.run(&[140]);
    rivals.paint(u32::MAX);
    rivals.run(&[1, 20]);
}

/// Every cell marries at once, in one chain that is longer than any loop of a shader may be.
#[test]
fn a_wedding_of_a_whole_long_board_agrees() {
    for (width, height) in [(3, 70_000), (70_000, 3)] {
        let mut rivals = rivals(&arena(width, height, "Entropy/B0-101/M0", Edges::Dead), 1);
        rivals.run(&[1]);
        assert_eq!(tally(rivals.reference.as_ref()), Tally { groups: 1, largest: 210_000 });
    }
}

/// Of the line's 140,000 neighbours 35% are alive, or one fewer.
#[test]
fn a_group_with_a_long_rim_is_judged_exactly() {
    for (extra, lives) in [(0, 0), (1, 1)] {
        let arena = arena(70_000, 3, "Entropy/B35-36/M256", Edges::Wrap);
        let mut rivals = rivals(&arena, 1);
        let cell = |x, y| Cell { alive: y == 0 && x < 48_999 + extra, entropy: 0, group: y % 2 };
        rivals.write(0, 0, &cells(arena.size, cell));
        rivals.each(|engine| {
            step(engine, 1);
            assert_eq!(engine.read(Region::new(0, 1, 1, 1)).unwrap().get(0, 0) & 1, lives);
        });
    }
}

#[test]
fn a_board_too_large_is_refused() {
    for backend in fast_backends() {
        let refusal =
            backend.engine(arena(1 << 20, 1 << 20, "Entropy", Edges::Dead)).err().unwrap();
        assert!(refusal.to_string().ends_with("use a smaller board"), "{refusal}");
    }
}

#[test]
fn a_generation_can_be_interrupted() {
    let mut rivals = rivals(&arena(3, 120_000, "Entropy/M1/C2/D1", Edges::Wrap), 1);
    rivals.each(|engine| engine.fill_with_soup(Soup::new(0.35, 1)).unwrap());
    for _ in 0..2 {
        for engine in &mut rivals.engines {
            assert_eq!(engine.advance(1, Duration::ZERO).unwrap(), 0);
        }
        rivals.agree_on("the board", board);
        rivals.paint(u32::MAX);
        rivals.each(|engine| {
            while engine.advance(1, Duration::ZERO).unwrap() == 0 {
                engine.sample(Region::new(0, 0, 1, 1), 0).unwrap();
            }
        });
        rivals.agree_on("the board", board);
    }
}

#[test]
fn without_marriage_it_is_life() {
    for (lattice, life) in [(Lattice::Square, "B3/S23"), (Lattice::Hex, "B2/S2H")] {
        for edges in Edges::ALL {
            let run = |backend: &Backend, rule: &str| {
                let mut engine = backend.engine(arena(45, 38, rule, edges)).unwrap();
                engine.fill_with_soup(Soup::new(0.35, 7)).unwrap();
                step(engine.as_mut(), 12);
                board(engine.as_ref()).with_planes(1).unwrap()
            };
            let (expected, suffix) = (run(&Backend::reference(), life), lattice.suffix());
            assert!(expected.population() > 0);
            for backend in fast_backends() {
                assert_eq!(run(&backend, &format!("Entropy/M256{suffix}")), expected);
            }
        }
    }
}

fn engines_with(pattern: &[[u32; 2]]) -> impl Iterator<Item = Box<dyn Engine>> {
    let pattern = cells(Size::new(3, 3), |x, y| u64::from(pattern.contains(&[x, y])).into());
    fast_backends().into_iter().chain([Backend::reference()]).map(move |backend| {
        let mut engine = backend.engine(arena(55, 25, "Entropy", Edges::Wrap)).unwrap();
        engine.write(12, 12, &pattern).unwrap();
        engine
    })
}

#[test]
fn a_blinker_becomes_one_group_and_dies() {
    for mut engine in engines_with(&[[0, 1], [1, 1], [2, 1]]) {
        let nine = Tally { groups: 1, largest: 9 };
        for (generations, expected) in [(4, (Tally::default(), 3)), (1, (nine, 9)), (1, (nine, 0))]
        {
            step(engine.as_mut(), generations);
            assert_eq!((tally(engine.as_ref()), engine.population().unwrap()), expected);
        }
    }
}

#[test]
fn a_glider_first_marries_at_1101() {
    for mut engine in engines_with(&[[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]) {
        step(engine.as_mut(), 1100);
        assert_eq!((tally(engine.as_ref()).groups, engine.population().unwrap()), (0, 5));
        step(engine.as_mut(), 1);
        assert!(tally(engine.as_ref()).groups > 0);
    }
}
