use super::preset::Preset;
use super::request::{Origin, Request};
use crate::engine::Backend;
use crate::progress::Progress;
use crate::rule::entropy::Cell;
use crate::space::{Blocks, CellMap, Rect};
use crate::space::{EdgeChoice, Point, Size, Topology};
use crate::universe::Universe;

#[test]
fn with_divorce_the_board_is_still_lively_after_5000_generations() {
    for seed in 1..=5 {
        let request = Request { seed, ..Request::new(Origin::Preset(Preset::EntropyDivorce)) };
        let mut universe =
            Universe::new(Backend::cpu(Default::default()), &request.board().unwrap().0).unwrap();
        let mut cells_after = |generations: u64| -> (Vec<Cell>, u64) {
            universe.step(generations, &Progress::default()).unwrap();
            let states = universe
                .sample(Blocks::covering(universe.world().topology.rect(), 0).unwrap())
                .unwrap();
            (
                states.into_iter().map(Cell::from).collect(),
                universe.tally().unwrap().unwrap().largest,
            )
        };
        let (mut before, mut married, mut divorced) = (cells_after(5000).0, 0, 0);
        for _ in 0..100 {
            let (after, largest) = cells_after(1);
            let count = |test: fn(&Cell, &Cell) -> bool| {
                before.iter().zip(&after).filter(|(a, b)| test(a, b)).count()
            };
            assert!(
                100 * count(|a, b| a.alive != b.alive) >= 65_536 && largest < 32_768,
                "seed {seed}"
            );
            married += count(|a, b| a.group == 0 && b.group != 0);
            divorced += count(|a, b| a.group != 0 && b.group == 0);
            before = after;
        }
        assert!(married > 0 && divorced > 0, "seed {seed}");
    }
}

#[test]
fn bacteria_grow_in_colonies_die_back_and_regrow() {
    for seed in 1..=5 {
        let (board, _) =
            Request { seed, ..Request::new(Origin::Preset(Preset::Bacteria)) }.board().unwrap();
        let (arena, mut universe) = (
            board.header.world.arena().unwrap(),
            Universe::new(Backend::reference(), &board).unwrap(),
        );
        let mut peaks = Vec::new();
        for cycle in 0..20 {
            let [peak, trough] = [0, 1].map(|phase| {
                universe
                    .step(
                        u64::from(
                            crate::rule::Schedule::of(&arena.rule).phases()[phase].generations,
                        ),
                        &Progress::default(),
                    )
                    .unwrap();
                universe.read(Rect::from(arena.size.region())).unwrap()
            });
            let (most, least) = (peak.population(), trough.population());
            assert!(
                least > 0 && most >= 2 * least,
                "seed {seed}, cycle {cycle}: {most} to {least}"
            );
            assert!(!peaks.contains(&peak), "seed {seed} repeats itself in cycle {cycle}");

            // In noise, a live cell's neighbour is alive no more often than any cell is.
            let dish: usize = (0..arena.size.height).map(|y| arena.span(y).len()).sum();
            let pairs =
                peak.positions().filter(|&[x, y]| x >= 4 && peak.get(x - 4, y) == 1).count();
            let (together, cover) = (pairs as f64 / most as f64, most as f64 / dish as f64);
            assert!(
                cover < 0.7 && together > cover + 0.15,
                "seed {seed}, cycle {cycle}: {together} at {cover}"
            );
            peaks.push(peak);
        }
    }
}

fn request(rle: &str, edges: Option<EdgeChoice>, size: Option<Size>) -> Request {
    Request {
        edges,
        size,
        ..Request::new(Origin::Bytes { name: "test", bytes: rle.as_bytes().into() })
    }
}

#[test]
fn taking_the_bounds_away_keeps_gollys_coordinates() {
    let bounded = "#CXRLE Pos=-4,2\nx = 1, y = 1, rule = B3/S23:T21,10\no!";
    let (board, warnings) = request(bounded, Some(EdgeChoice::Plane), None).board().unwrap();
    assert_eq!((board.header.world.topology, warnings), (Topology::Plane, vec![]));
    assert_eq!(board.pattern.cells().unwrap(), [(Point::new(-4, 2), 1)]);
}

#[test]
fn a_soup_on_the_plane_is_the_bounded_one_about_the_origin() {
    let soup = Request {
        seed: 3,
        size: Some(Size::new(70, 9)),
        ..Request::new(Origin::Preset(Preset::Soup))
    };
    let bounded = soup.board().unwrap().0;
    let endless = Request { edges: Some(EdgeChoice::Plane), ..soup }.board().unwrap().0;
    assert_eq!(endless.pattern.shifted(Point::new(35, 4).offset()), bounded.pattern);
}

#[test]
fn bounds_that_were_not_asked_for_are_announced_and_lose_no_cell() {
    let (board, warnings) =
        request("x=0,y=0\no4999bo!", Some(EdgeChoice::Wrap), None).board().unwrap();
    assert!(warnings[0].contains("9216 × 1024"), "{warnings:?}");
    assert_eq!(board.pattern.population().unwrap(), 2);
    let error = request("x=0,y=0\no4999999bo!", Some(EdgeChoice::Wrap), None).board().unwrap_err();
    assert!(error.to_string().contains("5000001 × 1, and does not fit"), "{error}");
}

#[test]
fn a_dish_under_another_lattice_loses_cells_only_if_it_stays_a_dish() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/version-1-sandpile.agar");
    let load = |edges| {
        let request = Request::new(Origin::File(path.into()));
        let (board, warnings) =
            Request { rule: "Sandpile".parse().ok(), edges, ..request }.board().unwrap();
        (board.pattern.population().unwrap(), warnings)
    };
    assert_eq!(load(Some(EdgeChoice::Dead)), (301, vec![]));
    let warning = "36 cells lie outside the dish, and were dropped";
    assert_eq!(load(None), (301 - 36, vec![warning.into()]));
}
