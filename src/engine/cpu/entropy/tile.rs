//! The board as tiles, each of which sees a halo of the eight around it.
//!
//! A tile's own cells are at 1 to 14 on both axes of its masks, and fewer at the board's right
//! and bottom. The halo lies right around them:
//!
//! ```text
//! h h h h h . .
//! h o o o h . .     a tile of 3 × 2 cells
//! h o o o h . .
//! h h h h h . .
//! ```

use std::ops::Range;

use super::mask::{Mask, Numbers, run};
use super::table::{Id, Summary};
use crate::space::Arena;

pub const SIDE: usize = 14;

/// The cells of one group in one tile.
#[derive(Clone, Copy)]
pub struct Piece {
    pub group: Id,
    pub cells: Mask,
}

/// Adds `cells` to the piece of `group`, or as a new piece.
#[inline(always)]
pub fn add_piece(pieces: &mut Vec<Piece>, group: Id, cells: Mask) {
    match pieces.iter_mut().find(|piece| piece.group == group) {
        Some(piece) => piece.cells |= cells,
        None => pieces.push(Piece { group, cells }),
    }
}

#[derive(Clone)]
#[repr(C)]
pub struct EntropyTile {
    /// The clock when a cell's life or group last changed. Entropy does not matter to a count.
    pub changed: u64,
    /// One for each group, and none empty.
    pub pieces: Vec<Piece>,
    pub alive: Mask,
    /// The cells that can hold life.
    pub inside: Mask,
    pub entropy: Numbers<8>,
}

impl EntropyTile {
    pub const EMPTY: Self = Self {
        changed: 0,
        pieces: Vec::new(),
        alive: Mask::NONE,
        inside: Mask::NONE,
        entropy: Numbers::ZERO,
    };

    #[inline(always)]
    pub fn set_alive(&mut self, alive: Mask, clock: u64) {
        if (alive ^ self.alive).any() {
            self.alive = alive;
            self.changed = clock;
        }
    }

    #[inline(always)]
    pub fn group_at(&self, at: [usize; 2]) -> Option<Id> {
        self.pieces.iter().find(|piece| piece.cells.holds(at)).map(|piece| piece.group)
    }
}

/// Brings the tiles' pieces, which lie all over the heap, into the cache. In a loop this short the
/// misses overlap, where a pass would wait for each in turn.
#[inline(always)]
pub fn prefetch(tiles: &[EntropyTile]) {
    let pieces = tiles.iter().flat_map(|tile| &tile.pieces);
    std::hint::black_box(pieces.fold(0, |any, piece| any | piece.group));
}

/// How one side of the board is cut into tiles.
#[derive(Clone, Copy)]
pub struct Axis {
    cells: usize,
    pub tiles: usize,
    wraps: bool,
}

impl Axis {
    #[inline(always)]
    fn length(self, tile: usize) -> usize {
        SIDE.min(self.cells - tile * SIDE)
    }

    /// The tile before, `tile` itself, and the one after.
    #[inline(always)]
    fn around(self, tile: usize) -> [Option<usize>; 3] {
        let (last, across) = (self.tiles - 1, |tile: usize| self.wraps.then_some(tile));
        let before = if tile > 0 { Some(tile - 1) } else { across(last) };
        [before, Some(tile), if tile < last { Some(tile + 1) } else { across(0) }]
    }

    /// The tile's own places, and those of its halo that are off the board.
    #[inline(always)]
    fn territory(self, tile: usize) -> Range<usize> {
        let [before, _, after] = self.around(tile);
        usize::from(before.is_some())..self.length(tile) + 1 + usize::from(after.is_none())
    }

    /// The places in `tile` of those of `cells` that it holds.
    pub fn places(self, tile: usize, cells: &Range<u32>) -> Range<usize> {
        let place = |cell: u32| 1 + (cell as usize).saturating_sub(tile * SIDE).min(SIDE);
        place(cells.start)..place(cells.end)
    }

    /// The tiles that hold `cells`.
    pub fn covering(cells: &Range<u32>) -> Range<usize> {
        cells.start as usize / SIDE..(cells.end as usize).div_ceil(SIDE)
    }
}

/// How a tile's cells appear in the window of a tile next to it.
pub struct View {
    /// From a tile above or below: the one row that shows, and where.
    row: Option<(usize, usize)>,
    columns: u16,
    left: usize,
    right: usize,
    /// The cells that show.
    visible: Mask,
}

impl View {
    #[inline(always)]
    pub fn shows(&self, cells: Mask) -> bool {
        (cells & self.visible).any()
    }

    #[inline(always)]
    pub fn of(&self, cells: &Mask) -> Mask {
        let rows = match self.row {
            Some((from, to)) => {
                Mask::repeat(cells.rows()[from]) & Mask::rectangle(0..16, to..to + 1)
            }
            None => *cells,
        };
        (rows & Mask::repeat(self.columns)).left(self.left).right(self.right)
    }
}

/// Tiles are stored in reading order.
#[derive(Clone, Copy)]
pub struct EntropyGrid {
    pub x: Axis,
    pub y: Axis,
}

/// A tile with the eight around it.
pub struct Block<'a> {
    grid: &'a EntropyGrid,
    at: [usize; 2],
    /// The tiles in reading order, where the board has them.
    pub tiles: [Option<usize>; 9],
}

impl EntropyGrid {
    pub fn new(arena: &Arena) -> Self {
        let wraps = arena.edges.wraps();
        let axis = |cells: usize| Axis { cells, tiles: cells.div_ceil(SIDE), wraps };
        Self { x: axis(arena.size.width as usize), y: axis(arena.size.height as usize) }
    }

    pub fn tiles(&self) -> usize {
        self.x.tiles * self.y.tiles
    }

    /// The tile that holds a cell of the board, and the cell's place in it.
    #[inline(always)]
    pub fn locate(&self, x: u32, y: u32) -> (usize, [usize; 2]) {
        let (x, y) = (x as usize, y as usize);
        (y / SIDE * self.x.tiles + x / SIDE, [1 + x % SIDE, 1 + y % SIDE])
    }

    #[inline(always)]
    fn position(&self, tile: usize) -> [usize; 2] {
        [tile % self.x.tiles, tile / self.x.tiles]
    }

    #[inline(always)]
    pub fn block(&self, tile: usize) -> Block<'_> {
        let at = self.position(tile);
        let (columns, rows) = (self.x.around(at[0]), self.y.around(at[1]));
        let mut tiles = [None; 9];
        for (i, tile) in tiles.iter_mut().enumerate() {
            *tile = rows[i / 3].zip(columns[i % 3]).map(|(y, x)| y * self.x.tiles + x);
        }
        Block { grid: self, at, tiles }
    }

    /// Tells each tile which of its cells can hold life.
    pub fn fence(&self, arena: &Arena, tiles: &mut [EntropyTile]) {
        for y in 0..arena.size.height {
            let (span, (first, [_, row])) = (arena.span(y), self.locate(0, y));
            for (column, tile) in tiles[first..][..self.x.tiles].iter_mut().enumerate() {
                tile.inside.rows_mut()[row] = run(self.x.places(column, &span));
            }
        }
    }

    /// Sums up `cells`, at least one, of the tile at `index`.
    #[inline(always)]
    pub fn summary(&self, index: usize, tile: &EntropyTile, cells: Mask) -> Summary {
        let ([column, row], [x, y]) = (self.position(index), cells.first());
        Summary {
            cells: cells.count(),
            first: ((row * SIDE + y - 1) * self.x.cells + column * SIDE + x - 1) as u32,
            highest: tile.entropy.highest(cells),
        }
    }
}

impl Block<'_> {
    /// The positions that the middle tile answers for. Each one on the board or next to it is in
    /// exactly one tile's territory.
    #[inline(always)]
    pub fn territory(&self) -> Mask {
        Mask::rectangle(self.grid.x.territory(self.at[0]), self.grid.y.territory(self.at[1]))
    }

    /// Shows `visit` each tile, and how it appears in the middle one's window.
    #[inline(always)]
    pub fn each_view(&self, mut visit: impl FnMut(usize, &View)) {
        let ([column, row], EntropyGrid { x, y }) = (self.at, self.grid);
        let (width, height) = (x.length(column), y.length(row));
        let before =
            |axis: &Axis, at: usize| if at > 0 { SIDE } else { axis.length(axis.tiles - 1) };
        let (last_column, last_row) = (before(x, column), before(y, row));
        let columns = [(1 << last_column, last_column, 0), (u16::MAX, 0, 0), (1 << 1, 0, width)];
        let rows = [Some((last_row, 0)), None, Some((1, height + 1))];
        for (tiles, row) in self.tiles.chunks_exact(3).zip(rows) {
            let rows = Mask::rectangle(0..16, row.map_or(0..16, |(from, _)| from..from + 1));
            for (&tile, (columns, left, right)) in tiles.iter().zip(columns) {
                if let Some(tile) = tile {
                    let visible = rows & Mask::repeat(columns);
                    visit(tile, &View { row, columns, left, right, visible });
                }
            }
        }
    }
}
