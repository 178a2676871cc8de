//! Where cells go while a file is read and the board's size is not known yet.
//!
//! Only tiles that hold a cell take memory, so a header that lies costs nothing.

use std::collections::HashMap;

use super::fault::{Fault, Outcome};
use crate::error::Error;
use crate::rule::MAX_STATES;
use crate::space::{Cells, MAX_SIDE, Size, memory};

/// No coordinate is further from 0, so sums and differences of them fit in 64 bits.
pub const FAR: i64 = 1_000_000_000_000_000_000;

const PLANES: usize = 8;
const TILE_WORDS: i64 = 4;
const TILE_ROWS: i64 = 16;

/// A shelf is large enough to go back to the system when it is freed.
const SHELF_TILES: usize = 1 << 13;
const SHELVES_A_CHECK: usize = 16;

/// A tile's column, row and plane.
type Key = (i64, i64, usize);

struct Tile {
    key: Key,
    words: [u64; (TILE_WORDS * TILE_ROWS) as usize],
}

/// The first and last coordinate of the population, for x and for y.
pub type Extent = [[i64; 2]; 2];

pub struct Canvas {
    shelves: Vec<Vec<Tile>>,
    index: HashMap<Key, usize>,
    /// The tile that each plane used last.
    recent: [Option<(Key, usize)>; PLANES],
    extent: Option<Extent>,
    planes: usize,
    /// The states that the rule has.
    pub states: u16,
    /// What each state in the file stands for.
    pub meaning: fn(u8) -> u8,
}

/// The fault of a pattern that has grown to this size, which is past the limit.
pub fn too_large(width: u64, height: u64) -> Fault {
    Fault::new(format!(
        "the pattern is too large: at least {width} × {height} cells, and a side can be at most \
         {MAX_SIDE}"
    ))
}

pub fn too_far() -> Fault {
    Fault::new("the pattern lies more than 10¹⁸ cells from the origin")
}

pub fn lacking_state(state: u8, states: u16) -> Fault {
    Fault::new(format!(
        "a cell has state {state}, but the rule has only states 0 to {}",
        states - 1
    ))
}

/// Refuses a board that memory cannot hold, before any time goes into reading it.
pub fn check_room(size: Size) -> Outcome {
    try_out(size.area().div_ceil(8), || format!("a {size} board"))
}

/// Takes `bytes` and gives them back, which also meets any limit on the address space. Pages that
/// are never touched cost nothing.
fn try_out(bytes: u64, what: impl Fn() -> String) -> Outcome {
    std::hint::black_box(memory::zeroed::<u8>(bytes, what)?);
    Ok(())
}

fn sides(extent: Extent) -> [u64; 2] {
    extent.map(|[first, last]| last.abs_diff(first) + 1)
}

impl Canvas {
    pub fn new() -> Self {
        Self {
            shelves: Vec::new(),
            index: HashMap::new(),
            recent: [None; PLANES],
            extent: None,
            planes: 1,
            states: MAX_STATES,
            meaning: |state| state,
        }
    }

    pub fn extent(&self) -> Option<Extent> {
        self.extent
    }

    /// The planes that the states so far need.
    pub fn planes(&self) -> u32 {
        self.planes as u32
    }

    /// The state that `state` in the file stands for, if the rule has it.
    pub fn admit(&self, state: u8) -> Outcome<u8> {
        match (self.meaning)(state) {
            state if u16::from(state) < self.states => Ok(state),
            state => Err(lacking_state(state, self.states)),
        }
    }

    /// Gives `length` cells from (`x`, `y`) on a state. They must still be dead.
    pub fn run(&mut self, x: i64, y: i64, length: u32, state: u8) -> Outcome {
        let mut state = self.admit(state)?;
        while state != 0 {
            for done in (0..length).step_by(64) {
                let bits = !u64::MAX.unbounded_shl(length - done);
                self.stamp(x + i64::from(done), y, state.trailing_zeros() as usize, bits)?;
            }
            state &= state - 1;
        }
        Ok(())
    }

    /// Sets row `y`, from column 0 on, from a byte a cell.
    pub fn row(&mut self, y: i64, states: &[u8]) -> Outcome {
        for (x, chunk) in (0..).step_by(64).zip(states.chunks(64)) {
            let mut used = chunk.iter().fold(0, |any, state| any | state);
            while used != 0 {
                let plane = used.trailing_zeros() as usize;
                let bit = |state: &u8| u64::from(state >> plane & 1);
                self.stamp(x, y, plane, chunk.iter().rfold(0, |bits, s| bits << 1 | bit(s)))?;
                used &= used - 1;
            }
        }
        Ok(())
    }

    /// Sets `bits` in one plane, with bit 0 at (`x`, `y`).
    pub fn stamp(&mut self, x: i64, y: i64, plane: usize, bits: u64) -> Outcome {
        if bits == 0 {
            return Ok(());
        }
        let (left, right) = (x + i64::from(bits.trailing_zeros()), x + i64::from(bits.ilog2()));
        let [across, down] = self.extent.unwrap_or([[left, right], [y, y]]);
        let extent =
            [[across[0].min(left), across[1].max(right)], [down[0].min(y), down[1].max(y)]];
        let [width, height] = sides(extent);
        if width.max(height) > MAX_SIDE.into() {
            return Err(too_large(width, height));
        }
        self.extent = Some(extent);
        for (column, bits) in (x >> 6..).zip(straddle(bits, x)) {
            if bits != 0 {
                let key = (column.div_euclid(TILE_WORDS), y.div_euclid(TILE_ROWS), plane);
                let word = y.rem_euclid(TILE_ROWS) * TILE_WORDS + column.rem_euclid(TILE_WORDS);
                self.tile(key)?.words[word as usize] |= bits;
            }
        }
        Ok(())
    }

    fn tile(&mut self, key: Key) -> Outcome<&mut Tile> {
        let number = match self.recent[key.2] {
            Some((recent, number)) if recent == key => number,
            _ => self.index.get(&key).copied().map_or_else(|| self.add_tile(key), Ok)?,
        };
        self.recent[key.2] = Some((key, number));
        Ok(&mut self.shelves[number / SHELF_TILES][number % SHELF_TILES])
    }

    #[cold]
    fn add_tile(&mut self, key: Key) -> Outcome<usize> {
        let number = self.index.len();
        self.planes = self.planes.max(key.2 + 1);
        if number.is_multiple_of(SHELF_TILES) {
            self.add_shelf()?;
        }
        self.index.insert(key, number);
        self.shelves[number / SHELF_TILES].push(Tile { key, words: [0; _] });
        Ok(number)
    }

    fn add_shelf(&mut self) -> Outcome {
        let [width, height] = self.extent.map_or([1; 2], sides);
        let what = || format!("a pattern of at least {width} × {height} cells");
        let needed = width.div_ceil(8) * height * self.planes as u64;
        if (self.shelves.len() + 1).is_multiple_of(SHELVES_A_CHECK) {
            try_out(needed, what)?;
        }
        let mut shelf = Vec::new();
        (shelf.try_reserve_exact(SHELF_TILES))
            .and_then(|()| self.index.try_reserve(self.shelves.len().min(1) * SHELF_TILES))
            .map_err(|_| Error::Allocation { what: what(), needed })?;
        self.shelves.push(shelf);
        Ok(())
    }

    /// Moves everything into `cells`, whose top left is at `corner` here. It must all fit.
    pub fn pour(self, cells: &mut Cells, corner: [i64; 2]) {
        drop(self.index);
        for Tile { key: (column, row, plane), words } in self.shelves.into_iter().flatten() {
            for (index, bits) in (0..).zip(words).filter(|&(_, bits)| bits != 0) {
                let x = (column * TILE_WORDS + index % TILE_WORDS) * 64 - corner[0];
                let y = row * TILE_ROWS + index / TILE_WORDS - corner[1];
                let target = cells.row_mut(plane as u32, y as u32);
                for (word, bits) in (x >> 6..).zip(straddle(bits, x)) {
                    if bits != 0 {
                        target[word as usize] |= bits;
                    }
                }
            }
        }
    }
}

/// The parts of `bits` that fall in two neighbouring words when bit 0 is at column `x`.
fn straddle(bits: u64, x: i64) -> [u64; 2] {
    let shift = (x & 63) as u32;
    [bits << shift, bits.unbounded_shr(64 - shift)]
}
