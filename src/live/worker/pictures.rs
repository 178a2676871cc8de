//! Keeps the pictures of the board up to date, for the part of it that the window looks at.

use std::sync::Arc;
use std::time::Instant;

use super::version::Version;
use crate::error::Result;
use crate::live::clocks::Throttle;
use crate::live::comparison::Comparison;
use crate::space::Rect;
use crate::universe::Universe;
use crate::universe::explorer::Explorer;
use crate::view::look::Look;
use crate::view::picture::Picture;
use crate::view::picture_maker::{PictureMaker, Subject};

#[derive(Default)]
pub struct Pictures {
    pub look: Option<Look>,
    /// For the board, and for the other side of a comparison.
    makers: [PictureMaker; 2],
    taken: Option<(Look, Version)>,
    throttle: Throttle,
    latest: Vec<Arc<Picture>>,
}

impl Pictures {
    /// Forgets the ages and colours of the board before this one.
    pub fn start_afresh(&mut self) {
        self.makers = Default::default();
        self.throttle = Throttle::default();
    }

    /// Both sides of a comparison start with the same ages and colours.
    pub fn set_comparing(&mut self, is_comparing: bool) {
        self.retake();
        self.makers[1] = if is_comparing { self.makers[0].clone() } else { Default::default() };
    }

    /// Makes the pictures stale, although the board has not changed.
    pub fn retake(&mut self) {
        self.taken = None;
    }

    pub fn is_stale(&self, explorer: &Explorer) -> bool {
        self.look.is_some_and(|look: Look| self.taken != Some((look, Version::of(explorer))))
    }

    /// Whether a busy board can afford new pictures. A view that has moved gets them sooner.
    pub fn is_affordable(&self) -> bool {
        let has_moved = self.taken.map(|(look, _)| look) != self.look;
        self.throttle.allows(if has_moved { 2 } else { 4 })
    }

    pub fn take(&mut self, explorer: &Explorer, comparison: Option<&Comparison>) -> Result<()> {
        let Some(look) = self.look else { return Ok(()) };
        let started = Instant::now();
        let ours = explorer.universe();
        self.taken = Some((look, Version::of(explorer)));
        // A look that was meant for the board before this one is soon replaced.
        if !look.suits(ours.world().topology) {
            return Ok(());
        }
        let mut pictures = vec![self.makers[0].take(subject(ours), look)?];
        if let Some(comparison) = comparison
            && let Some(theirs) = comparison.other_board()
        {
            pictures.push(self.makers[1].take(subject(theirs), look)?);
            if comparison.report.first.is_some() {
                Picture::mark(&mut pictures, [ours, theirs])?;
            }
        }
        self.latest = pictures.into_iter().map(Arc::new).collect();
        self.throttle.done(started);
        Ok(())
    }

    pub fn overview(&mut self, explorer: &Explorer, rect: Rect) -> Result<Picture> {
        self.makers[0].overview(subject(explorer.universe()), rect)
    }

    pub fn latest(&self) -> &[Arc<Picture>] {
        &self.latest
    }
}

fn subject(universe: &Universe) -> Subject<'_> {
    Subject { cells: universe, world: universe.world(), generation: universe.generation() }
}
