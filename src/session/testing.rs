//! An engine that goes wrong, for the tests of whatever should notice.

use std::sync::Arc;
use std::time::Duration;

use crate::board::{Cells, Region, Soup, Source, World};
use crate::engine::{Backend, Engine};
use crate::error::Result;
use crate::gpu::testing::gpu;

/// The `gpu` engine, but it flips `cell` whenever it steps to `generation`.
pub fn faulty(generation: u64, cell: [u32; 2]) -> Backend {
    let sound = Backend::gpu(gpu(), Default::default());
    let make = move |world| {
        Ok(Box::new(Faulty(sound.engine(world)?, generation, cell)) as Box<dyn Engine>)
    };
    Backend { name: "faulty", adapter: String::new(), make: Arc::new(make) }
}

struct Faulty(Box<dyn Engine>, u64, [u32; 2]);

impl Source for Faulty {
    fn read(&self, region: Region) -> Result<Cells> {
        self.0.read(region)
    }
}

impl Engine for Faulty {
    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let Self(engine, generation, [x, y]) = self;
        let to_fault = generation.checked_sub(engine.generation()).filter(|&ahead| ahead > 0);
        let done = engine.advance(limit.min(to_fault.unwrap_or(limit)), budget)?;
        if Some(done) == to_fault {
            let mut cell = engine.read(Region::new(*x, *y, 1, 1))?;
            cell.set(0, 0, u8::from(cell.get(0, 0) == 0));
            engine.write(*x, *y, &cell)?;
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
        self.0.write(x, y, cells)
    }

    fn sow(&mut self, soup: Soup) -> Result<()> {
        self.0.sow(soup)
    }

    fn population(&self) -> Result<u64> {
        self.0.population()
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        self.0.density(blocks, level)
    }
}
