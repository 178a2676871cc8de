//! Engines hold a board and step it. They know nothing of files or windows.

pub mod choice;
pub mod cpu;
pub mod gpu;
mod reference;
#[cfg(test)]
pub mod rigged;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use crate::error::Result;
use crate::gpu::Gpu;
use crate::space::{Cells, Region, Soup, Source, World};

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
    ///
    /// Under Entropy, cells of one group number are one group, together with those that a read
    /// would have shown with that number before this write. Numbers are at most the board's
    /// area, and a group is wholly alive or wholly dead. Reads give the numbers in order again.
    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()>;

    /// Replaces the whole board with a soup.
    fn fill_with_soup(&mut self, soup: Soup) -> Result<()> {
        for band in self.world().size.region().bands() {
            self.write(0, band.y, &self.world().soup(soup, band)?)?;
        }
        Ok(())
    }

    /// Does the one-time work that stepping `generations` from here would need, such as compiling.
    fn prepare(&mut self, _generations: u64) -> Result<()> {
        Ok(())
    }

    /// Whether empty space takes neither time nor memory until something reaches it.
    fn spares_empty_space(&self) -> bool {
        false
    }

    /// Works towards `limit` more generations for about `budget`, and returns how many were
    /// finished. On a huge board that may be 0: the next call carries on, and meanwhile the
    /// board shows the last whole generation.
    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64>;

    /// As [`World::population`] counts it.
    fn population(&self) -> Result<u64>;

    /// For each block of 2^`level` cells a side in `blocks`, row by row, the share of it that is
    /// populated, in 255ths rounded up: only an empty block gives 0. `level` is 1 to [`MAX_LEVEL`].
    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        let (world, mut shares) = (self.world(), Vec::new());
        let block = |x: u32, y: u32| Region::new(x << level, y << level, 1 << level, 1 << level);
        for y in blocks.y..blocks.bottom() {
            for x in blocks.x..blocks.right() {
                let part = block(x, y).intersection(world.size.region());
                let cells = part.map(|part| self.read(part)).transpose()?;
                let count = cells.map_or(0, |cells| world.population(&cells));
                shares.push((255 * count).div_ceil(1 << (2 * level)) as u8);
            }
        }
        Ok(shares)
    }

    /// For each block of 2^`level` cells a side in `blocks`, row by row, the state of its first
    /// cell, which lies on the board. Sandpiles and Entropy are pictured from this at any `level`
    /// from 0 up, so their engines make it cost the blocks and not the cells.
    fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        let (left, last) = (blocks.x << level, (blocks.right() - 1) << level);
        let mut samples = Vec::new();
        for y in blocks.y..blocks.bottom() {
            let row = self.read(Region::new(left, y << level, last - left + 1, 1))?;
            row.each_row(|_, states| samples.extend(states.iter().step_by(1 << level)));
        }
        Ok(samples)
    }

    /// `Some` under Entropy.
    fn groups(&self) -> Option<&dyn Groups> {
        None
    }
}

/// What can be asked about an Entropy board.
pub trait Groups {
    fn tally(&self) -> Result<Tally>;

    /// The group that holds this cell of the board, or the cell alone if it is in none.
    fn unit(&self, x: u32, y: u32) -> Result<Unit>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub groups: u64,
    /// The cells in the largest group.
    pub largest: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub cells: u64,
    /// The distinct other units around it, and how many of them are alive.
    pub neighbours: u64,
    pub live_neighbours: u64,
}

type Maker = dyn Fn(World) -> Result<Box<dyn Engine>> + Send + Sync;

/// A kind of engine, ready to make boards.
#[derive(Clone)]
pub struct Backend {
    pub name: &'static str,
    /// What the engine runs on.
    pub adapter: String,
    pub make: Arc<Maker>,
    pub device: Option<(Gpu, gpu::Options)>,
}

impl Backend {
    pub fn gpu(gpu: Gpu, options: gpu::Options) -> Self {
        Self {
            name: "gpu",
            adapter: gpu.name(),
            device: Some((gpu.clone(), options)),
            make: Arc::new(move |world| gpu::engine(gpu.clone(), options, world)),
        }
    }

    pub fn cpu(options: cpu::Options) -> Self {
        let threads = cpu::Threads::new(options.threads);
        Self {
            name: "cpu",
            adapter: cpu::describe(&threads),
            device: None,
            make: Arc::new(move |world| cpu::engine(threads.clone(), options, world)),
        }
    }

    pub fn reference() -> Self {
        Self {
            name: "reference",
            adapter: "CPU".into(),
            device: None,
            make: Arc::new(reference::engine),
        }
    }

    /// Fails once the device is lost or has run out of memory. Its engines are then of no use.
    pub fn check(&self) -> Result<()> {
        self.device.as_ref().map_or(Ok(()), |(gpu, _)| gpu.probe())
    }

    /// The same on a new device. All that is on the old one is freed.
    pub fn renewed(&self) -> Result<Self> {
        let Some((old, options)) = &self.device else { return Ok(self.clone()) };
        old.device.destroy();
        // Resources go at the next poll, which has only the known fault to report.
        let _ = old.probe();
        Ok(Self::gpu(Gpu::open(&old.adapter)?, *options))
    }

    /// An engine with an empty board at generation 0.
    pub fn engine(&self, world: World) -> Result<Box<dyn Engine>> {
        world.check()?;
        (self.make)(world)
    }
}
