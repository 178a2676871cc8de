//! The definition of a generation in Larger than Life: every neighbour is counted, one by one.

use super::{Definition, Step, row_with_rim};
use crate::rule::Ranged;

pub struct LargerThanLife;

impl Definition for LargerThanLife {
    type State = u8;

    fn step(
        step @ Step { arena, generation, .. }: Step,
        board: &[u8],
        y: u32,
        next: &mut [u8],
    ) -> u32 {
        let rule = Ranged::of(&arena.rule);
        let (width, reach) = (arena.size.width as usize, rule.shape.reach() as i32);
        // Each cell's count if its neighbourhood is upright, and if it is upside down.
        let mut counts = [vec![0; width], vec![0; width]];
        let ways: &[i32] = if rule.shape.alternates() { &[1, -1] } else { &[1] };
        for dy in -reach..=reach {
            let row = row_with_rim(arena, board, i64::from(y) + i64::from(dy), reach.into());
            let factors: Vec<i32> =
                row.into_iter().map(|state| rule.factor(state).into()).collect();
            for (counts, way) in counts.iter_mut().zip(ways) {
                for dx in -reach..=reach {
                    let weight = rule.shape.weight(dx, way * dy);
                    for (count, factor) in counts.iter_mut().zip(&factors[(reach + dx) as usize..])
                    {
                        *count += weight * factor;
                    }
                }
            }
        }
        let conditions = rule.conditions_at(generation);
        next[..width].fill(0);
        for x in arena.span(y).map(|x| x as usize) {
            let [column, row] = step.place([x as u32, y]);
            let count = counts[(column ^ row) as usize % ways.len()][x];
            next[x] = match board[y as usize * width + x] {
                0 => conditions.birth.contains(count).into(),
                1 if conditions.survival.contains(count) => 1,
                state => ((u16::from(state) + 1) % rule.states) as u8,
            };
        }
        1
    }
}
