//! Steps a window under a History rule, a vector of cells at a time.
//!
//! ```text
//! state      0     1     2     3     4     5     6
//!          dead  alive  was  marked marked start wall
//! alive      .     x     .     x     .     x     .
//! middle     .     .     x     x     .     .     x
//! high       .     .     .     .     x     x     x
//! ```

use super::window::Window;
use super::words::{block, load, pad, starts, store, sum};
use crate::engine::cpu::vector::Vector;
use crate::rule::marked::Choice;
use crate::rule::{Marked, Transition};

pub struct History {
    neighbours: Vec<[i32; 2]>,
    /// `None` for Life, which has adders of its own.
    choices: Option<Vec<Choice>>,
}

impl History {
    pub fn new(rule: &Marked) -> Self {
        let choices = (rule.transition != Transition::life()).then(|| rule.choices());
        Self { neighbours: rule.neighbours(), choices }
    }

    #[inline(always)]
    pub fn step<V: Vector>(&self, window: &mut Window, generations: usize) {
        let Window { stride, rows, planes, inside, has_outside, changed: next, spare, .. } = window;
        let (stride, rows) = (*stride, *rows);
        pad(planes.iter_mut().chain([&mut *inside, &mut *next]), stride * rows);
        let [alive, middle, high] = &mut planes[..] else { unreachable!("7 states take 3 planes") };
        let length = alive.len();
        spare.resize(3 * length);
        let (may_survive, rest) = spare.split_at_mut(length);
        let (ever, is_start) = rest.split_at_mut(length);

        // The marks are put right at the end. Until then `middle` is the walls, `high` is those and
        // the marked cells, `ever` has the cells that have been alive, and `is_start` those in state 5.
        let (mut any_wall, mut any_start) = (0, 0);
        {
            let (alive, middle, high) = (&alive[..], &mut middle[..length], &mut high[..length]);
            let (ever, is_start) = (&mut ever[..length], &mut is_start[..length]);
            for i in 0..length {
                let (a, m, h) = (alive[i], middle[i], high[i]);
                ever[i] = a | m;
                is_start[i] = a & h;
                high[i] = h | a & m;
                middle[i] = m & h;
                any_wall |= m & h;
                any_start |= a & h;
            }
        }
        let is_free = any_wall == 0 && !*has_outside;
        if !is_free {
            inside
                .iter_mut()
                .zip(&middle[..])
                .for_each(|(may_be_born, wall)| *may_be_born &= !wall);
            self.away_from::<V>(middle, may_survive, stride, rows);
        }

        let (may_be_born, mut values) = (&inside[..], Vec::new());
        for generation in 1..=generations {
            let (now, after) = (&alive[..], &mut next[..]);
            for at in starts::<V>(stride, rows, generation) {
                let mut lives = match &self.choices {
                    None => life(block::<V>(now, stride, at)),
                    Some(choices) => chosen(choices, &mut values, &block(now, stride, at)),
                };
                if !is_free {
                    let was_alive = load::<V>(now, at);
                    lives = lives
                        & (was_alive & load(may_survive, at) | !was_alive & load(may_be_born, at));
                }
                store(after, at, lives);
                store(ever, at, lives | load(ever, at));
                if any_start != 0 {
                    store(is_start, at, lives & load(is_start, at));
                }
            }
            std::mem::swap(alive, next);
        }

        let (alive, middle, high) = (&alive[..], &mut middle[..length], &mut high[..length]);
        let (ever, is_start, changed) = (&ever[..length], &is_start[..length], &mut next[..length]);
        for i in 0..length {
            let (lives, is_marked) = (alive[i], high[i]);
            middle[i] |= lives & is_marked & !is_start[i] | !lives & !is_marked & ever[i];
            high[i] = is_start[i] | !lives & is_marked;
            // A mark changes only when its cell is born or dies.
            changed[i] ^= lives;
        }
    }

    /// Sets `free` to the cells that have no neighbour among `walls`.
    #[inline(always)]
    fn away_from<V: Vector>(&self, walls: &[u64], free: &mut [u64], stride: usize, rows: usize) {
        for at in starts::<V>(stride, rows, 1) {
            let (walls, mut near) = (block::<V>(walls, stride, at), V::zeroed());
            for &[dx, dy] in &self.neighbours {
                near = near | walls[(1 + dy) as usize][(1 + dx) as usize];
            }
            store(free, at, !near);
        }
    }
}

/// With the cell itself, the block has 3, or has 4 and the cell is alive.
#[inline(always)]
fn life<V: Vector>(block: [[V; 3]; 3]) -> V {
    let [ones, twos, fours, _] = sum(block);
    ones & twos & !fours | block[1][1] & !ones & !twos & fours
}

/// What a two-state rule makes of `block`. `values` is room to work in.
#[inline(always)]
fn chosen<V: Vector>(choices: &[Choice], values: &mut Vec<V>, block: &[[V; 3]; 3]) -> V {
    values.resize(choices.len() + 2, V::zeroed());
    let (values, mut value) = (&mut values[..], !V::zeroed());
    values[1] = value;
    for (index, &Choice { cell: [dx, dy], values: [if_dead, if_alive] }) in (2..).zip(choices) {
        let cells = block[(1 + dy) as usize][(1 + dx) as usize];
        value = values[if_dead] & !cells | values[if_alive] & cells;
        values[index] = value;
    }
    value
}
