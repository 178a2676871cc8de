//! The engine against the reference, on every vector path that this machine has.

use std::num::NonZeroUsize;

use proptest::prelude::*;

use super::tiles::BLOCK;
use super::*;
use crate::engine::{Backend, MAX_LEVEL};
use crate::rule::{Rule, strategy};
use crate::space::strategy::{edges, random_cells};
use crate::space::{Edges, Size};
use crate::testing::seeded;

/// An engine that shares even the smallest pass between two threads.
fn engine(path: Path, sleeps: bool, world: &World) -> Life {
    static THREADS: OnceLock<Threads> = OnceLock::new();
    let threads = THREADS.get_or_init(|| Threads::new(NonZeroUsize::new(2))).clone();
    Life { worth_sharing: 1, ..Life::new(threads, path, sleeps, world.clone()).unwrap() }
}

fn world(width: u32, height: u32, rule: &str, edges: Edges) -> World {
    World { size: Size::new(width, height), rule: rule.parse().unwrap(), edges }
}

fn pattern(rows: &str) -> Cells {
    let width = rows.split(' ').map(str::len).max().unwrap() as u32;
    let mut cells = Cells::new(Size::new(width, rows.split(' ').count() as u32), 1).unwrap();
    for (y, row) in (0..).zip(rows.split(' ')) {
        row.match_indices('o').for_each(|(x, _)| cells.set(x as u32, y, 1));
    }
    cells
}

const GLIDER: &str = ".o ..o ooo";

/// The reference, and an engine for each path with sleep on and off, all told the same things.
struct Panel {
    reference: Box<dyn Engine>,
    engines: Vec<Life>,
}

impl Panel {
    fn new(world: &World) -> Self {
        let engines = Path::available()
            .flat_map(|path| [true, false].map(|sleeps| engine(path, sleeps, world)))
            .collect();
        Self { reference: Backend::reference().engine(world.clone()).unwrap(), engines }
    }

    fn tell(&mut self, mut command: impl FnMut(&mut dyn Engine)) {
        command(self.reference.as_mut());
        self.engines.iter_mut().for_each(|engine| command(engine));
    }

    /// Writes as much of `cells` as fits.
    fn write(&mut self, x: u32, y: u32, cells: &Cells) {
        let world = self.reference.world().clone();
        let part = Region { x, y, size: cells.size() }.intersection(world.size.region()).unwrap();
        let cells = world.adopt(cells.crop(part.size.region()).unwrap(), x, y).unwrap();
        self.tell(|engine| engine.write(x, y, &cells).unwrap());
    }

    #[track_caller]
    fn step(&mut self, generations: u64) {
        self.tell(|engine| {
            assert_eq!(engine.advance(generations, Duration::MAX).unwrap(), generations);
        });
        self.check();
    }

    /// Leaves a pass half done, on a board of several tasks. The others then catch up.
    fn interrupt(&mut self) {
        let end = self.reference.generation() + u64::from(DEPTH);
        let done =
            self.engines.iter_mut().map(|e| e.advance(DEPTH.into(), Duration::ZERO).unwrap());
        if done.max() > Some(0) {
            self.tell(|engine| _ = engine.advance(end - engine.generation(), Duration::MAX));
        }
        self.check();
    }

    #[track_caller]
    fn check(&self) {
        let (world, generation) = (self.reference.world(), self.reference.generation());
        let expected = self.reference.read(world.size.region()).unwrap();
        for engine in &self.engines {
            let found = engine.read(world.size.region()).unwrap();
            let (path, sleeps) = (engine.path.name(), engine.sleeps);
            assert!(found == expected, "{path}, sleep {sleeps}, generation {generation}");
            assert_eq!(engine.generation(), generation);
            assert_eq!(engine.population().unwrap(), expected.population());
        }
    }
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

#[derive(Clone, Debug)]
enum Event {
    Step(u64),
    Interrupt,
    /// A patch of soup, a glider or a hole, at so many cells from the corner or the far side.
    Draw([i32; 2], u64),
    Rule(&'static str),
    Edges(Edges),
    Generation(u64),
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        6 => (1..4_u64).prop_map(Event::Step),
        4 => (4..60_u64).prop_map(Event::Step),
        1 => Just(Event::Interrupt),
        4 => ([-60..60, -30..30], any::<u64>()).prop_map(|(at, seed)| Event::Draw(at, seed)),
        1 => prop::sample::select(&SETTLING[..]).prop_map(Event::Rule),
        1 => prop::sample::select(&[Edges::Dead, Edges::Wrap][..]).prop_map(Event::Edges),
        1 => (0..50_u64).prop_map(Event::Generation),
    ]
}

impl Panel {
    fn undergo(&mut self, event: &Event) {
        let mut world = self.reference.world().clone();
        match *event {
            Event::Step(generations) => return self.step(generations),
            Event::Interrupt => return self.interrupt(),
            Event::Generation(at) => return self.tell(|engine| engine.set_generation(at)),
            Event::Draw(at, seed) => {
                let [x, y] = [0, 1].map(|i| at[i].rem_euclid(world.size.sides()[i] as i32) as u32);
                let cells = match seed % 5 {
                    0 => pattern(GLIDER),
                    1 => pattern("ooo"),
                    2 => Cells::new(Size::new(30, 12), 1).unwrap(),
                    _ => Soup { density: 0.4, seed }.read(Region::new(0, 0, 6, 5)).unwrap(),
                };
                return self.write(x, y, &cells);
            }
            Event::Rule(rule) => {
                let phases = rule.parse::<Rule>().unwrap().phases().to_vec();
                let rule = Rule::schedule(phases, world.rule.states()).unwrap();
                // Another lattice has another dish.
                if world.edges != Edges::Dish || rule.lattice() == world.rule.lattice() {
                    world.rule = rule;
                }
            }
            Event::Edges(edges) => world.edges = edges,
        }
        self.tell(|engine| engine.set_world(world.clone()));
    }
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
        let world = World { size, rule, edges };
        let mut panel = Panel::new(&world);
        panel.write(0, 0, &random_cells(&world, seed));
        panel.tell(|engine| engine.set_generation(first));
        steps.into_iter().for_each(|generations| panel.step(generations));
    }

    #[test]
    fn sleep_is_exact_whatever_happens(
        (size, edges) in (size(), edges()),
        rule in prop::sample::select(&SETTLING[..]),
        states in prop_oneof![4 => Just(2), 1 => 3..6_u16],
        events in prop::collection::vec(event(), 10..40),
    ) {
        let rule = Rule::schedule(rule.parse::<Rule>().unwrap().phases().to_vec(), states).unwrap();
        let mut panel = Panel::new(&World { size, rule, edges });
        events.iter().for_each(|event| panel.undergo(event));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The board has a corner of four blocks in the middle of where things are drawn.
    #[test]
    fn sleep_is_exact_between_blocks(
        (beyond, edges) in ([1..20_u32, 1..20_u32], edges()),
        rule in prop::sample::select(&SETTLING[..]),
        events in prop::collection::vec(event(), 8..14),
    ) {
        let world = world(BLOCK.width + beyond[0], BLOCK.height + beyond[1], rule, edges);
        let mut panel = Panel::new(&world);
        panel.write(BLOCK.width - 6, BLOCK.height - 6, &pattern(GLIDER));
        for event in events {
            panel.undergo(&if let Event::Step(n) = event { Event::Step(n % 17) } else { event });
        }
    }

    #[test]
    fn surveys_agree_with_the_reference(
        (width, height) in (1..2 * BLOCK.width, 1..2 * BLOCK.height + 40),
        rule in prop::sample::select(&["B3/S23", "B2/S345/C5"][..]),
        (edges, seed, full) in (edges(), any::<u64>(), any::<bool>()),
    ) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut region = |size: Size| {
            let (x, y) = (rng.u32(..size.width), rng.u32(..size.height));
            Region::new(x, y, rng.u32(1..=size.width - x), rng.u32(1..=size.height - y))
        };
        let (size, soup) = (Size::new(width, height), Soup { density: 0.3, seed });
        let mut panel = Panel::new(&world(width, height, rule, edges));
        if full {
            panel.tell(|engine| engine.fill_with_soup(soup).unwrap());
        }
        let patch = region(size);
        panel.write(patch.x, patch.y, &soup.read(patch.size.region()).unwrap());
        panel.tell(|engine| engine.prepare(3).unwrap());
        panel.step(3);
        for level in 1..=MAX_LEVEL {
            // A picture may reach past the board.
            let squares = region(Size::new((width >> level) + 2, (height >> level) + 2));
            let part = region(size);
            let survey = |engine: &dyn Engine| {
                let bounds = engine.bounding_box_in(part).unwrap();
                (engine.density(squares, level).unwrap(), bounds, engine.read(part).unwrap())
            };
            let expected = survey(panel.reference.as_ref());
            prop_assert!(panel.engines.iter().all(|engine| survey(engine) == expected), "{level}");
        }
    }
}

fn waking_tiles(engine: &mut Life) -> usize {
    let pass = engine.plan(DEPTH.into());
    let tiles = pass.tiles;
    pass.abandon(&mut engine.sleep, &mut engine.other);
    tiles
}

#[test]
fn what_has_settled_sleeps_until_a_glider_wakes_it() {
    for stride in [1, 7, 8, 10] {
        let mut panel = Panel::new(&world(200, 120, "B3/S23", Edges::Wrap));
        panel.write(95, 94, &pattern("ooo"));
        panel.write(150, 20, &pattern("oo oo"));
        (0..4).for_each(|_| panel.step(stride));
        assert_eq!(panel.engines[0].sleep.blocks_awake(), 0, "in steps of {stride}");
        panel.step(3);
        panel.write(10, 10, &pattern(GLIDER));
        (0..100 / stride).for_each(|_| panel.step(stride));
        assert!((1..30).contains(&waking_tiles(&mut panel.engines[0])));
        (0..400 / stride).for_each(|_| panel.step(stride));
        assert_ne!(panel.reference.population().unwrap(), 3 + 4 + 5, "the glider has hit");
    }
}

#[test]
fn a_soup_falls_asleep_by_degrees() {
    let mut panel = Panel::new(&world(433, 61, "B36/S125", Edges::Wrap));
    panel.tell(|engine| engine.fill_with_soup(Soup { density: 0.4, seed: 3 }).unwrap());
    (1..=40).for_each(|generations| panel.step(generations));
    // A vote by majority always ends in period 1 or 2.
    panel.undergo(&Event::Rule("B5678/S45678"));
    panel.step(200);
    assert_eq!(waking_tiles(&mut panel.engines[0]), 0);
}

#[test]
fn flashing_space_sleeps_and_so_does_empty_space_under_any_schedule() {
    for (rule, population) in [("B0/S", 4096 * 600), ("B3/S23*3|B2/S*2", 0)] {
        let mut engine = engine(Path::fastest(), true, &world(4096, 600, rule, Edges::Wrap));
        engine.advance(300, Duration::MAX).unwrap();
        assert_eq!(waking_tiles(&mut engine), 0, "{rule}");
        engine.advance(1001, Duration::MAX).unwrap();
        assert_eq!(engine.population().unwrap(), population, "{rule}");
    }
}

#[test]
fn a_pass_is_cut_into_slices_and_survives_edits() {
    let mut panel = Panel::new(&world(BLOCK.width, 5 * BLOCK.height, "B3/S23", Edges::Dead));
    panel.tell(|engine| engine.fill_with_soup(Soup { density: 0.5, seed: 1 }).unwrap());
    for event in [Event::Draw([5, 5], 3), Event::Step(1), Event::Rule("B36/S23"), Event::Step(7)] {
        panel.interrupt();
        assert!(panel.engines.iter().all(|engine| engine.unfinished.is_some()));
        panel.undergo(&event);
    }
}

#[test]
fn a_glider_leaves_no_memory_behind_it() {
    let mut engine = engine(Path::fastest(), true, &world(9000, 9000, "B3/S23", Edges::Dead));
    engine.write(100, 100, &pattern(GLIDER)).unwrap();
    engine.advance(4 * 8000, Duration::MAX).unwrap();
    assert_eq!(engine.read(Region::new(8100, 8100, 3, 3)).unwrap(), pattern(GLIDER));
    let sheets = engine.store.sheets.iter().chain(&engine.other);
    assert_eq!(sheets.filter(|sheet| sheet.cells().is_some()).count(), 2);
}

#[test]
fn a_block_that_is_empty_every_other_generation_keeps_its_cells() {
    for stride in [1, 7] {
        let mut panel = Panel::new(&world(20, 2 * BLOCK.height, "B3/S23", Edges::Dead));
        panel.write(8, BLOCK.height - 1, &pattern("ooo"));
        (0..8).for_each(|_| panel.step(stride));
        assert_eq!(panel.engines[0].sleep.blocks_awake(), 0);
    }
}

#[test]
fn a_glider_crosses_the_seams_of_a_torus_of_more_than_four_billion_cells() {
    let (width, height) = (1 << 20, 4099);
    let mut engine = engine(Path::fastest(), true, &world(width, height, "B3/S23", Edges::Wrap));
    engine.write(width - 10, height - 10, &pattern(GLIDER)).unwrap();
    engine.advance(4 * 30, Duration::MAX).unwrap();
    let found = engine.bounding_box_in(Region::new(0, 0, width, height)).unwrap();
    assert_eq!(found, Some(Region::new(20, 20, 3, 3)));
    assert_eq!(engine.read(found.unwrap()).unwrap(), pattern(GLIDER));
}
