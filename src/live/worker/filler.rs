//! Counts the generations that the board went past unseen, once it is paused. They are stepped
//! again on the processor, so this is done only where that is cheap.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::version::Version;
use crate::big::Big;
use crate::engine::{Backend, cpu};
use crate::error::Result;
use crate::live::series::{Count, CountSeries};
use crate::universe::explorer::Explorer;
use crate::universe::log::Replay;

/// What one pause may take: generations, and cell updates under Life or their worth.
const MOST_GENERATIONS: u64 = 1 << 15;
const MOST_WORK: u64 = 1 << 33;

/// A larger board would keep commands waiting, even for one generation.
const MOST_WORK_A_GENERATION: u64 = 1 << 24;

/// An endless board is taken to cost this many cells for each live one.
const CELLS_FOR_EACH_LIVE_ONE: u64 = 256;

/// For a pattern that grows far larger within a gap than it is at either end.
const LONGEST: Duration = Duration::from_secs(20);

/// The cells that stepping the board goes over, roughly.
pub fn cells_to_step(count: &Count) -> u64 {
    count.area.unwrap_or(count.population.saturating_u64().saturating_mul(CELLS_FOR_EACH_LIVE_ONE))
}

#[derive(Default)]
pub struct Filler {
    /// The board for which the gaps were chosen.
    planned: Option<Version>,
    gaps: VecDeque<Range<Big>>,
    replay: Option<Replay>,
    spent: Duration,
}

impl Filler {
    /// Works for about `budget`, and says whether there was anything to do.
    pub fn work(
        &mut self,
        explorer: &Explorer,
        series: &mut CountSeries,
        budget: Duration,
    ) -> bool {
        let version = Some(Version::of(explorer));
        if self.planned != version {
            *self =
                Self { planned: version, gaps: cheap_gaps(explorer, series), ..Self::default() };
        }
        if self.gaps.is_empty() {
            return false;
        }
        let started = Instant::now();
        while !self.gaps.is_empty() && started.elapsed() < budget {
            if let Err(error) = self.advance(explorer, series, budget) {
                // The board itself is not harmed, and the plot shows the gap.
                tracing::debug!("a gap in the counts stays: {error}");
                self.give_up();
            }
        }
        self.spent += started.elapsed();
        if self.gaps.is_empty() || self.spent > LONGEST {
            self.give_up();
        }
        true
    }

    /// Leaves the gaps as they are, until the board next changes.
    pub fn give_up(&mut self) {
        self.gaps.clear();
        self.replay = None;
    }

    /// Steps towards the first generation that is missing, or counts it.
    fn advance(
        &mut self,
        explorer: &Explorer,
        series: &mut CountSeries,
        budget: Duration,
    ) -> Result<()> {
        let gap = self.gaps.front_mut().expect("there is a gap");
        let checkpoint = explorer.replay_start(&gap.start);
        let replay = match self.replay.take().filter(|it| it.universe().generation() >= *checkpoint)
        {
            Some(replay) => replay,
            None => {
                let options = cpu::Options { threads: NonZeroUsize::new(1), sleep: true };
                explorer.replay(&gap.start, Backend::cpu(options))?
            }
        };
        let replay = self.replay.insert(replay);
        if replay.universe().generation() < gap.start {
            return replay.advance_to(&gap.start, budget);
        }
        series.insert(Count::of(replay.universe())?);
        gap.start += 1;
        self.gaps.pop_front_if(|gap: &mut Range<Big>| gap.is_empty());
        Ok(())
    }
}

/// The runs of generations with no count, from the first on, as far as they are affordable.
fn cheap_gaps(explorer: &Explorer, series: &CountSeries) -> VecDeque<Range<Big>> {
    let cost = u64::from(explorer.universe().world().rule.cost());
    let (mut generations_left, mut work_left) = (MOST_GENERATIONS.min(series.room()), MOST_WORK);
    let mut gaps: VecDeque<Range<Big>> = VecDeque::new();
    let (mut next, mut most_cells): (Big, u64) = (explorer.start().clone(), 1);
    for count in series.iter() {
        // A replay may have to come through any of the generations so far.
        most_cells = most_cells.max(cells_to_step(count));
        let work_each = most_cells.saturating_mul(cost);
        if work_each > MOST_WORK_A_GENERATION {
            break;
        }
        if next < count.generation {
            let checkpoint = explorer.replay_start(&next);
            let from =
                gaps.back().map_or(checkpoint, |last: &Range<Big>| checkpoint.max(&last.end));
            let missing = (&count.generation - &next).saturating_u64();
            let work = (&count.generation - from).saturating_u64().saturating_mul(work_each);
            if missing <= generations_left && work <= work_left {
                generations_left -= missing;
                work_left -= work;
                gaps.push_back(next..count.generation.clone());
            }
        }
        next = &count.generation + 1;
    }
    gaps
}
