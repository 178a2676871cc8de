//! A rectangle of cell states, packed in bit planes.

use std::fmt;
use std::ops::Range;

use super::{Offset, Point, Rect, Region, Size, memory};
use crate::error::Result;
use crate::rule::CellKind;

/// Plane p holds bit p of every state. Cell x of a row is bit x % 64 of word x / 64, and the
/// bits past the last cell are always 0.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cells {
    size: Size,
    planes: u32,
    /// Row after row; within a row, plane after plane.
    words: Vec<u64>,
}

/// The bits of word `index` that stand for cells in `columns`.
fn word_mask(columns: &Range<u32>, index: u32) -> u64 {
    let below = |column: u32| !u64::MAX.unbounded_shl(column.saturating_sub(index * 64));
    below(columns.end) & !below(columns.start)
}

/// The 64 cells from column `x` on; dead where that is off the row.
fn window(row: &[u64], x: i64) -> u64 {
    let word = |index: i64| row.get(index as usize).copied().unwrap_or(0);
    let (index, shift) = (x >> 6, (x & 63) as u32);
    word(index) >> shift | word(index + 1).unbounded_shl(64 - shift)
}

/// Mirrors a square of bits about its diagonal, by swapping the off-diagonal quarters of ever
/// smaller blocks.
fn transpose(square: &mut [u64; 64]) {
    fn swap_quarters<const SIDE: usize>(square: &mut [u64; 64]) {
        let low = u64::MAX / ((1 << SIDE) + 1);
        for block in square.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = block.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIDE ^ *lower) & low;
                *upper ^= differing << SIDE;
                *lower ^= differing;
            }
        }
    }
    swap_quarters::<32>(square);
    swap_quarters::<16>(square);
    swap_quarters::<8>(square);
    swap_quarters::<4>(square);
    swap_quarters::<2>(square);
    swap_quarters::<1>(square);
}

impl Cells {
    /// All dead. Refused if memory is short.
    pub fn new(size: Size, planes: u32) -> Result<Self> {
        let length =
            u64::from(size.width.div_ceil(64)) * u64::from(size.height) * u64::from(planes);
        let words = memory::zeroed(length, || format!("a {size} board"))?;
        Ok(Self { size, planes, words })
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn planes(&self) -> u32 {
        self.planes
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.words[..]) as u64
    }

    /// Words in one plane of one row.
    pub fn stride(&self) -> usize {
        self.size.width.div_ceil(64) as usize
    }

    /// Row after row; within a row, plane after plane.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The caller keeps the bits past each row's last cell at 0.
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    fn row_range(&self, plane: u32, y: u32) -> Range<usize> {
        debug_assert!(plane < self.planes);
        let start = (y as usize * self.planes as usize + plane as usize) * self.stride();
        start..start + self.stride()
    }

    pub fn row(&self, plane: u32, y: u32) -> &[u64] {
        &self.words[self.row_range(plane, y)]
    }

    /// The caller keeps the bits past the last cell at 0.
    pub fn row_mut(&mut self, plane: u32, y: u32) -> &mut [u64] {
        let range = self.row_range(plane, y);
        &mut self.words[range]
    }

    /// The words of row `y`, with a bit set for each cell whose state is not 0.
    pub fn occupied(&self, y: u32) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator {
        let (stride, start) = (self.stride(), self.row_range(0, y).start);
        let row = &self.words[start..start + stride * self.planes as usize];
        (0..stride)
            .map(move |i| (0..self.planes as usize).fold(0, |any, p| any | row[p * stride + i]))
    }

    /// Where the cells are whose state is not 0, in reading order.
    pub fn positions(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.size.height).flat_map(move |y| {
            (0..).zip(self.occupied(y)).flat_map(move |(index, word): (u32, u64)| {
                let rests =
                    std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
                rests
                    .take_while(|&rest| rest != 0)
                    .map(move |rest| [index * 64 + rest.trailing_zeros(), y])
            })
        })
    }

    pub fn get(&self, x: u32, y: u32) -> u64 {
        debug_assert!(x < self.size.width);
        (0..self.planes)
            .map(|plane| (self.row(plane, y)[x as usize / 64] >> (x % 64) & 1) << plane)
            .sum()
    }

    pub fn set(&mut self, x: u32, y: u32, state: u64) {
        self.fill(x..x + 1, y, state);
    }

    /// Gives a run of cells in row `y` one state.
    pub fn fill(&mut self, columns: Range<u32>, y: u32, state: u64) {
        debug_assert!(columns.end <= self.size.width && state >> self.planes == 0);
        for plane in 0..self.planes {
            let bits = if state >> plane & 1 == 1 { u64::MAX } else { 0 };
            let row = self.row_mut(plane, y);
            for index in columns.start / 64..columns.end.div_ceil(64) {
                let word = &mut row[index as usize];
                *word ^= (*word ^ bits) & word_mask(&columns, index);
            }
        }
    }

    /// Sets row `y` from a byte a cell. `states` is as long as the row.
    #[cfg(test)]
    pub fn pack_row(&mut self, y: u32, states: &[u8]) {
        debug_assert_eq!(states.len(), self.size.width as usize);
        for plane in 0..self.planes {
            for (chunk, word) in states.chunks(64).zip(self.row_mut(plane, y)) {
                *word = (chunk.iter().enumerate())
                    .fold(0, |word, (bit, state)| word | u64::from(state >> plane & 1) << bit);
            }
        }
    }

    /// Row `y`, a word a cell, from any number of planes. `states` is as long as the row.
    pub fn unpack_wide_row(&self, y: u32, states: &mut [u64]) {
        debug_assert_eq!(states.len(), self.size.width as usize);
        for (index, chunk) in states.chunks_mut(64).enumerate() {
            let mut square = [0; 64];
            (0..self.planes).for_each(|plane| square[plane as usize] = self.row(plane, y)[index]);
            transpose(&mut square);
            chunk.copy_from_slice(&square[..chunk.len()]);
        }
    }

    /// Sets row `y` from a word a cell. `states` is as long as the row.
    pub fn pack_wide_row(&mut self, y: u32, states: &[u64]) {
        debug_assert_eq!(states.len(), self.size.width as usize);
        for (index, chunk) in states.chunks(64).enumerate() {
            let mut square = [0; 64];
            square[..chunk.len()].copy_from_slice(chunk);
            transpose(&mut square);
            (0..self.planes)
                .for_each(|plane| self.row_mut(plane, y)[index] = square[plane as usize]);
        }
    }

    /// Cells whose states `row` fills in, a row at a time from the top.
    pub fn from_rows(
        size: Size,
        planes: u32,
        mut row: impl FnMut(u32, &mut [u64]),
    ) -> Result<Self> {
        let (mut cells, mut states) = (Self::new(size, planes)?, vec![0; size.width as usize]);
        for y in 0..size.height {
            row(y, &mut states);
            cells.pack_wide_row(y, &states);
        }
        Ok(cells)
    }

    /// Shows `visit` the states of each row, from the top.
    pub fn each_row(&self, mut visit: impl FnMut(u32, &[u64])) {
        let mut states = vec![0; self.size.width as usize];
        for y in 0..self.size.height {
            self.unpack_wide_row(y, &mut states);
            visit(y, &states);
        }
    }

    /// One plane, with a live cell for each whose state is not 0.
    pub fn silhouette(&self) -> Result<Self> {
        let mut flat = Self::new(self.size, 1)?;
        for y in 0..self.size.height {
            flat.row_mut(0, y).iter_mut().zip(self.occupied(y)).for_each(|(to, from)| *to = from);
        }
        Ok(flat)
    }

    /// Replaces the cells from (`x`, `y`) on with the region `from` of `source`, which must fit.
    /// Planes that `source` lacks become 0, and those that `self` lacks are dropped.
    pub fn copy_from(&mut self, x: u32, y: u32, source: &Self, from: Region) {
        let columns = x..x + from.size.width;
        assert!(columns.end <= self.size.width && from.right() <= source.size.width);
        let offset = i64::from(from.x) - i64::from(x);
        let (first, last) = (x / 64, (columns.end - 1) / 64);
        for row in 0..from.size.height {
            for plane in 0..self.planes {
                let words =
                    if plane < source.planes { source.row(plane, from.y + row) } else { &[] };
                let target = self.row_mut(plane, y + row);
                for index in [first, last] {
                    let bits = window(words, i64::from(index) * 64 + offset);
                    let word = &mut target[index as usize];
                    *word ^= (*word ^ bits) & word_mask(&columns, index);
                }
                let Some(whole) = target.get_mut(first as usize + 1..last as usize) else {
                    continue;
                };
                let start = (i64::from(first + 1) * 64 + offset) as usize;
                let (words, shift) = (words.get(start / 64..).unwrap_or(&[]), start % 64);
                if words.is_empty() {
                    whole.fill(0);
                }
                for (word, pair) in whole.iter_mut().zip(words.windows(2)) {
                    *word = pair[0] >> shift | pair[1] << 1 << (63 - shift);
                }
            }
        }
    }

    /// Replaces the cells under `source`, whose top left is `at` this far from ours. What does not
    /// fit is left out.
    pub fn paste(&mut self, at: Offset, source: &Self) {
        let placed = Rect::at(Point::ORIGIN + at, source.size);
        if let Some(part) = placed.intersection(self.size.region().into()) {
            let to = part.region_from(Point::ORIGIN);
            self.copy_from(to.x, to.y, source, part.region_from(placed.corner()));
        }
    }

    pub fn crop(&self, region: Region) -> Result<Self> {
        let mut cropped = Self::new(region.size, self.planes)?;
        cropped.copy_from(0, 0, self, region);
        Ok(cropped)
    }

    /// With left and right exchanged, top and bottom, both or neither.
    pub fn mirrored(&self, [across, down]: [bool; 2]) -> Result<Self> {
        let mut image = Self::new(self.size, self.planes)?;
        let Size { width, height } = self.size;
        for (y, plane) in (0..height).flat_map(|y| (0..self.planes).map(move |plane| (y, plane))) {
            let source = self.row(plane, if down { height - 1 - y } else { y });
            for (index, word) in image.row_mut(plane, y).iter_mut().enumerate() {
                let start = i64::from(width) - 64 * (index as i64 + 1);
                *word = if across { window(source, start).reverse_bits() } else { source[index] };
            }
        }
        Ok(image)
    }

    /// With x and y exchanged.
    pub fn transposed(&self) -> Result<Self> {
        let Size { width, height } = self.size;
        let mut image = Self::new(Size::new(height, width), self.planes)?;
        for (top, plane) in
            (0..height).step_by(64).flat_map(|y| (0..self.planes).map(move |plane| (y, plane)))
        {
            for (index, left) in (0..width).step_by(64).enumerate() {
                let mut square = [0; 64];
                square
                    .iter_mut()
                    .zip(top..height)
                    .for_each(|(word, y)| *word = self.row(plane, y)[index]);
                transpose(&mut square);
                for (word, x) in square.into_iter().zip(left..width) {
                    image.row_mut(plane, x)[top as usize / 64] = word;
                }
            }
        }
        Ok(image)
    }

    /// The same states in another number of planes. Fewer planes keep the lowest bits.
    pub fn with_planes(self, planes: u32) -> Result<Self> {
        if planes == self.planes {
            return Ok(self);
        }
        let mut cells = Self::new(self.size, planes)?;
        cells.copy_from(0, 0, &self, self.size.region());
        Ok(cells)
    }

    /// One plane, with a live cell for each that counts in the population.
    pub fn populated(self, kind: CellKind) -> Result<Self> {
        if self.planes == 1 {
            return Ok(self);
        }
        let mut flat = Self::new(self.size, 1)?;
        for y in 0..self.size.height {
            flat.row_mut(0, y)
                .iter_mut()
                .zip(self.populated_in(y, kind))
                .for_each(|(to, from)| *to = from);
        }
        Ok(flat)
    }

    /// The states as users see them: of a cell of `kind` that has a group, only whether it lives.
    pub fn states_of(self, kind: CellKind) -> Result<Self> {
        if kind.has_groups() { self.populated(kind) } else { Ok(self) }
    }

    /// The words of row `y`, with a bit set for each cell that counts in the population.
    fn populated_in(&self, y: u32, kind: CellKind) -> impl Iterator<Item = u64> {
        let (stride, row) = (self.stride(), &self.words[self.row_range(0, y).start..]);
        (0..stride)
            .map(move |i| kind.populated(self.planes, |plane| row[plane as usize * stride + i]))
    }

    /// These cells of one kind as cells of another. States that it lacks die. Of marks, grains,
    /// groups and entropy, another kind sees only which cells are populated.
    pub fn converted(self, from: CellKind, to: CellKind) -> Result<Self> {
        let mut cells = self;
        if from != to {
            if let Some((old, new)) = from.marks().zip(to.marks()) {
                return Self::from_rows(cells.size, to.planes(), |y, states| {
                    cells.unpack_wide_row(y, states);
                    states
                        .iter_mut()
                        .for_each(|state| *state = old.as_under(new, *state as u8).into());
                });
            }
            if from.beyond_a_byte().is_some() || from.marks().is_some() {
                cells = cells.populated(from)?;
            }
            cells.limit_states(to.states());
        }
        cells.with_planes(to.planes())
    }

    /// The cells of word `index` in row `y` whose state is `states` or more.
    fn at_least(&self, states: u16, index: usize, y: u32) -> u64 {
        if u64::from(states) >> self.planes != 0 {
            return 0;
        }
        (0..self.planes).fold(u64::MAX, |so_far, plane| {
            let bits = self.row(plane, y)[index];
            if u64::from(states) >> plane & 1 == 1 { so_far & bits } else { so_far | bits }
        })
    }

    /// Kills every cell that a rule of `states` states cannot hold, and says how many there were.
    pub fn limit_states(&mut self, states: u16) -> u64 {
        if u64::from(states) >> self.planes != 0 {
            return 0;
        }
        let mut killed = 0;
        for y in 0..self.size.height {
            for index in 0..self.stride() {
                let excess = self.at_least(states, index, y);
                killed += u64::from(excess.count_ones());
                (0..self.planes).for_each(|plane| self.row_mut(plane, y)[index] &= !excess);
            }
        }
        killed
    }

    /// How many cells have a state other than 0, as Golly counts them.
    pub fn population(&self) -> u64 {
        let ones = |word: u64| u64::from(word.count_ones());
        match self.planes {
            1 => self.words.iter().copied().map(ones).sum(),
            _ => (0..self.size.height).flat_map(|y| self.occupied(y)).map(ones).sum(),
        }
    }

    /// How many cells count in the population, if they are of `kind`.
    pub fn population_of(&self, kind: CellKind) -> u64 {
        if kind.counts_every_state() {
            return self.population();
        }
        let words = (0..self.size.height).flat_map(|y| self.populated_in(y, kind));
        words.map(|word| u64::from(word.count_ones())).sum()
    }

    /// This reads every word without a branch, which on a dead row is faster than a search.
    pub fn is_dead_row(&self, y: u32) -> bool {
        (0..self.planes).all(|plane| self.row(plane, y).iter().fold(0, |any, word| any | word) == 0)
    }

    /// The highest of `planes` in which any cell has its bit set.
    pub fn highest_used(&self, mut planes: Range<u32>) -> Option<u32> {
        planes.rfind(|&plane| {
            (0..self.size.height).any(|y| self.row(plane, y).iter().any(|&word| word != 0))
        })
    }

    /// The smallest rectangle that holds the whole population.
    pub fn bounding_box(&self) -> Option<Region> {
        let extent = |y: u32| {
            let mut words = self.occupied(y).enumerate().filter(|&(_, word)| word != 0);
            let first = words.next()?;
            let last = words.next_back().unwrap_or(first);
            let left = first.0 as u32 * 64 + first.1.trailing_zeros();
            Region::between([left, y], [last.0 as u32 * 64 + last.1.ilog2() + 1, y + 1])
        };
        (0..self.size.height)
            .filter(|&y| !self.is_dead_row(y))
            .filter_map(extent)
            .reduce(Region::union)
    }
}

impl fmt::Debug for Cells {
    /// Draws the top left corner, for failing tests.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cells in {} planes", self.size, self.planes)?;
        for y in 0..self.size.height.min(24) {
            let digit = |x: u32| match self.get(x, y) {
                0 => '.',
                state => char::from_digit(state.min(36) as u32, 36).unwrap_or('+'),
            };
            write!(f, "\n{}", (0..self.size.width.min(80)).map(digit).collect::<String>())?;
        }
        Ok(())
    }
}
