//! Engines that go wrong or keep count, for the tests of whatever uses an engine.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::engine::{Backend, Engine};
use crate::error::{Error, Result};
use crate::gpu::testing::gpu;
use crate::space::tile_hash::TileHash;
use crate::space::{Arena, Cells, Region, Soup, Source};

/// A generation, and the cell that is flipped on reaching it.
type Fault = Option<(u64, [u32; 2])>;

fn rigged(sound: Backend, fault: Fault, moved: Arc<AtomicU64>, full_row: Option<u32>) -> Backend {
    let make = move |arena| {
        Ok(Box::new(Rigged { inner: sound.engine(arena)?, fault, moved: moved.clone(), full_row })
            as Box<dyn Engine>)
    };
    Backend::reference().making(make).named("rigged")
}

impl Backend {
    /// This backend, but with the engines that `make` makes.
    pub fn making(
        self,
        make: impl Fn(Arena) -> Result<Box<dyn Engine>> + Send + Sync + 'static,
    ) -> Self {
        Self { stand_in: Some((self.name(), Arc::new(make))), ..self }
    }

    /// Another name for a backend whose engines are [a test's own](Self::making).
    pub fn named(self, name: &'static str) -> Self {
        Self { stand_in: self.stand_in.map(|(_, make)| (name, make)), ..self }
    }
}

/// The `gpu` engine, but it flips `cell` whenever it steps to `generation`.
pub fn faulty(generation: u64, cell: [u32; 2]) -> Backend {
    rigged(Backend::gpu(gpu(), Default::default()), Some((generation, cell)), Arc::default(), None)
}

/// As [`faulty`], on any engine, with a count of the cells read, written and filled with soup.
pub fn faulty_on(sound: Backend, generation: u64, cell: [u32; 2]) -> (Backend, Arc<AtomicU64>) {
    let moved = Arc::<AtomicU64>::default();
    (rigged(sound, Some((generation, cell)), moved.clone(), None), moved)
}

/// The reference engine, and a count of the cells read, written and filled with soup.
pub fn metered() -> (Backend, Arc<AtomicU64>) {
    let moved = Arc::<AtomicU64>::default();
    (rigged(Backend::reference(), None, moved.clone(), None), moved)
}

/// The reference engine, but it has no memory for live cells that are written from `row` down.
pub fn full_from(row: u32) -> Backend {
    rigged(Backend::reference(), None, Arc::default(), Some(row))
}

struct Rigged {
    inner: Box<dyn Engine>,
    fault: Fault,
    /// The cells that have gone in or out.
    moved: Arc<AtomicU64>,
    full_row: Option<u32>,
}

impl Source for Rigged {
    fn read(&self, region: Region) -> Result<Cells> {
        self.moved.fetch_add(region.size.area(), Relaxed);
        self.inner.read(region)
    }
}

impl Engine for Rigged {
    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let engine = &mut self.inner;
        let Some((generation, [x, y])) =
            self.fault.filter(|(generation, _)| *generation > engine.generation())
        else {
            return engine.advance(limit, budget);
        };
        let done = engine.advance(limit.min(generation - engine.generation()), budget)?;
        if engine.generation() == generation {
            let mut cell = engine.read(Region::new(x, y, 1, 1))?;
            cell.set(0, 0, u64::from(cell.get(0, 0) == 0));
            engine.write(x, y, &cell)?;
        }
        Ok(done)
    }

    fn arena(&self) -> &Arena {
        self.inner.arena()
    }

    fn set_arena(&mut self, arena: Arena) {
        self.inner.set_arena(arena);
    }

    fn generation(&self) -> u64 {
        self.inner.generation()
    }

    fn set_generation(&mut self, generation: u64) {
        self.inner.set_generation(generation);
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        if self.full_row.is_some_and(|row| y >= row) && cells.population() > 0 {
            return Err(Error::Allocation { what: "the write".into(), needed: cells.bytes() });
        }
        self.moved.fetch_add(cells.size().area(), Relaxed);
        self.inner.write(x, y, cells)
    }

    fn fill_with_soup(&mut self, soup: Soup) -> Result<()> {
        self.moved.fetch_add(self.arena().size.area(), Relaxed);
        self.inner.fill_with_soup(soup)
    }

    fn population(&self) -> Result<u64> {
        self.inner.population()
    }

    fn tile_hashes(&self, tiles: Region) -> Result<Vec<TileHash>> {
        self.inner.tile_hashes(tiles)
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        self.inner.density(blocks, level)
    }
}
