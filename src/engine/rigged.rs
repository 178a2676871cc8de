//! Engines that go wrong or keep count, for the tests of whatever uses an engine.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::engine::{Backend, Engine};
use crate::error::Result;
use crate::gpu::testing::gpu;
use crate::space::{Cells, Region, Soup, Source, World};

type Fault = Option<(u64, [u32; 2])>;

fn rigged(sound: Backend, fault: Fault, moved: Arc<AtomicU64>) -> Backend {
    let make = move |world| {
        Ok(Box::new(Rigged(sound.engine(world)?, fault, moved.clone())) as Box<dyn Engine>)
    };
    Backend { name: "rigged", adapter: String::new(), device: None, make: Arc::new(make) }
}

/// The `gpu` engine, but it flips `cell` whenever it steps to `generation`.
pub fn faulty(generation: u64, cell: [u32; 2]) -> Backend {
    rigged(Backend::gpu(gpu(), Default::default()), Some((generation, cell)), Arc::default())
}

/// The reference engine, and a count of the cells read, written and sown.
pub fn metered() -> (Backend, Arc<AtomicU64>) {
    let moved = Arc::<AtomicU64>::default();
    (rigged(Backend::reference(), None, moved.clone()), moved)
}

struct Rigged(Box<dyn Engine>, Fault, Arc<AtomicU64>);

impl Source for Rigged {
    fn read(&self, region: Region) -> Result<Cells> {
        self.2.fetch_add(region.size.area(), Relaxed);
        self.0.read(region)
    }
}

impl Engine for Rigged {
    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let engine = &mut self.0;
        let Some((generation, [x, y])) =
            self.1.filter(|(generation, _)| *generation > engine.generation())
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

    fn world(&self) -> &World {
        self.0.world()
    }

    fn set_world(&mut self, world: World) {
        self.0.set_world(world);
    }

    fn generation(&self) -> u64 {
        self.0.generation()
    }

    fn set_generation(&mut self, generation: u64) {
        self.0.set_generation(generation);
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        self.2.fetch_add(cells.size().area(), Relaxed);
        self.0.write(x, y, cells)
    }

    fn fill_with_soup(&mut self, soup: Soup) -> Result<()> {
        self.2.fetch_add(self.world().size.area(), Relaxed);
        self.0.fill_with_soup(soup)
    }

    fn population(&self) -> Result<u64> {
        self.0.population()
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        self.0.density(blocks, level)
    }
}
