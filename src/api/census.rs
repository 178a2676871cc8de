//! The objects on a board.

use crate::analysis::census::{self, Entry, Scope};
use crate::engine::cpu::Threads;
use crate::error::Result;
use crate::progress::Progress;
use crate::space::{CellMap, Rect, World};

/// What [`Simulation::census`](super::Simulation::census) finds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Census {
    /// The commonest come first.
    pub objects: Vec<Objects>,
    /// How many cells are in no object.
    pub unsettled: u64,
}

/// Some objects of one kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Objects {
    /// How many there are.
    pub count: u64,
    /// Catagolue's code.
    pub apgcode: String,
    /// What it is called, if agar knows.
    pub name: Option<String>,
    /// Such as `still life`, `spaceship` or `gun`.
    pub class: &'static str,
    /// Its period.
    pub period: u32,
    /// Of what moves, such as `c/4 diagonal`.
    pub speed: Option<String>,
    /// What a gun, a puffer or a rake makes in a period.
    pub emits: Vec<Objects>,
    /// In a census, the x and y of the top left of the first so many.
    pub places: Vec<[i64; 2]>,
    /// In a search or a sweep, the first few soups that left one.
    pub soups: Vec<u64>,
}

impl Objects {
    pub(super) fn of(object: &census::Object, count: u64) -> Self {
        let census::Object { apgcode, name, period, speed, .. } = object.clone();
        let emits = object.emits.iter().map(|(made, count)| Self::of(made, *count)).collect();
        let (class, places, soups) = (object.class(), Vec::new(), Vec::new());
        Self { count, apgcode, name, class, period, speed, emits, places, soups }
    }
}

impl Census {
    pub(super) fn take(
        cells: &dyn CellMap,
        world: &World,
        places: usize,
        progress: &Progress,
    ) -> Result<Self> {
        let scope = Scope { cells, world, within: Rect::EVERYWHERE };
        let census = census::Census::take(scope, places, &Threads::new(None), progress)?;
        let objects = census.entries.iter().map(|Entry { object, sightings }| Objects {
            places: sightings.places.iter().map(|place| [place.left, place.top]).collect(),
            ..Objects::of(object, sightings.count)
        });
        Ok(Self { objects: objects.collect(), unsettled: census.unsettled.count })
    }
}
