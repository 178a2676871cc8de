//! The counts of a board's population so far.

use std::sync::Arc;

use crate::big::Big;
use crate::engine::Tally;
use crate::error::Result;
use crate::space::{CellMap, Size};
use crate::universe::Universe;

/// Over two hours of every generation, at 32 a second. Past it, the older half is thinned.
const MOST_COUNTS: usize = 1 << 18;

/// A chunk of more is cut in two.
const MOST_IN_A_CHUNK: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    pub generation: Big,
    pub population: Big,
    /// The cells of the board, unless it is endless.
    pub area: Option<u64>,
    /// Under Entropy.
    pub tally: Option<Tally>,
    /// While they are asked for, the cells in each state from 1 on.
    pub states: Option<Arc<[u64]>>,
}

impl Count {
    /// Waits for it, if the board is on a device.
    pub(super) fn of(universe: &Universe) -> Result<Self> {
        Ok(Self {
            generation: universe.generation(),
            population: universe.exact_population()?,
            area: universe.world().topology.size().map(Size::area),
            tally: universe.tally()?,
            states: None,
        })
    }
}

/// At most one count for each generation, in order. Each status has a clone, so they are kept in
/// chunks that clones share, and a new count copies only one of those.
#[derive(Clone, Default)]
pub struct CountSeries {
    /// None is empty.
    chunks: Vec<Arc<Vec<Count>>>,
}

impl CountSeries {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Count> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    pub fn len(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len()).sum()
    }

    pub fn last(&self) -> Option<&Count> {
        self.iter().next_back()
    }

    /// How many generations between the first count and the last have none.
    pub fn missing(&self) -> Big {
        let Some((first, last)) = self.iter().next().zip(self.last()) else { return Big::ZERO };
        (&last.generation - &first.generation + 1).saturating_sub(self.len() as u64)
    }

    /// How many more it takes before it is thinned.
    pub(super) fn room(&self) -> u64 {
        MOST_COUNTS.saturating_sub(self.len()) as u64
    }

    /// The chunk that has `generation`, or would get it. There must be one.
    fn chunk_for(&self, generation: &Big) -> usize {
        self.chunks.partition_point(|chunk| chunk[0].generation <= *generation).saturating_sub(1)
    }

    pub(super) fn has(&self, generation: &Big) -> bool {
        self.chunks.get(self.chunk_for(generation)).is_some_and(|chunk| {
            chunk.binary_search_by(|count: &Count| count.generation.cmp(generation)).is_ok()
        })
    }

    /// Adds `count`, in place of any other of its generation.
    pub fn insert(&mut self, count: Count) {
        let index = self.chunk_for(&count.generation);
        let Some(chunk) = self.chunks.get_mut(index).map(Arc::make_mut) else {
            return self.chunks.push(Arc::new(vec![count]));
        };
        match chunk.binary_search_by(|old: &Count| old.generation.cmp(&count.generation)) {
            Ok(place) => chunk[place] = count,
            Err(place) => chunk.insert(place, count),
        }
        if chunk.len() > MOST_IN_A_CHUNK {
            let second_half = chunk.split_off(MOST_IN_A_CHUNK / 2);
            chunk.shrink_to_fit();
            self.chunks.insert(index + 1, Arc::new(second_half));
            self.thin();
        }
    }

    fn thin(&mut self) {
        if self.len() > MOST_COUNTS {
            let older = self.iter().take(MOST_COUNTS / 2).step_by(2);
            let kept: Vec<Count> =
                older.chain(self.iter().skip(MOST_COUNTS / 2)).cloned().collect();
            self.chunks = kept.chunks(MOST_IN_A_CHUNK).map(|it| Arc::new(it.to_vec())).collect();
        }
    }

    pub(super) fn forget_from(&mut self, generation: &Big) {
        let is_kept = |count: &Count| count.generation < *generation;
        if self.last().is_some_and(|last: &Count| !is_kept(last)) {
            self.chunks.retain(|chunk| is_kept(&chunk[0]));
            if let Some(last) = self.chunks.last_mut() {
                Arc::make_mut(last).retain(is_kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn count(generation: u64, population: u64) -> Count {
        Count {
            generation: generation.into(),
            population: population.into(),
            area: None,
            tally: None,
            states: None,
        }
    }

    #[test]
    fn it_keeps_the_latest_count_of_each_generation_in_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut series, mut model) = (CountSeries::default(), BTreeMap::<u64, Count>::new());
        for turn in 0..9000 {
            let generation = rng.u64(..4000);
            assert_eq!(series.has(&generation.into()), model.contains_key(&generation));
            series.insert(count(generation, turn));
            model.insert(generation, count(generation, turn));
            if turn % 2500 == 0 {
                series.forget_from(&(generation / 2).into());
                model.retain(|&at: &u64, _| at < generation / 2);
            }
        }
        assert!(series.iter().eq(model.values()));
    }

    #[test]
    fn only_the_older_half_of_a_very_long_series_is_thinned() {
        let (mut series, most) = (CountSeries::default(), MOST_COUNTS as u64);
        (0..most).for_each(|generation: u64| series.insert(count(generation, 1)));
        assert_eq!(series.missing(), 0);
        (most..most + 600).for_each(|generation: u64| series.insert(count(generation, 1)));
        assert_eq!(series.missing(), most / 4);
        assert!((most / 2..most + 600).all(|generation: u64| series.has(&generation.into())));
    }
}
