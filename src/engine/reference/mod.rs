//! The judge: a cell at a time, in plain loops. It shares no stepping logic, circuit or packing
//! with the fast engines.

mod entropy;
mod life;
mod sandpile;

use std::ops::Range;
use std::time::{Duration, Instant};

use super::{Engine, Groups};
use crate::error::Result;
use crate::rule::Rule;
use crate::space::{Cells, Edges, Region, Source, World, memory};

pub fn engine(world: World) -> Result<Box<dyn Engine>> {
    Ok(match world.rule {
        Rule::Life(_) => Box::new(Reference::<life::Life>::new(world)?),
        Rule::Sandpile(_) => Box::new(Reference::<sandpile::Sandpile>::new(world)?),
        Rule::Entropy(_) => Box::new(Reference::<entropy::Entropy>::new(world)?),
    })
}

/// The definition of a family of rules.
trait Family: Sized + 'static {
    type State: bytemuck::Pod + Send + Into<u64> + TryFrom<u64>;

    /// The memory that stepping takes, both boards included.
    const BYTES_A_CELL: u64 = 2 * size_of::<Self::State>() as u64;

    /// Makes the generation after `generation` from row `y` on, and says how many rows it made.
    fn step(
        world: &World,
        generation: u64,
        board: &[Self::State],
        y: u32,
        next: &mut [Self::State],
    ) -> u32;

    fn is_populated(state: Self::State) -> bool {
        state.into() != 0
    }

    /// Puts right what a write may have left out of order.
    fn tidy(_board: &mut [Self::State]) {}

    fn groups(_engine: &Reference<Self>) -> Option<&dyn Groups> {
        None
    }
}

/// Which cells lie around which, across every kind of edge.
struct Map {
    width: i64,
    height: i64,
    wraps: bool,
    /// For each row, the cells that can hold life.
    spans: Vec<Range<u32>>,
}

impl Map {
    fn new(world: &World) -> Self {
        let [width, height] = world.size.sides().map(i64::from);
        let spans = world.spans().collect();
        Self { width, height, wraps: world.edges == Edges::Wrap, spans }
    }

    /// Every cell that can hold life, with its index, in reading order.
    fn cells(&self) -> impl Iterator<Item = ([i64; 2], usize)> {
        (0..).zip(&self.spans).flat_map(move |(y, span)| {
            span.clone().map(i64::from).map(move |x| ([x, y], (y * self.width + x) as usize))
        })
    }

    /// The index of the cell at a position, or else the position, off the board or the dish.
    fn beside(&self, [x, y]: [i64; 2], [dx, dy]: [i32; 2]) -> Result<usize, [i64; 2]> {
        let (mut x, mut y) = (x + i64::from(dx), y + i64::from(dy));
        if self.wraps && !((0..self.width).contains(&x) && (0..self.height).contains(&y)) {
            (x, y) = (x.rem_euclid(self.width), y.rem_euclid(self.height));
        }
        match self.spans.get(y as usize).is_some_and(|span| x >= 0 && span.contains(&(x as u32))) {
            true => Ok((y * self.width + x) as usize),
            false => Err([x, y]),
        }
    }
}

struct Reference<F: Family> {
    world: World,
    generation: u64,
    /// Row after row.
    board: Vec<F::State>,
    next: Vec<F::State>,
    /// How much of `next` is made.
    rows_done: u32,
}

impl<F: Family> Reference<F> {
    fn new(world: World) -> Result<Self> {
        let what = || format!("a {} board on the reference engine", world.size);
        memory::check(F::BYTES_A_CELL * world.size.area(), what)?;
        let (board, next) =
            (memory::zeroed(world.size.area(), what)?, memory::zeroed(world.size.area(), what)?);
        Ok(Self { world, generation: 0, board, next, rows_done: 0 })
    }

    /// Where `length` cells from (`x`, `y`) on are stored.
    fn run(&self, x: u32, y: u32, length: u32) -> Range<usize> {
        let start = y as usize * self.world.size.width as usize + x as usize;
        start..start + length as usize
    }

    fn count(&self, region: Region) -> u64 {
        (region.y..region.bottom())
            .map(|y| &self.board[self.run(region.x, y, region.size.width)])
            .map(|row| row.iter().filter(|&&state| F::is_populated(state)).count() as u64)
            .sum()
    }
}

impl<F: Family> Source for Reference<F> {
    fn read(&self, region: Region) -> Result<Cells> {
        Cells::from_rows(region.size, self.world.rule.planes(), |y, states| {
            let row = &self.board[self.run(region.x, region.y + y, region.size.width)];
            states.iter_mut().zip(row).for_each(|(to, &from)| *to = from.into());
        })
    }
}

impl<F: Family> Engine for Reference<F> {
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
        cells.each_row(|row, states| {
            let run = self.run(x, y + row, cells.size().width);
            for (to, &from) in self.board[run].iter_mut().zip(states) {
                *to = from.try_into().ok().expect("the cells suit the rule");
            }
        });
        F::tidy(&mut self.board);
        self.rows_done = 0;
        Ok(())
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let (start, first) = (Instant::now(), self.generation);
        while self.generation - first < limit {
            let y = self.rows_done;
            let rest = self.run(0, y, 0).start..;
            self.rows_done +=
                F::step(&self.world, self.generation, &self.board, y, &mut self.next[rest]);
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

    fn groups(&self) -> Option<&dyn Groups> {
        F::groups(self)
    }
}
