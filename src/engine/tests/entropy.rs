//! The fast engines for Entropy of Life against the reference, and the facts of its definition.

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use proptest::prelude::*;

use crate::engine::gpu::entropy::{EntropyEngine, Kernels};
use crate::engine::{Backend, Engine, Tally, cpu};
use crate::rule::entropy::{Cell, PLANES};
use crate::rule::strategy::entropy;
use crate::rule::{Entropy, Lattice, Rule};
use crate::space::strategy::{edges, random_cells};
use crate::space::{Cells, Edges, Region, Size, Soup, World};
use crate::testing::seeded;

fn cpu(threads: usize, sleep: bool) -> Backend {
    Backend::cpu(cpu::Options { threads: NonZeroUsize::new(threads), sleep })
}

/// Its boards share their kernels, which take longer to compile than any test runs.
fn gpu() -> Backend {
    static KERNELS: LazyLock<Arc<Kernels>> =
        LazyLock::new(|| Kernels::new(crate::gpu::testing::gpu()).unwrap().into());
    let make = |world| Ok(Box::new(EntropyEngine::new(KERNELS.clone(), world)?) as Box<dyn Engine>);
    Backend { device: None, name: "gpu", adapter: String::new(), make: Arc::new(make) }
}

fn fast_backends() -> Vec<Backend> {
    vec![cpu(3, true), cpu(1, false), gpu()]
}

fn world(width: u32, height: u32, rule: &str, edges: Edges) -> World {
    World { size: Size::new(width, height), rule: rule.parse().unwrap(), edges }
}

fn board(engine: &dyn Engine) -> Cells {
    engine.read(engine.world().size.region()).unwrap()
}

fn step(engine: &mut dyn Engine, generations: u64) {
    assert_eq!(engine.advance(generations, Duration::MAX).unwrap(), generations);
}

fn tally(engine: &dyn Engine) -> Tally {
    engine.groups().unwrap().tally().unwrap()
}

fn cells(size: Size, mut cell: impl FnMut(u32, u32) -> Cell) -> Cells {
    let row = |y: u32, states: &mut [u64]| {
        (0..).zip(states).for_each(|(x, state)| *state = cell(x, y).into());
    };
    Cells::from_rows(size, PLANES, row).unwrap()
}

/// The reference and the fast engines, to which everything is done alike.
struct Rivals {
    reference: Box<dyn Engine>,
    fast: Vec<(&'static str, Box<dyn Engine>)>,
    rng: fastrand::Rng,
}

impl Rivals {
    fn new(world: &World, seed: u64) -> Self {
        let engine = |backend: &Backend| backend.engine(world.clone()).unwrap();
        Self {
            reference: engine(&Backend::reference()),
            fast: fast_backends().iter().map(|backend| (backend.name, engine(backend))).collect(),
            rng: fastrand::Rng::with_seed(seed),
        }
    }

    fn each(&mut self, act: impl Fn(&mut dyn Engine)) {
        act(self.reference.as_mut());
        self.fast.iter_mut().for_each(|(_, engine)| act(engine.as_mut()));
    }

    fn write(&mut self, x: u32, y: u32, mut cells: Cells) {
        self.reference.world().clip(&mut cells, x, y);
        self.each(|engine| engine.write(x, y, &cells).unwrap());
    }

    fn agree_on<T: PartialEq + std::fmt::Debug>(&self, what: &str, ask: impl Fn(&dyn Engine) -> T) {
        let (expected, generation) = (ask(self.reference.as_ref()), self.reference.generation());
        for (name, engine) in &self.fast {
            assert_eq!(ask(engine.as_ref()), expected, "{what} on {name} at {generation}");
        }
    }

    fn region_in(&mut self, size: Size) -> Region {
        let (x, y) = (self.rng.u32(..size.width), self.rng.u32(..size.height));
        Region::new(x, y, self.rng.u32(1..=size.width - x), self.rng.u32(1..=size.height - y))
    }

    /// Asks every question, in an order that varies, since answers are cached.
    fn agree(&mut self) {
        let size = self.reference.world().size;
        let mut questions = [0, 1, 2, 3, 4, 4, 5];
        self.rng.shuffle(&mut questions);
        for question in questions {
            let (region, level) = (self.region_in(size), self.rng.u32(..4));
            let [columns, rows] = size.sides().map(|side| side.div_ceil(1 << level));
            let blocks = self.region_in(Size::new(columns, rows));
            match question {
                0 => self.agree_on("the board", board),
                1 => self.agree_on("a region", |engine| engine.read(region).unwrap()),
                2 => self.agree_on("samples", |engine| engine.sample(blocks, level).unwrap()),
                3 => self.agree_on("the tally", tally),
                4 => self.agree_on("a unit", |engine| {
                    engine.groups().unwrap().unit(region.x, region.y).unwrap()
                }),
                _ => self.agree_on("the population", |engine| engine.population().unwrap()),
            }
        }
    }

    fn run(&mut self, strides: &[u64]) {
        self.agree();
        for &generations in strides {
            self.each(|engine| step(engine, generations));
            self.agree();
        }
    }

    /// Writes lone cells in one plane, or cells of old and new groups.
    fn paint(&mut self) {
        let size = self.reference.world().size;
        let region = self.region_in(size);
        let mut lives = vec![None; size.area() as usize + 1];
        board(self.reference.as_ref()).each_row(|_, states| {
            for cell in states.iter().map(|&state| Cell::from(state)) {
                lives[cell.group as usize] = Some(cell.alive);
            }
        });
        let (most, is_plain) = (self.rng.usize(..lives.len()) >> self.rng.u8(..8), self.rng.bool());
        let patch = cells(region.size, |_, _| {
            let (group, alive) = (self.rng.usize(..=most), self.rng.bool());
            let alive = if group == 0 { alive } else { *lives[group].get_or_insert(alive) };
            Cell { alive, entropy: self.rng.u8(..4), group: group as u32 }
        });
        self.write(
            region.x,
            region.y,
            patch.with_planes(if is_plain { 1 } else { PLANES }).unwrap(),
        );
    }

    fn change_world(&mut self, rule: Entropy, edges: Edges) {
        let world = World { rule: Rule::Entropy(rule), edges, ..self.reference.world().clone() };
        if edges == Edges::Dish {
            let mut cells = board(self.reference.as_ref());
            world.clip(&mut cells, 0, 0);
            self.write(0, 0, cells);
        }
        self.each(|engine| engine.set_world(world.clone()));
    }
}

fn any_world() -> impl Strategy<Value = World> {
    let side = || prop_oneof![2 => 3..6_u32, 1 => 13..17_u32, 1 => 27..31_u32, 4 => 3..70_u32];
    (side(), side(), entropy(), edges()).prop_map(|(width, height, rule, edges)| World {
        size: Size::new(width, height),
        rule: Rule::Entropy(rule),
        edges,
    })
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
    fn random_boards_agree(world in any_world(), seed: u64, start in 0..3_u32) {
        let mut rivals = Rivals::new(&world, seed);
        rivals.write(0, 0, random_cells(&world, seed));
        rivals.each(|engine| engine.set_generation((u64::from(start) << 32).saturating_sub(3)));
        rivals.run(&[1, 1, 2, 9]);
    }

    #[test]
    fn soups_agree(world in any_world(), seed: u64) {
        let mut rivals = Rivals::new(&world, seed);
        rivals.each(|engine| engine.fill_with_soup(Soup { density: 0.35, seed }).unwrap());
        rivals.run(&[4, 8, 40]);
    }

    #[test]
    fn hard_shapes_agree(world in any_world(), shape in 0..SHAPES.len(), seed: u64) {
        let mut rivals = Rivals::new(&world, seed);
        let mut rng = fastrand::Rng::with_seed(seed);
        let lives: Vec<bool> = (0..=world.size.area()).map(|_| rng.u8(..3) == 0).collect();
        rivals.write(0, 0, cells(world.size, |x, y| {
            let group = SHAPES[shape](x, y, world.size);
            let alive = if group == 0 { rng.u8(..3) == 0 } else { lives[group as usize] };
            Cell { alive, entropy: rng.u8(..5), group }
        }));
        rivals.run(&[1, 1, 6]);
    }

    #[test]
    fn writes_and_new_worlds_in_mid_run_agree(
        world in any_world(),
        changes in prop::collection::vec((entropy(), edges()), 2),
        seed: u64,
    ) {
        let mut rivals = Rivals::new(&world, seed);
        rivals.write(0, 0, random_cells(&world, seed));
        for (rule, edges) in changes {
            rivals.run(&[12]);
            for _ in 0..2 {
                rivals.paint();
                let generations = rivals.rng.u64(..3);
                rivals.each(|engine| step(engine, generations));
            }
            rivals.agree();
            rivals.change_world(rule, edges);
        }
        rivals.run(&[1, 5]);
    }
}

#[test]
fn boards_that_threads_share_agree() {
    for rule in ["Entropy", "Entropy/M2/C3/D2H"] {
        let mut rivals = Rivals::new(&world(421, 253, rule, Edges::Wrap), 1);
        rivals.each(|engine| engine.fill_with_soup(Soup { density: 0.35, seed: 1 }).unwrap());
        rivals.run(&[8, 12]);
    }
}

#[test]
fn a_settled_board_wakes_for_cooling_and_for_writes() {
    let mut rivals = Rivals::new(&world(60, 45, "Entropy/C150/D4", Edges::Dead), 1);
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
    rivals.paint();
    rivals.run(&[1, 20]);
}

/// Every cell marries at once, in one chain that is longer than any loop of a shader may be.
#[test]
fn a_wedding_of_a_whole_long_board_agrees() {
    for (width, height) in [(3, 70_000), (70_000, 3)] {
        let mut rivals = Rivals::new(&world(width, height, "Entropy/B0-101/M0", Edges::Dead), 1);
        rivals.run(&[1]);
        assert_eq!(tally(rivals.reference.as_ref()), Tally { groups: 1, largest: 210_000 });
    }
}

/// Of the line's 140,000 neighbours 35% are alive, or one fewer.
#[test]
fn a_group_with_a_long_rim_is_judged_exactly() {
    for (extra, lives) in [(0, 0), (1, 1)] {
        let world = world(70_000, 3, "Entropy/B35-36/M256", Edges::Wrap);
        let mut rivals = Rivals::new(&world, 1);
        let cell = |x, y| Cell { alive: y == 0 && x < 48_999 + extra, entropy: 0, group: y % 2 };
        rivals.write(0, 0, cells(world.size, cell));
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
            backend.engine(world(1 << 20, 1 << 20, "Entropy", Edges::Dead)).err().unwrap();
        assert!(refusal.to_string().ends_with("use a smaller board"), "{refusal}");
    }
}

#[test]
fn a_generation_can_be_interrupted() {
    let mut rivals = Rivals::new(&world(3, 120_000, "Entropy/M1/C2/D1", Edges::Wrap), 1);
    rivals.each(|engine| engine.fill_with_soup(Soup { density: 0.35, seed: 1 }).unwrap());
    for _ in 0..2 {
        for (name, engine) in &mut rivals.fast {
            assert_eq!(engine.advance(1, Duration::ZERO).unwrap(), 0, "{name}");
        }
        rivals.agree_on("the board", board);
        rivals.paint();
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
                let mut engine = backend.engine(world(45, 38, rule, edges)).unwrap();
                engine.fill_with_soup(Soup { density: 0.35, seed: 7 }).unwrap();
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
        let mut engine = backend.engine(world(55, 25, "Entropy", Edges::Wrap)).unwrap();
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
