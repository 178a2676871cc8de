//! A light endless plane for one thread: the stepper behind the census and the soup search.
//!
//! An engine takes far longer to start than a small soup takes to settle. This keeps tiles of
//! 48 × 48 cells, steps each up to 8 generations at a time in registers, and lets a tile sleep
//! while nothing in its square has changed over the last stride.

mod kernel;
mod life;
mod shape;
mod square;
#[cfg(test)]
mod tests;

use kernel::SquareStepper;
pub use kernel::prepare;
pub use life::{PlainRule, block_bit};
pub use shape::{Cell, QuickMap, Shape, bounds, cells_of, normalise};
use square::Band;
pub use square::{CORE, CORE_BITS, HALO, Square};

use crate::engine::cpu::vector::{Path, Vector, Vectorised};
use crate::error::Result;
use crate::progress::Progress;
use crate::space::{Cells, Point, Rect, Size};

/// The most generations that a tile's halo lasts.
pub const LONGEST_STRIDE: u32 = HALO as u32;

/// The tile that stands for all that have not been made. It is always empty.
const NOWHERE: usize = 0;

/// Whether a cell can hold life. The cells that can must be convex.
pub type Bounds = Box<dyn Fn(Point) -> bool + Send>;

/// A cell, by its tile and its column and row in the tile's square.
#[derive(Clone, Copy)]
pub struct Spot {
    pub tile: usize,
    pub x: i32,
    pub y: i32,
}

#[derive(Default)]
struct PlaneTile {
    /// Counted in tiles.
    at: [i32; 2],
    /// The 3 × 3 tiles around it, in reading order.
    around: [u32; 9],
    /// A bit for each of those that has been made.
    made: u32,
    is_awake: bool,
    /// Whether it may have changed since `population` was counted.
    is_stale: bool,
    population: u32,
    /// The cells of its square that can hold life, unless all can.
    room: Option<Box<Square>>,
}

pub struct Plane {
    path: Path,
    is_life: bool,
    stepper: SquareStepper,
    /// Squares for each tile: one for each bit of the states.
    depth: usize,
    bounds: Option<Bounds>,
    tiles: Vec<PlaneTile>,
    index: QuickMap<u64, usize>,
    squares: Vec<Square>,
    /// For each tile, the cells that have been occupied since `begin_trace`; else empty.
    trace: Vec<Square>,
    awake: Vec<usize>,
    stale: Vec<usize>,
    /// The last stride, or 0 if cells have been set since. Tiles sleep only through equal strides.
    stride: u32,
    population: u64,
    work: u64,
    /// The tiles that are being stepped, and their new squares.
    stepping: Vec<usize>,
    stepped: Vec<Square>,
}

fn key([x, y]: [i32; 2]) -> u64 {
    u64::from(y as u32) << 32 | u64::from(x as u32)
}

impl Plane {
    pub fn new(rule: PlainRule) -> Self {
        Self::on_path(rule, Path::fastest())
    }

    fn on_path(rule: PlainRule, path: Path) -> Self {
        let mut plane = Self {
            path,
            is_life: rule == PlainRule::life(),
            stepper: SquareStepper::new(rule, path),
            depth: rule.kind().planes() as usize,
            bounds: None,
            tiles: Vec::new(),
            index: QuickMap::default(),
            squares: Vec::new(),
            trace: Vec::new(),
            awake: Vec::new(),
            stale: Vec::new(),
            stride: 0,
            population: 0,
            work: 0,
            stepping: Vec::new(),
            stepped: Vec::new(),
        };
        plane.clear(None);
        plane
    }

    /// Starts again with no cells, and with dead edges if there are `bounds`.
    pub fn clear(&mut self, bounds: Option<Bounds>) {
        self.bounds = bounds;
        self.tiles.clear();
        self.tiles.push(PlaneTile::default());
        self.index.clear();
        self.squares.clear();
        self.squares.resize(self.depth, Square::EMPTY);
        self.trace.clear();
        self.awake.clear();
        self.stale.clear();
        self.stride = 0;
        self.population = 0;
        self.work = 0;
    }

    /// Starts again with these cells alone.
    pub fn load(&mut self, cells: &[Cell]) {
        self.clear(None);
        let mut last: Option<([i32; 2], usize)> = None;
        for cell in cells {
            let at = [cell.x.div_euclid(CORE), cell.y.div_euclid(CORE)];
            let known = last.filter(|&(last, _)| last == at);
            let tile = known.map_or_else(|| self.tile_at(at), |(_, tile)| tile);
            last = Some((at, tile));
            let (x, y) = (cell.x.rem_euclid(CORE) + HALO, cell.y.rem_euclid(CORE) + HALO);
            for (bit, square) in
                self.squares[tile * self.depth..].iter_mut().take(self.depth).enumerate()
            {
                *square.row_mut(y) |= u64::from(cell.state >> bit & 1) << x;
            }
        }
    }

    /// Starts again with `cells`, whose top left is the origin.
    pub fn load_dense(&mut self, cells: &Cells, bounds: Option<Bounds>) {
        self.clear(bounds);
        let Size { width, height } = cells.size();
        let core = CORE as u32;
        let mut tiles = vec![NOWHERE; width.div_ceil(core) as usize];
        for y in 0..height {
            if y % core == 0 {
                tiles.fill(NOWHERE);
            }
            if cells.is_dead_row(y) {
                continue;
            }
            for bit in 0..cells.planes() {
                let row = cells.row(bit, y);
                for (column, tile) in tiles.iter_mut().enumerate() {
                    let (word, shift) = (column * core as usize / 64, column as u32 * core % 64);
                    let next = row.get(word + 1).map_or(0, |next| next.unbounded_shl(64 - shift));
                    let bits = (row[word] >> shift | next) << HALO & CORE_BITS;
                    if bits != 0 && *tile == NOWHERE {
                        *tile = self.tile_at([column as i32, (y / core) as i32]);
                    }
                    let square = &mut self.squares[*tile * self.depth + bit as usize];
                    *square.row_mut((y % core) as i32 + HALO) = bits;
                }
            }
        }
    }

    /// The tile at this place, which is made if need be.
    fn tile_at(&mut self, at: [i32; 2]) -> usize {
        let tile = *self.index.entry(key(at)).or_insert(self.tiles.len());
        if tile < self.tiles.len() {
            return tile;
        }
        self.tiles.push(PlaneTile { at, ..PlaneTile::default() });
        self.squares.resize(self.tiles.len() * self.depth, Square::EMPTY);
        for way in 0..9 {
            let there = [at[0] + way as i32 % 3 - 1, at[1] + way as i32 / 3 - 1];
            if let Some(&other) = self.index.get(&key(there)) {
                for (from, way, to) in [(tile, way, other), (other, 8 - way, tile)] {
                    self.tiles[from].around[way] = to as u32;
                    self.tiles[from].made |= 1 << way;
                }
            }
        }
        self.tiles[tile].room = self.room_in(tile);
        tile
    }

    fn room_in(&self, tile: usize) -> Option<Box<Square>> {
        let holds_life = self.bounds.as_ref()?;
        let is_inside = |x: i32, y: i32| holds_life(self.cell(Spot { tile, x, y }, 0).point());
        if [(0, 0), (63, 0), (0, 63), (63, 63)].into_iter().all(|(x, y)| is_inside(x, y)) {
            return None;
        }
        let mut room = Box::new(Square::EMPTY);
        for y in 0..64 {
            *room.row_mut(y) = (0..64).fold(0, |row, x| row | u64::from(is_inside(x, y)) << x);
        }
        Some(room)
    }

    /// Whether a cell lies within the dead edges, if there are any.
    pub fn holds_life(&self, point: Point) -> bool {
        self.bounds.as_ref().is_none_or(|holds_life| holds_life(point))
    }

    /// How many tiles there are. They keep their numbers until the plane starts again.
    pub fn tiles(&self) -> usize {
        self.tiles.len()
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The tile this many tiles, from −1 to 1, away.
    #[inline(always)]
    pub fn beside(&self, tile: usize, dx: i32, dy: i32) -> usize {
        self.tiles[tile].around[(4 + dx + 3 * dy) as usize] as usize
    }

    /// Where a tile's core lies.
    pub fn rect(&self, tile: usize) -> Rect {
        let corner = self.cell(Spot { tile, x: HALO, y: HALO }, 0).point();
        Rect::at(corner, Size::new(CORE as u32, CORE as u32))
    }

    #[inline(always)]
    pub fn cell(&self, spot: Spot, state: u8) -> Cell {
        let [x, y] = self.tiles[spot.tile].at;
        Cell { x: x * CORE + spot.x - HALO, y: y * CORE + spot.y - HALO, state }
    }

    /// Where a cell is kept, which must have been occupied at some time.
    pub fn spot(&self, cell: Cell) -> Spot {
        let tile = self.index[&key([cell.x.div_euclid(CORE), cell.y.div_euclid(CORE)])];
        Spot { tile, x: cell.x.rem_euclid(CORE) + HALO, y: cell.y.rem_euclid(CORE) + HALO }
    }

    /// The cells, as [`depth`](Self::depth) squares for each tile.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// Goes back to what [`squares`](Self::squares) were.
    pub fn restore(&mut self, squares: &[Square]) {
        self.squares[..squares.len()].copy_from_slice(squares);
        self.squares[squares.len()..].fill(Square::EMPTY);
        self.trace.clear();
        self.stride = 0;
    }

    /// The cells of a tile whose state is not 0.
    #[inline(always)]
    pub fn occupied(&self, tile: usize) -> Square {
        overlay(&self.squares[tile * self.depth..][..self.depth])
    }

    /// All cells whose state is not 0, in no order.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        for tile in 1..self.tiles() {
            self.occupied(tile).each_bit(|x, y| {
                let spot = Spot { tile, x, y };
                cells.push(self.cell(spot, state_at(&self.squares, self.depth, spot)));
            });
        }
        cells
    }

    /// From now on, notes every cell that is ever occupied.
    pub fn begin_trace(&mut self) {
        self.trace.clear();
        self.trace.resize(self.tiles.len(), Square::EMPTY);
        self.stride = 0;
    }

    /// Leaves in `trace` a square for each tile.
    pub fn end_trace(&mut self, trace: &mut Vec<Square>) {
        std::mem::swap(&mut self.trace, trace);
        trace.resize(self.tiles.len(), Square::EMPTY);
        self.trace.clear();
    }

    /// Whether the last stride changed nothing.
    pub fn is_asleep(&self) -> bool {
        self.stride != 0 && self.awake.is_empty()
    }

    /// How many strides of a tile have been made since the start.
    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn population(&mut self) -> u64 {
        if self.stride == 0 {
            self.wake_all();
        }
        self.path.with(
            #[inline(always)]
            || {
                while let Some(tile) = self.stale.pop() {
                    let population = match &self.squares[tile * self.depth..][..self.depth] {
                        [only] => only.count(),
                        several => overlay(several).count(),
                    };
                    let tile = &mut self.tiles[tile];
                    self.population += u64::from(population);
                    self.population -= u64::from(tile.population);
                    tile.population = population;
                    tile.is_stale = false;
                }
            },
        );
        self.population
    }

    /// A tile's share of the last count of the population.
    pub fn population_of(&self, tile: usize) -> u32 {
        self.tiles[tile].population
    }

    /// Kills the cells of a tile.
    pub fn erase(&mut self, tile: usize) {
        self.wake(tile, self.occupied(tile).overlaid());
        self.squares[tile * self.depth..][..self.depth].fill(Square::EMPTY);
        self.population -= u64::from(std::mem::take(&mut self.tiles[tile].population));
    }

    /// Steps from 1 to [`LONGEST_STRIDE`] generations. It is quickest to keep to one stride.
    pub fn advance(&mut self, stride: u32) {
        struct Advance<'a>(&'a mut Plane);
        impl Vectorised for Advance<'_> {
            type Output = ();
            #[inline(always)]
            fn run<V: Vector>(self) {
                let plane = self.0;
                if plane.is_life && plane.bounds.is_none() && plane.trace.is_empty() {
                    plane.step_plain_life::<V>();
                    plane.keep_stepped::<V>(1);
                } else {
                    plane.step_awake::<V>();
                    plane.keep_stepped::<V>(plane.depth);
                }
            }
        }
        debug_assert!((1..=LONGEST_STRIDE).contains(&stride));
        if stride != self.stride {
            self.wake_all();
            self.stride = stride;
        }
        std::mem::swap(&mut self.awake, &mut self.stepping);
        self.awake.clear();
        self.work += self.stepping.len() as u64;
        let room = self.stepped.len().max(self.stepping.len() * self.depth);
        self.stepped.resize(room, Square::EMPTY);
        if !self.trace.is_empty() {
            self.trace.resize(self.tiles.len(), Square::EMPTY);
        }
        self.path.run(Advance(self));
    }

    /// Steps any number of generations.
    pub fn step(&mut self, generations: u64) {
        (0..generations / u64::from(LONGEST_STRIDE)).for_each(|_| self.advance(LONGEST_STRIDE));
        let rest = (generations % u64::from(LONGEST_STRIDE)) as u32;
        if rest > 0 {
            self.advance(rest);
        }
    }

    /// The same, unless it is cancelled.
    pub fn step_watched(&mut self, mut generations: u64, progress: &Progress) -> Result<()> {
        while generations > 0 {
            progress.check()?;
            self.step(generations.min(64));
            generations = generations.saturating_sub(64);
        }
        Ok(())
    }

    fn wake_all(&mut self) {
        self.path.with(
            #[inline(always)]
            || {
                for tile in 1..self.tiles.len() {
                    self.wake(tile, self.occupied(tile).overlaid());
                    self.spoil_count(tile);
                }
            },
        );
    }

    #[inline(always)]
    fn spoil_count(&mut self, tile: usize) {
        if !std::mem::replace(&mut self.tiles[tile].is_stale, true) {
            self.stale.push(tile);
        }
    }

    /// Wakes the tiles that see these `changes` of one.
    #[inline(always)]
    fn wake(&mut self, tile: usize, changes: Band) {
        let mut ways = changes.seen_by();
        if ways & !self.tiles[tile].made != 0 {
            self.make_around(tile, ways);
        }
        while ways != 0 {
            let other = self.tiles[tile].around[ways.trailing_zeros() as usize] as usize;
            // Pushing it anyway and taking it back spares a branch that cannot be predicted.
            let was_awake = std::mem::replace(&mut self.tiles[other].is_awake, true);
            self.awake.push(other);
            self.awake.truncate(self.awake.len() - usize::from(was_awake));
            ways &= ways - 1;
        }
    }

    #[inline(never)]
    fn make_around(&mut self, tile: usize, ways: u32) {
        let PlaneTile { at: [x, y], made, .. } = self.tiles[tile];
        for way in (0..9).filter(|way| (ways & !made) >> way & 1 == 1) {
            self.tile_at([x + way % 3 - 1, y + way / 3 - 1]);
        }
    }

    /// [`step_awake`](Self::step_awake) for what a search of Life spends its time on.
    #[inline(always)]
    fn step_plain_life<V: Vector>(&mut self) {
        for (&number, stepped) in self.stepping.iter().zip(&mut self.stepped) {
            let tile = &mut self.tiles[number];
            tile.is_awake = false;
            let mut around = [&self.squares[NOWHERE]; 9];
            for (square, &other) in around.iter_mut().zip(&tile.around) {
                *square = &self.squares[other as usize];
            }
            let mut square = Square::gather::<V>(around);
            kernel::life_for::<V>(&mut square, self.stride);
            *stepped = square;
        }
    }

    #[inline(always)]
    fn step_awake<V: Vector>(&mut self) {
        let depth = self.depth;
        for (&number, stepped) in self.stepping.iter().zip(self.stepped.chunks_exact_mut(depth)) {
            let tile = &mut self.tiles[number];
            tile.is_awake = false;
            for (bit, square) in stepped.iter_mut().enumerate() {
                let mut around = [&self.squares[NOWHERE]; 9];
                for (square, &other) in around.iter_mut().zip(&tile.around) {
                    *square = &self.squares[other as usize * depth + bit];
                }
                *square = Square::gather::<V>(around);
            }
            let mut trace = self.trace.get_mut(number);
            for generation in 0..=self.stride {
                if generation > 0 && self.is_life {
                    kernel::life::<V>(&mut stepped[0]);
                } else if generation > 0 {
                    self.stepper.step::<V>(stepped);
                }
                for square in &mut *stepped {
                    if let Some(room) = &tile.room {
                        square.update(room, |cells, room| cells & room);
                    }
                    if let Some(trace) = &mut trace {
                        trace.add_core::<V>(square);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn keep_stepped<V: Vector>(&mut self, depth: usize) {
        for place in 0..self.stepping.len() {
            let (tile, mut changes) = (self.stepping[place], Band::EMPTY);
            for bit in 0..depth {
                let stepped = &self.stepped[place * depth + bit];
                self.squares[tile * depth + bit].take_core::<V>(stepped, &mut changes);
            }
            self.wake(tile, changes);
            self.spoil_count(tile);
        }
    }
}

/// The cells that are set in any of at least one square.
#[inline(always)]
fn overlay(squares: &[Square]) -> Square {
    let mut any = squares[0];
    for square in &squares[1..] {
        any.update(square, |any, bit| any | bit);
    }
    any
}

/// Whether a cell is set, among a square for each tile.
pub fn is_set(squares: &[Square], spot: Spot) -> bool {
    squares[spot.tile].row(spot.y) >> spot.x & 1 == 1
}

/// Adds an `earlier` trace of the same plane to `trace`.
pub fn add_trace(trace: &mut [Square], earlier: &[Square]) {
    for (square, earlier) in trace.iter_mut().zip(earlier) {
        square.update(earlier, |cells, earlier| cells | earlier);
    }
}

/// A cell's state, among `depth` squares for each tile.
#[inline(always)]
pub fn state_at(squares: &[Square], depth: usize, Spot { tile, x, y }: Spot) -> u8 {
    let Some(own) = squares.get(tile * depth..(tile + 1) * depth) else { return 0 };
    own.iter().rfold(0, |state, square| state << 1 | (square.row(y) >> x & 1) as u8)
}
