//! Counts the objects of a board.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::growth::{Cluster, TestBed, clusters};
use super::object::Object;
use super::sorter::{LONGEST_PERIOD, Sorter};
use super::windows::{SIDE, Scope, Window};
use crate::analysis::plane::{PlainRule, Plane, bounds};
use crate::engine::cpu::Threads;
use crate::error::Result;
use crate::progress::Progress;
use crate::space::{Axis, Rect};

/// The longest side of an object, on a board that takes more than one window.
const LARGEST: u32 = 128;

/// How many there are of something, and the bounding boxes of the first so many, in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sightings {
    pub count: u64,
    pub places: Vec<Rect>,
}

impl Sightings {
    pub fn add(&mut self, more: Self, most_places: usize) {
        self.count += more.count;
        self.places.extend(more.places.into_iter().take(most_places - self.places.len()));
    }

    pub fn sort(&mut self) {
        self.places.sort_unstable_by_key(|place| (place.corner(), place.bottom, place.right));
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub object: Arc<Object>,
    pub sightings: Sightings,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// The commonest first.
    pub entries: Vec<Entry>,
    /// The cells that are in no object, and patches of them.
    pub unsettled: Sightings,
}

impl Census {
    /// Counts the objects that have a cell in `scope`, and keeps so many places of each.
    pub fn take(
        scope: Scope,
        most_places: usize,
        threads: &Threads,
        progress: &Progress,
    ) -> Result<Self> {
        let rule = PlainRule::of(&scope.world.rule)?;
        let (cores, margin, largest) = match lone_core(scope)? {
            Some(core) => (vec![core], 0, SIDE),
            None => (scope.cores()?, 2 * LARGEST, LARGEST),
        };
        let is_whole_board =
            margin == 0 || cores.len() == 1 && scope.within.holds(scope.world.topology.rect());
        let mut entries: HashMap<String, Entry> = HashMap::new();
        let mut unsettled = Sightings::default();
        scope.scan(
            (&cores, margin),
            (threads, progress),
            || (Plane::new(rule), Sorter::new(rule), TestBed::new(rule)),
            |(plane, sorter, bed), window| {
                plane.load_dense(&window.cells, Some(window.bounds()));
                sorter.begin(plane, window.core.grown(largest), largest);
                sorter.sort_all(plane, is_whole_board, progress)?;
                let engines = count_engines(plane, sorter, bed, window, progress)?;
                let mut census = count_window(plane, sorter, window);
                census.entries.extend(engines);
                Ok(census)
            },
            |part| {
                unsettled.add(part.unsettled, most_places);
                for Entry { object, sightings } in part.entries {
                    let entry = entries.entry(object.apgcode.clone());
                    let entry = entry.or_insert(Entry { object, sightings: Sightings::default() });
                    entry.sightings.add(sightings, most_places);
                }
            },
        )?;
        let mut entries: Vec<Entry> = entries.into_values().collect();
        entries.sort_by_cached_key(|e| (u64::MAX - e.sightings.count, e.object.apgcode.clone()));
        for entry in &mut entries {
            entry.sightings.sort();
        }
        unsettled.sort();
        Ok(Self { entries, unsettled })
    }

    /// How many objects there are of all kinds.
    pub fn total(&self) -> u64 {
        self.entries.iter().map(|entry| entry.sightings.count).sum()
    }
}

/// The board's bounding box, if all of it is asked about and one window with no margin holds it.
fn lone_core(scope: Scope) -> Result<Option<Rect>> {
    let topology = scope.world.topology;
    let past_edge = |axis: Axis| topology.locate(topology.rect().with_range(axis, -1..0).corner());
    let has_seam = |axis: Axis| topology.side(axis).is_some() && past_edge(axis).is_some();
    if Axis::BOTH.into_iter().any(has_seam) {
        return Ok(None);
    }
    let fits = |&rect: &Rect| rect.width().max(rect.height()) <= SIDE.into();
    Ok(scope.cells.bounding_box()?.filter(fits).filter(|&rect| scope.within.holds(rect)))
}

/// The guns, puffers and rakes in the core of a window, if little else is unsettled there.
fn count_engines(
    plane: &Plane,
    sorter: &mut Sorter,
    bed: &mut TestBed,
    window: &Window,
    progress: &Progress,
) -> Result<Vec<Entry>> {
    const MOST_CLUSTERS: usize = 8;
    const SPANS: [usize; 3] = [360, 1200, 3 * LONGEST_PERIOD as usize];
    const MOST_WORK: u64 = 1 << 17;
    let mut entries = Vec::new();
    for Cluster { loose, around } in clusters(plane, sorter, MOST_CLUSTERS) {
        let engine = bed.engine(&[&loose[..], &around].concat(), &SPANS, MOST_WORK, progress)?;
        let Some(engine) = engine.filter(|engine| engine.moves_by.is_some()) else { continue };
        sorter.account_for(plane, &loose);
        let rect = bounds(&loose);
        if window.owns(rect, loose.into_iter()) {
            let sightings = Sightings { count: 1, places: vec![window.place(rect)] };
            entries.push(Entry { object: engine.object.into(), sightings });
        }
    }
    Ok(entries)
}

/// What the `sorter` has found in the core of a window.
fn count_window(plane: &Plane, sorter: &Sorter, window: &Window) -> Census {
    let mut by_object: BTreeMap<usize, Sightings> = BTreeMap::new();
    for &placed in &sorter.found {
        let form = sorter.classifier.form(placed.form);
        let rect = form.bounds + placed.at;
        if window.owns(rect, sorter.cells_of(placed)) {
            let sightings = by_object.entry(form.object).or_default();
            sightings.count += 1;
            sightings.places.push(window.place(rect));
        }
    }
    let entry = |(object, mut sightings): (usize, Sightings)| {
        sightings.sort();
        Entry { object: Arc::clone(sorter.classifier.object(object)), sightings }
    };
    let mut unsettled = Sightings::default();
    for (rect, cells) in sorter.loose_patches(plane, window.core) {
        unsettled.count += cells;
        unsettled.places.push(window.place(rect));
    }
    Census { entries: by_object.into_iter().map(entry).collect(), unsettled }
}
