//! A board as tiles of bit planes. Each tile has only the planes that its highest pile needs.

use std::ops::Range;
use std::sync::OnceLock;

use crate::error::{Error, Result};
use crate::rule::{Lattice, sandpile::PLANES};
use crate::space::{Arena, Cells, Region, memory};

pub const WIDTH: u32 = 256;
pub const HEIGHT: u32 = 128;

/// One bit of each cell. A word holds 64 cells of a row, and the words go down one column after
/// another, so that a vector holds neighbouring rows and no bit ever moves between its lanes.
pub type Plane = [u64; (WIDTH / 64 * HEIGHT) as usize];

/// Where cell (`x`, `y`) of the board has its word in a [`Plane`].
fn word_of(x: u32, y: u32) -> usize {
    (x % WIDTH / 64 * HEIGHT + y % HEIGHT) as usize
}

/// How many of `planes` are left without the empty ones on top.
pub fn planes_in_use(planes: &[impl AsRef<[u64]>]) -> usize {
    let is_used = |line: &[u64]| line.iter().fold(0, |any, word| any | word) != 0;
    planes.iter().rposition(|plane| plane.as_ref().chunks(64).any(is_used)).map_or(0, |top| top + 1)
}

/// The bits of the largest share, which is what a cell gives to each neighbour. 0 means stable.
pub fn share_bits(lattice: Lattice, planes: &[impl AsRef<[u64]>]) -> usize {
    match (lattice, &planes[..planes_in_use(planes)]) {
        (Lattice::Square | Lattice::Triangle, planes) => planes.len().saturating_sub(2),
        // Six is 110 in binary: the share has one bit more if a pile starts with 11.
        (Lattice::Hex, [rest @ .., second, top]) if !rest.is_empty() => {
            let both =
                (top.as_ref().iter().zip(second.as_ref())).fold(0, |any, (a, b)| any | a & b);
            rest.len() - usize::from(both == 0)
        }
        (Lattice::Hex, _) => 0,
    }
}

/// Cells in a line that lie together both on the board and in a window on it.
#[derive(Clone, Copy)]
pub struct Run {
    pub on_board: u32,
    pub in_window: u32,
    pub length: u32,
}

impl Run {
    /// As many ones as the run has cells, of which there are at most 64.
    fn ones(self) -> u64 {
        u64::MAX >> (64 - self.length)
    }

    /// The run's cells from a word of the board, placed for a word of the window.
    fn to_window(self, word: u64) -> u64 {
        (word >> (self.on_board % 64) & self.ones()) << (self.in_window % 64)
    }
}

/// The `cells` of a window that starts at `origin` on a side of the board, cut at the edges and at
/// each multiple of `unit` on the board or in the window. What lies past a dead edge is left out.
fn runs(
    origin: i64,
    cells: Range<u32>,
    side: u32,
    wraps: bool,
    unit: u32,
) -> impl Iterator<Item = Run> + Clone {
    let clamp = |at: i64| (at - origin).clamp(cells.start.into(), cells.end.into()) as u32;
    let mut rest = if wraps { cells.clone() } else { clamp(0)..clamp(side.into()) };
    std::iter::from_fn(move || {
        let in_window = Some(rest.start).filter(|&start| start < rest.end)?;
        let on_board = (origin + i64::from(in_window)).rem_euclid(side.into()) as u32;
        let room = unit - (on_board % unit).max(in_window % unit);
        let length = room.min(side - on_board).min(rest.end - in_window);
        rest.start += length;
        Some(Run { on_board, in_window, length })
    })
}

/// Cells off the board or outside the dish are 0.
#[derive(Default)]
pub struct PileTile {
    planes: Vec<Plane>,
    topples: bool,
    population: OnceLock<u32>,
}

impl PileTile {
    pub fn topples(&self) -> bool {
        self.topples
    }

    /// The planes, of which there are now `count`, for a change that [`Self::seal`] ends.
    pub fn open(&mut self, count: usize) -> Result<&mut [Plane]> {
        self.planes.try_reserve_exact(count.saturating_sub(self.planes.len())).map_err(|_| {
            let needed = (count * size_of::<Plane>()) as u64;
            Error::Allocation { what: "one more tile of the sandpile".into(), needed }
        })?;
        self.planes.resize(count, [0; _]);
        Ok(&mut self.planes)
    }

    pub fn seal(&mut self, lattice: Lattice) {
        self.planes.truncate(planes_in_use(&self.planes));
        self.planes.shrink_to(2 * self.planes.len());
        self.topples = share_bits(lattice, &self.planes) > 0;
        self.population.take();
    }

    fn occupied(&self, word: usize) -> u64 {
        self.planes.iter().fold(0, |any, plane| any | plane[word])
    }

    pub fn population(&self) -> u32 {
        let words = if self.planes.is_empty() { 0 } else { size_of::<Plane>() / 8 };
        *self.population.get_or_init(|| (0..words).map(|i| self.occupied(i).count_ones()).sum())
    }
}

pub struct PileTiles {
    pub arena: Arena,
    /// Row after row.
    pub tiles: Vec<PileTile>,
    across: u32,
}

impl PileTiles {
    /// Refuses a board that there would be no memory to step once it is full of low piles.
    pub fn new(arena: Arena) -> Result<Self> {
        const LOW_PLANES: usize = 4;
        let across = arena.size.width.div_ceil(WIDTH);
        let count = across as usize * arena.size.height.div_ceil(HEIGHT) as usize;
        let needed = 2 * (count * LOW_PLANES) as u64 * size_of::<Plane>() as u64;
        memory::check(needed, || format!("a {} sandpile", arena.size))?;
        Ok(Self { arena, tiles: (0..count).map(|_| PileTile::default()).collect(), across })
    }

    fn index(&self, x: u32, y: u32) -> usize {
        (y / HEIGHT * self.across + x / WIDTH) as usize
    }

    /// The part of the board that a tile holds.
    pub fn region(&self, index: usize) -> Region {
        let (x, y) = (index as u32 % self.across * WIDTH, index as u32 / self.across * HEIGHT);
        let size = self.arena.size;
        Region::new(x, y, WIDTH.min(size.width - x), HEIGHT.min(size.height - y))
    }

    /// The tiles with a cell within `reach` of `region`. On a small torus some come twice.
    pub fn near(&self, region: Region, reach: u32) -> impl Iterator<Item = usize> + use<> {
        let [columns, rows] = [(0, WIDTH), (1, HEIGHT)].map(|(axis, unit)| {
            // The window starts a whole tile early, so that its cuts fall with the board's.
            let origin = i64::from(region.corner()[axis] / unit * unit) - i64::from(unit);
            let first = region.corner()[axis] % unit + unit;
            let (side, length) = (self.arena.size.sides()[axis], region.size.sides()[axis]);
            let cells = first - reach..first + length + reach;
            runs(origin, cells, side, self.arena.edges.wraps(), unit)
                .map(move |run| run.on_board / unit)
        });
        let across = self.across;
        rows.flat_map(move |row| columns.clone().map(move |x| (row * across + x) as usize))
    }

    /// The most planes of any tile within `reach` of `region`.
    pub fn depth_near(&self, region: Region, reach: u32) -> usize {
        self.near(region, reach).map(|index| self.tiles[index].planes.len()).max().unwrap_or(0)
    }

    /// Adds `part` of a window whose corner is at `origin` to `planes`, which are laid out like a
    /// [`Plane`] with columns of `stride` words.
    pub fn gather(
        &self,
        origin: [i64; 2],
        part: Region,
        planes: &mut [impl AsMut<[u64]>],
        stride: u32,
    ) {
        let (size, wraps) = (self.arena.size, self.arena.edges.wraps());
        for rows in runs(origin[1], part.y..part.bottom(), size.height, wraps, HEIGHT) {
            for run in runs(origin[0], part.x..part.right(), size.width, wraps, 64) {
                let tile = &self.tiles[self.index(run.on_board, rows.on_board)];
                let from = word_of(run.on_board, rows.on_board);
                let to = (run.in_window / 64 * stride + rows.in_window) as usize;
                for (target, source) in planes.iter_mut().zip(&tile.planes) {
                    let target = &mut target.as_mut()[to..][..rows.length as usize];
                    for (target, &word) in target.iter_mut().zip(&source[from..]) {
                        *target |= run.to_window(word);
                    }
                }
            }
        }
    }

    /// The part of `region` in a tile that it touches, as runs of columns and the rows.
    fn overlap(
        &self,
        index: usize,
        region: Region,
    ) -> (impl Iterator<Item = Run> + Clone + use<>, Range<u32>) {
        let part = self.region(index).intersection(region).expect("the tile touches the region");
        let columns = part.x - region.x..part.right() - region.x;
        (runs(region.x.into(), columns, self.arena.size.width, false, 64), part.y..part.bottom())
    }

    pub fn read(&self, region: Region) -> Result<Cells> {
        let mut cells = Cells::new(region.size, PLANES)?;
        for index in self.near(region, 0) {
            let (columns, rows) = self.overlap(index, region);
            for (plane, words) in (0..PLANES).zip(&self.tiles[index].planes) {
                for run in columns.clone() {
                    for y in rows.clone() {
                        cells.row_mut(plane, y - region.y)[run.in_window as usize / 64] |=
                            run.to_window(words[word_of(run.on_board, y)]);
                    }
                }
            }
        }
        Ok(cells)
    }

    /// Replaces `region`, which has the size of `cells`.
    pub fn write(&mut self, region: Region, cells: &Cells) -> Result<()> {
        let depth = cells.highest_used(0..cells.planes().min(PLANES)).map_or(0, |top| top + 1);
        let growth = |index: usize| (depth as usize).saturating_sub(self.tiles[index].planes.len());
        let added = self.near(region, 0).map(growth).sum::<usize>() * size_of::<Plane>();
        // Stepping takes as much again.
        memory::check(2 * added as u64, || format!("a {} sandpile", self.arena.size))?;

        for index in self.near(region, 0) {
            let (columns, rows) = self.overlap(index, region);
            let tile = &mut self.tiles[index];
            for (plane, words) in (0..).zip(tile.open(tile.planes.len().max(depth as usize))?) {
                for run in columns.clone() {
                    let back = Run { on_board: run.in_window, in_window: run.on_board, ..run };
                    for y in rows.clone() {
                        let word = &mut words[word_of(run.on_board, y)];
                        *word &= !back.to_window(u64::MAX);
                        if plane < depth {
                            let row = cells.row(plane, y - region.y);
                            *word |= back.to_window(row[run.in_window as usize / 64]);
                        }
                    }
                }
            }
            tile.seal(self.arena.rule.lattice());
        }
        Ok(())
    }

    pub fn grains(&self, x: u32, y: u32) -> u64 {
        let (planes, word) = (&self.tiles[self.index(x, y)].planes, word_of(x, y));
        planes.iter().rfold(0, |grains, plane| grains << 1 | plane[word] >> (x % 64) & 1)
    }

    /// The tiles that have grains, in reading order.
    pub fn occupied(&self) -> impl Iterator<Item = Region> {
        let has_grains = |&index: &usize| !self.tiles[index].planes.is_empty();
        (0..self.tiles.len()).filter(has_grains).map(|index| self.region(index))
    }

    pub fn bounding_box_in(&self, region: Region) -> Option<Region> {
        let in_tile = |index: usize| {
            let (columns, rows) = self.overlap(index, region);
            columns.filter_map(move |run| {
                let occupied =
                    |y: u32| run.to_window(self.tiles[index].occupied(word_of(run.on_board, y)));
                let top = rows.clone().find(|&y| occupied(y) != 0)?;
                let bottom = rows.clone().rfind(|&y| occupied(y) != 0)? + 1;
                let any = (top..bottom).fold(0, |any, y| any | occupied(y));
                let x = region.x + run.in_window / 64 * 64;
                Region::between([x + any.trailing_zeros(), top], [x + any.ilog2() + 1, bottom])
            })
        };
        (self.near(region, 0).filter(|&index| !self.tiles[index].planes.is_empty()))
            .flat_map(in_tile)
            .reduce(Region::union)
    }
}
