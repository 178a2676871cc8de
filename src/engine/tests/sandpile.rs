//! The fast sandpile engines, judged by the reference.

use std::time::Duration;

use proptest::prelude::*;

use super::conformance::{Rivals, board, cases, cpu, gpu, step};
use crate::engine::Backend;
use crate::engine::cpu::sandpile::SandpileEngine;
use crate::rule::{Lattice, Rule, sandpile};
use crate::space::strategy::random_cells;
use crate::space::{Arena, Cells, Edges, Region, Size};
use crate::testing::seeded;

fn fast_backends(sleep: bool) -> [Backend; 2] {
    [cpu(3, sleep), gpu(sleep)]
}

fn arena(size: Size, hex: bool, edges: Edges) -> Arena {
    Arena { size, rule: Rule::sandpile(if hex { Lattice::Hex } else { Lattice::Square }), edges }
}

fn pile(grains: u32) -> Cells {
    Cells::from_rows(Size::new(1, 1), 32, |_, row| row[0] = grains.into()).unwrap()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_instruction_set_conforms(case in cases::sandpiles(), sleep: bool) {
        case.run(Rivals::new(SandpileEngine::on_every_path(sleep, &case.arena), case.seed));
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_torus_keeps_its_grains(case in cases::sandpiles(), sleep: bool, seed: u64) {
        let arena = Arena { edges: Edges::Wrap, ..case.arena };
        let total = |cells: &Cells| {
            let mut total = 0;
            cells.each_row(|_, row| total += row.iter().sum::<u64>());
            total
        };
        let cells = random_cells(&arena, seed);
        for backend in fast_backends(sleep) {
            let mut engine = backend.engine(arena.clone()).unwrap();
            engine.write(0, 0, &cells).unwrap();
            step(engine.as_mut(), 100);
            prop_assert_eq!(total(&board(engine.as_ref())), total(&cells));
        }
    }
}

/// Each number of bits in the largest share has a kernel of its own, or shares it with few others.
#[test]
fn piles_of_every_height_follow_the_reference() {
    let rng = &mut fastrand::Rng::with_seed(2);
    for hex in [false, true] {
        let arena = arena(Size::new(101, 37), hex, Edges::Wrap);
        let k = u64::from(sandpile::threshold(arena.rule.lattice()));
        let mut rivals = Rivals::on(&fast_backends(true), &arena, 2);
        for most in (1..29).flat_map(|bits| [(k << bits) - 1, k << bits]) {
            // Mostly the highest pile, so that carries run through every plane.
            let mut grains = || if rng.u8(..4) == 0 { rng.u64(..most) } else { most };
            let cells =
                Cells::from_rows(arena.size, 32, |_, row| row.fill_with(&mut grains)).unwrap();
            rivals.write(0, 0, &cells);
            rivals.step(35);
            rivals.agree_on_cells();
        }
    }
}

/// The last two take more than one transfer to or from a GPU.
#[test]
fn boards_of_extreme_shapes_follow_the_reference() {
    for (width, height, generations) in
        [(1, 1, 40), (2, 1, 40), (1, 2, 40), (1, 66_000, 1), (2100, 2100, 0)]
    {
        let arena = arena(Size::new(width, height), true, Edges::Wrap);
        let mut cells = random_cells(&arena, 2);
        cells.set(0, 0, sandpile::MAX_GRAINS.into());
        let mut rivals = Rivals::on(&fast_backends(true), &arena, 3);
        rivals.write(0, 0, &cells);
        rivals.step(generations);
        rivals.agree();
        rivals.agree_on("every sample", |engine| engine.sample(arena.size.region(), 0).unwrap());
    }
}

/// One grain on a board that is about to topple everywhere sends a front out at full speed.
#[test]
fn an_avalanche_wakes_all_that_it_reaches() {
    for (hex, edges) in [(false, Edges::Wrap), (true, Edges::Wrap), (true, Edges::Dish)] {
        let arena = arena(Size::new(520, 261), hex, edges);
        let k = sandpile::threshold(arena.rule.lattice());
        let brink = Cells::from_rows(arena.size, 3, |_, row| row.fill((k - 1).into())).unwrap();
        let [x, y] = if edges == Edges::Wrap { [30, 28] } else { [250, 120] };
        let mut rivals = Rivals::on(&fast_backends(true), &arena, 1);
        rivals.write(0, 0, &brink);
        rivals.step(3);
        rivals.write(x, y, &pile(k));
        rivals.step(270);
        rivals.agree();
    }
}

/// Stepping all of these generations, or all of this board, would take for ever.
#[test]
fn a_settled_pile_sleeps_until_more_is_poured() {
    for backend in fast_backends(true) {
        let mut engine = backend.engine(arena(Size::new(4096, 4096), false, Edges::Dead)).unwrap();
        let mut judge =
            Backend::reference().engine(arena(Size::new(64, 64), false, Edges::Dead)).unwrap();
        for grains in [1000, 300] {
            engine.write(2048, 2048, &pile(grains)).unwrap();
            step(engine.as_mut(), 1_000_000_000_000);
            judge.write(32, 32, &pile(grains)).unwrap();
            step(judge.as_mut(), 1000);
            assert_eq!(
                engine.read(Region::new(2016, 2016, 64, 64)).unwrap(),
                board(judge.as_ref())
            );
            assert_eq!(engine.population().unwrap(), judge.population().unwrap());
        }
        assert_eq!(engine.generation(), 2_000_000_000_000);
    }
}

#[test]
fn without_sleep_even_an_empty_board_is_stepped() {
    for backend in fast_backends(false) {
        let mut engine = backend.engine(arena(Size::new(64, 64), false, Edges::Dead)).unwrap();
        assert!(engine.advance(1 << 40, Duration::from_millis(1)).unwrap() < 1 << 40);
    }
}

#[test]
fn a_board_beyond_all_memory_is_refused() {
    let arena = arena(Size::new(1 << 20, 1 << 20), false, Edges::Dead);
    for backend in fast_backends(true) {
        let message = backend.engine(arena.clone()).err().unwrap().to_string();
        assert!(message.contains("needs") && message.contains("available"), "{message}");
    }
}
