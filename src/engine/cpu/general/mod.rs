//! The engine of rule tables, Larger than Life and rules with marks: sparse tiles, of which only the
//! parts near a change are stepped. A family brings a kernel, which steps a window of cells.

mod counting;
mod history;
pub mod kernel;
mod lines;
mod lookup;
mod plan;
mod store;
mod tally;
pub mod window;
mod words;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use kernel::Kernel;
use rayon::prelude::*;
use store::{Key, Store, within};
use window::Window;

use super::Threads;
use super::vector::Path;
use crate::engine::{Engine, debug_assert_alike, occupancy};
use crate::error::Result;
use crate::space::{Arena, Cells, Point, Rect, Region, Source, memory};

/// Waking the threads takes as long as stepping this many of Life's cells.
const WORTH_THREADS: u64 = 1 << 23;

/// A part of a tile that is to be stepped.
struct Job {
    key: Key,
    part: Region,
    /// Its cells afterwards, and the box of those that changed in the last generation.
    outcome: Option<(Cells, Option<Region>)>,
}

/// Some generations of the board. Nothing shows of them until all the jobs are done.
struct Pass {
    generations: u32,
    jobs: Vec<Job>,
}

pub struct GeneralEngine {
    store: Store,
    kernel: Kernel,
    generation: u64,
    sleep: bool,
    /// They hold every cell that changed in the last generation, or has been written since.
    changed: Vec<Region>,
    unfinished: Option<Pass>,
    path: Path,
    threads: Threads,
    windows: Vec<Window>,
}

impl GeneralEngine {
    pub fn new(threads: Threads, path: Path, sleep: bool, arena: Arena) -> Self {
        let kernel = Kernel::of(&arena.rule);
        let tile = kernel.tile(arena.rule.reach());
        let mut engine = Self {
            store: Store::new(arena, tile),
            kernel,
            generation: 0,
            sleep,
            changed: Vec::new(),
            unfinished: None,
            path,
            windows: (0..threads.count()).map(|_| Window::default()).collect(),
            threads,
        };
        engine.wake();
        engine
    }

    /// Forgets what has settled.
    fn wake(&mut self) {
        let arena = &self.store.arena;
        self.unfinished = None;
        self.changed = if arena.rule.fills_empty_space() {
            vec![arena.size.region()]
        } else {
            self.store.occupied()
        };
    }

    /// Lists the parts of tiles that can change in `generations`.
    fn plan(&self, generations: u32) -> Result<Pass> {
        let arena = &self.store.arena;
        let whole = [arena.size.region()];
        let spread = generations * arena.rule.reach();
        let mut parts: BTreeMap<Key, Region> = BTreeMap::new();
        for &region in if self.sleep { &self.changed[..] } else { &whole } {
            for (near, shift) in arena.topology().locate_rect(Rect::from(region).grown(spread)) {
                for (key, part) in self.store.parts((near + shift).region_from(Point::ORIGIN)) {
                    parts.entry(key).and_modify(|known| *known = known.union(part)).or_insert(part);
                }
            }
        }
        let job = |(key, part): (Key, Region)| {
            let from_a_word = part.union(Region::new(part.x / 64 * 64, part.y, 1, 1));
            Job { key, part: from_a_word, outcome: None }
        };
        let jobs: Vec<Job> = parts.into_iter().map(job).collect();
        let bytes = area(&jobs) / 8 * u64::from(arena.rule.planes());
        memory::check(bytes, || format!("the next generation of a {} board", arena.size))?;
        Ok(Pass { generations, jobs })
    }

    /// Does at least one more job of `pass`, and carries on until `is_late`.
    fn work(&mut self, pass: &mut Pass, is_late: impl Fn() -> bool + Sync) -> Result<()> {
        let Self { store, kernel, path, generation, threads, windows, .. } = self;
        let (rule, generations) = (&store.arena.rule, pass.generations);
        let work = area(&pass.jobs).saturating_mul(u64::from(generations) * u64::from(rule.cost()));
        let is_small = pass.jobs.len() == 1 || work < WORTH_THREADS;
        // With one more, a kernel may read just past what it needs.
        let halo = generations * rule.reach() + 1;
        let queue = Mutex::new(pass.jobs.iter_mut().filter(|job| job.outcome.is_none()));
        let next_job = || queue.lock().expect("no holder panics").next();
        let drain = |window: &mut Window| -> Result<()> {
            while let Some(job) = next_job() {
                window.load(store, job.part, halo);
                kernel.step(*path, window, *generation, generations as usize);
                job.outcome = Some(window.unload(job.part)?);
                if is_late() {
                    break;
                }
            }
            Ok(())
        };
        if is_small || windows.len() == 1 {
            return drain(&mut windows[0]);
        }
        threads.run(|| windows.par_iter_mut().try_for_each(drain))?
    }

    /// If memory runs out, the board stays as it was.
    fn finish(&mut self, pass: Pass) -> Result<()> {
        let outcomes: Vec<(Key, Region, (Cells, Option<Region>))> = pass
            .jobs
            .into_iter()
            .filter_map(|job| Some((job.key, job.part, job.outcome?)))
            .collect();
        for (key, _, (cells, _)) in &outcomes {
            self.store.make_room(*key, cells)?;
        }
        self.changed.clear();
        for (key, part, (cells, changed)) in outcomes {
            self.store.put(key, part, cells);
            self.changed.extend(changed);
        }
        self.generation += u64::from(pass.generations);
        Ok(())
    }
}

fn area(jobs: &[Job]) -> u64 {
    jobs.iter().map(|job| job.part.size.area()).sum()
}

impl Source for GeneralEngine {
    fn read(&self, region: Region) -> Result<Cells> {
        self.store.read(region)
    }

    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        let mut found: Option<Region> = None;
        for (place, cells) in self.store.tiles_in(region) {
            let part = place.intersection(region).expect("the tile reaches into it");
            if found.is_none_or(|found| found.union(part) != found) {
                let inner = cells.crop(within(part, place))?.bounding_box();
                let placed =
                    inner.map(|inner| Region { x: part.x + inner.x, y: part.y + inner.y, ..inner });
                found = found.into_iter().chain(placed).reduce(Region::union);
            }
        }
        Ok(found)
    }
}

impl Engine for GeneralEngine {
    fn arena(&self) -> &Arena {
        &self.store.arena
    }

    fn set_arena(&mut self, arena: Arena) {
        debug_assert_alike(self.arena(), &arena);
        if arena.rule != self.store.arena.rule {
            self.kernel = Kernel::of(&arena.rule);
        }
        self.store.arena = arena;
        self.wake();
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
        self.unfinished = None;
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        let region = Region { x, y, size: cells.size() };
        self.unfinished = None;
        let had_cells = |store: &Store, part: Region| !store.tiles_in(part).is_empty();
        let parts: Vec<(Region, bool)> = self
            .store
            .parts(region)
            .map(|(_, part)| (part, had_cells(&self.store, part)))
            .collect();
        let written = self.store.write(region, cells);
        let touched = parts.into_iter().filter(|&(part, had)| had || had_cells(&self.store, part));
        self.changed.extend(touched.map(|(part, _)| part));
        written
    }

    fn occupied(&self) -> Result<Vec<Region>> {
        Ok(occupancy::regions(self.store.occupied(), self.store.arena.size))
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let (start, first) = (Instant::now(), self.generation);
        let (end, is_late) = (first.saturating_add(limit), || start.elapsed() >= budget);
        // On a small board a deep pass would be mostly halo.
        let size = self.store.arena.size;
        let depth = self.kernel.depth().min(size.width.min(size.height).div_ceil(4));
        while self.generation < end {
            if self.sleep && self.changed.is_empty() {
                self.generation = end;
                break;
            }
            let most = (end - self.generation).min(depth.into()) as u32;
            let mut pass = match self.unfinished.take() {
                Some(pass) if pass.generations <= most => pass,
                _ => self.plan(most)?,
            };
            self.work(&mut pass, is_late)?;
            if pass.jobs.iter().all(|job| job.outcome.is_some()) {
                self.finish(pass)?;
            } else {
                self.unfinished = Some(pass);
            }
            if is_late() {
                break;
            }
        }
        Ok(self.generation - first)
    }

    fn population(&self) -> Result<u64> {
        let arena = &self.store.arena;
        let tiles = self.store.tiles_in(arena.size.region());
        Ok(tiles.iter().map(|(_, cells)| cells.population_of(arena.rule.kind())).sum())
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        let Region { x, y, size } = blocks;
        let mut counts: Vec<u32> = memory::zeroed(size.area(), || "a picture".into())?;
        let wanted = Region::new(x << level, y << level, size.width << level, size.height << level);
        let on_board = wanted.intersection(self.store.arena.size.region());
        for (place, tile) in on_board.map_or(Vec::new(), |region| self.store.tiles_in(region)) {
            let part = place.intersection(wanted).expect("the tile reaches into it");
            let cells = tile.crop(within(part, place))?.populated(self.store.arena.rule.kind())?;
            let (corner, step) = (within(part, wanted), 1 << level.min(6));
            for row in 0..part.size.height {
                let counts =
                    &mut counts[((corner.y + row) >> level) as usize * size.width as usize..];
                for (x, &word) in (corner.x..).step_by(64).zip(cells.row(0, row)) {
                    for bit in (0..64).step_by(step).take_while(|bit| word >> bit != 0) {
                        let block = word >> bit & u64::MAX >> (64 - step);
                        counts[((x + bit) >> level) as usize] += block.count_ones();
                    }
                }
            }
        }
        Ok(counts.into_iter().map(|count| (255 * count).div_ceil(1 << (2 * level)) as u8).collect())
    }

    fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        let mut samples: Vec<u64> = memory::zeroed(blocks.size.area(), || "a picture".into())?;
        let last = [blocks.right(), blocks.bottom()].map(|end| ((end - 1) << level) + 1);
        let wanted = Region::between(blocks.corner().map(|first| first << level), last);
        for (place, tile) in wanted.map_or(Vec::new(), |region| self.store.tiles_in(region)) {
            let to_blocks = |cells: [u32; 2]| cells.map(|at| at.div_ceil(1 << level));
            let own = Region::between(
                to_blocks(place.corner()),
                to_blocks([place.right(), place.bottom()]),
            );
            let Some(part) = own.and_then(|own| own.intersection(blocks)) else { continue };
            for y in part.y..part.bottom() {
                let row = &mut samples[(y - blocks.y) as usize * blocks.size.width as usize..];
                for x in part.x..part.right() {
                    row[(x - blocks.x) as usize] =
                        tile.get((x << level) - place.x, (y << level) - place.y);
                }
            }
        }
        Ok(samples)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Backend;
    use crate::engine::tests::conformance::{Rivals, cpu};
    use crate::space::strategy::random_cells;
    use crate::space::{Edges, Size};

    #[test]
    fn every_instruction_set_agrees_with_the_reference() {
        let on = |path: Path| {
            let make = move |arena| {
                Ok(Box::new(GeneralEngine::new(Threads::new(None), path, true, arena))
                    as Box<dyn Engine>)
            };
            Backend { make: std::sync::Arc::new(make), ..cpu(1, true) }
        };
        let backends: Vec<Backend> = Path::available().map(on).collect();
        for rule in [
            "LifeHistory",
            "B2-a/S12History",
            "WireWorld",
            "R3,C3,S12-22,B13-17,20",
            "R16,C2,S30000-33500,B34000-60000,NG",
        ] {
            let arena =
                Arena { size: Size::new(135, 9), rule: rule.parse().unwrap(), edges: Edges::Wrap };
            let mut rivals = Rivals::on(&backends, &arena, 1);
            rivals.write(0, 0, &random_cells(&arena, 1));
            rivals.step(2);
            rivals.agree_on_cells();
        }
    }
}
