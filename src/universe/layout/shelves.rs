//! Packs plots side by side, in rows, into a rectangle that is about square.

use std::cmp::Reverse;

use super::Plot;
use crate::space::{MAX_SIDE, Point};

/// Gives each plot its place. The tallest go first, so that each row is about level.
pub fn pack(mut plots: Vec<Plot>) -> Vec<Plot> {
    plots.sort_unstable_by_key(|plot| (Reverse(plot.slot.height()), plot.slot.corner()));
    let area: u128 = plots.iter().map(|plot| plot.slot.area()).sum();
    let widest = plots.iter().map(|plot| plot.slot.width()).max().unwrap_or(0);
    let width = widest.max(area.isqrt().min(MAX_SIDE.into()) as u64) as i64;
    let (mut next, mut bottom) = (Point::ORIGIN, 0);
    for plot in &mut plots {
        if next.x + plot.slot.width() as i64 > width {
            next = Point::new(0, bottom);
        }
        plot.shift = next - plot.slot.corner();
        let placed = plot.slot + plot.shift;
        next.x = placed.right;
        bottom = bottom.max(placed.bottom);
    }
    plots
}
