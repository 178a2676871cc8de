//! The judge: a cell at a time, in plain loops. It shares no stepping logic, circuit or packing
//! with the fast engines.

mod block;
mod entropy;
mod life;
pub(super) mod program;
mod ranged;
mod sandpile;
pub(super) mod table;

use std::ops::Range;
use std::time::{Duration, Instant};

use super::{Engine, Groups, debug_assert_alike};
use crate::error::Result;
use crate::rule::Rule;
use crate::space::{Arena, Cells, Offset, Point, Region, Source, Topology, memory};

pub fn engine(arena: Arena) -> Result<Box<dyn Engine>> {
    let topology = arena.topology();
    engine_for_part(arena, topology, Point::ORIGIN)
}

/// For an arena that stands for the cells of another `board`, from a `corner` on.
pub fn engine_for_part(arena: Arena, board: Topology, corner: Point) -> Result<Box<dyn Engine>> {
    let home = (board, corner);
    Ok(match arena.rule {
        Rule::Life(_) => Box::new(Reference::<life::Life>::new(arena, home)?),
        Rule::Sandpile(_) => Box::new(Reference::<sandpile::Sandpile>::new(arena, home)?),
        Rule::Entropy(_) => Box::new(Reference::<entropy::Entropy>::new(arena, home)?),
        Rule::Table(_) => Box::new(Reference::<table::ByTable>::new(arena, home)?),
        Rule::Ranged(_) => Box::new(Reference::<ranged::LargerThanLife>::new(arena, home)?),
        Rule::Marked(_) => Box::new(Reference::<block::WithMarks>::new(arena, home)?),
        Rule::Program(_) => Box::new(Reference::<program::Interpreted>::new(arena, home)?),
    })
}

/// What a step from `generation` to the next depends on, beside the cells.
#[derive(Clone, Copy)]
struct Step<'a> {
    arena: &'a Arena,
    generation: u64,
    /// The board that the arena is a part of, and where its corner lies on that.
    home: (Topology, Point),
}

impl Step<'_> {
    /// The position on the board that a cell's parity and chance go by, modulo 2³².
    fn place(self, [x, y]: [u32; 2]) -> [u32; 2] {
        let point = self.home.1 + Offset::new(x.into(), y.into());
        let point = self.home.0.locate(point).unwrap_or(point);
        [point.x as u32, point.y as u32]
    }
}

/// The definition of a family of rules.
trait Definition: Sized + 'static {
    type State: bytemuck::Pod + Send + Into<u64> + TryFrom<u64>;

    /// The memory that stepping takes, both boards included.
    const BYTES_A_CELL: u64 = 2 * size_of::<Self::State>() as u64;

    /// Makes the next generation from row `y` on, and says how many rows it made.
    fn step(step: Step, board: &[Self::State], y: u32, next: &mut [Self::State]) -> u32;

    fn is_populated(_arena: &Arena, state: Self::State) -> bool {
        state.into() != 0
    }

    /// Puts right what a write may have left out of order.
    fn tidy(_board: &mut [Self::State]) {}

    fn groups(_engine: &Reference<Self>) -> Option<&dyn Groups> {
        None
    }
}

/// The states of row `y`, which may be off the board, and of `rim` more cells on each side.
fn row_with_rim(arena: &Arena, board: &[u8], y: i64, rim: i64) -> Vec<u8> {
    let (width, topology) = (i64::from(arena.size.width), arena.topology());
    let state = |x: i64| {
        let cell = topology.locate(Point::new(x, y));
        cell.map_or(0, |cell| board[(cell.y * width + cell.x) as usize])
    };
    if !(0..arena.size.height.into()).contains(&y) {
        return (-rim..width + rim).map(state).collect();
    }
    let within = board[(y * width) as usize..][..width as usize].iter().copied();
    (-rim..0).map(state).chain(within).chain((width..width + rim).map(state)).collect()
}

/// Which cells lie around which, across every kind of edge.
struct Map {
    width: i64,
    height: i64,
    topology: Topology,
    /// For each row, the cells that can hold life.
    spans: Vec<Range<u32>>,
}

impl Map {
    fn new(arena: &Arena) -> Self {
        let [width, height] = arena.size.sides().map(i64::from);
        let spans = arena.spans().collect();
        Self { width, height, topology: arena.topology(), spans }
    }

    /// Every cell that can hold life, with its index, in reading order.
    fn cells(&self) -> impl Iterator<Item = (Point, usize)> {
        (0..).zip(&self.spans).flat_map(move |(y, span)| {
            span.clone()
                .map(i64::from)
                .map(move |x| (Point::new(x, y), (y * self.width + x) as usize))
        })
    }

    /// The index of the cell at a position, or else the position, off the board or the dish.
    fn beside(&self, cell: Point, [dx, dy]: [i32; 2]) -> Result<usize, Point> {
        let mut at = cell + Offset::new(dx.into(), dy.into());
        if !((0..self.width).contains(&at.x) && (0..self.height).contains(&at.y)) {
            at = self.topology.locate(at).ok_or(at)?;
        }
        if self.spans[at.y as usize].contains(&(at.x as u32)) {
            Ok((at.y * self.width + at.x) as usize)
        } else {
            Err(at)
        }
    }
}

struct Reference<F: Definition> {
    arena: Arena,
    home: (Topology, Point),
    generation: u64,
    /// Row after row.
    board: Vec<F::State>,
    next: Vec<F::State>,
    /// How much of `next` is made.
    rows_done: u32,
}

impl<F: Definition> Reference<F> {
    fn new(arena: Arena, home: (Topology, Point)) -> Result<Self> {
        let what = || format!("a {} board on the reference engine", arena.size);
        memory::check(F::BYTES_A_CELL * arena.size.area(), what)?;
        let (board, next) =
            (memory::zeroed(arena.size.area(), what)?, memory::zeroed(arena.size.area(), what)?);
        Ok(Self { arena, home, generation: 0, board, next, rows_done: 0 })
    }

    /// Where `length` cells from (`x`, `y`) on are stored.
    fn run(&self, x: u32, y: u32, length: u32) -> Range<usize> {
        let start = y as usize * self.arena.size.width as usize + x as usize;
        start..start + length as usize
    }

    fn count(&self, region: Region) -> u64 {
        (region.y..region.bottom())
            .map(|y| &self.board[self.run(region.x, y, region.size.width)])
            .map(|row| {
                row.iter().filter(|&&state| F::is_populated(&self.arena, state)).count() as u64
            })
            .sum()
    }
}

impl<F: Definition> Source for Reference<F> {
    fn read(&self, region: Region) -> Result<Cells> {
        Cells::from_rows(region.size, self.arena.rule.planes(), |y, states| {
            let row = &self.board[self.run(region.x, region.y + y, region.size.width)];
            states.iter_mut().zip(row).for_each(|(to, &from)| *to = from.into());
        })
    }
}

impl<F: Definition> Engine for Reference<F> {
    fn arena(&self) -> &Arena {
        &self.arena
    }

    fn set_arena(&mut self, arena: Arena) {
        debug_assert_alike(&self.arena, &arena);
        self.arena = arena;
        self.rows_done = 0;
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
        self.rows_done = 0;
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
            let step = Step { arena: &self.arena, generation: self.generation, home: self.home };
            self.rows_done += F::step(step, &self.board, y, &mut self.next[rest]);
            if self.rows_done == self.arena.size.height {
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
        Ok(self.count(self.arena.size.region()))
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        let share = |x: u32, y: u32| {
            let block = Region::new(x << level, y << level, 1 << level, 1 << level);
            let count =
                block.intersection(self.arena.size.region()).map_or(0, |part| self.count(part));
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
