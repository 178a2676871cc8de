use std::collections::HashSet;

use proptest::prelude::*;

use super::brush::{Brush, line};
use super::*;
use crate::rule::Lattice;
use crate::space::strategy::random_cells;
use crate::testing::seeded;

const LATTICES: [Lattice; 2] = [Lattice::Square, Lattice::Hex];

fn lattice() -> impl Strategy<Value = Lattice> {
    prop::sample::select(&LATTICES[..])
}

fn trimmed(cells: &Cells) -> Cells {
    cells.crop(cells.bounding_box().unwrap()).unwrap()
}

fn board(size: Size, rule: &str, edges: Edges) -> Box<dyn Engine> {
    Backend::reference().engine(World { size, rule: rule.parse().unwrap(), edges }).unwrap()
}

fn apply(edit: Edit, engine: &mut Box<dyn Engine>) -> Result<Applied> {
    edit.apply(engine, &Backend::reference(), u64::MAX)
}

fn live(engine: &dyn Engine) -> Vec<[u32; 2]> {
    engine.read(engine.world().size.region()).unwrap().positions().collect()
}

fn dot(at: [i64; 2], diameter: u32, lattice: Lattice, wraps: bool) -> Edit {
    let brush = Brush { diameter, blend: Blend::Paint(1), spray: None, lattice, wraps };
    Edit::Stamp(brush.stroke(at, at, &mut fastrand::Rng::new()).unwrap().remove(0))
}

#[test]
fn small_brushes_are_round() {
    for (lattice, cells) in [(Lattice::Square, [1, 4, 5, 21]), (Lattice::Hex, [1, 4, 7, 19])] {
        for (diameter, expected) in [1, 2, 3, 5].into_iter().zip(cells) {
            let Edit::Stamp(stamp) = dot([0, 0], diameter, lattice, false) else { unreachable!() };
            assert_eq!(stamp.cells.population(), expected, "{lattice:?} {diameter}");
        }
    }
}

#[test]
fn a_brush_goes_round_a_tiled_torus() {
    let mut engine = board(Size::new(9, 9), "Life", Edges::Wrap);
    apply(dot([-9, 18], 3, Lattice::Square, true), &mut engine).unwrap();
    assert_eq!(live(engine.as_ref()), [[0, 0], [1, 0], [8, 0], [0, 1], [0, 8]]);
}

#[test]
fn a_move_off_the_board_is_refused_and_loses_nothing() {
    let mut engine = board(Size::new(9, 9), "Life", Edges::Dead);
    apply(dot([6, 4], 1, Lattice::Square, false), &mut engine).unwrap();
    let shift = |by| Edit::Move(Region::new(5, 3, 3, 3), Motion::Shift([by, 0]));
    assert!(apply(shift(3), &mut engine).is_err());
    assert_eq!(live(engine.as_ref()), [[6, 4]]);
    assert_eq!(apply(shift(2), &mut engine).unwrap().moved_to, Some(Region::new(7, 3, 2, 3)));
    assert_eq!(live(engine.as_ref()), [[8, 4]]);
}

#[test]
fn a_move_goes_round_a_torus() {
    for (by, x, selection) in [(3, 0, None), (13, 1, Some(Region::new(0, 3, 3, 3)))] {
        let mut engine = board(Size::new(9, 9), "Life", Edges::Wrap);
        apply(dot([6, 4], 1, Lattice::Square, false), &mut engine).unwrap();
        let moved = apply(Edit::Move(Region::new(5, 3, 3, 3), Motion::Shift([by, 0])), &mut engine)
            .unwrap();
        assert_eq!((live(engine.as_ref()), moved.moved_to), (vec![[x, 4]], selection));
    }
}

#[test]
fn resizing_keeps_the_cells_about_the_centre() {
    let mut engine = board(Size::new(9, 9), "Life", Edges::Dead);
    apply(dot([6, 4], 1, Lattice::Square, false), &mut engine).unwrap();
    apply(Edit::Resize(Size::new(201, 5)), &mut engine).unwrap();
    assert_eq!(live(engine.as_ref()), [[102, 2]]);
}

#[test]
fn turning_commutes_with_an_isotropic_rule() {
    for (rule, lattice) in [("B2-a/S12", Lattice::Square), ("B2o/S2m34H", Lattice::Hex)] {
        let step = |cells: &Cells| {
            let mut engine = board(Size::new(40, 40), rule, Edges::Dead);
            engine.write(5, 5, cells).unwrap();
            engine.advance(2, std::time::Duration::MAX).unwrap();
            trimmed(&engine.read(Region::new(0, 0, 40, 40)).unwrap())
        };
        let cells = Soup { density: 0.4, seed: 3 }.read(Region::new(0, 0, 9, 7)).unwrap();
        let images: Vec<Cells> = symmetry::Orientation::all(lattice)
            .map(|o| trimmed(&o.apply(&cells, lattice).unwrap()))
            .collect();
        for (orientation, image) in symmetry::Orientation::all(lattice).zip(&images) {
            assert_eq!(step(image), trimmed(&orientation.apply(&step(&cells), lattice).unwrap()));
            assert_eq!(images.iter().filter(|other| *other == image).count(), 1);
        }
    }
}

#[test]
fn a_symmetric_soup_has_exactly_its_symmetry() {
    for (lattice, size) in
        LATTICES.into_iter().flat_map(|l| [(l, Size::new(20, 20)), (l, Size::new(23, 16))])
    {
        for &symmetry in Symmetry::on(lattice) {
            let cells =
                trimmed(&symmetry.soup(Soup { density: 0.5, seed: 5 }, size, lattice).unwrap());
            let kept = symmetry::Orientation::all(lattice)
                .filter(|o| trimmed(&o.apply(&cells, lattice).unwrap()) == cells);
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
        let path = line(from, to, lattice);
        prop_assert_eq!((path[0], path[path.len() - 1]), (from, to));
        for pair in path.windows(2) {
            let [dx, dy] = [pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]];
            prop_assert!(dx.abs().max(dy.abs()) == 1 && (lattice == Lattice::Square || dx * dy != -1));
        }
        let brush = Brush { diameter: 1, blend: Blend::Paint(1), spray: None, lattice, wraps: false };
        let mut painted = HashSet::new();
        for Stamp { cells, corner, .. } in brush.stroke(from, to, &mut fastrand::Rng::new()).unwrap() {
            painted.extend(cells.positions().map(|[x, y]| [corner[0] + i64::from(x), corner[1] + i64::from(y)]));
        }
        prop_assert_eq!(painted, path.into_iter().collect());
    }

    #[test]
    fn a_full_turn_puts_a_selection_back(hex: bool, width in 1..9_u32, height in 1..9_u32, seed: u64) {
        let mut engine = board(Size::new(40, 40), if hex { "B2/S/C5H" } else { "B2/S/C5" }, Edges::Dead);
        let mut cells = random_cells(&World { size: Size::new(width, height), ..engine.world().clone() }, seed);
        cells.set(0, 0, 3);
        let cells = trimmed(&cells);
        engine.write(15, 15, &cells).unwrap();
        let start = Region { x: 15, y: 15, size: cells.size() };
        let mut selection = start;
        for _ in 0..if hex { 6 } else { 4 } {
            selection = apply(Edit::Move(selection, Motion::Clockwise), &mut engine).unwrap().moved_to.unwrap();
        }
        prop_assert_eq!(selection, start);
        prop_assert_eq!(engine.population().unwrap(), cells.population());
        prop_assert_eq!(engine.read(start).unwrap(), cells);
    }
}
