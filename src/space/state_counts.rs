//! How many cells each state has.

use super::{CellMap, Cells, Rect, each_tile};
use crate::error::Result;

/// For each of a rule's `states` from 1 on. Every occupied cell is read.
pub fn state_counts(map: &(impl CellMap + ?Sized), states: u16) -> Result<Vec<u64>> {
    let mut counts = vec![0; 256];
    each_tile(map, Rect::EVERYWHERE, |_, cells: Cells| {
        let mut planes = vec![0; cells.planes() as usize];
        for y in 0..cells.size().height {
            for word in 0..cells.row(0, y).len() {
                (0..).zip(&mut planes).for_each(|(plane, bits)| *bits = cells.row(plane, y)[word]);
                let occupied = planes.iter().fold(0, |any, bits| any | bits);
                share_out(occupied, &planes, 0, &mut counts);
            }
        }
        Ok(())
    })?;
    Ok(counts[1..states.into()].to_vec())
}

/// Counts the `chosen` cells of a word, whose states start with the digits of `state`.
fn share_out(chosen: u64, planes: &[u64], state: usize, counts: &mut [u64]) {
    match planes.split_last() {
        _ if chosen == 0 => {}
        None => counts[state] += u64::from(chosen.count_ones()),
        Some((highest, rest)) => {
            share_out(chosen & !highest, rest, 2 * state, counts);
            share_out(chosen & highest, rest, 2 * state + 1, counts);
        }
    }
}
