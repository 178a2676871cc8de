//! The engine against the reference, on every vector path that this machine has.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use proptest::prelude::*;

use super::tiles::BLOCK;
use super::*;
use crate::engine::cpu::kernel::MOST_SPREAD;
use crate::engine::tests::conformance::cases::with_states;
use crate::engine::tests::conformance::{Rivals, Script, drawn};
use crate::engine::{Backend, MAX_LEVEL};
use crate::error::Error;
use crate::rule::{Rule, strategy};
use crate::space::strategy::{edges, random_cells};
use crate::space::{Edges, MAX_SIDE, Size};
use crate::testing::seeded;

/// An engine that shares even the smallest pass between two threads.
fn engine(path: Path, sleeps: bool, arena: &Arena) -> CpuDriver {
    static THREADS: OnceLock<Threads> = OnceLock::new();
    let threads = THREADS.get_or_init(|| Threads::new(NonZeroUsize::new(2))).clone();
    CpuDriver { worth_sharing: 1, ..CpuDriver::new(threads, path, sleeps, arena.clone()).unwrap() }
}

fn arena(width: u32, height: u32, rule: &str, edges: Edges) -> Arena {
    Arena { size: Size::new(width, height), rule: rule.parse().unwrap(), edges }
}

const GLIDER: &str = ".o ..o ooo";

/// An engine for each path, with sleep on and then off.
fn rivals(arena: &Arena, seed: u64) -> Rivals<CpuDriver> {
    let both = |path: Path| [true, false].map(|sleeps| engine(path, sleeps, arena));
    Rivals::new(Path::available().flat_map(both), seed)
}

#[track_caller]
fn step(rivals: &mut Rivals<CpuDriver>, generations: u64) {
    rivals.step(generations);
    rivals.agree_on_cells();
    rivals.agree_on_population();
}

fn set_rule(rivals: &mut Rivals<CpuDriver>, rule: &str) {
    rivals.set_arena(Arena { rule: rule.parse().unwrap(), ..rivals.arena().clone() });
}

#[test]
fn a_better_kernel_takes_over_in_the_middle_of_a_run() {
    // No other test has searched for this rule.
    let arena = arena(100, 40, "B25/S16H|B2o3p/S2m5H", Edges::Wrap);
    let mut rivals = rivals(&arena, 1);
    rivals.write(0, 0, &random_cells(&arena, 1));
    step(&mut rivals, 3);
    let kernel = |engine: &CpuDriver| match engine.phases.for_pass(1, 1) {
        phases::PassKernels::Columns(kernels) => std::ptr::from_ref(kernels[0]),
        _ => unreachable!(),
    };
    for engine in &mut rivals.engines {
        let first = kernel(engine);
        engine.phases.note_work(u64::MAX);
        while kernel(engine) == first {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    step(&mut rivals, 8);
}

/// Sizes on either side of a halo, a tile and a block.
fn size() -> impl Strategy<Value = Size> {
    let near = |side: u32| side - 9..side + 10;
    prop_oneof![
        2 => (1..12_u32, 1..12_u32),
        4 => (1..450_u32, 1..70_u32),
        2 => (prop_oneof![near(96), near(384)], near(24)),
        1 => (near(BLOCK.width), 1..30_u32),
        1 => (1..110_u32, near(BLOCK.height)),
    ]
    .prop_map(|(width, height)| Size::new(width, height))
}

/// Rules under which much settles: plain, with `B0`, with more states, and taking turns.
const SETTLING: [&str; 12] = [
    "B3/S23",
    "B3/S23",
    "B36/S125",
    "B2/S34H",
    "B3/S2-i34q",
    "B0123478/S01234678",
    "B012345/S0145",
    "B3/S23|B36/S23",
    "B3/S23*9|B3/S234*2",
    "B3/S23*30|B3/S2*1|B012345678/S*2",
    "B3/S23|B3/S23|B/S23",
    "B1/S012345678",
];

fn settling(states: u16) -> [Rule; 12] {
    SETTLING.map(|rule| with_states(&rule.parse().unwrap(), states))
}

fn life_family() -> impl Strategy<Value = Rule> {
    prop_oneof![Just(Rule::life()), strategy::life_like(), strategy::plain(), strategy::schedule()]
}

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn any_rule_steps_as_on_the_reference(
        (size, rule, edges) in (size(), life_family(), edges()),
        (seed, first) in (any::<u64>(), 0..100_u64),
        steps in prop::collection::vec(1..13_u64, 1..4),
    ) {
        let arena = Arena { size, rule, edges };
        let mut rivals = rivals(&arena, seed);
        rivals.write(0, 0, &random_cells(&arena, seed));
        rivals.each(|engine| engine.set_generation(first));
        steps.into_iter().for_each(|generations| step(&mut rivals, generations));
    }

    #[test]
    fn sleep_is_exact_whatever_happens(
        (size, edges) in (size(), edges()),
        rule in 0..SETTLING.len(),
        states in prop_oneof![4 => Just(2), 1 => 3..6_u16],
        (events, seed) in (12..48_usize, any::<u64>()),
    ) {
        let (rules, strides) = (&settling(states), &[1, 1, 2, 2, 3, 3, 7, 14, 23, 36, 59]);
        let mut rivals = rivals(&Arena { size, rule: rules[rule].clone(), edges }, seed);
        Script { events, strides, rules, edges: &Edges::ALL, is_calm: true }.run(&mut rivals);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The board has a corner of four blocks in the middle of where things are drawn.
    #[test]
    fn sleep_is_exact_between_blocks(
        (beyond, edges) in ([1..20_u32, 1..20_u32], edges()),
        rule in prop::sample::select(&SETTLING[..]),
        seed: u64,
    ) {
        let arena = arena(BLOCK.width + beyond[0], BLOCK.height + beyond[1], rule, edges);
        let mut rivals = rivals(&arena, seed);
        rivals.write(BLOCK.width - 6, BLOCK.height - 6, &drawn(GLIDER));
        let strides = &[1, 1, 2, 3, 7, 9, 16];
        Script { events: 13, strides, rules: &settling(2), edges: &Edges::ALL, is_calm: true }.run(&mut rivals);
    }

    #[test]
    fn surveys_agree_with_the_reference(
        (width, height) in (1..2 * BLOCK.width, 1..2 * BLOCK.height + 40),
        rule in prop::sample::select(&["B3/S23", "B2/S345/C5"][..]),
        (edges, seed, full) in (edges(), any::<u64>(), any::<bool>()),
    ) {
        let soup = Soup::new(0.3, seed);
        let mut rivals = rivals(&arena(width, height, rule, edges), seed);
        if full {
            rivals.each(|engine| engine.fill_with_soup(soup).unwrap());
        }
        let (x, y) = (rivals.rng.u32(..width), rivals.rng.u32(..height));
        let patch = Region::new(0, 0, rivals.rng.u32(1..=width - x), rivals.rng.u32(1..=height - y));
        rivals.write(x, y, &soup.read(patch).unwrap());
        rivals.each(|engine| engine.prepare(3).unwrap());
        step(&mut rivals, 3);
        rivals.check_occupied();
        for level in 1..=MAX_LEVEL {
            rivals.agree_on_density(level);
            rivals.agree_on_bounding_boxes();
            rivals.agree_on_a_region();
            rivals.agree_on_hashes();
        }
    }
}

fn waking_tiles(engine: &mut CpuDriver) -> usize {
    let pass = engine.plan(MOST_SPREAD.into()).unwrap();
    let tiles = pass.tiles;
    pass.abandon(&mut engine.sleep, &mut engine.other);
    tiles
}

#[test]
fn what_has_settled_sleeps_until_a_glider_wakes_it() {
    for stride in [1, 7, 8, 10] {
        let mut rivals = rivals(&arena(200, 120, "B3/S23", Edges::Wrap), 1);
        rivals.write(95, 94, &drawn("ooo"));
        rivals.write(150, 20, &drawn("oo oo"));
        (0..4).for_each(|_| step(&mut rivals, stride));
        assert_eq!(rivals.engines[0].sleep.blocks_awake(), 0, "in steps of {stride}");
        step(&mut rivals, 3);
        rivals.write(10, 10, &drawn(GLIDER));
        (0..100 / stride).for_each(|_| step(&mut rivals, stride));
        assert!((1..30).contains(&waking_tiles(&mut rivals.engines[0])));
        (0..400 / stride).for_each(|_| step(&mut rivals, stride));
        assert_ne!(rivals.reference.population().unwrap(), 3 + 4 + 5, "the glider has hit");
    }
}

#[test]
fn a_soup_falls_asleep_by_degrees() {
    let mut rivals = rivals(&arena(433, 61, "B36/S125", Edges::Wrap), 1);
    rivals.each(|engine| engine.fill_with_soup(Soup::new(0.4, 3)).unwrap());
    (1..=40).for_each(|generations| step(&mut rivals, generations));
    // A vote by majority always ends in period 1 or 2.
    set_rule(&mut rivals, "B5678/S45678");
    step(&mut rivals, 200);
    assert_eq!(waking_tiles(&mut rivals.engines[0]), 0);
}

#[test]
fn flashing_space_sleeps_and_so_does_empty_space_under_any_schedule() {
    for (rule, population) in [("B0/S", 4096 * 600), ("B3/S23*3|B2/S*2", 0)] {
        let mut engine = engine(Path::fastest(), true, &arena(4096, 600, rule, Edges::Wrap));
        engine.advance(300, Duration::MAX).unwrap();
        assert_eq!(waking_tiles(&mut engine), 0, "{rule}");
        engine.advance(1001, Duration::MAX).unwrap();
        assert_eq!(engine.population().unwrap(), population, "{rule}");
    }
}

#[test]
fn a_pass_is_cut_into_slices_and_survives_edits() {
    let mut rivals = rivals(&arena(BLOCK.width, 5 * BLOCK.height, "B3/S23", Edges::Dead), 1);
    rivals.each(|engine| engine.fill_with_soup(Soup::new(0.5, 1)).unwrap());
    let changes: [fn(&mut Rivals<CpuDriver>); 4] = [
        |rivals| rivals.write(5, 5, &drawn(GLIDER)),
        |rivals| step(rivals, 1),
        |rivals| set_rule(rivals, "B36/S23"),
        |rivals| step(rivals, 7),
    ];
    for change in changes {
        rivals.interrupt(MOST_SPREAD.into(), 1);
        rivals.agree_on_population();
        assert!(rivals.engines.iter().all(|engine| engine.unfinished.is_some()));
        change(&mut rivals);
    }
}

#[test]
fn a_glider_leaves_no_memory_behind_it() {
    let mut engine = engine(Path::fastest(), true, &arena(9000, 9000, "B3/S23", Edges::Dead));
    engine.write(100, 100, &drawn(GLIDER)).unwrap();
    engine.advance(4 * 8000, Duration::MAX).unwrap();
    assert_eq!(engine.read(Region::new(8100, 8100, 3, 3)).unwrap(), drawn(GLIDER));
    assert_eq!([engine.store.sheets.count(), engine.other.count()], [1, 1]);
}

#[test]
fn the_largest_arena_costs_only_what_it_holds() {
    let side = MAX_SIDE;
    let arena = arena(side, side, "B3/S23", Edges::Dead);
    let mut engine = engine(Path::fastest(), true, &arena);
    for at in [100, side - 2000] {
        engine.write(at, at, &drawn(GLIDER)).unwrap();
    }
    engine.prepare(4000).unwrap();
    engine.advance(4000, Duration::MAX).unwrap();
    assert_eq!(engine.population().unwrap(), 10);
    let found = engine.bounding_box_in(arena.size.region()).unwrap();
    assert_eq!(found, Region::between([1100; 2], [side - 997; 2]));
    let occupied = engine.occupied().unwrap();
    assert!(occupied.iter().map(|region| region.size.area()).sum::<u64>() <= 8 * TILE.area());
    let cells = occupied.iter().map(|&region| engine.read(region).unwrap().population());
    assert_eq!(cells.sum::<u64>(), 10);
    let picture = engine.density(Region::new(0, 0, 8, 8), MAX_LEVEL).unwrap();
    assert_eq!(picture.iter().position(|&share| share > 0), Some(4 * 8 + 4));
    assert_eq!([engine.store.sheets.count(), engine.other.count()], [2, 2]);

    for region in occupied {
        engine.write(region.x, region.y, &Cells::new(region.size, 1).unwrap()).unwrap();
    }
    assert_eq!(engine.store.sheets.count(), 0);
    engine.advance(30, Duration::MAX).unwrap();
    assert_eq!([engine.store.sheets.count(), engine.other.count()], [0, 0]);
}

/// Such a board would take 2 TiB.
#[test]
fn what_would_fill_the_largest_arena_is_refused_and_the_board_carries_on() {
    let side = MAX_SIDE;
    let [calm, filling] =
        ["B3/S23/C256", "B03/S23/C256"].map(|rule| arena(side, side, rule, Edges::Dead));
    let is_refusal = |error: Option<_>| matches!(error, Some(Error::Memory { .. }));
    for (sleeps, arena) in [(false, &calm), (true, &filling)] {
        let made = CpuDriver::new(Threads::new(None), Path::fastest(), sleeps, arena.clone());
        assert!(is_refusal(made.err()));
    }

    let mut engine = engine(Path::fastest(), true, &calm);
    let mut small = Backend::reference().engine(arena(64, 64, "B3/S23/C256", Edges::Dead)).unwrap();
    let cells = Soup::new(0.4, 1).read(Region::new(0, 0, 20, 20)).unwrap();
    for engine in [&mut engine, small.as_mut()] {
        engine.write(22, 22, &cells).unwrap();
        engine.advance(3, Duration::MAX).unwrap();
    }
    assert!(is_refusal(engine.fill_with_soup(Soup::new(0.4, 1)).err()));
    engine.set_arena(filling);
    assert!(is_refusal(engine.advance(1, Duration::MAX).err()));
    assert_eq!((engine.generation(), engine.other.count()), (3, 0));
    engine.set_arena(calm);
    for engine in [&mut engine, small.as_mut()] {
        engine.advance(9, Duration::MAX).unwrap();
    }
    let corner = Region::new(0, 0, 64, 64);
    assert_eq!(engine.read(corner).unwrap(), small.read(corner).unwrap());
}

/// Stepping retreats when memory runs out, which may be in any pass.
#[test]
fn a_board_steps_on_exactly_after_a_retreat() {
    let mut rivals = rivals(&arena(90, BLOCK.height + 30, "B3/S23", Edges::Wrap), 1);
    rivals.write(8, BLOCK.height - 1, &drawn("ooo"));
    rivals.write(50, 100, &drawn("oo oo"));
    rivals.write(40, BLOCK.height - 12, &drawn(GLIDER));
    for generations in [1, 7, 30, 2, 15, 8] {
        step(&mut rivals, generations);
        for engine in &mut rivals.engines {
            engine.unfinished = Some(engine.plan(MOST_SPREAD.into()).unwrap());
            engine.retreat();
        }
        rivals.agree_on_cells();
    }
    rivals.write(0, 0, &Cells::new(rivals.arena().size, 1).unwrap());
    rivals.engines[0].retreat();
    assert!(rivals.engines[0].is_asleep(), "cleared blocks would take memory again");
}

#[test]
fn a_block_that_is_empty_every_other_generation_keeps_its_cells() {
    for stride in [1, 7] {
        let mut rivals = rivals(&arena(20, 2 * BLOCK.height, "B3/S23", Edges::Dead), 1);
        rivals.write(8, BLOCK.height - 1, &drawn("ooo"));
        (0..8).for_each(|_| step(&mut rivals, stride));
        assert_eq!(rivals.engines[0].sleep.blocks_awake(), 0);
    }
}

#[test]
fn a_glider_crosses_the_seams_of_a_torus_of_more_than_four_billion_cells() {
    let (width, height) = (1 << 20, 4099);
    let mut engine = engine(Path::fastest(), true, &arena(width, height, "B3/S23", Edges::Wrap));
    engine.write(width - 10, height - 10, &drawn(GLIDER)).unwrap();
    engine.advance(4 * 30, Duration::MAX).unwrap();
    let found = engine.bounding_box_in(Region::new(0, 0, width, height)).unwrap();
    assert_eq!(found, Some(Region::new(20, 20, 3, 3)));
    assert_eq!(engine.read(found.unwrap()).unwrap(), drawn(GLIDER));
}

#[test]
fn a_jump_into_another_phase_wakes_what_sleeps() {
    let mut rivals = rivals(&arena(60, 30, "B3/S23*40|B/S*40", Edges::Dead), 1);
    rivals.write(20, 10, &drawn("oo oo"));
    step(&mut rivals, 35);
    assert_eq!(rivals.engines[0].sleep.blocks_awake(), 0);
    rivals.each(|engine| engine.set_generation(50));
    step(&mut rivals, 3);
    assert_eq!(rivals.reference.population().unwrap(), 0);
}

/// Each path has its own way: machine code, the interpreter, a diagram or sums of runs.
#[test]
fn every_kind_of_kernel_agrees_with_the_reference_on_every_path() {
    let table = crate::rule::RuleTable::of(&"WireWorld".parse().unwrap()).unwrap().by_diagram();
    let rules = [
        "LifeHistory",
        "B2-a/S12Super",
        "WireWorld",
        "B4/S34L",
        "R3,C3,S12-22,B13-17,20",
        "R7,C2,S62-120,B75-100",
        "R16,C2,S30000-33500,B34000-60000,NG",
    ];
    for rule in rules.map(|rule| rule.parse().unwrap()).into_iter().chain([Rule::Table(table)]) {
        let arena = Arena { size: Size::new(135, 19), rule, edges: Edges::Wrap };
        let mut rivals = rivals(&arena, 1);
        rivals.write(0, 0, &random_cells(&arena, 1));
        step(&mut rivals, 4);
    }
}

/// The live cells spread over the borders of blocks, and round the torus, while the rest sleeps.
#[test]
fn a_wide_neighbourhood_wakes_all_that_it_reaches() {
    for (rule, edges) in [("R20,C2,S1-9,B1-2,N+", Edges::Wrap), ("R6,C3,S2-9,B1-2,NX", Edges::Dead)]
    {
        let arena = arena(BLOCK.width + 70, BLOCK.height + 30, rule, edges);
        let mut rivals = Rivals::new([engine(Path::fastest(), true, &arena)], 1);
        rivals.step(3);
        rivals.write(
            BLOCK.width - 25,
            BLOCK.height - 22,
            &drawn(GLIDER).with_planes(arena.rule.planes()).unwrap(),
        );
        [1, 4].into_iter().for_each(|generations| step(&mut rivals, generations));
    }
}
