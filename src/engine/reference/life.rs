//! The definition of a generation in the Life family.

use super::{Definition, Step, row_with_rim};
use crate::rule::{Schedule, Transition};
use crate::space::Arena;

/// Makes row `y` of the next generation. `board` has a byte for each cell, row after row.
fn step_row(arena: &Arena, transition: &Transition, board: &[u8], y: u32, next: &mut [u8]) {
    let rows = [-1, 0, 1].map(|dy| row_with_rim(arena, board, i64::from(y) + dy, 1));
    let states = &board[y as usize * arena.size.width as usize..];
    let state_count = arena.rule.states();
    next.fill(0);
    for x in arena.span(y).map(|x| x as usize) {
        let mut block = 0;
        for row in &rows {
            for &neighbour in &row[x..x + 3] {
                block = block << 1 | u16::from(neighbour == 1);
            }
        }
        let state = u16::from(states[x]);
        let older = if state + 1 == state_count { 0 } else { state + 1 };
        let if_not_alive = if state == 0 { 0 } else { older as u8 };
        let alive_next = (state <= 1) & transition.next(block);
        next[x] = std::hint::select_unpredictable(alive_next, 1, if_not_alive);
    }
}

pub struct Life;

impl Definition for Life {
    type State = u8;

    fn step(Step { arena, generation, .. }: Step, board: &[u8], y: u32, next: &mut [u8]) -> u32 {
        let row = &mut next[..arena.size.width as usize];
        step_row(arena, Schedule::of(&arena.rule).transition_at(generation), board, y, row);
        1
    }
}
