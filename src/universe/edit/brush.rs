//! Strokes of a round brush, as stamps.

use super::{Blend, Stamp};
use crate::error::{Error, Result};
use crate::rule::{CellKind, Lattice};
use crate::space::{Cells, MAX_SIDE, Offset, Pattern, Point, Rect};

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
pub fn line(from: Point, to: Point, lattice: Lattice) -> Vec<Point> {
    let Offset { dx, dy } = to - from;
    let steps = match lattice {
        Lattice::Square | Lattice::Triangle => dx.abs().max(dy.abs()),
        Lattice::Hex => dx.abs().max(dy.abs()).max((dx - dy).abs()),
    };
    (0..=steps)
        .map(|step| {
            let share = step as f64 / steps.max(1) as f64;
            // The nudge settles a line that runs exactly between two cells.
            let [x, y] =
                lattice.cell_at([0.500_000_1 + dx as f64 * share, 0.500_000_3 + dy as f64 * share]);
            from + Offset::new(x, y)
        })
        .collect()
}

/// A row of the brush: its offset, and its first and last column's.
type Row = (i64, i64, i64);

impl Brush {
    /// From the top.
    fn rows(&self) -> Vec<Row> {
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
    pub fn stroke(&self, from: Point, to: Point, rng: &mut fastrand::Rng) -> Result<Vec<Stamp>> {
        let span = Rect::spanning(from, to);
        if span.width().max(span.height()) > MAX_SIDE.into() {
            let cause = format!("a stroke can be at most {MAX_SIDE} cells long; zoom in to draw");
            return Err(Error::Usage(cause));
        }
        let (rows, piece) = (self.rows(), 256.max(self.diameter as usize));
        line(from, to, self.lattice)
            .chunks(piece)
            .map(|path| self.stamp(path, &rows, rng))
            .collect()
    }

    fn stamp(&self, path: &[Point], rows: &[Row], rng: &mut fastrand::Rng) -> Result<Stamp> {
        let frame = Rect::spanning(path[0], path[path.len() - 1]).grown(self.diameter);
        let size = frame.size()?;
        // A straight stroke is convex, so each of its rows is one run.
        let mut runs = vec![(size.width, 0); size.height as usize];
        for &cell in path {
            let Offset { dx: x, dy: y } = cell - frame.corner();
            for (dy, left, right) in rows {
                let run = &mut runs[(y + dy) as usize];
                *run = (run.0.min((x + left) as u32), run.1.max((x + right + 1) as u32));
            }
        }
        let mut cells = Cells::new(size, 1)?;
        for (y, (start, end)) in (0..).zip(runs).filter(|(_, (start, end))| start < end) {
            match self.spray {
                None => cells.fill(start..end, y, 1),
                Some(share) => {
                    for x in (start..end).filter(|_| rng.f64() < share) {
                        cells.set(x, y, 1);
                    }
                }
            }
        }
        let pattern = Pattern::dense(CellKind::BINARY, frame.corner(), cells)?;
        Ok(Stamp { pattern, blend: self.blend, wraps: self.wraps })
    }
}
