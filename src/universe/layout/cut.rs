//! Cuts the plane into parts that can be stepped apart, under a rule that is local.

use super::Plot;
use crate::space::{Axis, MAX_SIDE, Offset, Rect};

/// A longer part is cut whatever it holds, so that several fit across an arena.
const LONGEST: u64 = MAX_SIDE as u64 / 4;

/// A part is cut through if its hull is this many times larger than its boxes with their margins.
/// Below that, the halos would cost what the cut saves.
const WASTEFUL: u128 = 3;

pub struct Cutting {
    pub margin: u32,
    /// Every side of a box, the margin and so every cut lie on multiples of this.
    pub grain: u32,
    /// Each box lies in one square of this side.
    pub page: u32,
}

/// A share of the plane, and the boxes that can reach it within the margin.
struct Territory {
    rect: Rect,
    boxes: Vec<Rect>,
}

impl Cutting {
    /// The plots for `boxes`, not yet placed in an arena.
    pub fn parts(&self, boxes: Vec<Rect>, cuts_through: bool) -> Vec<Plot> {
        let mut plots = Vec::new();
        let rect = Rect::EVERYWHERE.aligned(self.grain).grown(self.margin);
        let mut pending = vec![Territory { rect, boxes }];
        while let Some(mut territory) = pending.pop() {
            let Some(input) = Rect::hull(territory.boxes.iter().copied()) else { continue };
            let slot = input.grown(self.margin);
            let Some(core) = slot.intersection(territory.rect) else { continue };
            let axis = if input.width() > input.height() { Axis::X } else { Axis::Y };
            if let Some(parts) = self.at_gaps(&mut territory, axis) {
                pending.extend(parts);
            } else if let Some(parts) = self.at_gaps(&mut territory, axis.other()) {
                pending.extend(parts);
            } else if cuts_through && self.is_worth_halving(&territory, input, axis) {
                pending.extend(self.halves(&territory, input, axis));
            } else {
                plots.push(Plot { input, slot, core, shift: Offset::ZERO });
            }
        }
        plots
    }

    /// Cuts along every empty strip that is two margins wide, if there is one. What lies on its
    /// two sides cannot meet, so neither needs a halo.
    fn at_gaps(&self, territory: &mut Territory, axis: Axis) -> Option<Vec<Territory>> {
        let (margin, whole) = (i64::from(self.margin), territory.rect.range(axis));
        territory.boxes.sort_unstable_by_key(|each| each.range(axis).start);
        // Each cut's place, and how many boxes lie before it.
        let mut cuts: Vec<(i64, usize)> = Vec::new();
        let mut end = territory.boxes[0].range(axis).end;
        for (index, each) in territory.boxes.iter().enumerate() {
            if each.range(axis).start - end >= (2 * margin).max(1) {
                cuts.push((end + margin, index));
            }
            end = end.max(each.range(axis).end);
        }
        if cuts.is_empty() {
            return None;
        }
        cuts.insert(0, (whole.start, 0));
        cuts.push((whole.end, territory.boxes.len()));
        let parts = cuts.array_windows().filter_map(|&[(start, first), (end, last)]| {
            let range = start.max(whole.start)..end.min(whole.end);
            let rect = (!range.is_empty()).then(|| territory.rect.with_range(axis, range))?;
            Some(Territory { rect, boxes: territory.boxes[first..last].to_vec() })
        });
        Some(parts.collect())
    }

    fn is_worth_halving(&self, territory: &Territory, input: Rect, axis: Axis) -> bool {
        let (page, length) = (u64::from(self.page), input.side(axis));
        let useful: u128 = territory.boxes.iter().map(|each| each.grown(self.margin).area()).sum();
        // Halves with their halos must be shorter than the whole.
        length > 4 * page && (length > LONGEST || input.area() > WASTEFUL * useful)
    }

    /// Cuts through the middle. Each half keeps the other's cells that are within its margin.
    fn halves(&self, territory: &Territory, input: Rect, axis: Axis) -> [Territory; 2] {
        let middle = input.middle()[axis];
        let middle = middle - middle.rem_euclid(self.grain.into());
        let whole = territory.rect.range(axis);
        [whole.start..middle, middle..whole.end].map(|range| {
            let rect = territory.rect.with_range(axis, range);
            let reach = rect.grown(self.margin);
            let boxes = territory.boxes.iter().filter_map(|each| each.intersection(reach));
            Territory { rect, boxes: boxes.collect() }
        })
    }
}
