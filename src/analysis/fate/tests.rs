use proptest::prelude::*;

use super::*;
use crate::scene::request::{Origin, Request};
use crate::scene::series::Series;
use crate::space::Size;

const GLIDER: &str = "bo$2bo$3o";

fn board(text: &str) -> Board {
    match text.contains('!') {
        true => crate::format::read(text.as_bytes(), "test", None).unwrap().board,
        false => Request::new(Origin::Pattern(text.into())).board().unwrap().0,
    }
}

fn fate_of(board: &Board, within: Option<u64>) -> Fate {
    Oracle::default().fate(board, within, &Progress::default()).unwrap()
}

fn fate(text: &str) -> Fate {
    fate_of(&board(text), None)
}

fn told(text: &str) -> String {
    fate(text).to_string()
}

fn under(rule: &str, cells: &str) -> String {
    format!("x = 0, y = 0, rule = {rule}\n{cells}!")
}

#[test]
fn the_built_in_patterns_have_their_published_fates() {
    let wrong: Vec<String> = [
        ("r-pentomino", "25 objects that never meet, after 1,103 generations"),
        ("b-heptomino", "6 objects that never meet, after 148 generations"),
        ("pi-heptomino", "A group of 13 objects of period 2, after 173 generations"),
        ("thunderbird", "A group of 10 objects of period 2, after 243 generations"),
        ("acorn", "139 objects that never meet, after 5,206 generations"),
        ("diehard", "Dies out after 130 generations"),
        ("eater", "Still life"),
        ("pentadecathlon", "Oscillator of period 15"),
        ("queen-bee-shuttle", "Oscillator of period 30"),
        ("twin-bees-shuttle", "Oscillator of period 46"),
        ("hex-period-48", "Oscillator of period 48"),
        ("glider", "Spaceship of period 4, going southeast at c/4 diagonal"),
        ("loafer", "Spaceship of period 7, going west at c/7 orthogonal"),
        ("copperhead", "Spaceship of period 10, going north at c/10 orthogonal"),
        ("weekender", "Spaceship of period 7, going north at 2c/7 orthogonal"),
        ("schick-engine", "Spaceship of period 12, going west at c/2 orthogonal"),
        ("gosper-glider-gun", "Gun of period 30"),
        ("simkin-glider-gun", "Gun of period 120"),
        ("blinker-puffer", "Puffer of period 8, going west at c/2 orthogonal"),
        ("space-rake", "Rake of period 20, going east at c/2 orthogonal"),
        (
            "puffer-train",
            "Puffer of period 140, going east at c/2 orthogonal, after 5,531 generations",
        ),
    ]
    .into_iter()
    .map(|(name, expected)| (name, told(name), expected))
    .filter(|(_, found, expected)| found != expected)
    .map(|(name, found, _)| format!("{name}: {found}"))
    .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_engine_has_its_code_and_what_it_makes() {
    let engine = |text: &str| {
        let found = fate(text);
        let [(object, 1)] = &found.objects[..] else { panic!("{found:?}") };
        (object.title().split('_').take(3).collect::<Vec<_>>().join("_"), object.summary())
    };
    assert_eq!(
        engine("gosper-glider-gun"),
        ("yl30_1_5".into(), "gun, period 30, makes 1 × glider".into())
    );
    let ten_cells = under("Life", "6bo$4bob2o$4bobo$4bo$2bo$obo");
    let summary = "c/12 diagonal puffer, period 288, makes 8 × block";
    assert_eq!(engine(&ten_cells), ("block-laying switch engine".into(), summary.into()));
}

#[test]
fn an_engines_period_is_not_lengthened_by_what_lies_beside_it() {
    let gun = board("gosper-glider-gun");
    let corner = gun.pattern.extent().unwrap().corner().offset();
    let beside = board("figure-eight").pattern;
    let beside =
        beside.shifted(corner - beside.extent().unwrap().corner().offset() + Offset::new(0, -20));
    let cells = [gun.pattern.cells().unwrap(), beside.cells().unwrap()].concat();
    let pattern = crate::space::Pattern::from_cells(gun.header.world.rule.kind(), cells).unwrap();
    assert_eq!(fate_of(&Board { pattern, ..gun }, None).to_string(), "Gun of period 30");
}

#[test]
fn a_fate_is_known_within_just_its_lifespan() {
    let kind = |name: &str, within: u64| fate_of(&board(name), Some(within)).kind;
    assert_eq!(
        [1102, 1103].map(|within| kind("r-pentomino", within)),
        [Kind::Unknown, Kind::Settles]
    );
    assert_eq!(
        ["twin-bees-shuttle", "gosper-glider-gun"].map(|name| kind(name, 100)),
        [Kind::Repeats, Kind::Grows]
    );
}

#[test]
fn what_will_meet_has_not_settled() {
    let head_on = under("Life", &format!("{GLIDER}600$603b3o$603bo$604bo"));
    assert!(fate(&head_on).lifespan.unwrap() > 1190);
    assert_eq!(fate_of(&board(&head_on), Some(1000)).kind, Kind::Unknown);
    assert_eq!(told(&under("Life", "3o$o$bo20$21bo$22bo$20b3o")), "2 objects that never meet");
}

#[test]
fn a_gun_that_will_hit_something_far_away_is_followed_until_then() {
    let gun = board("gosper-glider-gun");
    let corner = gun.pattern.extent().unwrap().corner();
    let blocks = (0..20).flat_map(|n| {
        [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| Offset::new(6000 + 4 * n + x, 6020 + y))
    });
    let cells = gun.pattern.cells().unwrap().into_iter().chain(blocks.map(|at| (corner + at, 1)));
    let pattern = crate::space::Pattern::from_cells(gun.header.world.rule.kind(), cells).unwrap();
    let found = fate_of(&Board { pattern, ..gun }, Some(60_000));
    assert!(found.lifespan.is_none_or(|lifespan| lifespan > 23_000), "{found}");
}

#[test]
fn a_cycle_has_its_heat_its_populations_and_its_rules() {
    let glider = fate(&under("Life", GLIDER));
    assert_eq!(glider.cycle, Some(Cycle { heat: 4.0, populations: [5, 5] }));
    let rules = glider.rules.unwrap().map(|rule| rule.to_string());
    assert_eq!(rules[0], "B3aijn/S2ae3jnr");
    for rule in &rules {
        assert_eq!(told(&under(rule, GLIDER)), told(&under("Life", GLIDER)));
    }
    let pulsar = fate("pulsar").cycle.unwrap();
    assert_eq!((format!("{:.1}", pulsar.heat), pulsar.populations), ("42.7".into(), [48, 72]));
}

#[test]
fn a_reaction_that_keeps_the_population_still_counts() {
    assert_eq!(told(&under("Life", "o2bo$b2o")), "Still life, after 1 generation");
}

#[test]
fn marks_do_not_matter_but_walls_do() {
    assert_eq!(told(&under("LifeHistory", "B2C$2A$.E")), told("r-pentomino"));
    assert_eq!(told(&under("LifeSuper", ".A$2.A$3A")), told(&under("Life", GLIDER)));
    assert_eq!(fate(&under("LifeHistory", ".A$2.A$3A9$20F")).kind, Kind::Dies);
}

#[test]
fn other_families_die_or_repeat() {
    assert_eq!(told(&under("WireWorld", ".BAC$C3.C$.3C")), "Oscillator of period 8");
    assert_eq!(told(&under("R1,C2,S2-3,B3", GLIDER)), told(&under("Life", GLIDER)));
    assert_eq!(told(&under("R2,C2,S9,B9", GLIDER)), "Dies out after 1 generation");
    assert_eq!(told(&under("Life:T10,10", GLIDER)), "Oscillator of period 40");
    assert_eq!(fate_of(&board(&under("Langtons-Ant", "B")), Some(500)).kind, Kind::Unknown);
}

#[test]
fn a_period_that_is_too_long_for_a_census_is_found() {
    // Under this rule, a bar of width 2 acts as a row of cells that each become the sum of their neighbours.
    let board = board(&under("B36/S125", "44o$44o"));
    let (found, plain) =
        (fate_of(&board, None), by_cells::fate(&board, None, &Progress::default()).unwrap());
    assert_eq!(
        (found.kind, found.lifespan, found.period),
        (Kind::Repeats, plain.lifespan, plain.period)
    );
    assert!(found.period.unwrap() > 1024, "{found}");
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn both_ways_of_looking_agree(number in 0..10_000_u64, rule in prop::sample::select(&["Life", "B3/S2-i34q", "B2/S34H", "B36/S125", "B3/S23/C3"][..])) {
        let series = Series { size: Size::new(5, 5), ..Series::new("fates".into()) };
        let board = series.board(number, rule.parse().unwrap()).unwrap();
        let plain = by_cells::fate(&board, Some(300), &Progress::default()).unwrap();
        let found = fate_of(&board, Some(20_000));
        let facts = |it: &Fate| (it.kind, it.lifespan, it.period, it.displacement, it.cycle);
        match plain.kind {
            Kind::Unknown => prop_assert!(![Kind::Dies, Kind::Repeats].contains(&found.kind) || found.lifespan.unwrap() + found.period.unwrap_or(0) > 300),
            _ => prop_assert_eq!(facts(&found), facts(&plain)),
        }
    }
}
