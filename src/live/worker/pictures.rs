//! Keeps the pictures of the board up to date, for the part of it that the window looks at.

use std::sync::Arc;
use std::time::Instant;

use super::version::Version;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::live::clocks::Throttle;
use crate::live::comparison::Comparison;
use crate::space::Rect;
use crate::universe::explorer::Explorer;
use crate::view::look::Look;
use crate::view::picture::{Picture, Series};
use crate::view::picture_maker::{self, PictureMaker, Subject};

#[derive(Default)]
pub struct Pictures {
    pub look: Option<Look>,
    /// The device that draws them.
    pub screen: Option<Gpu>,
    ours: PictureMaker,
    /// For the other side of a comparison.
    theirs: Option<PictureMaker>,
    taken: Option<(Look, Version)>,
    throttle: Throttle,
    latest: Vec<Arc<Picture>>,
}

impl Pictures {
    /// Forgets the ages and colours of the board before this one.
    pub fn start_afresh(&mut self) {
        self.ours = PictureMaker::default();
        self.theirs = None;
        self.throttle = Throttle::default();
    }

    /// Forgets those of the other side of a comparison, which has begun or ended.
    pub fn change_rival(&mut self) {
        self.retake();
        self.theirs = None;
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
        self.throttle.allows(if has_moved { 2 } else { 3 })
    }

    pub fn take(&mut self, explorer: &Explorer, comparison: Option<&Comparison>) -> Result<()> {
        let Some(look) = self.look else { return Ok(()) };
        let started = Instant::now();
        let ours = Subject::of(explorer.universe(), self.screen.as_ref());
        self.taken = Some((look, Version::of(explorer)));
        // A look that was meant for the board before this one is soon replaced.
        if !look.suits(ours.world.topology) {
            return Ok(());
        }
        let mut pictures = vec![self.ours.take(&ours, look)?];
        let mut device_time = self.ours.device_time();
        if let Some(comparison) = comparison
            && let Some(theirs) = comparison.other_board()
        {
            let theirs = Subject::of(theirs, self.screen.as_ref());
            let maker = self.theirs.get_or_insert_with(|| PictureMaker::new(Series::Rival));
            pictures.push(maker.take(&theirs, look)?);
            device_time += maker.device_time();
            if comparison.report.first.is_some() {
                let marks = picture_maker::marks([&ours, &theirs], look)?;
                for picture in &mut pictures {
                    picture.marks = Some(marks.clone());
                }
                // Marks go over both boards again.
                device_time *= 2;
            }
        }
        self.latest = pictures.into_iter().map(Arc::new).collect();
        self.throttle.done(started);
        self.throttle.add(device_time);
        Ok(())
    }

    pub fn overview(&mut self, explorer: &Explorer, rect: Rect) -> Result<Picture> {
        self.ours.overview(&Subject::of(explorer.universe(), self.screen.as_ref()), rect)
    }

    pub fn latest(&self) -> &[Arc<Picture>] {
        &self.latest
    }
}
