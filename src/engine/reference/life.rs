//! The definition of a generation in the Life family.

use super::Definition;
use crate::rule::{Schedule, Transition};
use crate::space::{Arena, Point};

/// Which cells of row `y` are alive, with one more cell before its start and one past its end.
fn alive_in_row(arena: &Arena, board: &[u8], y: i64) -> Vec<bool> {
    let (width, topology) = (i64::from(arena.size.width), arena.topology());
    let is_alive = |x: i64| {
        let cell = topology.locate(Point::new(x, y));
        cell.is_some_and(|cell| board[(cell.y * width + cell.x) as usize] == 1)
    };
    if !(0..arena.size.height.into()).contains(&y) {
        return (-1..=width).map(is_alive).collect();
    }
    let row = &board[(y * width) as usize..][..width as usize];
    let within = row.iter().map(|&state| state == 1);
    [is_alive(-1)].into_iter().chain(within).chain([is_alive(width)]).collect()
}

/// Makes row `y` of the next generation. `board` has a byte for each cell, row after row.
fn step_row(arena: &Arena, transition: &Transition, board: &[u8], y: u32, next: &mut [u8]) {
    let rows = [-1, 0, 1].map(|dy| alive_in_row(arena, board, i64::from(y) + dy));
    let states = &board[y as usize * arena.size.width as usize..];
    let state_count = arena.rule.states();
    next.fill(0);
    for x in arena.span(y).map(|x| x as usize) {
        let mut block = 0;
        for row in &rows {
            for &alive in &row[x..x + 3] {
                block = block << 1 | u16::from(alive);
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

    fn step(arena: &Arena, generation: u64, board: &[u8], y: u32, next: &mut [u8]) -> u32 {
        let row = &mut next[..arena.size.width as usize];
        step_row(arena, Schedule::of(&arena.rule).transition_at(generation), board, y, row);
        1
    }
}
