//! Where a board changes most.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::compare;
use crate::engine::Backend;
use crate::error::Result;
use crate::progress::Progress;
use crate::space::{Board, Offset, Point, Rect, Size};
use crate::universe::Run;

/// Nearly all oscillators in ash have come round after so many generations.
const GENERATIONS: u64 = 30;
const SIDE: u32 = 128;
const MOST_PLACES: usize = 100;

/// The squares in which most cells differ some generations on, the liveliest first. No two touch.
pub fn places(backend: &Backend, board: &Board, progress: &Progress) -> Result<Vec<Rect>> {
    let mut later = Run::new(backend, board, GENERATIONS)?;
    progress.begin(GENERATIONS);
    later.step(GENERATIONS, progress)?;
    let changes = later.ask(|later| {
        let mut changes: HashMap<Point, u64> = HashMap::new();
        let sides = [&progress.watch(&board.pattern) as _, later as _];
        compare::each_difference(sides, Rect::EVERYWHERE, |corner, marks, _| {
            for y in 0..marks.size().height {
                for (x, word) in
                    (0..).step_by(64).zip(marks.row(0, y)).filter(|(_, word)| **word != 0)
                {
                    let cell = corner + Offset::new(x + i64::from(word.trailing_zeros()), y.into());
                    let square = Point::from_fn(|axis| cell[axis] & -i64::from(SIDE));
                    *changes.entry(square).or_default() += u64::from(word.count_ones());
                }
            }
        })?;
        Ok(changes)
    })?;
    let mut ranked: Vec<(Point, u64)> = changes.into_iter().collect();
    ranked.sort_unstable_by_key(|&(corner, count)| (Reverse(count), corner));
    let mut found: Vec<Rect> = Vec::new();
    for (corner, _) in ranked {
        let square = Rect::at(corner, Size::new(SIDE, SIDE));
        if found.iter().all(|other: &Rect| other.grown(1).intersection(square).is_none()) {
            found.extend(square.intersection(board.header.world.topology.rect()));
        }
        if found.len() == MOST_PLACES {
            break;
        }
    }
    Ok(found)
}

#[test]
fn a_fire_comes_before_a_glider_and_oscillators_do_not_count() {
    let names = [("pulsar", 0), ("glider", 1050), ("r-pentomino", -3000), ("pentadecathlon", 500)];
    let cells = names.iter().flat_map(|&(name, at)| {
        let pattern = crate::library::find(name).unwrap().board().unwrap().pattern;
        pattern.shifted(Offset::new(at, at)).cells().unwrap()
    });
    let world = crate::space::World::plane(crate::rule::Rule::life());
    let pattern = crate::space::Pattern::from_cells(world.rule.kind(), cells).unwrap();
    let board = Board::new(world, &pattern).unwrap();
    let found = places(&Backend::cpu(Default::default()), &board, &Progress::default()).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.left)), [-3072, 1024]);
}
