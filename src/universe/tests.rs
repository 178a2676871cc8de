//! An endless board is judged by a bounded one that is too large for its edges to matter.

use proptest::prelude::*;

use super::*;
use crate::engine::{Backend, hash};
use crate::error::Error;
use crate::gpu::testing::gpu;
use crate::progress::Progress;
use crate::rule::{CellKind, Rule};
use crate::space::strategy::random_cells;
use crate::space::{Arena, Axis, Blocks, Board, CellMap, Edges, FAR, Offset, Pattern};
use crate::space::{PatternBuilder, Point, Rect, Size, Topology, World};

/// Under this rule patterns spread at the speed of light, and no wrong cell is ever forgotten.
const PARITY: &str = "B1357/S02468";

fn cpu() -> Backend {
    Backend::cpu(Default::default())
}

/// The cpu engine, but it pays for empty space, so its margins are narrow.
fn dense_cpu() -> Backend {
    let backend = cpu();
    Backend::reference().making(move |arena| backend.engine(arena)).named("cpu")
}

/// `backend`, but it refuses an arena of more than `most` cells.
fn cramped(backend: Backend, most: u64) -> Backend {
    let roomy = backend.clone();
    let make = move |arena: Arena| match arena.size.area() {
        needed if needed > most => Err(Error::Allocation { what: "the arena".into(), needed }),
        _ => roomy.engine(arena),
    };
    backend.making(make)
}

fn step(universe: &mut Universe, generations: u64) {
    universe.step(generations, &Progress::default()).unwrap();
}

fn plane(rule: &str, cells: impl IntoIterator<Item = Point>) -> Board {
    let pattern = Pattern::from_cells(CellKind::BINARY, cells.into_iter().map(|cell| (cell, 1)));
    Board::new(World::plane(rule.parse().unwrap()), &pattern.unwrap()).unwrap()
}

/// It moves right and down, or with a `way` of -1 left and up.
fn glider(corner: Point, way: i64) -> [Point; 5] {
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| corner + Offset::new(way * x, way * y))
}

fn pattern(universe: &Universe) -> Pattern {
    universe.board().unwrap().pattern
}

fn topology() -> impl Strategy<Value = Topology> {
    let tube = (any::<bool>(), 20..70_u32, any::<bool>()).prop_map(|(wide, across, joined)| {
        Topology::Tube { along: if wide { Axis::X } else { Axis::Y }, across, joined }
    });
    prop_oneof![3 => Just(Topology::Plane), 1 => tube]
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn an_endless_board_is_stepped_written_and_pictured_as_a_vast_bounded_one(
        rule in prop::sample::select(&[PARITY, "B2/S/C4", "B13/S024V*2|B2/S", "B2/S34H", "Sandpile", "Entropy/M2", "Entropy/M1/C2/D1H"][..]),
        topology in topology(), horizon in prop_oneof![Just(1000), 0..12_u64],
        far in prop_oneof![Just(0), -FAR / 2..FAR / 2], engine in 0..3_usize, seed: u64,
    ) {
        const SIDE: u32 = 768;
        let (rule, mut rng): (Rule, _) = (rule.parse().unwrap(), fastrand::Rng::with_seed(seed));
        let [width, height] = Axis::BOTH.map(|axis| topology.side(axis).unwrap_or(SIDE));
        let edges = topology.edges().edges().unwrap_or(Edges::Dead);
        let walls = Arena { size: Size::new(width, height), rule: rule.clone(), edges };
        let shift = Offset::from_fn(|axis| topology.side(axis).map_or(far - 400, |_| 0));
        // Blobs gather about the corners of pages, where parts are cut and meet.
        let mut blob = || {
            let corner = Point::from_fn(|axis| match topology.side(axis) {
                Some(side) => rng.i64(0..=i64::from(side) - 9),
                None => 144 + 256 * rng.i64(0..3) + rng.i64(-30..20),
            });
            let mut cells = random_cells(&Arena { size: Size::new(9, 9), edges: Edges::Dead, ..walls.clone() }, rng.u64(..));
            if rule.kind().has_groups() {
                cells = cells.with_planes(9).unwrap().with_planes(rule.planes()).unwrap();
            }
            (corner, cells)
        };
        let mut judge = Universe::new(cpu(), &Board::empty(walls.clone().into())).unwrap();
        for (corner, cells) in [blob(), blob(), blob(), blob()] {
            judge.write(corner, &cells).unwrap();
        }
        let board = Board::new(World::new(rule.clone(), topology), &pattern(&judge).shifted(shift)).unwrap();
        let backend = [cpu, dense_cpu, || Backend::gpu(gpu(), Default::default())][engine]();
        let mut endless = Universe::for_run(&backend, &board, horizon).unwrap();

        for generations in [1, 7, 16] {
            step(&mut judge, generations);
            step(&mut endless, generations);
            let expected = pattern(&judge).shifted(shift);
            prop_assert_eq!(&pattern(&endless), &expected);
            prop_assert_eq!(&Pattern::copy(&endless, Rect::EVERYWHERE).unwrap(), &expected);
            prop_assert_eq!(endless.population().unwrap(), judge.population().unwrap());
            prop_assert_eq!(endless.bounding_box().unwrap(), expected.extent());
            prop_assert_eq!(endless.tally().unwrap(), judge.tally().unwrap());
            for level in [0, 1, 3, 7, 9, 40] {
                let blocks = Blocks::covering(Rect::from(walls.size.region()) + shift, level).unwrap();
                prop_assert!(endless.sample(blocks).unwrap() == expected.sample(blocks).unwrap());
                let shares = endless.density(blocks).unwrap().into_iter().zip(expected.density(blocks).unwrap());
                for (ours, exact) in shares {
                    prop_assert!((exact..=exact.saturating_add(1)).contains(&ours) && (ours == 0) == (exact == 0));
                }
            }
            let (corner, cells) = blob();
            judge.write(corner, &cells).unwrap();
            endless.write(corner + shift, &cells).unwrap();
        }
    }
}

#[test]
fn a_pattern_that_is_cut_through_is_stepped_and_written_exactly() {
    const LENGTH: i64 = 6000;
    let mut rng = fastrand::Rng::with_seed(1);
    let line: Vec<Point> = (200..200 + LENGTH).map(|n| Point::new(n, n + rng.i64(-3..3))).collect();
    let board = plane(PARITY, line);
    let walls = Topology::Bounded { size: Size::new(6400, 6400), edges: Edges::Dead };
    let walled = Board::new(board.header.world.clone().with_topology(walls), &board.pattern);
    let mut judge = Universe::new(cpu(), &walled.unwrap()).unwrap();
    // There is no room for the line's bounding box.
    let mut endless = Universe::new(cramped(dense_cpu(), 6000 * 5000), &board).unwrap();
    for generations in [63, 30, 50] {
        for universe in [&mut judge, &mut endless] {
            step(universe, generations);
            let stripe = Arena { size: Size::new(500, 3), rule: Rule::life(), edges: Edges::Dead };
            universe.write(Point::new(2950, 3170), &random_cells(&stripe, generations)).unwrap();
        }
        assert_eq!(pattern(&endless), pattern(&judge));
        assert_eq!(endless.population().unwrap(), judge.population().unwrap());
    }
}

#[test]
fn gliders_that_start_far_apart_still_meet() {
    let cells =
        glider(Point::new(-700, -700), 1).into_iter().chain(glider(Point::new(700, 701), -1));
    let board = plane("Life", cells);
    let [wide, narrow] = [cpu(), dense_cpu()].map(|backend| {
        let mut universe = Universe::new(backend, &board).unwrap();
        step(&mut universe, 3000);
        pattern(&universe)
    });
    assert_eq!(wide, narrow);
    assert!(wide.extent().is_none_or(|ash| Rect::cell(Point::ORIGIN).grown(40).holds(ash)));
}

#[test]
fn a_group_stays_one_across_any_distance() {
    let cell = crate::rule::entropy::Cell { alive: true, entropy: 5, group: 1 };
    let ends = [Point::new(FAR / 2, -9), Point::new(-FAR / 2, 9)];
    let pattern =
        Pattern::from_cells(CellKind::Entropy, ends.map(|end| (end, cell.into()))).unwrap();
    let board = Board::new(World::plane("Entropy".parse().unwrap()), &pattern).unwrap();
    let universe = Universe::new(cpu(), &board).unwrap();
    assert_eq!(
        universe.unit(ends[1]).unwrap().map(|unit| (unit.cells, unit.neighbours)),
        Some((2, 16))
    );
    assert_eq!(universe.board().unwrap(), board);
}

#[test]
fn a_trail_of_entropy_takes_no_room_in_an_engine_and_still_counts() {
    use crate::rule::entropy::Cell;
    let warm = Cell { alive: false, entropy: 2, group: 0 }.into();
    let live = Cell { alive: true, entropy: 0, group: 0 }.into();
    // The glider flies into the trail, where it marries.
    let trail = (0..3000).flat_map(|n| [0, 1].map(|dx| (Point::new(300 + n + dx, 300 + n), warm)));
    let cells = glider(Point::new(270, 270), 1).map(|cell| (cell, live)).into_iter().chain(trail);
    let pattern = Pattern::from_cells(CellKind::Entropy, cells).unwrap();
    for rule in ["Entropy", "Entropy/C150"] {
        let world = World::plane(rule.parse().unwrap());
        let board = Board::new(world.clone(), &pattern).unwrap();
        let mut endless = Universe::new(cramped(cpu(), 400 * 400), &board).unwrap();
        let topology = Topology::Bounded { size: Size::new(600, 600), edges: Edges::Dead };
        let near = Board::new(world.with_topology(topology), &pattern).unwrap();
        let mut bounded = Universe::new(cpu(), &near).unwrap();
        step(&mut endless, 160);
        step(&mut bounded, 160);
        assert_eq!(endless.read(topology.rect()).unwrap(), bounded.read(topology.rect()).unwrap());
        assert_eq!(
            endless.tally().unwrap().unwrap().groups,
            bounded.tally().unwrap().unwrap().groups
        );
        let far = endless.read(Rect::cell(Point::new(3200, 3200))).unwrap().get(0, 0);
        assert_eq!(Cell::from(far).entropy, if rule == "Entropy" { 2 } else { 1 });
    }
}

#[test]
fn a_gliders_trail_stays_out_of_its_arena_however_long_it_grows() {
    let cells = glider(Point::new(9, 9), 1).map(|cell| (cell, 1));
    let pattern = Pattern::from_cells(CellKind::Entropy, cells).unwrap();
    for rule in ["Entropy", "Entropy/C700"] {
        let world = World::plane(rule.parse().unwrap());
        let board = Board::new(world.clone(), &pattern).unwrap();
        let mut endless = Universe::new(cramped(cpu(), 480 * 480), &board).unwrap();
        let topology = Topology::Bounded { size: Size::new(640, 640), edges: Edges::Dead };
        let walled = Board::new(world.with_topology(topology), &pattern).unwrap();
        let mut bounded = Universe::new(cpu(), &walled).unwrap();
        step(&mut endless, 2400);
        step(&mut bounded, 2400);
        assert_eq!(endless.board().unwrap().pattern, bounded.board().unwrap().pattern, "{rule}");
        assert_eq!(endless.bounding_box().unwrap(), bounded.bounding_box().unwrap());
        let blocks = Blocks { level: 1, first: Point::ORIGIN, size: Size::new(320, 320) };
        assert_eq!(endless.sample(blocks).unwrap(), bounded.sample(blocks).unwrap());
    }
}

#[test]
fn a_board_that_outgrows_its_engine_stops_whole() {
    let board = plane(PARITY, [Point::ORIGIN]);
    let mut universe = Universe::new(cramped(dense_cpu(), 200 * 200), &board).unwrap();
    for _ in 0..2 {
        let error = universe.step(1000, &Progress::default()).unwrap_err();
        assert!(
            matches!(&error, Error::Stuck { generation, .. } if *generation == universe.generation())
        );
        assert_eq!(error.exit_status(), 3);
    }
    assert!(universe.generation() > 60);
    let mut free = Universe::new(cpu(), &board).unwrap();
    step(&mut free, universe.since(&board.header.generation));
    assert_eq!(universe.board().unwrap(), free.board().unwrap());

    universe.switch_to(cpu()).unwrap();
    step(&mut universe, 100);
    step(&mut free, 100);
    assert_eq!(universe.board().unwrap(), free.board().unwrap());
}

#[test]
fn the_fallback_carries_on_and_says_so() {
    let board = plane(PARITY, [Point::ORIGIN]);
    let small = cramped(Backend::reference(), 100 * 100);
    let backend = Backend { fallback: Some(Box::new(cpu())), ..small };
    let [mut ours, mut free] =
        [backend, cpu()].map(|backend| Universe::new(backend, &board).unwrap());
    step(&mut ours, 100);
    step(&mut free, 100);
    assert_eq!(pattern(&ours), pattern(&free));
    assert!(ours.take_warning().unwrap().starts_with("the cpu engine carries on"));
    assert_eq!((ours.backend().name(), ours.take_warning()), ("cpu", None));
}

#[test]
fn a_glider_stops_at_the_end_of_the_plane() {
    let board = plane("Life", glider(Point::new(FAR - 12, 0), 1));
    let mut universe = Universe::new(dense_cpu(), &board).unwrap();
    let error = universe.step(100, &Progress::default()).unwrap_err();
    assert!(error.to_string().contains("10¹⁸"), "{error}");
    assert_eq!(
        (universe.population().unwrap(), pattern(&universe).extent().unwrap().right),
        (5, FAR + 1)
    );
}

#[test]
fn b0_on_the_plane_is_kept_against_its_background() {
    // Life with dead and alive exchanged, in which a blinker is three holes.
    let blinker = [-1, 0, 1].map(|x| Point::new(x, 0));
    let mut universe = Universe::new(cpu(), &plane("B0123478/S01234678", blinker)).unwrap();
    universe.step(301, &Progress::default()).unwrap();
    assert_eq!(
        universe.bounding_box().unwrap(),
        Some(Rect::spanning(Point::new(0, -1), Point::new(0, 1)))
    );

    // The background flashes, and the two spellings are one rule.
    let [plain, wide] = ["B03/S23", "R1,C2,S2-3,B0,3"].map(|rule| {
        let mut universe = Universe::new(cpu(), &plane(rule, [Point::ORIGIN])).unwrap();
        universe.step(1, &Progress::default()).unwrap();
        assert_eq!(universe.population().unwrap(), 9);
        universe.step(10, &Progress::default()).unwrap();
        universe.read(Rect::cell(Point::ORIGIN).grown(12)).unwrap()
    });
    assert_eq!(plain, wide);
}

#[test]
fn b0_with_no_background_is_held_on_the_plane_but_not_stepped() {
    let board = plane("B03/S23|B3/S23", [Point::ORIGIN]);
    assert!(Universe::for_run(&cpu(), &board, 1).is_err());
    let mut universe = Universe::new(cpu(), &board).unwrap();
    assert_eq!(universe.step(1, &Progress::default()).unwrap_err().exit_status(), 2);
    assert_eq!(universe.board().unwrap(), board);
}

#[test]
fn a_restored_board_keeps_nothing_of_the_one_before() {
    let first = plane("Life", glider(Point::new(40, 40), 1));
    let second = plane("B36/S23", glider(Point::new(-1 << 40, 7), -1));
    for backend in [cpu(), Backend::reference(), Backend::gpu(gpu(), Default::default())] {
        let mut universe = Universe::new(backend, &first).unwrap();
        step(&mut universe, 50);
        universe.restore(&second).unwrap();
        assert_eq!(universe.board().unwrap(), second);
    }
}

#[test]
fn a_checkpoint_costs_its_cells() {
    let mut far_apart = PatternBuilder::new(CellKind::BINARY);
    for corner in [Point::ORIGIN, Point::new(1_000_000, 1_000_000)] {
        let arena = Arena { size: Size::new(3, 3), rule: Rule::life(), edges: Edges::Dead };
        far_apart.add(corner, random_cells(&arena, 1)).unwrap();
    }
    let board = Board::new(World::plane(Rule::life()), &far_apart.finish()).unwrap();
    let universe = Universe::new(cpu(), &board).unwrap();
    assert_eq!(universe.board_within(1000).unwrap(), Some(board));
    assert_eq!(universe.board_within(10).unwrap(), None);
}

fn auto(dense: Backend, memory: u64) -> Backend {
    dense.alternating_with(Backend::hash(hash::Options { threads: 2, memory: Some(memory) }))
}

#[test]
fn auto_takes_a_glider_past_the_end_of_the_plane_and_further_than_an_arena_could() {
    for (start, way) in [(FAR - 12, 25), (0, FAR / 2)] {
        let board = plane("Life", glider(Point::new(start, 0), 1));
        let mut universe =
            Universe::for_run(&auto(cpu(), 1 << 30), &board, 4 * way as u64).unwrap();
        step(&mut universe, 4 * way as u64);
        let first = universe.tree().unwrap().unwrap().first_cell().unwrap();
        assert_eq!([first.x, first.y], [(start + way + 1).into(), way.into()]);
        assert_eq!((universe.backend().name(), universe.take_warning()), ("hash", None));
    }
}

#[test]
fn auto_leaves_the_hash_engine_for_what_that_cannot_do() {
    let board = plane("B2/S", glider(Point::ORIGIN, 1));
    let on_hash = auto(cpu(), 64 << 10).swapped().unwrap();
    let [mut ours, mut free] =
        [&on_hash, &cpu()].map(|one| Universe::new(one.clone(), &board).unwrap());
    step(&mut ours, 600);
    step(&mut free, 600);
    assert_eq!((pattern(&ours), ours.backend().name()), (pattern(&free), "cpu"));

    let mut ours = Universe::new(on_hash, &board).unwrap();
    let topology = Topology::Bounded { size: Size::new(50, 50), edges: Edges::Wrap };
    ours.set_world(board.header.world.clone().with_topology(topology), Offset::ZERO).unwrap();
    assert_eq!((pattern(&ours), ours.backend().name()), (board.pattern, "cpu"));
}

#[test]
fn an_arena_keeps_a_schedules_phase_past_64_bits() {
    let mut board = plane("B3/S23*2|B2/S", glider(Point::ORIGIN, 1));
    let stepped = ["2", "2^63", "2^101"].map(|first| {
        board.header.generation = first.parse().unwrap();
        let mut universe = Universe::new(cpu(), &board).unwrap();
        step(&mut universe, 7);
        assert_eq!(universe.since(&board.header.generation), 7);
        pattern(&universe)
    });
    assert!(stepped[0] == stepped[1] && stepped[0] == stepped[2]);
}

#[test]
fn a_tube_with_many_parts_keeps_wide_margins() {
    for (along, joined) in [(Axis::X, true), (Axis::Y, false)] {
        let corner = |n: i64| Point::from_fn(|axis| if axis == along { 1000 * n } else { 9 });
        let gliders = |by: i64| {
            let corners = (0..20_000).map(|n| corner(n) + Offset::new(by, by));
            plane("B3/S23", corners.flat_map(|corner| glider(corner, 1))).pattern
        };
        let topology = Topology::Tube { along, across: 64, joined };
        let board = Board::new(World::new(Rule::life(), topology), &gliders(0)).unwrap();
        let occupied = board.pattern.occupied(Rect::EVERYWHERE).unwrap();
        let layout = spacing::layouts(&cpu(), &board.header.world, &occupied, 40).next().unwrap();
        assert!(layout.unwrap().margin >= 40);
        let mut universe = Universe::for_run(&cpu(), &board, 40).unwrap();
        step(&mut universe, 40);
        assert_eq!(pattern(&universe), gliders(10));
    }
}

#[test]
fn the_largest_klein_bottle_runs_on_the_cpu_and_is_refused_by_its_own_size_on_a_gpu() {
    use crate::space::{MAX_SIDE, Twist};
    let size = Size::new(MAX_SIDE, MAX_SIDE);
    let edges = Edges::Twisted(Twist::Klein { along: Axis::X, is_shifted: false });
    let topology = Topology::Bounded { size, edges };
    // The glider flies through the corner where both seams meet.
    let at = |by: i64| {
        let cells = glider(Point::new(by, by + 1), 1).map(|cell| topology.locate(cell).unwrap());
        plane("B3/S23", cells).pattern
    };
    let start = i64::from(MAX_SIDE) - 5;
    let board = Board::new(World::new(Rule::life(), topology), &at(start)).unwrap();
    let mut universe = Universe::for_run(&cpu(), &board, 40).unwrap();
    step(&mut universe, 40);
    assert_eq!(pattern(&universe), at(start + 10));
    assert_eq!(universe.population().unwrap(), 5);

    let refusal = Universe::new(Backend::gpu(gpu(), Default::default()), &board).err().unwrap();
    let said = refusal.to_string();
    assert!(said.contains("at most 1048064 cells") && said.contains(&size.to_string()), "{said}");
}
