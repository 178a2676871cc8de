//! Decides which tiles a pass must step.
//!
//! A pass is a function of the board. If it left some cells as they were, it will do so again for
//! as long as nothing near them changes; and both textures hold those cells, so they need not even
//! be copied. That is true of any rule, and of any period that divides the pass's length.
//!
//! A watch finds what the last pass changed. Change spreads by at most the rule's reach a generation,
//! so the tiles near it are all that the same pass needs for some generations: a lease.
//! What is learned of one kernel says nothing of another, so each has its own set of tiles, and
//! whatever changes the board adds to all of them.
//!
//! So that the device need not wait for the report, a lease is watched a *lead* before it ends:
//!
//! ```text
//!  watch                            watch
//!    |<--------------- grain.lease --------------->|
//!    |<--- lead --->|<---- the lease ---|-- lead -->|
//! ```

use std::collections::HashMap;

use super::shape::{Grain, Shape};
use super::tiles::{GpuTileGrid, TileSet};
use crate::space::{Arena, Region};

/// The most passes between watches of a board that is too lively to sleep, beyond those that
/// repay waiting for a watch.
const LONGEST_BACKOFF: u64 = 32;

/// What to do next. `None` stands for every tile.
#[derive(Debug)]
pub enum Order<'a> {
    /// `is_new` unless these are the tiles of the step before.
    Step { tiles: Option<&'a TileSet>, is_new: bool },
    /// Compare the textures.
    Watch(Option<&'a TileSet>),
    /// [`Report`](Sleep::report) what that found.
    Report,
}

/// Passes of one kernel over the same tiles.
struct Lease {
    kernel: usize,
    tiles: Option<TileSet>,
    passes: u32,
    /// Until its watch, and then until its report.
    passes_left: u32,
    is_watched: bool,
    is_new: bool,
}

pub struct Sleep {
    pub grid: GpuTileGrid,
    grain: Grain,
    /// How far a change can spread in the generations of a lease, in cells.
    reach: u32,
    /// Passes of the whole board that take much longer than a watch.
    least_backoff: u64,
    /// For each kernel whose passes have been watched, the tiles of its next lease.
    awake: HashMap<usize, TileSet>,
    lease: Option<Lease>,
    /// Tiles near an edit since the last report. A watch cannot see an edit that undoes a pass.
    edited: TileSet,
    /// Passes still to be made unwatched, and how many to add the next time that a watch is in vain.
    unwatched: u64,
    backoff: u64,
}

/// The cell updates that the device could make while the processor deals with a watch of `tiles`.
fn watch_updates(grain: Grain, tiles: u64) -> u64 {
    /// So many tiles take the processor about as long as waiting for the device does.
    const TILES_IN_A_WAIT: u64 = 1 << 13;
    grain.watch_updates + grain.watch_updates / TILES_IN_A_WAIT * tiles
}

impl Sleep {
    /// `None` for a board that takes less time to step than to watch, or that chance may change.
    pub fn new(arena: &Arena, shape: Shape) -> Option<Self> {
        let (grid, grain) = (GpuTileGrid::new(arena, shape), shape.grain);
        let passes_for = |tiles: u32| {
            32 * watch_updates(grain, tiles.into()) / (arena.size.area() * u64::from(shape.depth))
        };
        let sleep = Self {
            grid,
            grain,
            reach: grain.lease * arena.rule.reach(),
            least_backoff: passes_for(grid.len()),
            awake: HashMap::new(),
            lease: None,
            edited: grid.empty_set(),
            // Without a soup a huge board is most likely empty, so its first watch comes early.
            unwatched: passes_for(0),
            backoff: 2,
        };
        (sleep.pays(0) && !arena.rule.has_chance()).then_some(sleep)
    }

    /// Whether a lease of so many tiles beats stepping them all. A low tile has more rows to warm
    /// up for its size, and it is watched as well.
    fn pays(&self, tiles: u64) -> bool {
        let updates = u64::from(self.grid.tile[0] * self.grid.tile[1] * self.grain.lease);
        let leased = 3 * tiles * updates / 2 + watch_updates(self.grain, tiles);
        leased < u64::from(self.grid.len()) * updates
    }

    /// Steps every tile for a while, without watching. There must be no lease.
    pub fn back_off(&mut self) {
        self.awake.clear();
        self.unwatched = self.least_backoff + self.backoff;
        self.backoff = (2 * self.backoff).min(LONGEST_BACKOFF);
    }

    /// What must come next, if the next pass is `generations` long and by kernel number `kernel`.
    pub fn next(&mut self, kernel: usize, generations: u32) -> Order<'_> {
        if self.unwatched > 0 {
            self.unwatched -= 1;
            return Order::Step { tiles: None, is_new: false };
        }
        if self.lease.is_none() {
            let tiles = self.awake.remove(&kernel).filter(|tiles| self.pays(tiles.len()));
            let unwatched = self.grain.lease - 2 * self.grain.lead;
            let passes_left = if tiles.is_some() { unwatched / generations } else { 1 };
            if tiles.is_some() {
                self.backoff = 2;
            }
            self.lease = Some(Lease {
                kernel,
                tiles,
                passes: 0,
                passes_left,
                is_watched: false,
                is_new: true,
            });
        }
        let lease = self.lease.as_mut().expect("it has just been made");
        if lease.kernel != kernel || lease.passes_left == 0 {
            if std::mem::replace(&mut lease.is_watched, true) {
                return Order::Report;
            }
            // A pass over every tile takes longer than a report does.
            let most = if lease.tiles.is_some() { u32::MAX } else { 1 };
            let lead = (self.grain.lead / generations).min(most);
            lease.passes_left = if lease.kernel == kernel { lead } else { 0 };
            return Order::Watch(lease.tiles.as_ref());
        }
        lease.passes += 1;
        lease.passes_left -= 1;
        Order::Step { tiles: lease.tiles.as_ref(), is_new: std::mem::take(&mut lease.is_new) }
    }

    /// Whether nothing more can be done without the report.
    pub fn needs_report(&self) -> bool {
        self.lease.as_ref().is_some_and(|lease| lease.is_watched && lease.passes_left == 0)
    }

    /// Ends the lease, given boxes around all that its last pass before the watch changed.
    pub fn report(&mut self, changes: &[Region]) {
        let lease = self.lease.take().expect("only a lease is watched");
        let mut tiles = std::mem::replace(&mut self.edited, self.grid.empty_set());
        let is_lively = !self.pays(changes.len() as u64);
        for &region in changes.iter().filter(|_| !is_lively) {
            self.grid.add_near(&mut tiles, region, self.reach);
        }
        if is_lively || !self.pays(tiles.len()) {
            return self.back_off();
        }
        if lease.passes > 1 && !self.awake.is_empty() {
            // The other passes' changes went unseen. They lie within the lease, or if that is the
            // whole board, they came after the watch and lie near what it saw.
            self.wake(&self.near(lease.tiles.as_ref().unwrap_or(&tiles)));
        } else {
            self.wake(&tiles);
        }
        self.awake.insert(lease.kernel, tiles);
    }

    fn near(&self, tiles: &TileSet) -> TileSet {
        let mut near = self.grid.empty_set();
        for tile in tiles.iter() {
            self.grid.add_near(&mut near, self.grid.region(tile), self.reach);
        }
        near
    }

    fn wake(&mut self, tiles: &TileSet) {
        self.awake.values_mut().for_each(|awake| awake.add(tiles));
    }

    /// Call when `region` of the front textures is written.
    pub fn edit(&mut self, region: Region) {
        let mut leased = None;
        if let Some(lease) = &mut self.lease {
            lease.is_new = true;
            leased = lease.tiles.as_mut();
        }
        for tiles in self.awake.values_mut().chain(leased).chain([&mut self.edited]) {
            self.grid.add_near(tiles, region, self.reach);
        }
    }

    /// Call when a pass is given up halfway, which leaves nothing to compare with.
    pub fn abandon(&mut self) {
        match self.lease.take() {
            Some(Lease { kernel, tiles: Some(tiles), .. }) => {
                let near = self.near(&tiles);
                self.wake(&near);
                self.awake.insert(kernel, near);
            }
            _ => self.awake.clear(),
        }
    }
}
