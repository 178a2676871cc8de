//! Finds the objects on a [`Plane`].
//!
//! Each *round* steps the plane for some generations, notes every cell that is occupied on the
//! way, and gives each connected group of those to the classifier. Cells that are in no object yet
//! are *loose*. Later rounds watch for longer and join cells that are further apart, but look only
//! at groups with a loose cell. What they find replaces what was found in the same group before:
//! the blocks of a queen bee shuttle turn out to be part of it.
//!
//! Objects that [clash](super::clash) are *in doubt*, and their groups are looked at again too: a
//! toad between two pentadecathlons turns out to be one oscillator with them.

mod future;
mod thorough;

use std::collections::{HashSet, VecDeque};

pub use future::Future;

use super::clash::clashes;
use super::classifier::{Classifier, GLANCE};
use super::form::Placed;
use crate::analysis::plane::{CORE, CORE_BITS, Cell, HALO, LONGEST_STRIDE, PlainRule, Plane};
use crate::analysis::plane::{Spot, Square, bounds, is_set, state_at};
use crate::error::Result;
use crate::progress::Progress;
use crate::space::Rect;

/// The longest period that is found.
pub const LONGEST_PERIOD: u32 = 1024;

/// A group is given up once it has occupied more cells than this.
const LARGEST_GROUP: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Round {
    /// The generations that are watched, and so the longest period that is found.
    horizon: u32,
    /// Cells this close are in one group. At most [`HALO`].
    reach: i32,
}

const fn round(horizon: u32, reach: i32) -> Round {
    Round { horizon, reach }
}

/// What is common. A reach of 2 joins cells that share a neighbour.
pub const QUICK: &[Round] = &[round(GLANCE, 1), round(GLANCE, 2), round(16, 2)];

/// The rest. The wide reach is for sparks that a spaceship has left behind.
pub const SLOW: &[Round] = &[round(32, 6), round(128, 2), round(LONGEST_PERIOD, 2)];

pub struct Sorter {
    pub classifier: Classifier,
    pub found: Vec<Placed>,
    /// What its groups would take to step, as [`Plane::work`] counts it, since this was last set to 0.
    /// It is the same whatever the classifier remembers.
    pub work: u64,
    /// No object has a longer side.
    largest: u64,
    /// The plane's squares at the start.
    start: Vec<Square>,
    /// For each tile.
    loose: Vec<Square>,
    /// A cell of each object that is in doubt.
    doubted: Vec<Spot>,
    /// For each tile, the cells of this round's trace that are in no group yet.
    ungrouped: Vec<Square>,
    queue: VecDeque<Spot>,
    group: Vec<Cell>,
    /// Where the cells are that the group had at the start.
    members: Vec<Spot>,
}

/// The part of a tile's `square`, whose core lies at `core`, that is `within` a rectangle.
fn clipped(mut square: Square, core: Rect, within: Rect) -> Square {
    match core.intersection(within) {
        None => return Square::EMPTY,
        Some(part) if part == core => {}
        Some(part) => {
            let part = part - core.grown(HALO as u32).corner().offset();
            let columns = ((1 << part.width()) - 1) << part.left;
            for y in 0..64 {
                *square.row_mut(y) &=
                    if (part.top..part.bottom).contains(&y.into()) { columns } else { 0 };
            }
        }
    }
    square
}

impl Sorter {
    pub fn new(rule: PlainRule) -> Self {
        Self {
            classifier: Classifier::new(rule),
            found: Vec::new(),
            work: 0,
            largest: 0,
            start: Vec::new(),
            loose: Vec::new(),
            doubted: Vec::new(),
            ungrouped: Vec::new(),
            queue: VecDeque::new(),
            group: Vec::new(),
            members: Vec::new(),
        }
    }

    /// Starts on the objects that have a cell in `watched`, and no side longer than `largest`.
    pub fn begin(&mut self, plane: &Plane, watched: Rect, largest: u32) {
        self.classifier.forget_if_full();
        self.found.clear();
        self.doubted.clear();
        self.largest = largest.into();
        self.start.clear();
        self.start.extend_from_slice(plane.squares());
        self.loose.clear();
        let tiles = 0..plane.tiles();
        self.loose
            .extend(tiles.map(|tile| clipped(plane.occupied(tile), plane.rect(tile), watched)));
    }

    /// Goes through `rounds` until no cell is loose and no objects clash, and says whether it came
    /// to that. The plane is left as it was.
    pub fn sort(
        &mut self,
        plane: &mut Plane,
        rounds: &[Round],
        progress: &Progress,
    ) -> Result<bool> {
        for &round in rounds {
            if self.is_done(plane, progress)? {
                return Ok(true);
            }
            self.trace(plane, round.horizon, progress)?;
            self.explain_groups(plane, round, progress)?;
        }
        self.is_done(plane, progress)
    }

    fn has_loose_cells(&self) -> bool {
        !self.loose.iter().all(Square::is_empty)
    }

    fn is_done(&mut self, plane: &Plane, progress: &Progress) -> Result<bool> {
        if self.has_loose_cells() {
            return Ok(false);
        }
        self.doubt_clashes(plane, progress)?;
        Ok(self.doubted.is_empty())
    }

    fn doubt_clashes(&mut self, plane: &Plane, progress: &Progress) -> Result<()> {
        let clashing = clashes(&mut self.classifier, &self.found, 0, progress)?;
        let spot = |index: usize| plane.spot(self.first_cell(self.found[index]));
        self.doubted = clashing.into_iter().map(spot).collect();
        Ok(())
    }

    /// The cells of an object that was found, in reading order.
    pub fn cells_of(&self, placed: Placed) -> impl Iterator<Item = Cell> {
        let shape = &self.classifier.form(placed.form).shape;
        shape.cells().iter().map(move |cell| cell.shifted(placed.at))
    }

    fn first_cell(&self, placed: Placed) -> Cell {
        self.cells_of(placed).next().expect("an object has a cell")
    }

    fn moves(&self, placed: Placed) -> bool {
        self.classifier.form(placed.form).moves()
    }

    /// The loose cells with their states, unless there are more than `most`.
    pub fn loose_cells(&self, plane: &Plane, most: usize) -> Option<Vec<Cell>> {
        let mut cells = Vec::new();
        for (tile, square) in self.loose.iter().enumerate() {
            let cell = |spot: Spot| plane.cell(spot, state_at(&self.start, plane.depth(), spot));
            square.each_bit(|x, y| cells.push(cell(Spot { tile, x, y })));
            if cells.len() > most {
                return None;
            }
        }
        Some(cells)
    }

    /// Takes note that some loose `cells` have been accounted for.
    pub fn account_for(&mut self, plane: &Plane, cells: &[Cell]) {
        for Spot { tile, x, y } in cells.iter().map(|&cell| plane.spot(cell)) {
            *self.loose[tile].row_mut(y) &= !(1 << x);
        }
    }

    /// For each tile with loose cells `within` a rectangle, their bounding box and their number.
    pub fn loose_patches(&self, plane: &Plane, within: Rect) -> Vec<(Rect, u64)> {
        let mut patches = Vec::new();
        for (tile, square) in self.loose.iter().enumerate() {
            let mut cells = Vec::new();
            let part = clipped(*square, plane.rect(tile), within);
            part.each_bit(|x, y| cells.push(plane.cell(Spot { tile, x, y }, 1)));
            if !cells.is_empty() {
                patches.push((bounds(&cells), cells.len() as u64));
            }
        }
        patches
    }

    /// Notes the cells that are occupied in the next so many `generations`, and leaves the plane after them.
    fn trace_on(&mut self, plane: &mut Plane, generations: u32, progress: &Progress) -> Result<()> {
        let stride = generations.min(LONGEST_STRIDE);
        plane.begin_trace();
        for _ in 0..generations / stride {
            progress.check()?;
            plane.advance(stride);
        }
        plane.end_trace(&mut self.ungrouped);
        Ok(())
    }

    fn trace(&mut self, plane: &mut Plane, horizon: u32, progress: &Progress) -> Result<()> {
        self.trace_on(plane, horizon, progress)?;
        plane.restore(&self.start);
        Ok(())
    }

    fn explain_groups(&mut self, plane: &Plane, round: Round, progress: &Progress) -> Result<()> {
        let earlier = self.found.len();
        let mut retaken: HashSet<Cell> = HashSet::new();
        let mut explain = |sorter: &mut Self, seed: Spot| -> Result<()> {
            let is_small = sorter.gather_group(plane, seed, round.reach);
            sorter.work += u64::from(round.horizon / GLANCE) * (1 + sorter.group.len() as u64 / 16);
            let Self { classifier, group, found, members, loose, start, .. } = sorter;
            if !is_small || !classifier.explain(group, round.horizon, found)? {
                return Ok(());
            }
            for &spot in &*members {
                if earlier > 0 && !is_set(loose, spot) {
                    retaken.insert(plane.cell(spot, state_at(start, plane.depth(), spot)));
                }
                *loose[spot.tile].row_mut(spot.y) &= !(1 << spot.x);
            }
            Ok(())
        };
        for tile in 0..self.loose.len() {
            progress.check()?;
            while let Some(seed) = self.next_seed(tile) {
                explain(self, seed)?;
            }
        }
        while let Some(seed) = self.doubted.pop() {
            progress.check()?;
            if is_set(&self.ungrouped, seed) {
                explain(self, seed)?;
            }
        }
        if !retaken.is_empty() {
            let mut found = std::mem::take(&mut self.found);
            let later = found.split_off(earlier);
            found.retain(|&placed| !retaken.contains(&self.first_cell(placed)));
            found.extend(later);
            self.found = found;
        }
        Ok(())
    }

    /// A loose cell of this tile that is in no group yet.
    fn next_seed(&self, tile: usize) -> Option<Spot> {
        let mut seeds = self.loose[tile];
        seeds.update(&self.ungrouped[tile], |loose, ungrouped| loose & ungrouped);
        seeds.first_bit().map(|(x, y)| Spot { tile, x, y })
    }

    /// Takes the group of `seed` out of the trace. Says whether it is small enough to be kept.
    fn gather_group(&mut self, plane: &Plane, seed: Spot, reach: i32) -> bool {
        self.group.clear();
        self.members.clear();
        *self.ungrouped[seed.tile].row_mut(seed.y) &= !(1 << seed.x);
        self.queue.push_back(seed);
        let mut extent = Rect::cell(plane.cell(seed, 0).point());
        while let Some(spot) = self.queue.pop_front() {
            if self.group.len() <= LARGEST_GROUP {
                let cell = plane.cell(spot, state_at(&self.start, plane.depth(), spot));
                self.group.push(cell);
                if cell.state != 0 {
                    self.members.push(spot);
                    extent = extent.union(Rect::cell(cell.point()));
                }
            }
            let near: u64 = ((2 << (2 * reach)) - 1) << (spot.x - reach);
            self.take_near(plane, spot, 0, near, reach);
            if near & !CORE_BITS != 0 {
                let (dx, near) = if spot.x < 32 { (-1, near << CORE) } else { (1, near >> CORE) };
                self.take_near(plane, spot, dx, near, reach);
            }
        }
        self.group.len() <= LARGEST_GROUP && extent.width().max(extent.height()) <= self.largest
    }

    /// Queues the ungrouped cells in the rows near `spot`, and in `columns` of the tiles `dx` across.
    #[inline(always)]
    fn take_near(&mut self, plane: &Plane, spot: Spot, dx: i32, columns: u64, reach: i32) {
        for y in spot.y - reach..=spot.y + reach {
            let dy = i32::from(y >= HALO + CORE) - i32::from(y < HALO);
            let (tile, y) = (plane.beside(spot.tile, dx, dy), y - dy * CORE);
            let row = self.ungrouped[tile].row_mut(y);
            let mut taken = *row & columns;
            *row ^= taken;
            while taken != 0 {
                self.queue.push_back(Spot { tile, x: taken.trailing_zeros() as i32, y });
                taken &= taken - 1;
            }
        }
    }
}
