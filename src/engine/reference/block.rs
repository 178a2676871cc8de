//! Rules that say what becomes of a 3 × 3 block, and the definition of a generation with marks.

use super::{Definition, Step, row_with_rim};
use crate::rule::Marked;
use crate::space::Arena;

pub fn step_row(
    arena: &Arena,
    board: &[u8],
    y: u32,
    next: &mut [u8],
    rule: impl Fn([u8; 9]) -> u8,
) {
    let rows = [-1, 0, 1].map(|dy| row_with_rim(arena, board, i64::from(y) + dy, 1));
    next[..arena.size.width as usize].fill(0);
    let in_empty_space = rule([0; 9]);
    for x in arena.span(y).map(|x| x as usize) {
        let block = std::array::from_fn(|cell| rows[cell / 3][x + cell % 3]);
        next[x] = if block == [0; 9] { in_empty_space } else { rule(block) };
    }
}

pub struct WithMarks;

impl Definition for WithMarks {
    type State = u8;

    fn step(Step { arena, .. }: Step, board: &[u8], y: u32, next: &mut [u8]) -> u32 {
        let rule = Marked::of(&arena.rule);
        step_row(arena, board, y, next, |block| rule.next(block));
        1
    }

    fn is_populated(arena: &Arena, state: u8) -> bool {
        Marked::of(&arena.rule).marks.is_alive(state)
    }
}
