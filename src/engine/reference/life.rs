//! The definition of a generation, a cell at a time.

use crate::board::{Edges, World};
use crate::rule::Transition;

/// Makes row `y` of the next generation. `board` has a byte for each cell, row after row.
pub fn step_row(world: &World, transition: &Transition, board: &[u8], y: u32, next: &mut [u8]) {
    let (width, height) = (i64::from(world.size.width), i64::from(world.size.height));
    let on_board = |at: i64, side: i64| match (0..side).contains(&at) {
        true => Some(at as usize),
        false => (world.edges == Edges::Wrap).then(|| at.rem_euclid(side) as usize),
    };
    let row = |y: usize| &board[y * width as usize..][..width as usize];
    let rows = [-1, 0, 1].map(|dy| on_board(i64::from(y) + dy, height).map(row));

    next.fill(0);
    for x in world.span(y) {
        let columns = [-1, 0, 1].map(|dx| on_board(i64::from(x) + dx, width));
        let mut block = 0;
        for row in rows {
            for column in columns {
                let alive = row.zip(column).is_some_and(|(row, column)| row[column] == 1);
                block = block << 1 | u16::from(alive);
            }
        }
        let state = u16::from(row(y as usize)[x as usize]);
        let older = if state + 1 == world.rule.states() { 0 } else { state + 1 };
        next[x as usize] = match (state, transition.next(block)) {
            (0 | 1, true) => 1,
            (0, false) => 0,
            _ => older as u8,
        };
    }
}
