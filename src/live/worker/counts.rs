//! Counts the board's population, and keeps the counts so far.

use std::sync::Arc;

use super::version::Version;
use crate::error::Result;
use crate::live::clocks::Throttle;
use crate::live::status::Count;
use crate::space::{CellMap, Size};
use crate::universe::explorer::Explorer;

const MOST_COUNTS: usize = 4096;

#[derive(Default)]
pub struct Counts {
    /// In order of generation.
    pub series: Arc<Vec<Count>>,
    pub population: Option<u64>,
    counted: Option<Version>,
    /// It covers all that is done along with a count.
    pub throttle: Throttle,
}

impl Counts {
    pub fn is_stale(&self, explorer: &Explorer) -> bool {
        self.counted != Some(Version::of(explorer))
    }

    /// Returns the population.
    pub fn count(&mut self, explorer: &Explorer) -> Result<u64> {
        let universe = explorer.universe();
        self.counted = Some(Version::of(explorer));
        let count = Count {
            generation: universe.generation(),
            population: universe.population()?,
            area: universe.world().topology.size().map(Size::area),
            tally: universe.tally()?,
        };
        self.population = Some(count.population);
        self.record(count, explorer.reached());
        Ok(count.population)
    }

    /// Counts past `reached` are of a future that an edit has since replaced.
    fn record(&mut self, count: Count, reached: u64) {
        let series = Arc::make_mut(&mut self.series);
        series
            .retain(|old: &Count| old.generation <= reached && old.generation != count.generation);
        let place = series.partition_point(|old: &Count| old.generation < count.generation);
        series.insert(place, count);
        if series.len() > MOST_COUNTS {
            *series = series.iter().copied().step_by(2).collect();
        }
    }
}
