//! Where cells wait while a file is read, until they can become pieces of a pattern.
//!
//! Only tiles that hold a cell take memory, so empty space and a header that lies cost nothing.

use std::collections::HashMap;

use super::limits::check_room;
use crate::error::Error;
use crate::format::fault::{Fault, Outcome};
use crate::rule::{CellKind, MAX_STATES};
use crate::space::{Cells, Pattern, PatternBuilder, Point, Rect, Size, TILE, memory};

const PLANES: usize = 8;
const TILE_WORDS: i64 = 4;
const TILE_ROWS: i64 = 16;
const TILE_SIZE: Size = Size::new(64 * TILE_WORDS as u32, TILE_ROWS as u32);

/// One plane of a tile, row by row.
type BufferTile = [u64; (TILE_WORDS * TILE_ROWS) as usize];

/// A tile and its share of the index, which is at times half empty.
const TILE_BYTES: u64 = (size_of::<BufferTile>() + 2 * size_of::<(Key, usize)>()) as u64;

/// A shelf is large enough to go back to the system when it is freed.
const SHELF_TILES: usize = 1 << 13;

/// A run of live cells at least this long is checked against the memory before it is drawn.
const LONG_RUN: u64 = 1 << 24;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Key {
    /// The tile's top left cell.
    corner: Point,
    plane: usize,
}

impl Key {
    fn rect(self) -> Rect {
        Rect::at(self.corner, TILE_SIZE)
    }

    /// Which large part of the pattern the tile is handed over with.
    fn part(self) -> Point {
        let Point { x, y } = self.corner;
        Point::new(x.div_euclid(TILE.width.into()), y.div_euclid(TILE.height.into()))
    }
}

#[derive(Default)]
struct Shelf {
    tiles: Vec<BufferTile>,
    handed_over: usize,
}

pub struct CellBuffer {
    shelves: Vec<Shelf>,
    index: HashMap<Key, usize>,
    /// The tile that each plane used last.
    recent: [Option<(Key, usize)>; PLANES],
    /// What has been [flushed](Self::flush).
    pieces: Option<PatternBuilder>,
    extent: Option<Rect>,
    highest_state: u8,
    /// The rule's kind of cell, once that is known. It must not change after a flush.
    pub kind: Option<CellKind>,
    /// What each state in the file stands for.
    pub meaning: Box<dyn Fn(u8) -> u8>,
}

pub fn lacking_state(state: u8, states: u16) -> Fault {
    Fault::new(format!(
        "a cell has state {state}, but the rule has only states 0 to {}",
        states - 1
    ))
}

impl CellBuffer {
    pub fn new(kind: Option<CellKind>) -> Self {
        Self {
            shelves: Vec::new(),
            index: HashMap::new(),
            recent: [None; PLANES],
            pieces: None,
            extent: None,
            highest_state: 1,
            kind,
            meaning: Box::new(|state| state),
        }
    }

    pub fn extent(&self) -> Option<Rect> {
        self.extent
    }

    /// At least 1.
    pub fn highest_state(&self) -> u8 {
        self.highest_state
    }

    /// Takes note of a state that is drawn plane by plane.
    pub fn note_state(&mut self, state: u8) {
        self.highest_state = self.highest_state.max(state);
    }

    /// The state that `state` in the file stands for, if the rule has it.
    pub fn admit(&self, state: u8) -> Outcome<u8> {
        let states = self.kind.map_or(MAX_STATES, CellKind::states);
        match (self.meaning)(state) {
            state if u16::from(state) < states => Ok(state),
            state => Err(lacking_state(state, states)),
        }
    }

    /// Gives `length` cells from `start` on a state. They must still be dead.
    pub fn run(&mut self, start: Point, length: u64, state: u8) -> Outcome {
        let mut state = self.admit(state)?;
        self.note_state(state);
        if length >= LONG_RUN {
            let tiles = length / u64::from(TILE_SIZE.width) * u64::from(state.count_ones());
            check_room(tiles.saturating_mul(TILE_BYTES), || format!("a run of {length} cells"))?;
        }
        while state != 0 {
            for done in (0..length).step_by(64) {
                let bits = u64::MAX >> 64_u64.saturating_sub(length - done);
                let at = Point::new(start.x + done as i64, start.y);
                self.stamp(at, state.trailing_zeros() as usize, bits)?;
            }
            state &= state - 1;
        }
        Ok(())
    }

    /// Sets row `y`, from column 0 on, from a byte a cell.
    pub fn row(&mut self, y: i64, states: &[u8]) -> Outcome {
        self.note_state(states.iter().fold(0, |highest, &state| highest.max(state)));
        for (x, chunk) in (0..).step_by(64).zip(states.chunks(64)) {
            let mut used = chunk.iter().fold(0, |any, state| any | state);
            while used != 0 {
                let plane = used.trailing_zeros() as usize;
                let bit = |state: &u8| u64::from(state >> plane & 1);
                let bits = chunk.iter().rfold(0, |bits, state| bits << 1 | bit(state));
                self.stamp(Point::new(x, y), plane, bits)?;
                used &= used - 1;
            }
        }
        Ok(())
    }

    /// Sets `bits` in one plane, with bit 0 at `at`.
    pub fn stamp(&mut self, at: Point, plane: usize, bits: u64) -> Outcome {
        if bits == 0 {
            return Ok(());
        }
        let Point { x, y } = at;
        let left = x + i64::from(bits.trailing_zeros());
        let drawn = Rect { left, top: y, right: x + i64::from(bits.ilog2()) + 1, bottom: y + 1 };
        self.extent = Some(self.extent.map_or(drawn, |extent| extent.union(drawn)));
        let shift = (x & 63) as u32;
        for (column, bits) in (x >> 6..).zip([bits << shift, bits.unbounded_shr(64 - shift)]) {
            if bits != 0 {
                let (word, row) = (column.rem_euclid(TILE_WORDS), y.rem_euclid(TILE_ROWS));
                let key = Key { corner: Point::new((column - word) * 64, y - row), plane };
                self.tile(key)?[(row * TILE_WORDS + word) as usize] |= bits;
            }
        }
        Ok(())
    }

    fn tile(&mut self, key: Key) -> Outcome<&mut BufferTile> {
        let number = match self.recent[key.plane] {
            Some((recent, number)) if recent == key => number,
            _ => self.index.get(&key).copied().map_or_else(|| self.add_tile(key), Ok)?,
        };
        self.recent[key.plane] = Some((key, number));
        Ok(&mut self.shelves[number / SHELF_TILES].tiles[number % SHELF_TILES])
    }

    #[cold]
    fn add_tile(&mut self, key: Key) -> Outcome<usize> {
        let number = self.index.len();
        let needed = (number as u64 + 1) * TILE_BYTES;
        let what = || String::from("the pattern");
        memory::claim(TILE_BYTES, needed, what)?;
        if number.is_multiple_of(SHELF_TILES) {
            // The first shelf grows as it fills, since most patterns are small.
            let room = number.min(SHELF_TILES);
            let mut shelf = Shelf::default();
            (shelf.tiles.try_reserve_exact(room))
                .and_then(|()| self.index.try_reserve(room))
                .map_err(|_| Error::Allocation { what: what(), needed })?;
            self.shelves.push(shelf);
        }
        self.index.insert(key, number);
        self.shelves[number / SHELF_TILES].tiles.push([0; _]);
        Ok(number)
    }

    /// Turns the waiting tiles into pieces, which cost less, if the kind of cell is known.
    /// No later cell may fall in the bounding box of these.
    pub fn flush(&mut self) -> Outcome {
        if let Some(kind) = self.kind {
            self.pieces = Some(self.hand_over(kind)?);
        }
        Ok(())
    }

    /// Tells the buffer that row `from` is complete, and that no cell will come above row `to`.
    pub fn pass_rows(&mut self, from: i64, to: i64) -> Outcome {
        let is_worth_it = self.index.len() >= SHELF_TILES / 2;
        if is_worth_it && from.div_euclid(TILE_ROWS) != to.div_euclid(TILE_ROWS) {
            self.flush()?;
        }
        Ok(())
    }

    /// All the cells, whose states `kind` must have.
    pub fn finish(mut self, kind: CellKind) -> Outcome<Pattern> {
        Ok(self.hand_over(kind)?.finish())
    }

    /// The pieces so far, with every tile added. Each shelf is freed as soon as it has been.
    fn hand_over(&mut self, kind: CellKind) -> Outcome<PatternBuilder> {
        /// Tiles go together if they fill at least one in this many places of their bounding box.
        const SPARSE: u128 = 8;
        let mut pieces = self.pieces.take().unwrap_or_else(|| PatternBuilder::new(kind));
        let count = self.index.len();
        let mut tiles: Vec<(Key, usize)> = Vec::new();
        tiles.try_reserve_exact(count).map_err(|_| Error::Allocation {
            what: "the pattern".into(),
            needed: count as u64 * TILE_BYTES,
        })?;
        tiles.extend(std::mem::take(&mut self.index));
        tiles.sort_unstable_by_key(|&(key, _)| (key.part(), key));
        for part in tiles.chunk_by(|a, b| a.0.part() == b.0.part()) {
            let is_dense =
                hull(part).area() <= SPARSE * part.len() as u128 * u128::from(TILE_SIZE.area());
            for group in part.chunk_by(|a, b| is_dense || a.0.corner == b.0.corner) {
                pieces.add(hull(group).corner(), self.take(group)?)?;
            }
        }
        self.shelves.clear();
        self.recent = [None; PLANES];
        Ok(pieces)
    }

    /// The cells of the [`hull`] of `tiles`.
    fn take(&mut self, tiles: &[(Key, usize)]) -> Outcome<Cells> {
        let rect = hull(tiles);
        let planes = tiles.iter().map(|(key, _)| key.plane as u32 + 1).max().unwrap_or(1);
        let mut cells = Cells::new(rect.size()?, planes)?;
        for &(key, number) in tiles {
            let place = key.rect().region_from(rect.corner());
            let shelf = &mut self.shelves[number / SHELF_TILES];
            let rows = shelf.tiles[number % SHELF_TILES].chunks_exact(TILE_WORDS as usize);
            for (y, words) in (place.y..).zip(rows) {
                let row = &mut cells.row_mut(key.plane as u32, y)[place.x as usize / 64..];
                row[..words.len()].copy_from_slice(words);
            }
            shelf.handed_over += 1;
            if shelf.handed_over == shelf.tiles.len() {
                shelf.tiles = Vec::new();
            }
        }
        Ok(cells)
    }
}

fn hull(tiles: &[(Key, usize)]) -> Rect {
    Rect::hull(tiles.iter().map(|(key, _)| key.rect())).expect("a group is not empty")
}
