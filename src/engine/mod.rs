//! Engines hold a board and step it. They know nothing of files or windows.

pub mod gpu;
mod reference;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use crate::board::{Cells, Region, Soup, Source, World};
use crate::error::Result;
use crate::gpu::Gpu;

/// The largest blocks that [`Engine::density`] counts are 2⁸ cells a side.
pub const MAX_LEVEL: u32 = 8;

pub trait Engine: Source + Send {
    fn world(&self) -> &World;

    /// Changes the rule or the edges. The cells must already suit the new world, whose size and
    /// planes stay the same.
    fn set_world(&mut self, world: World);

    /// The generation's number picks a schedule's phase.
    fn generation(&self) -> u64;

    fn set_generation(&mut self, generation: u64);

    /// Replaces the cells from (`x`, `y`) on. They must fit, and suit the rule and the dish.
    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()>;

    /// Replaces the whole board with a soup.
    fn sow(&mut self, soup: Soup) -> Result<()>;

    /// Does the one-time work that stepping `generations` from here would need, such as compiling.
    fn prepare(&mut self, _generations: u64) -> Result<()> {
        Ok(())
    }

    /// Works towards `limit` more generations for about `budget`, and returns how many were
    /// finished. On a huge board that may be 0: the next call carries on, and meanwhile the
    /// board shows the last whole generation.
    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64>;

    /// The cells whose state is not 0.
    fn population(&self) -> Result<u64>;

    /// For each block of 2^`level` cells a side in `blocks`, row by row, the share of it that is
    /// populated, in 255ths rounded up: only an empty block gives 0. `level` is 1 to [`MAX_LEVEL`].
    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>>;
}

type Maker = dyn Fn(World) -> Result<Box<dyn Engine>> + Send + Sync;

/// A kind of engine, ready to make boards.
#[derive(Clone)]
pub struct Backend {
    pub name: &'static str,
    /// What the engine runs on.
    pub adapter: String,
    pub make: Arc<Maker>,
}

impl Backend {
    pub fn gpu(gpu: Gpu, options: gpu::Options) -> Self {
        Self {
            name: "gpu",
            adapter: gpu.name(),
            make: Arc::new(move |world| {
                Ok(Box::new(gpu::GpuEngine::new(gpu.clone(), options, world)?))
            }),
        }
    }

    pub fn reference() -> Self {
        Self {
            name: "reference",
            adapter: "CPU".into(),
            make: Arc::new(|world| Ok(Box::new(reference::Reference::new(world)?))),
        }
    }

    /// An engine with an empty board at generation 0.
    pub fn engine(&self, world: World) -> Result<Box<dyn Engine>> {
        (self.make)(world)
    }
}
