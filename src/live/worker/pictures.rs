//! Keeps the pictures of the board up to date, for the part of it that the window looks at.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::version::Version;
use crate::big::Big;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::live::clocks::Throttle;
use crate::live::comparison::Comparison;
use crate::space::{Lens, Rect, Seen};
use crate::universe::Universe;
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
    /// How long the last few took this thread, the newest first.
    recent_times: [Duration; 8],
    latest: Vec<Arc<Picture>>,
    magnifier: Option<(Look, Lens)>,
    pub magnified: Option<(Arc<Picture>, Lens)>,
    /// What the latest were taken through.
    pub lens: Lens,
    /// The generation last pictured, and the number that stood for it.
    clock: (Big, u64),
}

impl Pictures {
    /// Forgets the ages and colours of the board before this one.
    pub fn start_afresh(&mut self) {
        self.ours = PictureMaker::default();
        self.theirs = None;
        self.throttle = Throttle::default();
    }

    /// The same, and the pictures themselves.
    pub fn drop_all(&mut self) {
        self.start_afresh();
        self.retake();
        self.latest.clear();
        self.magnified = None;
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

    pub fn magnify(&mut self, wanted: Option<(Look, Lens)>) {
        self.magnified.take_if(|_| wanted.is_none());
        self.magnifier = wanted;
        self.retake();
    }

    pub fn is_stale(&self, explorer: &Explorer) -> bool {
        self.look.is_some_and(|look: Look| self.taken != Some((look, Version::of(explorer))))
    }

    /// Whether a busy board can afford new pictures. A view that has moved gets them sooner.
    pub fn is_affordable(&self) -> bool {
        let has_moved = self.taken.as_ref().map(|(look, _)| *look) != self.look;
        self.throttle.allows(if has_moved { 2 } else { 3 })
    }

    pub fn take(&mut self, explorer: &Explorer, comparison: Option<&Comparison>) -> Result<()> {
        let Some(look) = self.look else { return Ok(()) };
        let started = Instant::now();
        let lens = explorer.lens_for_board();
        let cells = lens.see(explorer.universe())?;
        let ours = self.subject(explorer.universe(), &cells);
        self.taken = Some((look, Version::of(explorer)));
        // A look that was meant for the board before this one is soon replaced.
        if !look.suits(ours.world.topology) {
            return Ok(());
        }
        if self.lens != lens {
            self.start_afresh();
            self.lens = lens.clone();
        }
        let mut pictures = vec![self.ours.take(&ours, look)?];
        let mut device_time = self.ours.device_time();
        if let Some(comparison) = comparison
            && let Some(theirs) = comparison.other_board()
        {
            let cells = lens.see(theirs)?;
            let theirs = self.subject(theirs, &cells);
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
        self.magnified = self.take_magnified(explorer)?;
        self.latest = pictures.into_iter().map(Arc::new).collect();
        // A picture may have waited behind a frame, so the quickest of a few shows their cost.
        self.recent_times.rotate_right(1);
        self.recent_times[0] = started.elapsed();
        let own_time = self.recent_times.into_iter().min().unwrap_or_default();
        self.throttle.done_at_cost(own_time + device_time);
        Ok(())
    }

    fn take_magnified(&mut self, explorer: &Explorer) -> Result<Option<(Arc<Picture>, Lens)>> {
        let suits = |(look, lens): &(Look, Lens)| {
            look.suits(explorer.universe().world().topology)
                && (lens.is_plain() || explorer.can_go_far())
        };
        let Some((look, lens)) = self.magnifier.clone().filter(suits) else { return Ok(None) };
        let cells = lens.see(explorer.universe())?;
        let subject = self.subject(explorer.universe(), &cells);
        Ok(Some((Arc::new(self.ours.magnified(&subject, look)?), lens.clone())))
    }

    pub fn overview(&mut self, explorer: &Explorer, rect: Rect) -> Result<Picture> {
        let cells = explorer.seen()?;
        let subject = self.subject(explorer.universe(), &cells);
        self.ours.overview(&subject, rect)
    }

    fn subject<'a>(&mut self, universe: &'a Universe, cells: &'a Seen<'a>) -> Subject<'a> {
        /// To ages and trails, more generations than this are all the same.
        const LONG: u64 = 256;
        let mut subject = Subject::of(universe, self.screen.as_ref());
        let (generation, (then, clock)) = (universe.generation(), &self.clock);
        // Past 64 bits a picture's generation only has to rise, and to keep the rule's phase.
        if let Some(since) =
            generation.checked_sub(then).filter(|_| generation != subject.generation)
        {
            let period = universe.world().stepping_rule().period();
            let rounds = (since / period).saturating_u64().min(LONG) + clock / period;
            let rises = u64::from(subject.generation < clock % period);
            subject.generation += (rounds + rises) * period;
        }
        self.clock = (generation, subject.generation);
        if let Seen::Changed(cells) = cells {
            return Subject { cells: cells.as_ref(), resident: None, ..subject };
        }
        subject
    }

    pub fn latest(&self) -> &[Arc<Picture>] {
        &self.latest
    }
}
