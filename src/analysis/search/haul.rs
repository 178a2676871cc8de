//! What a search has found. Hauls of different soups add up to the same, in any order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::analysis::census::Object;
use crate::analysis::runner::{CutOff, Settled};

/// How many sample soups are kept of each thing, and how many of the longest-lived are told.
pub const SAMPLES: usize = 10;

/// How many soups are run again for their exact lifespans.
const CANDIDATES: usize = 3 * SAMPLES;

/// How often something was seen, and the first few soups that had it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Samples {
    pub count: u64,
    pub soups: Vec<u64>,
}

impl Samples {
    /// Soups come in their order.
    pub fn note(&mut self, soup: u64) {
        self.count += 1;
        if self.soups.len() < SAMPLES && self.soups.last() != Some(&soup) {
            self.soups.push(soup);
        }
    }

    fn add(&mut self, more: Self) {
        self.count = self.count.saturating_add(more.count);
        self.soups.extend(more.soups);
        self.soups.sort_unstable();
        self.soups.dedup();
        self.soups.truncate(SAMPLES);
    }
}

/// A soup that may be among the longest-lived.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub soup: u64,
    /// Its lifespan to within a beat, by which candidates are chosen.
    pub about: u64,
    pub lifespan: u64,
    /// While `lifespan` has yet to be worked out.
    #[serde(skip)]
    pub settled: Option<Settled>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Found {
    #[serde(flatten)]
    pub object: Object,
    #[serde(flatten)]
    pub seen: Samples,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Haul {
    /// The soups that it is of, in order. No two ranges touch.
    pub searched: Vec<Range<u64>>,
    /// In the order of their apgcodes.
    objects: Vec<Found>,
    pub cut_off: BTreeMap<CutOff, Samples>,
    pub longest_lived: Vec<Candidate>,
}

impl Haul {
    pub fn soups(&self) -> u64 {
        self.searched.iter().map(|range| range.end - range.start).sum()
    }

    /// The commonest first.
    pub fn objects(&self) -> Vec<&Found> {
        let mut objects: Vec<&Found> = self.objects.iter().collect();
        objects.sort_by_key(|found| Reverse(found.seen.count));
        objects
    }

    /// Soups and their lifespans, the longest first.
    pub fn lifespans(&self) -> Vec<(u64, u64)> {
        let mut soups: Vec<(u64, u64)> =
            self.longest_lived.iter().map(|it| (it.soup, it.lifespan)).collect();
        soups.sort_by_key(|&(soup, lifespan)| (Reverse(lifespan), soup));
        soups.truncate(SAMPLES);
        soups
    }

    /// The parts of `soups` that it is not of.
    pub fn lacks(&self, soups: Range<u64>) -> Vec<Range<u64>> {
        let starts = [0].into_iter().chain(self.searched.iter().map(|range| range.end));
        let ends = self.searched.iter().map(|range| range.start).chain([u64::MAX]);
        let parts = starts.zip(ends).map(|(start, end)| start.max(soups.start)..end.min(soups.end));
        parts.filter(|part| !part.is_empty()).collect()
    }

    /// The soups between its first and its last that it is not of.
    pub fn gaps(&self) -> Vec<Range<u64>> {
        self.searched.array_windows().map(|[before, after]| before.end..after.start).collect()
    }

    /// The first soups that both are of.
    pub fn overlap(&self, other: &Self) -> Option<Range<u64>> {
        let pairs =
            self.searched.iter().flat_map(|own| other.searched.iter().map(move |it| (own, it)));
        pairs.map(|(a, b)| a.start.max(b.start)..a.end.min(b.end)).find(|both| !both.is_empty())
    }

    /// Engines that differ may share a code, so each is described as it was in its first soup.
    pub fn add_object(&mut self, object: &Object, seen: Samples) {
        match self.objects.binary_search_by(|found| found.object.apgcode.cmp(&object.apgcode)) {
            Err(place) => self.objects.insert(place, Found { object: object.clone(), seen }),
            Ok(place) => {
                let known = &mut self.objects[place];
                if seen.soups.first() < known.seen.soups.first() {
                    known.object = object.clone();
                }
                known.seen.add(seen);
            }
        }
    }

    /// `other` is of other soups.
    pub fn add(&mut self, other: Self) {
        self.searched.extend(other.searched.into_iter().filter(|range| !range.is_empty()));
        self.searched.sort_unstable_by_key(|range| range.start);
        self.searched.dedup_by(|later, earlier| {
            let touches = later.start == earlier.end;
            earlier.end = if touches { later.end } else { earlier.end };
            touches
        });
        other.objects.into_iter().for_each(|found| self.add_object(&found.object, found.seen));
        for (cause, samples) in other.cut_off {
            self.cut_off.entry(cause).or_default().add(samples);
        }
        self.longest_lived.extend(other.longest_lived);
        self.longest_lived.sort_unstable_by_key(|it| (Reverse(it.about), it.soup));
        self.longest_lived.truncate(CANDIDATES);
    }

    /// Whether it is as a search leaves it, in all that adding to it or printing it relies on.
    pub fn is_sound(&self) -> bool {
        let codes = self.objects.array_windows().all(|[a, b]| a.object.apgcode < b.object.apgcode);
        let ranges = self.searched.iter().all(|range| !range.is_empty())
            && self.searched.array_windows().all(|[a, b]| a.end < b.start);
        codes && ranges && self.objects.iter().all(|found| found.object.is_sound())
    }
}
