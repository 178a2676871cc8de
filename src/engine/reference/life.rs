//! The definition of a generation in the Life family.

use super::Family;
use crate::rule::Transition;
use crate::space::{Edges, World};

/// Which cells of row `y` are alive, with one more cell before its start and one past its end.
fn alive_in_row(world: &World, board: &[u8], y: i64) -> Vec<bool> {
    let (width, height) = (world.size.width as usize, i64::from(world.size.height));
    let wraps = world.edges == Edges::Wrap;
    let mut alive = vec![false; width + 2];
    if wraps || (0..height).contains(&y) {
        let row = &board[y.rem_euclid(height) as usize * width..][..width];
        alive[1..].iter_mut().zip(row).for_each(|(alive, &state)| *alive = state == 1);
    }
    if wraps {
        (alive[0], alive[width + 1]) = (alive[width], alive[1]);
    }
    alive
}

/// Makes row `y` of the next generation. `board` has a byte for each cell, row after row.
fn step_row(world: &World, transition: &Transition, board: &[u8], y: u32, next: &mut [u8]) {
    let rows = [-1, 0, 1].map(|dy| alive_in_row(world, board, i64::from(y) + dy));
    let states = &board[y as usize * world.size.width as usize..];
    next.fill(0);
    for x in world.span(y).map(|x| x as usize) {
        let mut block = 0;
        for row in &rows {
            for &alive in &row[x..x + 3] {
                block = block << 1 | u16::from(alive);
            }
        }
        let state = u16::from(states[x]);
        let older = if state + 1 == world.rule.states() { 0 } else { state + 1 };
        let if_not_alive = if state == 0 { 0 } else { older as u8 };
        let alive_next = (state <= 1) & transition.next(block);
        next[x] = std::hint::select_unpredictable(alive_next, 1, if_not_alive);
    }
}

pub struct Life;

impl Family for Life {
    type State = u8;

    fn step(world: &World, generation: u64, board: &[u8], y: u32, next: &mut [u8]) -> u32 {
        let row = &mut next[..world.size.width as usize];
        step_row(world, world.rule.transition_at(generation), board, y, row);
        1
    }
}
