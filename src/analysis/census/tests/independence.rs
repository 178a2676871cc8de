//! Neighbours are separate only if they stay so through the period that they have together.

use super::*;
use crate::analysis::fate::Oracle;
use crate::analysis::plane::{Cell, PlainRule, Plane, Shape};

const CATERER: &str = "x=0,y=0\n2bo$o3b4o$o3bo$o$3bo$b2o!";
const P22: &str = "x=0,y=0\n2o$bo$bobo13b3o$2b2o3bo8bo3bo$6bob2o6bo4bo$5bo4bo6b2obo$6bo3bo8bo3b2o$\
    7b3o13bobo$25bo$25b2o!";
const PENTADECATHLON: &str = "x=0,y=0\n2bo4bo$2ob4ob2o$2bo4bo!";
const GLIDER: &str = "x=0,y=0\nbo$2bo$3o!";
const BLOCK: &str = "x=0,y=0\n2o$2o!";

/// Patterns of one rule, each with its top left at a place.
fn together(parts: &[(&Board, [i64; 2])]) -> Board {
    let cells = parts.iter().flat_map(|&(part, [x, y])| {
        let by = Point::new(x, y) - part.pattern.extent().unwrap().corner();
        part.pattern.shifted(by).cells().unwrap()
    });
    let world = parts[0].0.header.world.clone();
    let pattern = Pattern::from_cells(world.rule.kind(), cells).unwrap();
    Board::new(world, &pattern).unwrap()
}

/// The periods of the objects, and how many cells are unsettled.
fn periods(board: &Board) -> (Vec<u32>, u64) {
    let census = take(whole(board));
    let each = |entry: &Entry| vec![entry.object.period; entry.sightings.count as usize];
    let mut periods: Vec<u32> = census.entries.iter().flat_map(each).collect();
    periods.sort_unstable();
    (periods, census.unsettled.count)
}

#[track_caller]
fn assert_in_phases(board: &Board, stride: u32, end: u32, expected: &[u32]) {
    let (first, mut board) = (told(&take(whole(board))), board.clone());
    assert_eq!(periods(&board), (expected.to_vec(), 0));
    for phase in (stride..end).step_by(stride as usize) {
        board = stepped(&board, stride.into());
        assert_eq!(told(&take(whole(&board))), first, "phase {phase}");
    }
}

#[test]
fn oscillators_that_need_each_other_now_and_then_are_one_in_every_phase() {
    let toad_sucker = board(include_str!("../../../../tests/files/toad-sucker.rle"));
    assert_in_phases(&toad_sucker, 1, 60, &[60]);
    let caterer_on_p22 = together(&[(&board(P22), [0, 3]), (&board(CATERER), [25, 0])]);
    assert_in_phases(&caterer_on_p22, 1, 66, &[66]);

    let identity =
        Oracle::default().fate(&stepped(&caterer_on_p22, 30), None, &Progress::default()).unwrap();
    assert!(identity.to_string().starts_with("Oscillator of period"), "{identity}");
}

#[test]
fn a_glider_in_a_loop_is_part_of_its_oscillator_in_every_phase() {
    let (reflector, glider) = (board(PENTADECATHLON), board("x=0,y=0\no$b2o$2o!"));
    for (further, period) in [(0, 60_u32), (30, 300)] {
        let far = [25 + further, 4 + further];
        let relay = together(&[(&reflector, [0, 0]), (&glider, [16, 3]), (&reflector, far)]);
        assert_in_phases(&relay, period / 20 + 1, period, &[period]);
    }
}

#[test]
fn neighbours_with_a_long_period_together_are_parted_only_if_they_never_meet() {
    let p31 = board(
        "x=0,y=0\n7b2obo2bob2o$2o4bo2bo4bo2bo4b2o$2o5bobo4bobo5b2o$8bo6bo6$8bo6bo$\
         2o5bobo4bobo5b2o$2o4bo2bo4bo2bo4b2o$7b2obo2bob2o!",
    );
    let [close, apart] =
        [19, 20].map(|top| together(&[(&p31, [0, 0]), (&board("twin-bees-shuttle"), [0, top])]));
    let comes_back = |pair: &Board| {
        let mut universe = Universe::new(Backend::cpu(Default::default()), pair).unwrap();
        universe.step(31 * 46, &Progress::default()).unwrap();
        universe.board().unwrap().pattern == pair.pattern
    };
    assert!(comes_back(&apart) && !comes_back(&close));
    assert_in_phases(&apart, 11, 40, &[31, 46]);
    assert!(periods(&close).0.iter().all(|&period| period == 1));
}

#[test]
fn a_spaceship_is_followed_through_the_period_that_it_has_with_others() {
    let (glider, block, slow) = (board(GLIDER), board(BLOCK), board(PENTADECATHLON));
    // It hits after about 40 generations: later than 4 or 15, and sooner than 60.
    assert_eq!(periods(&together(&[(&glider, [0, 0]), (&block, [13, 13])])), (vec![1, 4], 0));
    assert_eq!(periods(&together(&[(&glider, [0, 0]), (&slow, [10, 15])])), (vec![], 17));
    let with_a_third = together(&[(&glider, [0, 0]), (&block, [13, 13]), (&slow, [90, 0])]);
    assert_eq!(periods(&with_a_third), (vec![15], 9));

    let topology = Topology::Bounded { size: Size::new(99, 14), edges: Edges::Dead };
    let pattern = together(&[(&glider, [0, 0]), (&slow, [70, 5])]).pattern;
    let walled = Board::new(World::new(Rule::life(), topology), &pattern).unwrap();
    assert_eq!(periods(&walled), (vec![15], 5));
}

/// The objects that a census names, each in its place.
fn named(board: &Board) -> Option<Vec<(u32, Vec<Cell>)>> {
    let census = take(whole(board));
    if census.unsettled.count > 0 {
        return None;
    }
    let rule = PlainRule::of(&board.header.world.rule).unwrap();
    let cell =
        |(at, state): (Point, u64)| Cell { x: at.x as i32, y: at.y as i32, state: state as u8 };
    let all: Vec<Cell> = board.pattern.cells().unwrap().into_iter().map(cell).collect();
    let mut objects = Vec::new();
    for Entry { object, sightings } in &census.entries {
        let (mut plane, mut forms) = (Plane::new(rule), Vec::new());
        plane.load(object.shape.cells());
        for _ in 0..object.period {
            plane.advance(1);
            let shape = Shape::of(plane.cells()).0;
            forms
                .extend(rule.symmetries().into_iter().map(|way| shape.turned(way, rule.lattice())));
        }
        for place in &sightings.places {
            let by = place.corner().offset();
            let fitting = forms.iter().filter(|form| form.bounds() + by == *place);
            let placed =
                fitting.map(|form| form.cells().iter().map(|cell| cell.shifted(by)).collect());
            let is_there =
                |cells: &Vec<Cell>| cells.iter().all(|cell| all.binary_search(cell).is_ok());
            // One phase may be another without its sparks.
            let cells = placed.filter(is_there).max_by_key(Vec::len);
            objects.push((object.period, cells.expect("it is in its place")));
        }
    }
    Some(objects)
}

/// Checks on the reference engine that the objects, each stepped alone, add up to the board for
/// their common period. Says whether there were only objects.
fn adds_up(board: &Board) -> bool {
    let Some(objects) = named(board) else { return false };
    let common = objects.iter().fold(1, |all, (period, _)| lcm(all, (*period).into()));
    let start = |board: &Board| Universe::for_run(&Backend::reference(), board, common).unwrap();
    let alone = |(_, cells): &(u32, Vec<Cell>)| {
        let cells = cells.iter().map(|cell| (cell.point(), cell.state.into()));
        let pattern = Pattern::from_cells(board.pattern.kind(), cells).unwrap();
        start(&Board::new(board.header.world.clone(), &pattern).unwrap())
    };
    let (mut whole, mut parts) = (start(board), objects.iter().map(alone).collect::<Vec<_>>());
    let cells = |universe: &Universe| universe.board().unwrap().pattern.cells().unwrap();
    for generation in 0..=common {
        let mut sum: Vec<(Point, u64)> = parts.iter().flat_map(cells).collect();
        sum.sort_unstable();
        assert_eq!(sum, cells(&whole), "generation {generation} of {common}");
        for universe in parts.iter_mut().chain([&mut whole]) {
            universe.step(1, &Progress::default()).unwrap();
        }
    }
    true
}

/// From two to four objects of one rule, in any phase and orientation, close together.
fn huddle(kit: &[&str], rng: &mut fastrand::Rng) -> Board {
    let (mut parts, mut left) = (Vec::new(), 0);
    for _ in 0..rng.usize(2..=4) {
        let original = board(kit[rng.usize(..kit.len())]);
        let lattice = original.header.world.rule.lattice();
        let way = rng.choice(Orientation::all(lattice).collect::<Vec<_>>()).unwrap();
        let pattern = way.apply(&stepped(&original, rng.u64(..30)).pattern, lattice).unwrap();
        let (place, extent) = ([left, rng.i64(-6..6)], pattern.extent().unwrap());
        left += extent.width() as i64 + rng.i64(1..7);
        parts.push((Board { pattern, ..original }, place));
    }
    together(&parts.iter().map(|(part, place)| (part, *place)).collect::<Vec<_>>())
}

#[test]
fn the_objects_of_a_census_each_stepped_alone_add_up_to_the_board() {
    let sparkers = [CATERER, PENTADECATHLON, "blinker", "toad", "koks-galaxy", BLOCK, P22];
    let with_ships = [CATERER, PENTADECATHLON, GLIDER, "heavyweight-spaceship", "loafer", BLOCK];
    let mut rng = fastrand::Rng::with_seed(1970);
    for kit in [&sparkers[..], &with_ships, KITS[2], KITS[3]] {
        let mut settled = 0;
        for _ in 0..40 {
            let board = huddle(kit, &mut rng);
            if !adds_up(&board) {
                continue;
            }
            settled += 1;
            let census = take(whole(&board));
            if census.entries.iter().all(|entry| entry.object.speed.is_none()) {
                let later = stepped(&board, rng.u64(1..60));
                assert_eq!(told(&take(whole(&later))), told(&census));
            }
        }
        assert!(settled >= 5, "only {settled} of {kit:?} were all objects");
    }
}
