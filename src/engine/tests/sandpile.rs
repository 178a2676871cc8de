//! The fast sandpile engines, judged by the reference.

use std::num::NonZeroUsize;
use std::time::Duration;

use proptest::prelude::*;

use crate::engine::{Backend, Engine, cpu, gpu};
use crate::rule::{Lattice, Rule, sandpile};
use crate::space::strategy::{edges, random_cells};
use crate::space::{Cells, Edges, Region, Size, World};
use crate::testing::seeded;

type Maker = fn(World, bool) -> Box<dyn Engine>;

fn on_cpu(world: World, sleep: bool) -> Box<dyn Engine> {
    Backend::cpu(cpu::Options { threads: NonZeroUsize::new(3), sleep }).engine(world).unwrap()
}

fn on_gpu(world: World, sleep: bool) -> Box<dyn Engine> {
    let options = gpu::Options { sleep, ..Default::default() };
    Backend::gpu(crate::gpu::testing::gpu(), options).engine(world).unwrap()
}

const ENGINES: [Maker; 2] = [on_cpu, on_gpu];

fn world(size: Size, hex: bool, edges: Edges) -> World {
    World { size, rule: Rule::Sandpile(if hex { Lattice::Hex } else { Lattice::Square }), edges }
}

/// Narrow boards, and boards that end just before, at and just after the end of a word or tile.
fn worlds() -> impl Strategy<Value = World> {
    let width = prop_oneof![1..6u32, 1..140u32, 190..196u32, 254..260u32, 500..560u32];
    let height = prop_oneof![1..6u32, 1..70u32, 94..100u32, 126..132u32, 250..300u32];
    (width, height, any::<bool>(), edges())
        .prop_map(|(width, height, hex, edges)| world(Size::new(width, height), hex, edges))
}

fn pile(grains: u32) -> Cells {
    Cells::from_rows(Size::new(1, 1), 32, |_, row| row[0] = grains.into()).unwrap()
}

fn all(engine: &dyn Engine) -> Cells {
    engine.read(engine.world().size.region()).unwrap()
}

fn run(engine: &mut dyn Engine, mut generations: u64, budget: Duration) {
    while generations > 0 {
        generations -= engine.advance(generations, budget).unwrap();
    }
}

/// A region of at most `most` cells a side, which often touches an edge.
fn some_region(rng: &mut fastrand::Rng, size: Size, most: u32) -> Region {
    let [(x, width), (y, height)] = size.sides().map(|side| {
        let length = rng.u32(1..=side.min(most));
        let room = side - length;
        ([0, room, rng.u32(..=room), rng.u32(..=room)][rng.usize(..4)], length)
    });
    Region::new(x, y, width, height)
}

/// Piles below some power of two, often all stable or all just short of toppling, in few planes.
fn some_patch(rng: &mut fastrand::Rng, world: &World, region: Region) -> Cells {
    let k = u64::from(sandpile::threshold(world.rule.lattice()));
    let (planes, piles) = match rng.u8(..6) {
        0 => (3, k - 1..k),
        1 => (1, 0..1),
        2 => (8, 0..k << rng.u8(..4)),
        3 => (32, u64::from(sandpile::MAX_GRAINS) - 1..u64::from(sandpile::MAX_GRAINS) + 4),
        _ => (32, 0..1 << rng.u8(3..32)),
    };
    let fill = |_, row: &mut [u64]| row.fill_with(|| rng.u64(piles.clone()));
    let mut cells = Cells::from_rows(region.size, planes, fill).unwrap();
    world.clip(&mut cells, region.x, region.y);
    cells
}

fn assert_same(rng: &mut fastrand::Rng, engine: &dyn Engine, judge: &dyn Engine) {
    assert_eq!(engine.generation(), judge.generation());
    assert_eq!(all(engine), all(judge));
    assert_eq!(engine.population().unwrap(), judge.population().unwrap());
    let size = judge.world().size;
    for region in [size.region(), some_region(rng, size, 300)] {
        assert_eq!(engine.bounding_box_in(region).unwrap(), judge.bounding_box_in(region).unwrap());
    }
    let region = some_region(rng, size, 300);
    assert_eq!(engine.read(region).unwrap(), judge.read(region).unwrap());
    let level = rng.u32(..10).saturating_sub(2);
    let [across, down] = size.sides().map(|side| side.div_ceil(1 << level));
    let blocks = some_region(rng, Size::new(across, down), 300);
    assert_eq!(engine.sample(blocks, level).unwrap(), judge.sample(blocks, level).unwrap());
}

/// Writes, changes of world and runs, some cut short by their budget, in a random order.
fn follows_the_reference(engine: Box<dyn Engine>, seed: u64) {
    let first = engine.world().clone();
    let rng = &mut fastrand::Rng::with_seed(seed);
    let size = first.size;
    let mut both = [engine, Backend::reference().engine(first.clone()).unwrap()];
    let write = |both: &mut [Box<dyn Engine>; 2], region: Region, cells: &Cells| {
        both.iter_mut().for_each(|engine| engine.write(region.x, region.y, cells).unwrap());
    };
    match rng.u8(..4) {
        0 => write(&mut both, size.region(), &random_cells(&first, seed)),
        1 => write(&mut both, size.region(), &some_patch(rng, &first, size.region())),
        _ => {}
    }
    for _ in 0..5 {
        if rng.u8(..4) == 0 {
            let changed = world(size, rng.bool(), Edges::ALL[rng.usize(..3)]);
            let mut cells = all(both[1].as_ref());
            if changed.clip(&mut cells, 0, 0) > 0 {
                write(&mut both, size.region(), &cells);
            }
            both.iter_mut().for_each(|engine| engine.set_world(changed.clone()));
        } else if rng.u8(..4) > 0 {
            let most = [2, 12, 300][rng.usize(..3)];
            let region = some_region(rng, size, most);
            let patch = some_patch(rng, both[1].world(), region);
            write(&mut both, region, &patch);
        }
        let generations = [1, rng.u64(1..9), rng.u64(1..80)][rng.usize(..3)];
        run(both[0].as_mut(), generations, [Duration::ZERO, Duration::MAX][rng.usize(..2)]);
        // This may leave a pass unfinished, of which nothing must show.
        let more =
            if rng.bool() { both[0].advance(rng.u64(..40), Duration::ZERO).unwrap() } else { 0 };
        run(both[1].as_mut(), generations + more, Duration::MAX);
        assert_same(rng, both[0].as_ref(), both[1].as_ref());
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn cpu_follows_the_reference(world in worlds(), sleep: bool, seed: u64) {
        follows_the_reference(on_cpu(world, sleep), seed);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn gpu_follows_the_reference(world in worlds(), sleep: bool, seed: u64) {
        follows_the_reference(on_gpu(world, sleep), seed);
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn every_instruction_set_follows_the_reference(world in worlds(), sleep: bool, seed: u64) {
        for engine in cpu::sandpile::Sandpile::on_every_path(sleep, &world) {
            follows_the_reference(Box::new(engine), seed);
        }
    }

    #[test]
    fn a_torus_keeps_its_grains(world in worlds(), sleep: bool, seed: u64) {
        let world = World { edges: Edges::Wrap, ..world };
        let total = |cells: &Cells| {
            let mut total = 0;
            cells.each_row(|_, row| total += row.iter().sum::<u64>());
            total
        };
        let cells = random_cells(&world, seed);
        for make in ENGINES {
            let mut engine = make(world.clone(), sleep);
            engine.write(0, 0, &cells).unwrap();
            run(engine.as_mut(), 100, Duration::MAX);
            prop_assert_eq!(total(&all(engine.as_ref())), total(&cells));
        }
    }
}

/// Each number of bits in the largest share has code of its own, or shares it with few others.
#[test]
fn piles_of_every_height_follow_the_reference() {
    let rng = &mut fastrand::Rng::with_seed(2);
    for hex in [false, true] {
        let world = world(Size::new(101, 37), hex, Edges::Wrap);
        let k = u64::from(sandpile::threshold(world.rule.lattice()));
        let mut judge = Backend::reference().engine(world.clone()).unwrap();
        let mut engines = ENGINES.map(|make| make(world.clone(), true));
        for most in (1..29).flat_map(|bits| [(k << bits) - 1, k << bits]) {
            // Mostly the highest pile, so that carries run through every plane.
            let mut grains = || if rng.u8(..4) == 0 { rng.u64(..most) } else { most };
            let cells =
                Cells::from_rows(world.size, 32, |_, row| row.fill_with(&mut grains)).unwrap();
            for engine in engines.iter_mut().chain([&mut judge]) {
                engine.write(0, 0, &cells).unwrap();
                run(engine.as_mut(), 35, Duration::MAX);
            }
            engines.iter().for_each(|engine| assert_eq!(all(engine.as_ref()), all(judge.as_ref())));
        }
    }
}

/// The last two take more than one transfer to or from a GPU.
#[test]
fn boards_of_extreme_shapes_follow_the_reference() {
    let rng = &mut fastrand::Rng::with_seed(3);
    for (width, height, generations) in
        [(1, 1, 40), (2, 1, 40), (1, 2, 40), (1, 66_000, 1), (2100, 2100, 0)]
    {
        let world = world(Size::new(width, height), true, Edges::Wrap);
        let mut cells = random_cells(&world, 2);
        cells.set(0, 0, sandpile::MAX_GRAINS.into());
        let after = |mut engine: Box<dyn Engine>| {
            engine.write(0, 0, &cells).unwrap();
            run(engine.as_mut(), generations, Duration::MAX);
            engine
        };
        let judge = after(Backend::reference().engine(world.clone()).unwrap());
        let everything = |engine: &dyn Engine| engine.sample(world.size.region(), 0).unwrap();
        for engine in ENGINES.map(|make| after(make(world.clone(), true))) {
            assert_same(rng, engine.as_ref(), judge.as_ref());
            assert!(everything(engine.as_ref()) == everything(judge.as_ref()));
        }
    }
}

/// One grain on a board that is about to topple everywhere sends a front out at full speed.
#[test]
fn an_avalanche_wakes_all_that_it_reaches() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for (hex, edges) in [(false, Edges::Wrap), (true, Edges::Wrap), (true, Edges::Dish)] {
        let world = world(Size::new(520, 261), hex, edges);
        let k = sandpile::threshold(world.rule.lattice());
        let mut brink = Cells::from_rows(world.size, 3, |_, row| row.fill((k - 1).into())).unwrap();
        world.clip(&mut brink, 0, 0);
        let [x, y] = if edges == Edges::Wrap { [30, 28] } else { [250, 120] };
        let avalanche = |mut engine: Box<dyn Engine>| {
            engine.write(0, 0, &brink).unwrap();
            run(engine.as_mut(), 3, Duration::MAX);
            engine.write(x, y, &pile(k)).unwrap();
            run(engine.as_mut(), 270, Duration::MAX);
            engine
        };
        let judge = avalanche(Backend::reference().engine(world.clone()).unwrap());
        for make in ENGINES {
            assert_same(rng, avalanche(make(world.clone(), true)).as_ref(), judge.as_ref());
        }
    }
}

/// Stepping all of these generations, or all of this board, would take for ever.
#[test]
fn a_settled_pile_sleeps_until_more_is_poured() {
    for make in ENGINES {
        let mut engine = make(world(Size::new(4096, 4096), false, Edges::Dead), true);
        let mut judge =
            Backend::reference().engine(world(Size::new(64, 64), false, Edges::Dead)).unwrap();
        for grains in [1000, 300] {
            engine.write(2048, 2048, &pile(grains)).unwrap();
            run(engine.as_mut(), 1_000_000_000_000, Duration::MAX);
            judge.write(32, 32, &pile(grains)).unwrap();
            run(judge.as_mut(), 1000, Duration::MAX);
            assert_eq!(engine.read(Region::new(2016, 2016, 64, 64)).unwrap(), all(judge.as_ref()));
            assert_eq!(engine.population().unwrap(), judge.population().unwrap());
        }
        assert_eq!(engine.generation(), 2_000_000_000_000);
    }
}

#[test]
fn without_sleep_even_an_empty_board_is_stepped() {
    for make in ENGINES {
        let mut engine = make(world(Size::new(64, 64), false, Edges::Dead), false);
        assert!(engine.advance(1 << 40, Duration::from_millis(1)).unwrap() < 1 << 40);
    }
}

#[test]
fn a_board_beyond_all_memory_is_refused() {
    let world = world(Size::new(1 << 20, 1 << 20), false, Edges::Dead);
    for backend in [
        Backend::cpu(Default::default()),
        Backend::gpu(crate::gpu::testing::gpu(), Default::default()),
    ] {
        let message = backend.engine(world.clone()).err().unwrap().to_string();
        assert!(message.contains("needs") && message.contains("available"), "{message}");
    }
}
