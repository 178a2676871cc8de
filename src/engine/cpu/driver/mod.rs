//! The processor's driver: it owns tiles, halos, edges, sleep and threads, for any rule that brings a
//! kernel. `docs/internals/cpu.md` has the design.

mod batch;
mod job;
mod pass;
mod phases;
mod places;
mod sheet;
mod sheets;
mod sleep;
mod store;
mod survey;
mod task;
#[cfg(test)]
mod tests;
mod tiles;
mod window;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use pass::Pass;
use phases::Phases;
use sheet::Sheet;
use sheets::Sheets;
use sleep::Sleep;
use store::SheetStore;
use survey::Density;
use tiles::{Part, TILE};

use super::Threads;
use crate::engine::cpu::vector::{Aligned, Path};
use crate::engine::{Engine, debug_assert_alike};
use crate::error::Result;
use crate::rule::Rule;
use crate::space::tile_hash::TileHash;
use crate::space::{Arena, Cells, Region, Soup, Source, memory};

/// One thread does this many updates of Life's cells, or reads this many cells, in about the
/// time that it takes to wake another.
const WORTH_SHARING: u64 = 4_000_000;

/// How the kernels that [`Engine::prepare`] makes for `rule` come about.
pub fn kernel_names(rule: &Rule, path: Path) -> String {
    let mut phases = Phases::new(rule, path);
    phases.make_kernels();
    Vec::from_iter(phases.names().collect::<BTreeSet<&str>>()).join(" and ")
}

pub struct CpuDriver {
    threads: Threads,
    path: Path,
    sleeps: bool,
    /// [`WORTH_SHARING`], except in tests.
    worth_sharing: u64,
    generation: u64,
    store: SheetStore,
    /// The copy of the board that a pass writes to.
    other: Sheets,
    sleep: Sleep,
    /// Whether the next pass must step even empty space, as after a change to a rule with `B0`.
    space_is_awake: bool,
    phases: Phases,
    unfinished: Option<Pass>,
    /// One for each thread.
    scratches: Vec<Aligned>,
}

impl CpuDriver {
    pub fn new(threads: Threads, path: Path, sleeps: bool, arena: Arena) -> Result<Self> {
        let store = SheetStore::new(arena);
        let mut engine = Self {
            path,
            sleeps,
            worth_sharing: WORTH_SHARING,
            generation: 0,
            other: Sheets::new(store.grid.blocks()),
            sleep: Sleep::new(&store.arena),
            space_is_awake: false,
            phases: Phases::new(&store.arena.rule, path),
            unfinished: None,
            scratches: (0..threads.count()).map(|_| Aligned::default()).collect(),
            threads,
            store,
        };
        if !sleeps || engine.store.arena.rule.fills_empty_space() {
            engine.check_room_when_full()?;
        }
        engine.forget_history();
        Ok(engine)
    }

    /// Refuses if there is no memory for both copies of every block.
    fn check_room_when_full(&self) -> Result<()> {
        let sheets = self.store.sheets.iter().chain(self.other.iter());
        let held: u64 = sheets.filter_map(|(_, sheet)| sheet.cells()).map(Cells::bytes).sum();
        let arena = &self.store.arena;
        memory::check(2 * SheetStore::bytes(arena) - held, || format!("a {} board", arena.size))
    }

    /// Refuses if there is no memory for so many more `sheets`.
    fn claim(&self, sheets: usize) -> Result<()> {
        if sheets == 0 {
            return Ok(());
        }
        let each = Sheet::bytes(self.store.grid.region(0).size, self.store.arena.rule.planes());
        let total = (self.store.sheets.count() + self.other.count()).max(sheets) as u64 * each;
        memory::claim(sheets as u64 * each, total, || "the populated part of the board".into())
    }

    /// Frees the other copy, so that a board that cannot be stepped still has room to be saved.
    /// The engine is then as if its cells had just been written to a new one.
    fn retreat(&mut self) {
        self.unfinished = None;
        self.other = Sheets::new(self.store.grid.blocks());
        self.sleep.clear();
        self.forget_history();
    }

    fn abandon_pass(&mut self) {
        if let Some(pass) = self.unfinished.take() {
            pass.abandon(&mut self.sleep, &mut self.other);
        }
    }

    /// Wakes all that might not repeat itself under another rule: all but empty space, and with
    /// `B0` that too.
    fn forget_history(&mut self) {
        self.abandon_pass();
        self.space_is_awake = self.store.arena.rule.fills_empty_space();
        for (block, sheet) in self.store.sheets.iter().chain(self.other.iter()) {
            self.sleep.disturb(block, sheet.occupied);
        }
    }

    /// Under chance only empty space can sleep, and not even that if chance may fill it.
    fn may_sleep(&self) -> bool {
        let rule = &self.store.arena.rule;
        self.sleeps && !(rule.has_chance() && rule.fills_empty_space())
    }

    fn is_asleep(&self) -> bool {
        self.sleep.blocks_awake() == 0 && !self.space_is_awake
    }

    /// Starts the deepest pass that `limit` allows.
    fn plan(&mut self, limit: u64) -> Result<Pass> {
        let depth = self.phases.for_pass(self.generation, limit).generations();
        let (grid, sleeps) = (self.store.grid, self.may_sleep());
        if !sleeps {
            (0..grid.blocks()).for_each(|block| self.sleep.mark_reached(block, grid.tiles(block)));
        } else if self.phases.steady_for(self.generation, depth.into()) < depth.into() {
            self.forget_history();
        }
        if self.space_is_awake {
            self.check_room_when_full()?;
            (0..grid.blocks()).for_each(|block| self.sleep.disturb(block, grid.tiles(block)));
            self.space_is_awake = false;
        }
        let pass = self.path.with(
            #[inline(always)]
            || Pass::new(depth, sleeps, grid, &mut self.sleep, &mut self.other),
        );
        if let Err(refusal) = self.claim(pass.new_sheets()) {
            pass.abandon(&mut self.sleep, &mut self.other);
            return Err(refusal);
        }
        Ok(pass)
    }

    /// Makes the other copy the board, which an odd number of `generations` have made it.
    fn turn(&mut self, generations: u64) {
        if generations % 2 == 1 {
            std::mem::swap(&mut self.store.sheets, &mut self.other);
        }
        self.generation += generations;
    }

    /// Steps until generation `end` or the deadline. Unless it is `in_pool`, it moves there as
    /// soon as a pass is worth sharing, and stays, so the threads do not doze between passes.
    fn step(&mut self, end: u64, deadline: Option<Instant>, in_pool: bool) -> Result<()> {
        while self.generation < end {
            let limit = end - self.generation;
            if self.unfinished.as_ref().is_some_and(|pass| u64::from(pass.depth) > limit) {
                self.abandon_pass();
            }
            let idle = self.sleeps && self.unfinished.is_none() && self.is_asleep();
            if idle && self.phases.steady_for(self.generation, limit) > 0 {
                self.turn(self.phases.steady_for(self.generation, limit));
            } else {
                let pass = match self.unfinished.take() {
                    Some(pass) => pass,
                    None => self.plan(limit)?,
                };
                let pass = self.unfinished.insert(pass);
                let kernels = self.phases.for_pass(self.generation, pass.depth.into());
                assert_eq!(kernels.generations(), pass.depth);
                let work = (pass.tiles * kernels.cost(&self.store.arena.rule)) as u64 * TILE.area();
                let threads = (work / self.worth_sharing).clamp(1, self.threads.count() as u64);
                if threads > 1 && !in_pool {
                    return self.threads.clone().run(|| self.step(end, deadline, true))?;
                }
                let scratches = &mut self.scratches[..threads as usize];
                pass.work(self.path, &self.store, &kernels, scratches, deadline)?;
                self.phases.note_work(work);
                self.finish_pass();
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        Ok(())
    }

    fn finish_pass(&mut self) {
        if let Some(pass) = self.unfinished.take_if(|pass| pass.is_done()) {
            let depth = pass.depth.into();
            self.path.with(
                #[inline(always)]
                || pass.finish(&mut self.sleep, &mut self.store.sheets, &mut self.other),
            );
            self.turn(depth);
        }
    }

    /// Does `work` on each of `items`, on all threads if they have that many `cells` to share.
    fn share<T: Send>(
        &self,
        cells: u64,
        items: Vec<T>,
        work: impl Fn(T) -> Result<()> + Send + Sync,
    ) -> Result<()> {
        if cells / 2 < self.worth_sharing || self.threads.count() == 1 {
            items.into_iter().try_for_each(work)
        } else {
            self.threads.run(|| items.into_par_iter().try_for_each(work))?
        }
    }
}

impl Source for CpuDriver {
    fn read(&self, region: Region) -> Result<Cells> {
        self.store.read(region)
    }

    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        survey::bounding_box(&self.store, region)
    }
}

impl Engine for CpuDriver {
    fn arena(&self) -> &Arena {
        &self.store.arena
    }

    fn set_arena(&mut self, arena: Arena) {
        debug_assert_alike(self.arena(), &arena);
        self.phases = Phases::new(&arena.rule, self.path);
        self.sleep.set_arena(&arena);
        self.store.set_arena(arena);
        self.forget_history();
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        let period = self.store.arena.rule.period();
        if generation % period != self.generation % period {
            self.forget_history();
        }
        self.generation = generation;
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        self.abandon_pass();
        let (grid, planes) = (self.store.grid, self.store.arena.rule.planes());
        let changes = |&Part { block, local, offset: [x, y] }: &Part| {
            self.store.sheets[block].inhabited(local).is_some()
                || may_have_life(cells, Region { x, y, ..local })
        };
        let parts: Vec<Part> =
            grid.parts(Region { x, y, size: cells.size() }).filter(changes).collect();
        let is_new = |part: &&Part| self.store.sheets[part.block].cells().is_none();
        self.claim(parts.iter().filter(is_new).count())?;

        // All memory is found before any cell changes, so a refusal leaves the board as it was.
        let sheets = &mut self.store.sheets;
        let opened = parts.iter().try_for_each(|&Part { block, .. }| {
            sheets.entry(block).open(grid.region(block).size, planes).map(drop)
        });
        for Part { block, local, offset } in parts {
            if opened.is_ok() {
                self.sleep.disturb(block, sheets.entry(block).write(local, cells, offset));
            }
            if sheets[block].occupied.is_empty() {
                sheets.free(block);
            }
        }
        opened
    }

    fn fill_with_soup(&mut self, soup: Soup) -> Result<()> {
        self.abandon_pass();
        self.check_room_when_full()?;
        let mut sheets = std::mem::replace(&mut self.store.sheets, Sheets::new(0));
        for block in 0..self.store.grid.blocks() {
            sheets.entry(block);
        }
        let SheetStore { arena, grid, .. } = &self.store;
        let filled =
            self.share(arena.size.area(), sheets.iter_mut().collect(), |(block, sheet)| {
                let home = grid.region(block);
                let mut cells = match soup.is_mixed() {
                    true => arena.soup(soup, home)?,
                    false => self.path.with(
                        #[inline(always)]
                        || soup.words(home),
                    )?,
                };
                arena.clip(&mut cells, home.x, home.y);
                sheet.open(home.size, arena.rule.planes())?;
                sheet.write(home.size.region(), &cells, [0, 0]);
                Ok(())
            });
        self.store.sheets = sheets;
        let grid = self.store.grid;
        (0..grid.blocks()).for_each(|block| self.sleep.disturb(block, grid.tiles(block)));
        filled
    }

    /// Makes the kernels, and has the system supply the other copy's memory where there is life.
    fn prepare(&mut self, _generations: u64) -> Result<()> {
        self.abandon_pass();
        let lacks_copy = |&block: &usize| self.other[block].cells().is_none();
        let blocks: Vec<usize> =
            self.store.sheets.iter().map(|(block, _)| block).filter(lacks_copy).collect();
        for &block in &blocks {
            self.other.entry(block);
        }
        self.claim(blocks.len())?;
        let mut other = std::mem::replace(&mut self.other, Sheets::new(0));
        let SheetStore { arena, grid, sheets, .. } = &self.store;
        self.phases.make_kernels();
        let missing: Vec<_> = other
            .iter_mut()
            .filter(|(block, other)| other.cells().is_none() && sheets[*block].cells().is_some())
            .collect();
        let opened =
            self.share(missing.len() as u64 * tiles::BLOCK.area(), missing, |(block, sheet)| {
                let cells = sheet.open(grid.region(block).size, arena.rule.planes())?;
                std::hint::black_box(cells.words_mut()).fill(0);
                Ok(())
            });
        self.other = other;
        opened
    }

    fn occupied(&self) -> Result<Vec<Region>> {
        Ok(survey::occupied(&self.store))
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let first = self.generation;
        let deadline = Instant::now().checked_add(budget);
        let mut step = || {
            self.step(first.saturating_add(limit), deadline, false).inspect_err(|_| self.retreat())
        };
        // Blocks that were cleared take memory until they sleep, and a retreat forgets them.
        step().or_else(|_| step())?;
        Ok(self.generation - first)
    }

    fn population(&self) -> Result<u64> {
        let kind = self.store.arena.rule.kind();
        let sheets = || self.store.sheets.iter().map(|(_, sheet)| sheet);
        let uncounted: Vec<_> = sheets().filter(|sheet| !sheet.is_counted()).collect();
        self.share(uncounted.len() as u64 * tiles::BLOCK.area() / 4, uncounted, |sheet| {
            sheet.population(kind, self.path);
            Ok(())
        })?;
        Ok(sheets().map(|sheet| u64::from(sheet.population(kind, self.path))).sum())
    }

    fn tile_hashes(&self, tiles: Region) -> Result<Vec<TileHash>> {
        let parts = self.store.held_parts(tiles);
        let mut hashes = vec![Vec::new(); parts.len()];
        let cells = parts.len() as u64 * tiles::BLOCK.area();
        self.share(cells, parts.iter().zip(&mut hashes).collect(), |(part, hashes)| {
            *hashes = survey::tile_hashes(&self.store, self.path, part)?;
            Ok(())
        })?;
        Ok(hashes.concat())
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        let mut picture = memory::zeroed(blocks.size.area(), || "a picture".into())?;
        let (Region { x, y, size }, store) = (blocks, &self.store);
        let cells = Region::new(x << level, y << level, size.width << level, size.height << level);
        if let Some(region) = cells.intersection(store.arena.size.region()) {
            let density = Density { store, path: self.path, level, width: size.width as usize };
            let parts = store.held_parts(region);
            let area = parts.iter().map(|part| part.local.size.area()).sum();
            self.share(area, density.bands(&parts, &mut picture), |(band, picture)| {
                density.fill(band, picture);
                Ok(())
            })?;
        }
        Ok(picture)
    }
}

/// False only if `region` is all dead.
fn may_have_life(cells: &Cells, region: Region) -> bool {
    let words = (region.x / 64) as usize..region.right().div_ceil(64) as usize;
    (region.y..region.bottom()).any(|y| {
        (0..cells.planes())
            .any(|plane| cells.row(plane, y)[words.clone()].iter().fold(0, |a, b| a | b) != 0)
    })
}
