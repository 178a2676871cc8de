//! Lays a board out by closing its wide empty rows, and then the empty columns of each band of
//! rows that is left.
//!
//! This keeps a bounded axis whole, which a tube needs, and every cell in its reading order, which
//! the numbers of groups need.

use std::ops::Range;

use super::Plot;
use crate::space::{Axis, Offset, Rect, Topology};

/// A stretch of one axis that is kept, and how far it moves.
struct Run {
    range: Range<i64>,
    shift: i64,
}

fn runs(topology: Topology, boxes: &[Rect], margin: u32, axis: Axis) -> Vec<Run> {
    if let Some(side) = topology.side(axis) {
        return vec![Run { range: 0..side.into(), shift: 0 }];
    }
    let mut ranges: Vec<Range<i64>> =
        boxes.iter().map(|each| each.grown(margin).range(axis)).collect();
    ranges.sort_unstable_by_key(|range| range.start);
    let mut runs: Vec<Run> = Vec::new();
    for range in ranges {
        match runs.last_mut() {
            Some(last) if range.start <= last.range.end => {
                last.range.end = last.range.end.max(range.end);
            }
            last => {
                let place = last.map_or(0, |last| last.range.end + last.shift);
                runs.push(Run { shift: place - range.start, range });
            }
        }
    }
    runs
}

pub fn plots(topology: Topology, mut boxes: Vec<Rect>, margin: u32) -> Vec<Plot> {
    boxes.sort_unstable_by_key(|each| each.top);
    let (mut plots, mut rest) = (Vec::new(), &boxes[..]);
    for rows in runs(topology, &boxes, margin, Axis::Y) {
        let band = rest.split_off(..rest.partition_point(|each| each.top < rows.range.end));
        for columns in runs(topology, band.expect("it is a part of the rest"), margin, Axis::X) {
            let run = |axis: Axis| axis.pick(&columns, &rows);
            let slot = Rect::from_fn(|axis| run(axis).range.clone());
            plots.push(Plot::whole(slot, Offset::from_fn(|axis| run(axis).shift)));
        }
    }
    plots
}
