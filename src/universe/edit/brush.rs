//! Strokes of a round brush, as stamps.

use std::sync::Arc;

use super::{Blend, Stamp};
use crate::error::Result;
use crate::rule::Lattice;
use crate::space::{Cells, Size};

pub const MAX_DIAMETER: u32 = 4096;

#[derive(Clone, Copy, Debug)]
pub struct Brush {
    /// In cells; 1 paints single cells.
    pub diameter: u32,
    pub blend: Blend,
    /// For a spray: the share of the cells under the brush that it hits.
    pub spray: Option<f64>,
    pub lattice: Lattice,
    pub wraps: bool,
}

/// The cells from one to the other, each a neighbour of the last.
pub fn line(from: [i64; 2], to: [i64; 2], lattice: Lattice) -> Vec<[i64; 2]> {
    let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    let steps = match lattice {
        Lattice::Square => dx.abs().max(dy.abs()),
        Lattice::Hex => dx.abs().max(dy.abs()).max((dx - dy).abs()),
    };
    (0..=steps)
        .map(|step| {
            let share = step as f64 / steps.max(1) as f64;
            // The nudge settles a line that runs exactly between two cells.
            let [x, y] =
                lattice.cell_at([0.500_000_1 + dx as f64 * share, 0.500_000_3 + dy as f64 * share]);
            [from[0] + x, from[1] + y]
        })
        .collect()
}

impl Brush {
    /// For each row of the brush, from the top: its offset, and its first and last column's.
    fn rows(&self) -> Vec<(i64, i64, i64)> {
        // An even brush is centred between cells. The margin rounds off the corners of small ones.
        let shift = if self.diameter.is_multiple_of(2) { 0.5 } else { 0.0 };
        let radius = f64::from(self.diameter) / 2.0 - 0.1;
        let reach = i64::from(self.diameter);
        (-reach..=reach)
            .filter_map(|dy| {
                let [skew, height] = self.lattice.to_plane([-shift, dy as f64 - shift]);
                let half = (radius * radius - height * height).sqrt();
                let (first, last) = ((-half - skew).ceil() as i64, (half - skew).floor() as i64);
                (!half.is_nan() && first <= last).then_some((dy, first, last))
            })
            .collect()
    }

    /// The stamps that paint from one cell to another with no gap. A long stroke is cut into
    /// several, so that it costs its length and not the rectangle that it spans.
    pub fn stroke(
        &self,
        from: [i64; 2],
        to: [i64; 2],
        rng: &mut fastrand::Rng,
    ) -> Result<Vec<Stamp>> {
        let (rows, reach) = (self.rows(), i64::from(self.diameter));
        let piece = 256.max(self.diameter as usize);
        line(from, to, self.lattice)
            .chunks(piece)
            .map(|path| {
                let (first, last) = (path[0], path[path.len() - 1]);
                let corner = [0, 1].map(|axis| first[axis].min(last[axis]) - reach);
                let [width, height] = [0, 1]
                    .map(|axis| (first[axis].abs_diff(last[axis]) as i64 + 2 * reach + 1) as u32);
                // A straight stroke is convex, so each of its rows is one run.
                let mut runs = vec![(width, 0); height as usize];
                for [x, y] in path {
                    for (dy, left, right) in &rows {
                        let run = &mut runs[(y + dy - corner[1]) as usize];
                        *run = (
                            run.0.min((x + left - corner[0]) as u32),
                            run.1.max((x + right + 1 - corner[0]) as u32),
                        );
                    }
                }
                let mut cells = Cells::new(Size::new(width, height), 1)?;
                for (y, (start, end)) in (0..).zip(runs).filter(|(_, (start, end))| start < end) {
                    match self.spray {
                        None => cells.fill(start..end, y, 1),
                        Some(share) => (start..end)
                            .filter(|_| rng.f64() < share)
                            .for_each(|x| cells.set(x, y, 1)),
                    }
                }
                Ok(Stamp { cells: Arc::new(cells), corner, blend: self.blend, wraps: self.wraps })
            })
            .collect()
    }
}
