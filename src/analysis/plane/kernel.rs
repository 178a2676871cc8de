//! One generation of a square. Its outermost good cells go wrong with each.

use super::square::{Band, Square};
use crate::engine::cpu::vector::Vector;
use crate::rule::Transition;
use crate::rule::circuit::logic::{add, ternary};

#[inline(always)]
fn row_sum<V: Vector>(row: V) -> [V; 2] {
    add(row.west(), row, row.east())
}

/// Conway's rule, in registers.
#[inline(always)]
pub fn life<V: Vector>(square: &mut Square) {
    let (first, last) = (square.0[7].higher(), square.0[0].lower());
    for part in 0..Band::parts::<V>() {
        let (mut above, mut middle) =
            (row_sum(first.get::<V>(part)), row_sum(square.0[0].get(part)));
        for band in 0..8 {
            let below =
                row_sum(if band < 7 { square.0[band + 1].get(part) } else { last.get(part) });
            let centre = square.0[band].get::<V>(part);
            let [ones, carry] = add(above[0], middle[0], below[0]);
            let [twos, fours] = add(above[1], middle[1], below[1]);
            // Whether the block's sum is 0, 3 or 4. With 0 or 4, the centre stays as it is.
            let just_one =
                ternary!(V, |carry, twos, fours| (carry ^ twos ^ fours) & !(carry & twos));
            let may_live = ternary!(V, |just_one, fours, ones| {
                just_one & (fours ^ ones) | !(just_one | fours | ones)
            });
            square.0[band]
                .set(part, ternary!(V, |may_live, centre, ones| may_live & (centre | ones)));
            above = middle;
            middle = below;
        }
    }
}

/// Any rule, as a decision diagram over the nine cells of a block.
pub struct Diagram {
    /// The slots of a cell, of what follows if it is alive, and of what follows if it is dead.
    /// Each choice fills the next slot.
    choices: Vec<[usize; 3]>,
    result: usize,
    states: u16,
    /// The block's cells by their bits, then none, then all, then the choices.
    slots: Vec<Square>,
}

const NONE: usize = 9;
const ALL: usize = 10;
const FIRST_CHOICE: usize = 11;

impl Diagram {
    pub fn new(transition: &Transition, states: u16) -> Self {
        let mut choices: Vec<[usize; 3]> = Vec::new();
        let mut level: Vec<usize> =
            (0..512).map(|block| if transition.next(block) { ALL } else { NONE }).collect();
        for cell in 0..9 {
            let choose = |pair: &[usize]| {
                let choice = [cell, pair[1], pair[0]];
                if pair[0] == pair[1] {
                    return pair[0];
                }
                let known = choices.iter().position(|known| *known == choice);
                FIRST_CHOICE
                    + known.unwrap_or_else(|| {
                        choices.push(choice);
                        choices.len() - 1
                    })
            };
            level = level.chunks(2).map(choose).collect();
        }
        let mut slots = vec![Square::EMPTY; FIRST_CHOICE + choices.len()];
        slots[ALL].words_mut().fill(u64::MAX);
        Self { choices, result: level[0], states, slots }
    }

    /// `planes` has a square for each bit of the states.
    #[inline(always)]
    pub fn step<V: Vector>(&mut self, planes: &mut [Square]) {
        let mut dying = Square::EMPTY;
        for plane in &planes[1..] {
            dying.update(plane, |any, bit| any | bit);
        }
        let mut alive = planes[0];
        alive.update(&dying, |odd, dying| odd & !dying);
        self.decide::<V>(&alive);
        let next = &self.slots[self.result];
        if let [only] = planes {
            *only = *next;
            return;
        }
        // A state goes up by one where the cell is born, fails to survive or is dying.
        let mut carry = alive;
        carry.update(next, |now, next| now ^ next);
        carry.update(&dying, |flips, dying| flips | dying);
        let mut is_last = self.slots[ALL];
        for (bit, plane) in planes.iter().enumerate() {
            if (self.states - 1) >> bit & 1 == 1 {
                is_last.update(plane, |so_far, bit| so_far & bit);
            }
        }
        for plane in planes {
            let old = *plane;
            plane.update(&carry, |bit, carry| bit ^ carry);
            plane.update(&is_last, |bit, is_last| bit & !is_last);
            carry.update(&old, |carry, bit| carry & bit);
        }
    }

    #[inline(always)]
    fn decide<V: Vector>(&mut self, alive: &Square) {
        for band in 0..8 {
            let above = if band > 0 { alive.0[band - 1] } else { alive.0[7].higher() };
            let below = if band < 7 { alive.0[band + 1] } else { alive.0[0].lower() };
            for (first, rows) in [(0, below), (3, alive.0[band]), (6, above)] {
                for part in 0..Band::parts::<V>() {
                    let row = rows.get::<V>(part);
                    self.slots[first].0[band].set(part, row.east());
                    self.slots[first + 1].0[band].set(part, row);
                    self.slots[first + 2].0[band].set(part, row.west());
                }
            }
        }
        for (index, &choice) in self.choices.iter().enumerate() {
            let (earlier, later) = self.slots.split_at_mut(FIRST_CHOICE + index);
            let [cell, yes, no] = [&earlier[choice[0]], &earlier[choice[1]], &earlier[choice[2]]];
            for band in 0..8 {
                for part in 0..Band::parts::<V>() {
                    let (cell, yes) = (cell.0[band].get::<V>(part), yes.0[band].get::<V>(part));
                    let no = no.0[band].get::<V>(part);
                    later[0].0[band].set(part, ternary!(V, |cell, yes, no| no ^ cell & (yes ^ no)));
                }
            }
        }
    }
}
