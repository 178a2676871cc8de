//! One stroke of a brush, from the press to the release.

use std::time::{Duration, Instant};

use super::target::Target;
use crate::app::gesture;
use crate::error::{Error, Result};
use crate::live::Command;
use crate::space::Point;
use crate::units;
use crate::universe::edit::brush::Brush;
use crate::universe::edit::{Blend, Edit};

/// From afar, a twitch of the hand spans millions of cells, and on an endless board nothing else
/// would stop the stroke. So it ends at this length.
const LONGEST: u64 = 1 << 14;

pub struct Stroke {
    brush: Brush,
    gesture: u64,
    /// How far it has gone, in cells.
    length: u64,
    last_painted: Instant,
    rng: fastrand::Rng,
}

fn distance(from: Point, to: Point) -> u64 {
    from.x.abs_diff(to.x).max(from.y.abs_diff(to.y))
}

impl Stroke {
    pub fn new(brush: Brush) -> Self {
        let last_painted = Instant::now();
        Self { brush, gesture: gesture::next(), length: 0, last_painted, rng: fastrand::Rng::new() }
    }

    /// Paints with the whole brush, from one cell to another.
    pub fn paint(&mut self, from: Point, to: Point, target: Target<'_>) -> Result<()> {
        self.paint_with(self.brush, from, to, target)
    }

    /// Goes on from a cell that has been painted.
    pub fn extend(&mut self, from: Point, to: Point, target: Target<'_>) -> Result<()> {
        // Successive puffs of a spray overlap, and would soon paint solid.
        let length = distance(from, to) as f64;
        let fresh = length / (length + f64::from(self.brush.diameter - 1));
        let spray = self.brush.spray.map(|share: f64| share * fresh);
        self.paint_with(Brush { spray, ..self.brush }, from, to, target)
    }

    /// A brush that is held still goes on pouring while the board runs. Says when to call again.
    pub fn keep_pouring(&mut self, cell: Point, target: Target<'_>) -> Result<Option<Duration>> {
        const BETWEEN_POURS: Duration = Duration::from_millis(60);
        if !matches!(self.brush.blend, Blend::Pour(_)) || !target.status.running {
            return Ok(None);
        }
        if self.last_painted.elapsed() >= BETWEEN_POURS {
            self.paint(cell, cell, target)?;
        }
        Ok(Some(BETWEEN_POURS))
    }

    fn paint_with(
        &mut self,
        brush: Brush,
        from: Point,
        to: Point,
        target: Target<'_>,
    ) -> Result<()> {
        self.length = self.length.saturating_add(distance(from, to));
        if target.status.world.topology.is_endless() && self.length > LONGEST {
            return Err(Error::Usage(format!(
                "On an endless board a stroke can be at most {} cells long. Zoom in to draw.",
                units::count(LONGEST)
            )));
        }
        self.last_painted = Instant::now();
        for stamp in brush.stroke(from, to, &mut self.rng)? {
            target.remote.send(Command::Edit(self.gesture, Edit::Stamp(stamp)));
        }
        Ok(())
    }
}
