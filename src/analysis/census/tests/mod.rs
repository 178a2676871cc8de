mod independence;

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::object::speed;
use super::*;
use crate::engine::Backend;
use crate::engine::cpu::Threads;
use crate::progress::Progress;
use crate::rule::{Lattice, Rule};
use crate::space::{Board, CellMap, Edges, Offset, Pattern, Point, Rect, Size, Topology, World};
use crate::universe::Universe;
use crate::universe::edit::symmetry::Orientation;
use crate::{format, library};

/// A pattern of the library, or else the content of a file.
fn board(text: &str) -> Board {
    match library::find(text) {
        Some(entry) => entry.board().unwrap(),
        None => format::read(text.as_bytes(), "test", None).unwrap().board,
    }
}

fn stepped(board: &Board, generations: u64) -> Board {
    let mut universe = Universe::for_run(&Backend::reference(), board, generations).unwrap();
    universe.step(generations, &Progress::default()).unwrap();
    universe.board().unwrap()
}

fn whole(board: &Board) -> Scope<'_> {
    Scope { cells: &board.pattern, world: &board.header.world, within: Rect::EVERYWHERE }
}

fn take(scope: Scope) -> Census {
    Census::take(scope, usize::MAX, &Threads::new(None), &Progress::default()).unwrap()
}

/// Such as `2 block, 5 unsettled`.
fn told(census: &Census) -> String {
    let part = |entry: &Entry| format!("{} {}", entry.sightings.count, entry.object.title());
    let mut parts: Vec<String> = census.entries.iter().map(part).collect();
    parts.extend(
        (census.unsettled.count > 0).then(|| format!("{} unsettled", census.unsettled.count)),
    );
    parts.join(", ")
}

#[test]
fn under_marks_copies_are_found_by_their_live_cells() {
    let marked = board("x=0,y=0,rule=LifeHistory\n2AB4.CA$2AB4.AE!");
    let sought = board("x=0,y=0,rule=LifeHistory\nD2A$B2A!").pattern;
    let (threads, progress) = (Threads::new(None), Progress::default());
    assert_eq!(find(&sought, whole(&marked), 9, &threads, &progress).unwrap().count, 2);
}

#[test]
fn every_name_is_of_one_object_with_that_apgcode() {
    assert!(names::NAMES.len() > 100);
    let mut wrong = Vec::new();
    for (code, name) in names::NAMES.iter().filter(|(code, _)| !code.starts_with("yl")) {
        let found = told(&take(whole(&board(code))));
        if found != format!("1 {name}") {
            wrong.push((code, found));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn the_librarys_objects_are_themselves_in_every_phase() {
    let is_object =
        |entry: &&library::Entry| ["Still life", "Oscillator", "Spaceship"].contains(&entry.kind);
    let mut wrong = Vec::new();
    for entry in library::patterns().iter().filter(is_object) {
        let mut board = entry.board().unwrap();
        let first = take(whole(&board));
        let [Entry { object, .. }] = &first.entries[..] else {
            panic!("{}: {}", entry.name, told(&first))
        };
        assert_eq!(object.class(), entry.kind.to_lowercase());
        if board.header.world.rule == Rule::life() && object.name.is_none() {
            wrong.push((entry.name, 0, object.apgcode.clone()));
        }
        for phase in 0..object.period {
            let found = told(&take(whole(&board)));
            if found != format!("1 {}", object.title()) {
                wrong.push((entry.name, phase, found));
            }
            board = stepped(&board, 1);
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn neighbours_are_parted_and_what_has_not_settled_is_no_object() {
    for (pattern, expected) in [
        ("2ob2o$2ob2o!", "2 block"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "4 blinker"),
        ("2o$2o2$4o$o2bo!", "1 block on table"),
        ("2o$2o2$4o$o2bo2$5b2o$5b2o!", "1 block on table, 1 block"),
        // A glider that is about to hit a block, and one that just misses it.
        ("bo$2bo$3o2$4b2o$4b2o!", "9 unsettled"),
        ("5b2o$bo3b2o$2bo$3o!", "1 glider, 1 block"),
        ("r-pentomino", "5 unsettled"),
        ("diehard", "7 unsettled"),
        ("gosper-glider-gun", "1 yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03"),
        ("b2o$2o$bo200$2o$2o!", "1 block, 5 unsettled"),
        // Life's names hold under another rule only for what does the same there.
        ("x=3,y=3,rule=B36/S23\nbo$2bo$3o!", "1 glider"),
        ("x=3,y=1,rule=B3/S012\n3o!", "3 unsettled"),
        ("x=2,y=2,rule=B2/S/C3\n2A$2B!", "1 xq1_03_3"),
        // A blinker along a dead edge dies.
        ("#CXRLE Pos=-5,-5\nx=10,y=10,rule=B3/S23:P10,10\n3b3o8$2o$2o!", "1 block, 3 unsettled"),
        // A line round a torus has no ends.
        ("#CXRLE Pos=-4,-4\nx=8,y=8,rule=B3/S23:T8,8\n8o2$8o2$8o2$8o!", "32 unsettled"),
    ] {
        let text = if pattern.ends_with('!') && !pattern.contains('=') {
            format!("x=0,y=0\n{pattern}")
        } else {
            pattern.into()
        };
        assert_eq!(told(&take(whole(&board(&text)))), expected, "{pattern}");
    }
}

#[test]
fn a_field_of_blocks_over_many_windows_is_its_blocks() {
    let row = "2ob".repeat(700) + "$";
    let field = board(&format!("x=0,y=0\n{}!", format!("{row}{row}$").repeat(3)));
    assert_eq!(told(&take(whole(&field))), "2100 block");
    let within = Rect::at(field.frame().corner() + Offset::new(1, 1), Size::new(3, 2));
    assert_eq!(told(&take(Scope { within, ..whole(&field) })), "2 block");
}

#[test]
fn speeds_are_in_lowest_terms_whatever_the_direction() {
    for (dx, dy, period, lattice, expected) in [
        (-1, 1, 4, Lattice::Square, "c/4 diagonal"),
        (0, -2, 4, Lattice::Square, "c/2 orthogonal"),
        (2, 0, 7, Lattice::Square, "2c/7 orthogonal"),
        (1, 0, 1, Lattice::Square, "c orthogonal"),
        (1, -2, 6, Lattice::Square, "(2,1)c/6 oblique"),
        (2, 2, 4, Lattice::Hex, "c/2 orthogonal"),
        (1, -1, 5, Lattice::Hex, "c/5 diagonal"),
        (2, 1, 5, Lattice::Hex, "c/5 diagonal"),
    ] {
        assert_eq!(speed(Offset::new(dx, dy), period as u32, lattice), expected);
    }
}

#[test]
fn other_rules_are_refused_by_name() {
    for (rule, cause) in [
        ("Sandpile", "Sandpile"),
        ("Entropy", "Entropy"),
        ("B03/S23", "B0"),
        ("B3/S23|B36/S23", "schedule"),
    ] {
        let board = Board::empty(World::plane(rule.parse().unwrap()));
        let refusal = Census::take(whole(&board), 0, &Threads::new(None), &Progress::default());
        assert!(refusal.unwrap_err().to_string().contains(cause), "{rule}");
    }
}

/// Patterns of the library that share a rule.
const KITS: [&[&str]; 4] = [
    &["block", "beehive", "eater", "blinker", "beacon", "pulsar", "pentadecathlon", "glider"],
    &["heavyweight-spaceship", "loafer", "queen-bee-shuttle", "koks-galaxy", "boat", "glider"],
    &["hex-flip-flop", "hex-period-48"],
    &["star-wars-cross", "star-wars-photon"],
];

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn scattered_objects_all_come_back(
        kit in prop::sample::select(&KITS[..]), is_torus: bool, seed: u64,
        picks in prop::collection::vec((0..8_usize, 0..48_u64, 0..12_usize), 9),
    ) {
        // The middles lie within a few cells of the lines between windows, or of a seam.
        let mut rng = fastrand::Rng::with_seed(seed);
        let rule = board(kit[0]).header.world.rule;
        let (size, lines) = match is_torus {
            true => (Size::new(2300, 450), [[0, 150, 2048], [0, 150, 300]]),
            false => (Size::new(1, 1), [[-2048, 0, 1 << 40], [-2048, 0, 150]]),
        };
        let topology = if is_torus { Topology::Bounded { size, edges: Edges::Wrap } } else { Topology::Plane };
        let (mut cells, mut expected) = (Vec::new(), BTreeMap::<String, Vec<Point>>::new());
        for (index, &(which, phase, way)) in picks.iter().enumerate() {
            let original = board(kit[which % kit.len()]);
            let way = Orientation::all(rule.lattice()).nth(way).unwrap_or(Orientation { flipped: true, turns: 1 });
            let image = way.apply(&stepped(&original, phase).pattern, rule.lattice()).unwrap();
            let middle = Point::new(lines[0][index % 3] + rng.i64(-4..4), lines[1][index / 3] + rng.i64(-4..4));
            let image = image.shifted(middle - image.extent().unwrap().middle());
            let locate = |point: Point| topology.locate(point).unwrap();
            cells.extend(image.cells().unwrap().into_iter().map(|(point, state)| (locate(point), state)));
            let code = take(whole(&original)).entries[0].object.apgcode.clone();
            expected.entry(code).or_default().push(locate(image.extent().unwrap().corner()));
        }
        expected.values_mut().for_each(|places| places.sort());
        let pattern = Pattern::from_cells(rule.kind(), cells).unwrap();
        let scattered = Board::new(World::new(rule, topology), &pattern).unwrap();

        let census = take(whole(&scattered));
        let corners = |sightings: &Sightings| sightings.places.iter().map(|place| place.corner()).collect::<Vec<_>>();
        let found = census.entries.iter().map(|entry| (entry.object.apgcode.clone(), corners(&entry.sightings)));
        prop_assert_eq!(found.collect::<BTreeMap<_, _>>(), expected);
        prop_assert_eq!(census.unsettled.count, 0);

        let Entry { object, sightings } = &census.entries[0];
        let sought = object.shape.pattern(scattered.pattern.kind()).unwrap();
        let copies = find(&sought, whole(&scattered), 99, &Threads::new(None), &Progress::default()).unwrap();
        // What is tiny is also found where it is part of something else.
        prop_assert!(sightings.places.iter().all(|place| copies.places.contains(place)));
        prop_assert!(copies == *sightings || object.shape.cells().len() <= 4);
    }
}

#[test]
fn a_group_is_found_as_a_whole_and_only_where_nothing_touches_it() {
    let lights = "2b3o17bo$22bo$o5bo15bo$o5bo$o5bo11b3o3b3o2$2b3o17bo$22bo$22bo";
    let board_with = board(&format!("x=0,y=0\n{lights}20$3o20$b2o$2o$bo9$2o$b2o$bo9$b2o$2o$b2o!"));
    for (sought, count) in [("2b3o2$o5bo$o5bo$o5bo2$2b3o!", 2), ("3o!", 9), ("b2o$2o$bo!", 2)] {
        let sought = board(&format!("x=0,y=0\n{sought}")).pattern;
        let found = find(&sought, whole(&board_with), 1, &Threads::new(None), &Progress::default());
        assert_eq!(found.map(|found| (found.count, found.places.len())).unwrap(), (count, 1));
    }
}

#[test]
fn every_cell_of_a_soup_is_counted_once() {
    use crate::space::{Arena, Soup};
    for edges in [Edges::Wrap, Edges::Dish] {
        let arena = Arena { size: Size::new(150, 130), rule: Rule::life(), edges };
        let board = stepped(&Board::soup(arena, Soup::new(0.4, 3)), 300);
        let census = take(whole(&board));
        let is_steady = |entry: &&Entry| {
            entry.object.period == 1
                || ["blinker", "glider", "toad"].contains(&entry.object.title())
        };
        assert!(census.entries.iter().all(|entry| is_steady(&entry)), "{}", told(&census));
        let in_objects =
            census.entries.iter().map(|e| e.sightings.count * e.object.shape.cells().len() as u64);
        assert_eq!(
            in_objects.sum::<u64>() + census.unsettled.count,
            board.pattern.population().unwrap()
        );
        assert!(census.total() > 10 && census.unsettled.count > 100, "{}", told(&census));
    }
}
