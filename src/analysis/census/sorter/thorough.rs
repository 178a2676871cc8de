//! The rounds of a census, whose board need not have settled.

use std::collections::BTreeSet;

use super::{LONGEST_PERIOD, QUICK, SLOW, Sorter, round};
use crate::analysis::census::clash::{LONGEST_TOGETHER, clashes};
use crate::analysis::census::form::Placed;
use crate::analysis::census::object::lcm;
use crate::analysis::plane::{Plane, Spot, add_trace, is_set};
use crate::error::Result;
use crate::progress::Progress;

/// An object that loose cells touch within this many generations has not settled.
const DOOM: u32 = 32;

/// A small spaceship has left its place after this many generations.
const DEPARTURE: u32 = 64;

/// The longest watch is made a second time only if it took no more work, as [`Plane::work`] counts it.
const LITTLE_WORK: u64 = 1 << 13;

impl Sorter {
    /// Finds all that can be found. If the plane `is_whole_board` and has only objects, they are
    /// held to the period that all of them have together.
    pub fn sort_all(
        &mut self,
        plane: &mut Plane,
        is_whole_board: bool,
        progress: &Progress,
    ) -> Result<()> {
        let is_done =
            self.sort(plane, QUICK, progress)? || self.sort(plane, &SLOW[..2], progress)?;
        let has_ships = self.found.iter().any(|&placed| self.moves(placed));
        if !is_done || has_ships && !self.found.iter().all(|&placed| self.moves(placed)) {
            self.sort_slowest(plane, has_ships, progress)?;
        }
        let is_all_objects = is_whole_board && !self.has_loose_cells();
        let least = if is_all_objects { self.common_period() } else { 0 };
        if !is_done || has_ships {
            let mut failing = clashes(&mut self.classifier, &self.found, least, progress)?;
            let all = 0..self.found.len();
            failing
                .extend(all.filter(|&index| self.meets_an_edge(plane, self.found[index], least)));
            self.loosen(plane, &failing);
        }
        if self.has_loose_cells() {
            self.without_ships(plane, |sorter, plane| sorter.loosen_doomed(plane, progress))?;
        }
        Ok(())
    }

    fn sort_slowest(
        &mut self,
        plane: &mut Plane,
        has_ships: bool,
        progress: &Progress,
    ) -> Result<()> {
        // Over a long watch, spaceships may crash into what is being watched.
        let watch_without_ships = |sorter: &mut Self, plane: &mut Plane, horizon: u32| {
            if !has_ships || !sorter.has_loose_cells() {
                return Ok(());
            }
            sorter.without_ships(plane, |sorter, plane| {
                sorter.trace(plane, horizon, progress)?;
                sorter.explain_groups(plane, round(horizon, 2), progress)
            })
        };
        watch_without_ships(self, plane, 64)?;
        let before = plane.work();
        self.watch_longest(plane, progress)?;
        if plane.work() - before <= LITTLE_WORK {
            watch_without_ships(self, plane, LONGEST_PERIOD)?;
        }
        Ok(())
    }

    /// The longest round. It also doubts each spaceship whose place is taken again after it has
    /// left, as that may be a glider in a loop, and so part of an oscillator.
    fn watch_longest(&mut self, plane: &mut Plane, progress: &Progress) -> Result<()> {
        self.doubt_clashes(plane, progress)?;
        self.trace_on(plane, DEPARTURE, progress)?;
        let early = std::mem::take(&mut self.ungrouped);
        self.trace(plane, LONGEST_PERIOD - DEPARTURE, progress)?;
        for &placed in &self.found {
            let is_retaken = |cell| is_set(&self.ungrouped, plane.spot(cell));
            if self.moves(placed) && self.cells_of(placed).all(is_retaken) {
                self.doubted.push(plane.spot(self.first_cell(placed)));
            }
        }
        add_trace(&mut self.ungrouped, &early);
        self.explain_groups(plane, round(LONGEST_PERIOD, 2), progress)
    }

    fn common_period(&self) -> u64 {
        let periods = self.found.iter().map(|placed| self.classifier.form(placed.form).period);
        periods.fold(1, |all, period| lcm(all, period.into())).min(LONGEST_TOGETHER)
    }

    /// Whether an object is a spaceship that is stopped by a dead edge within so many `generations`.
    fn meets_an_edge(&mut self, plane: &Plane, placed: Placed, generations: u64) -> bool {
        let form = self.classifier.form(placed.form);
        let periods = generations / u64::from(form.period);
        if !form.moves() || periods < 2 {
            return false;
        }
        // The board is convex, so the last period tells.
        let by = placed.at + form.moved_in(periods - 1);
        let phases = self.classifier.phases(placed.form);
        !phases.iter().flatten().all(|cell| plane.holds_life(cell.point() + by))
    }

    fn spots_of(&self, plane: &Plane, placed: Placed) -> Vec<Spot> {
        self.cells_of(placed).map(|cell| plane.spot(cell)).collect()
    }

    /// Does `work` with the spaceships that have been found off the plane. They stay found.
    fn without_ships(
        &mut self,
        plane: &mut Plane,
        work: impl FnOnce(&mut Self, &mut Plane) -> Result<()>,
    ) -> Result<()> {
        let ships = self.found.iter().filter(|&&placed| self.moves(placed));
        let spots: Vec<Spot> = ships.flat_map(|&ship| self.spots_of(plane, ship)).collect();
        let mut rows: Vec<(usize, i32, u64)> = Vec::new();
        for Spot { tile, x, y } in spots {
            for square in tile * plane.depth()..(tile + 1) * plane.depth() {
                rows.push((square, y, self.start[square].row(y) & 1 << x));
                *self.start[square].row_mut(y) &= !(1 << x);
            }
        }
        plane.restore(&self.start);
        let outcome = work(self, plane);
        for (square, y, bit) in rows {
            *self.start[square].row_mut(y) |= bit;
        }
        plane.restore(&self.start);
        outcome
    }

    /// Gives up the objects at these places in `found`.
    fn loosen(&mut self, plane: &Plane, places: &BTreeSet<usize>) {
        for &place in places.iter().rev() {
            let placed = self.found.swap_remove(place);
            for Spot { tile, x, y } in self.spots_of(plane, placed) {
                *self.loose[tile].row_mut(y) |= 1 << x;
            }
        }
    }

    /// Gives up the objects that loose cells are about to run into, such as the blocks of a gun.
    fn loosen_doomed(&mut self, plane: &mut Plane, progress: &Progress) -> Result<()> {
        self.trace(plane, DOOM, progress)?;
        for tile in 0..self.loose.len() {
            while let Some(seed) = self.next_seed(tile) {
                self.gather_group(plane, seed, 1);
            }
        }
        let is_doomed = |&place: &usize| {
            let (placed, is_apart) =
                (self.found[place], |cell| is_set(&self.ungrouped, plane.spot(cell)));
            !self.moves(placed) && !self.cells_of(placed).all(is_apart)
        };
        let doomed: BTreeSet<usize> = (0..self.found.len()).filter(is_doomed).collect();
        self.loosen(plane, &doomed);
        Ok(())
    }
}
