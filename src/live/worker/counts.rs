//! Counts the board's population, and keeps the counts so far.

use std::sync::Arc;
use std::time::Instant;

use super::version::Version;
use crate::big::Big;
use crate::engine::Tally;
use crate::engine::gpu::survey::Measure;
use crate::error::Result;
use crate::gpu::Later;
use crate::live::clocks::Throttle;
use crate::live::series::{Count, CountSeries};
use crate::space::{BigRect, CellMap, Rect, Size, state_counts};
use crate::universe::Universe;
use crate::universe::explorer::Explorer;

enum Measuring {
    OnDevice(Later<Measure>),
    Known(Big, Option<BigRect>),
}

impl Measuring {
    fn is_ready(&self) -> bool {
        match self {
            Self::OnDevice(measure) => measure.is_ready(),
            Self::Known(..) => true,
        }
    }

    /// The population and the bounding box.
    fn wait(self) -> Result<(Big, Option<BigRect>)> {
        match self {
            Self::OnDevice(measure) => {
                let Measure { population, extent } = measure.wait()?;
                Ok((population.into(), extent.map(BigRect::from)))
            }
            Self::Known(population, bounds) => Ok((population, bounds)),
        }
    }
}

/// A count that a device may still be making.
struct Coming {
    version: Version,
    started: Instant,
    measure: Measuring,
    tally: Option<Later<Tally>>,
    states: Option<Arc<[u64]>>,
}

#[derive(Default)]
pub struct Counts {
    pub series: CountSeries,
    pub population: Option<Big>,
    /// An endless board's bounding box.
    pub bounds: Option<BigRect>,
    /// Whether each state is counted too, which reads every occupied cell.
    pub counts_states: bool,
    counted: Option<Version>,
    coming: Option<Coming>,
    /// Spaces out the counts, and all that is done along with one.
    pub throttle: Throttle,
}

impl Counts {
    pub fn is_stale(&self, explorer: &Explorer) -> bool {
        self.counted != Some(Version::of(explorer))
    }

    /// Makes the count stale, although the board has not changed.
    pub fn recount(&mut self) {
        self.counted = None;
    }

    /// Gives up waiting for a device.
    pub fn drop_pending(&mut self) {
        self.coming = None;
        self.recount();
    }

    pub fn is_under_way(&self) -> bool {
        self.coming.is_some()
    }

    /// Begins to count the board as it stands, in place of any count that is under way.
    pub fn begin(&mut self, explorer: &Explorer) -> Result<()> {
        let (universe, version, started) =
            (explorer.universe(), Version::of(explorer), Instant::now());
        self.counted = Some(version.clone());
        let measure = match universe.resident() {
            Some(resident) => Measuring::OnDevice(resident.measure(Rect::EVERYWHERE)?),
            None => {
                let is_endless = universe.world().topology.is_endless();
                let bounds = if is_endless { universe.exact_bounds()? } else { None };
                Measuring::Known(universe.exact_population()?, bounds)
            }
        };
        let (tally, states) = (universe.tally_later()?, self.states(universe)?);
        self.coming = Some(Coming { version, started, measure, tally, states });
        Ok(())
    }

    /// `None` unless they are wanted, and the board is no tree, which may be too vast to read.
    fn states(&self, universe: &Universe) -> Result<Option<Arc<[u64]>>> {
        let rule = &universe.world().rule;
        let has_states = rule.has_several_states();
        let is_wanted = self.counts_states && has_states && !universe.backend().is_hash();
        is_wanted.then(|| Ok(state_counts(universe, rule.states())?.into())).transpose()
    }

    /// Takes in the count that is under way, if it has come or one `waits`. Says when it began.
    pub fn collect(&mut self, explorer: &Explorer, waits: bool) -> Result<Option<Instant>> {
        self.coming.take_if(|coming| !coming.version.leads_to(Version::of(explorer)));
        let has_come = |coming: &mut Coming| {
            waits || coming.measure.is_ready() && coming.tally.as_ref().is_none_or(Later::is_ready)
        };
        let Some(coming) = self.coming.take_if(has_come) else { return Ok(None) };
        let (population, bounds) = coming.measure.wait()?;
        let topology = explorer.universe().world().topology;
        let count = Count {
            generation: coming.version.generation,
            population: population.clone(),
            area: topology.size().map(Size::area),
            tally: coming.tally.map(Later::wait).transpose()?,
            states: coming.states,
        };
        self.population = Some(population);
        self.bounds = bounds.filter(|_| topology.is_endless());
        self.series.insert(count);
        Ok(Some(coming.started))
    }

    /// Gives the series the generation that the board is about to leave, if it lacks that.
    pub fn add_to_series(&mut self, explorer: &Explorer) -> Result<()> {
        if !self.series.has(&explorer.generation()) {
            let universe = explorer.universe();
            self.series.insert(Count { states: self.states(universe)?, ..Count::of(universe)? });
        }
        Ok(())
    }
}
