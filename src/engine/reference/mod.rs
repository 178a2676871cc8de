//! The judge: a byte for each cell, and plain loops. It shares no stepping logic, circuit or
//! packing with the fast engines.

mod life;

use std::time::{Duration, Instant};

use super::Engine;
use crate::board::{Cells, Region, Soup, Source, World, memory};
use crate::error::Result;

pub struct Reference {
    world: World,
    generation: u64,
    board: Vec<u8>,
    next: Vec<u8>,
    /// How much of `next` is made.
    rows_done: u32,
}

impl Reference {
    pub fn new(world: World) -> Result<Self> {
        let what = || format!("a {} board on the reference engine", world.size);
        memory::check(2 * world.size.area(), what)?;
        let (board, next) =
            (memory::zeroed(world.size.area(), what)?, memory::zeroed(world.size.area(), what)?);
        Ok(Self { world, generation: 0, board, next, rows_done: 0 })
    }

    /// Where `length` cells from (`x`, `y`) on are stored.
    fn run(&self, x: u32, y: u32, length: u32) -> std::ops::Range<usize> {
        let start = y as usize * self.world.size.width as usize + x as usize;
        start..start + length as usize
    }

    fn count(&self, region: Region) -> u64 {
        (region.y..region.bottom())
            .map(|y| &self.board[self.run(region.x, y, region.size.width)])
            .map(|row| row.iter().filter(|&&state| state != 0).count() as u64)
            .sum()
    }
}

impl Source for Reference {
    fn read(&self, region: Region) -> Result<Cells> {
        let mut cells = Cells::new(region.size, self.world.rule.planes())?;
        for y in 0..region.size.height {
            cells.pack_row(y, &self.board[self.run(region.x, region.y + y, region.size.width)]);
        }
        Ok(cells)
    }
}

impl Engine for Reference {
    fn world(&self) -> &World {
        &self.world
    }

    fn set_world(&mut self, world: World) {
        (self.world, self.rows_done) = (world, 0);
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        (self.generation, self.rows_done) = (generation, 0);
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        for row in 0..cells.size().height {
            let run = self.run(x, y + row, cells.size().width);
            cells.unpack_row(row, &mut self.board[run]);
        }
        self.rows_done = 0;
        Ok(())
    }

    fn sow(&mut self, soup: Soup) -> Result<()> {
        for band in self.world.size.region().bands() {
            let mut cells = soup.read(band)?;
            self.world.clip(&mut cells, 0, band.y);
            self.write(0, band.y, &cells)?;
        }
        Ok(())
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let (start, first) = (Instant::now(), self.generation);
        while self.generation - first < limit {
            let (y, transition) = (self.rows_done, self.world.rule.transition_at(self.generation));
            let run = self.run(0, y, self.world.size.width);
            life::step_row(&self.world, transition, &self.board, y, &mut self.next[run]);
            self.rows_done += 1;
            if self.rows_done == self.world.size.height {
                std::mem::swap(&mut self.board, &mut self.next);
                self.set_generation(self.generation + 1);
            }
            if self.rows_done.is_multiple_of(16) && start.elapsed() >= budget {
                break;
            }
        }
        Ok(self.generation - first)
    }

    fn population(&self) -> Result<u64> {
        Ok(self.count(self.world.size.region()))
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        let share = |x: u32, y: u32| {
            let block = Region::new(x << level, y << level, 1 << level, 1 << level);
            let count =
                block.intersection(self.world.size.region()).map_or(0, |part| self.count(part));
            (255 * count).div_ceil(block.size.area()) as u8
        };
        Ok((blocks.y..blocks.bottom())
            .flat_map(|y| (blocks.x..blocks.right()).map(move |x| share(x, y)))
            .collect())
    }
}
