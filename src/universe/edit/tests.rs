use std::collections::HashSet;

use proptest::prelude::*;

use super::brush::{Brush, line};
use super::symmetry::Orientation;
use super::*;
use crate::engine::Backend;
use crate::rule::{CellKind, Lattice};
use crate::space::strategy::random_cells;
use crate::space::{Arena, Board, Cells, Edges, FAR, Pattern, Point, Region, Size, Source};
use crate::testing::seeded;

const LATTICES: [Lattice; 2] = [Lattice::Square, Lattice::Hex];

fn lattice() -> impl Strategy<Value = Lattice> {
    prop::sample::select(&LATTICES[..])
}

/// The cells of a pattern, wherever it lies.
fn shape(cells: &dyn CellMap) -> Cells {
    cells.read(cells.bounding_box().unwrap().unwrap()).unwrap()
}

fn dense(cells: Cells, x: i64, y: i64) -> Pattern {
    Pattern::dense(CellKind::States(1 << cells.planes()), Point::new(x, y), cells).unwrap()
}

fn on(topology: Topology, rule: &str) -> Universe {
    let world = World::new(rule.parse().unwrap(), topology);
    Universe::new(Backend::reference(), &Board::empty(world)).unwrap()
}

fn bounded(width: u32, height: u32, edges: Edges) -> Topology {
    Topology::Bounded { size: Size::new(width, height), edges }
}

fn rect(x: i64, y: i64, width: u32, height: u32) -> Rect {
    Rect::at(Point::new(x, y), Size::new(width, height))
}

fn apply(edit: Edit, universe: &mut Universe) -> Result<Applied> {
    edit.apply(universe, u64::MAX)
}

fn paste(pattern: Pattern, universe: &mut Universe) {
    apply(Edit::Stamp(Stamp { pattern, blend: Blend::Over, wraps: false }), universe).unwrap();
}

fn live(universe: &Universe) -> Vec<[i64; 2]> {
    let cells = universe.board().unwrap().pattern.cells().unwrap();
    cells.into_iter().map(|(Point { x, y }, _)| [x, y]).collect()
}

fn dot([x, y]: [i64; 2], diameter: u32, lattice: Lattice, wraps: bool) -> Edit {
    let brush = Brush { diameter, blend: Blend::Paint(1), spray: None, lattice, wraps };
    let at = Point::new(x, y);
    Edit::Stamp(brush.stroke(at, at, &mut fastrand::Rng::new()).unwrap().remove(0))
}

#[test]
fn small_brushes_are_round() {
    for (lattice, cells) in [(Lattice::Square, [1, 4, 5, 21]), (Lattice::Hex, [1, 4, 7, 19])] {
        for (diameter, expected) in [1, 2, 3, 5].into_iter().zip(cells) {
            let Edit::Stamp(stamp) = dot([0, 0], diameter, lattice, false) else { unreachable!() };
            assert_eq!(stamp.pattern.population().unwrap(), expected, "{lattice:?} {diameter}");
        }
    }
}

#[test]
fn a_brush_goes_round_a_tiled_torus() {
    let mut universe = on(bounded(9, 9, Edges::Wrap), "Life");
    apply(dot([-9, 18], 3, Lattice::Square, true), &mut universe).unwrap();
    assert_eq!(live(&universe), [[0, 0], [1, 0], [8, 0], [0, 1], [0, 8]]);
}

#[test]
fn a_move_off_the_board_is_refused_and_loses_nothing() {
    let mut universe = on(bounded(9, 9, Edges::Dead), "Life");
    apply(dot([6, 4], 1, Lattice::Square, false), &mut universe).unwrap();
    let shift = |by| Edit::Move(rect(5, 3, 3, 3), Motion::Shift(Offset::new(by, 0)));
    assert!(apply(shift(3), &mut universe).is_err());
    assert_eq!(live(&universe), [[6, 4]]);
    assert_eq!(apply(shift(2), &mut universe).unwrap().moved_to, Some(rect(7, 3, 2, 3)));
    assert_eq!(live(&universe), [[8, 4]]);
}

#[test]
fn a_move_goes_round_a_torus() {
    for (by, x, selection) in [(3, 0, None), (13, 1, Some(rect(0, 3, 3, 3)))] {
        let mut universe = on(bounded(9, 9, Edges::Wrap), "Life");
        apply(dot([6, 4], 1, Lattice::Square, false), &mut universe).unwrap();
        let moved =
            apply(Edit::Move(rect(5, 3, 3, 3), Motion::Shift(Offset::new(by, 0))), &mut universe)
                .unwrap();
        assert_eq!((live(&universe), moved.moved_to), (vec![[x, 4]], selection));
    }
}

#[test]
fn resizing_keeps_the_cells_about_the_centre() {
    let mut universe = on(bounded(9, 9, Edges::Dead), "Life");
    apply(dot([6, 4], 1, Lattice::Square, false), &mut universe).unwrap();
    apply(Edit::Topology(bounded(201, 5, Edges::Dead)), &mut universe).unwrap();
    assert_eq!(live(&universe), [[102, 2]]);
}

#[test]
fn turning_commutes_with_an_isotropic_rule() {
    for (rule, lattice) in [("B2-a/S12", Lattice::Square), ("B2o/S2m34H", Lattice::Hex)] {
        let step = |pattern: &Pattern| {
            let mut universe = on(Topology::Plane, rule);
            paste(pattern.clone(), &mut universe);
            universe.step(2, &Default::default()).unwrap();
            universe.board().unwrap().pattern
        };
        // It lies across the corner of four pages.
        let soup = Soup::new(0.4, 3).read(Region::new(0, 0, 9, 7)).unwrap();
        let pattern = dense(soup, 252, -259);
        let images: Vec<Pattern> =
            Orientation::all(lattice).map(|o| o.apply(&pattern, lattice).unwrap()).collect();
        for (orientation, image) in Orientation::all(lattice).zip(&images) {
            assert_eq!(step(image), orientation.apply(&step(&pattern), lattice).unwrap());
            assert_eq!(images.iter().filter(|other| shape(*other) == shape(image)).count(), 1);
        }
    }
}

#[test]
fn a_selection_of_any_width_is_turned_and_cleared_at_the_cost_of_its_cells() {
    const FAR_OUT: i64 = 1 << 55;
    let mut universe = on(Topology::Plane, "Life");
    for x in [-FAR_OUT, FAR_OUT] {
        apply(dot([x, 0], 1, Lattice::Square, false), &mut universe).unwrap();
    }
    let all = universe.bounding_box().unwrap().unwrap();
    let turned = apply(Edit::Move(all, Motion::Clockwise), &mut universe).unwrap();
    assert_eq!(live(&universe), [[0, -FAR_OUT], [0, FAR_OUT]]);
    let cleared = apply(Edit::Clear(turned.moved_to.unwrap()), &mut universe).unwrap();
    assert_eq!(universe.population().unwrap(), 0);
    for applied in [cleared, turned] {
        applied.before.restore(&mut universe).unwrap();
    }
    assert_eq!(live(&universe), [[-FAR_OUT, 0], [FAR_OUT, 0]]);
}

#[test]
fn a_move_past_the_end_of_the_plane_is_refused() {
    let mut universe = on(Topology::Plane, "Life");
    apply(dot([FAR, 0], 1, Lattice::Square, false), &mut universe).unwrap();
    let edit = Edit::Move(rect(FAR, 0, 1, 1), Motion::Shift(Offset::new(1, 0)));
    assert!(apply(edit, &mut universe).is_err());
    assert_eq!(live(&universe), [[FAR, 0]]);
}

#[test]
fn bounds_for_the_plane_lose_no_cell() {
    let small = Edit::Topology(bounded(9, 9, Edges::Dead));
    for (at, expected) in [([1, -2], [5, 2]), ([1, 5000], [5, 4])] {
        let mut universe = on(Topology::Plane, "Life");
        apply(dot(at, 1, Lattice::Square, false), &mut universe).unwrap();
        apply(small.clone(), &mut universe).unwrap();
        assert_eq!(live(&universe), [expected]);
    }
    let mut universe = on(Topology::Plane, "Life");
    apply(dot([0, 0], 11, Lattice::Square, false), &mut universe).unwrap();
    let before = universe.board().unwrap();
    assert!(apply(small, &mut universe).is_err_and(|error| error.to_string().contains("not fit")));
    assert_eq!(universe.board().unwrap(), before);
}

#[test]
fn b0_of_many_states_and_the_plane_do_not_go_together() {
    let rule = Edit::Rule("B03/S23/C3".parse().unwrap());
    assert!(apply(rule, &mut on(Topology::Plane, "Life")).is_err());
    let mut universe = on(bounded(9, 9, Edges::Wrap), "B03/S23/C3");
    assert!(apply(Edit::Topology(Topology::Plane), &mut universe).is_err());
}

#[test]
fn a_stroke_or_a_fill_across_the_plane_is_refused_at_once() {
    let brush = Brush {
        diameter: 1,
        blend: Blend::Paint(1),
        spray: None,
        lattice: Lattice::Square,
        wraps: false,
    };
    assert!(brush.stroke(Point::ORIGIN, Point::new(FAR, 0), &mut fastrand::Rng::new()).is_err());
    for symmetry in [Symmetry::C1, Symmetry::C2] {
        let fill = Edit::Soup(Rect::EVERYWHERE, Soup::new(0.5, 1), symmetry);
        assert!(apply(fill, &mut on(Topology::Plane, "Life")).is_err());
    }
}

#[test]
fn a_symmetric_soup_has_exactly_its_symmetry() {
    for (lattice, size) in
        LATTICES.into_iter().flat_map(|l| [(l, Size::new(20, 20)), (l, Size::new(23, 16))])
    {
        let rule = if lattice == Lattice::Hex { Rule::hex_life() } else { Rule::life() };
        for &symmetry in Symmetry::on(lattice) {
            let cells = dense(symmetry.soup(Soup::new(0.5, 5), size, &rule).unwrap(), 0, 0);
            let kept = Orientation::all(lattice)
                .filter(|o| shape(&o.apply(&cells, lattice).unwrap()) == shape(&cells));
            assert_eq!(
                kept.count().to_string(),
                format!("{symmetry:?}")[1..],
                "{lattice:?} {size}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_stroke_has_no_gaps(lattice in lattice(), from in [-700..700_i64, -700..700_i64], to in [-700..700_i64, -700..700_i64]) {
        let [from, to] = [from, to].map(|[x, y]| Point::new(x, y));
        let path = line(from, to, lattice);
        prop_assert_eq!((path[0], path[path.len() - 1]), (from, to));
        for pair in path.windows(2) {
            let Offset { dx, dy } = pair[1] - pair[0];
            prop_assert!(dx.abs().max(dy.abs()) == 1 && (lattice == Lattice::Square || dx * dy != -1));
        }
        let brush = Brush { diameter: 1, blend: Blend::Paint(1), spray: None, lattice, wraps: false };
        let mut painted = HashSet::new();
        for Stamp { pattern, .. } in brush.stroke(from, to, &mut fastrand::Rng::new()).unwrap() {
            painted.extend(pattern.cells().unwrap().into_iter().map(|(cell, _)| cell));
        }
        prop_assert_eq!(painted, path.into_iter().collect());
    }

    #[test]
    fn a_full_turn_puts_a_selection_back(hex: bool, width in 1..9_u32, height in 1..9_u32, seed: u64) {
        let mut universe = on(bounded(40, 40, Edges::Dead), if hex { "B2/S/C5H" } else { "B2/S/C5" });
        let mut cells = random_cells(&Arena { size: Size::new(width, height), ..universe.world().arena().unwrap() }, seed);
        cells.set(0, 0, 3);
        paste(dense(cells, 15, 15), &mut universe);
        let (before, start) = (universe.board().unwrap(), universe.bounding_box().unwrap().unwrap());
        let mut selection = start;
        for _ in 0..if hex { 6 } else { 4 } {
            selection = apply(Edit::Move(selection, Motion::Clockwise), &mut universe).unwrap().moved_to.unwrap();
        }
        prop_assert_eq!(selection, start);
        prop_assert_eq!(universe.board().unwrap(), before);
    }
}

#[test]
fn triangles_keep_their_way_up_when_the_board_changes_its_bounds() {
    let file = include_bytes!("../../../tests/files/saving/tri.rle");
    let board = crate::format::read(&file[..], "tri", None).unwrap().board;
    let mut universe = Universe::new(Backend::reference(), &board).unwrap();
    let way_up = |universe: &Universe| {
        let corner = universe.bounding_box().unwrap().unwrap().corner();
        (corner.x + corner.y) & 1
    };
    let odd_middle = Topology::bounded(Size::new(42, 40), Edges::Dead);
    for topology in [odd_middle, Topology::Plane] {
        Edit::Topology(topology).apply(&mut universe, 0).unwrap();
        assert_eq!(way_up(&universe), 1, "{topology}");
    }
}
