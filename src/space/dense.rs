//! Between bit planes and arrays with a number for each cell.

use super::{Cells, Size};
use crate::error::Result;

/// The 8 bits of `byte` as the lowest bits of 8 bytes: its halves, quarters and eighths move apart.
#[inline(always)]
pub fn spread(byte: u8) -> u64 {
    let halves = (u64::from(byte) | u64::from(byte) << 28) & 0x0000_000f_0000_000f;
    let quarters = (halves | halves << 14) & 0x0003_0003_0003_0003;
    (quarters | quarters << 7) & 0x0101_0101_0101_0101
}

/// The opposite of [`spread`]. The product brings bit 8n to bit 56 + n, and nothing else there.
#[inline(always)]
pub fn gathered(bytes: u64) -> u8 {
    ((bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// A number that holds the state of one cell in an array.
pub trait Dense: Copy + Default + Ord + Into<u64> + Send + Sync {
    const BITS: u32;

    /// Bit `plane` of each of up to 64 `states`, with that of the first in bit 0.
    fn pack(states: &[Self], plane: u32) -> u64;

    /// Adds the bits of `word` to bit `plane` of up to 64 `states`.
    fn unpack(word: u64, plane: u32, states: &mut [Self]);

    #[inline(always)]
    fn highest(states: &[Self]) -> u64 {
        states.iter().fold(Self::default(), |most: Self, &state: &Self| most.max(state)).into()
    }
}

impl Dense for u8 {
    const BITS: u32 = 8;

    #[inline(always)]
    fn pack(states: &[Self], plane: u32) -> u64 {
        let (eights, rest) = states.as_chunks::<8>();
        let word = rest.iter().rfold(0, |word, state| word << 1 | u64::from(state >> plane & 1));
        let bits = |eight: &[u8; 8]| u64::from(gathered(u64::from_le_bytes(*eight) >> plane));
        eights.iter().rfold(word, |word, eight| word << 8 | bits(eight))
    }

    #[inline(always)]
    fn unpack(mut word: u64, plane: u32, states: &mut [Self]) {
        static SPREAD: std::sync::LazyLock<[u64; 256]> =
            std::sync::LazyLock::new(|| std::array::from_fn(|byte: usize| spread(byte as u8)));
        let (table, (eights, rest)) = (&*SPREAD, states.as_chunks_mut::<8>());
        for eight in eights {
            let bits = table[usize::from(word as u8)] << plane;
            *eight = (u64::from_le_bytes(*eight) | bits).to_le_bytes();
            word >>= 8;
        }
        for (bit, state) in rest.iter_mut().enumerate() {
            *state |= ((word >> bit & 1) as u8) << plane;
        }
    }
}

impl Dense for u32 {
    const BITS: u32 = 32;

    fn pack(states: &[Self], plane: u32) -> u64 {
        states.iter().rfold(0, |word, state| word << 1 | u64::from(state >> plane & 1))
    }

    fn unpack(word: u64, plane: u32, states: &mut [Self]) {
        for (bit, state) in states.iter_mut().enumerate() {
            *state |= ((word >> bit & 1) as u32) << plane;
        }
    }
}

impl Cells {
    /// From `states` row by row, in as few planes as hold them.
    pub fn from_dense<T: Dense>(size: Size, states: &[T]) -> Result<Self> {
        assert_eq!(states.len() as u64, size.area());
        let planes = T::highest(states).max(1).ilog2() + 1;
        let mut cells = Self::new(size, planes)?;
        for (y, row) in (0..).zip(states.chunks(size.width as usize)) {
            for plane in 0..planes {
                for (word, part) in cells.row_mut(plane, y).iter_mut().zip(row.chunks(64)) {
                    *word = T::pack(part, plane);
                }
            }
        }
        Ok(cells)
    }

    /// Fills `states` row by row. Each state must fit a `T`.
    pub fn to_dense<T: Dense>(&self, states: &mut [T]) {
        assert_eq!(states.len() as u64, self.size().area());
        for (y, row) in (0..).zip(states.chunks_mut(self.size().width as usize)) {
            self.unpack_row(y, row);
        }
    }

    /// The same for row `y` alone.
    pub fn unpack_row<T: Dense>(&self, y: u32, states: &mut [T]) {
        debug_assert_eq!(states.len(), self.size().width as usize);
        states.fill(T::default());
        for plane in 0..self.planes().min(T::BITS) {
            for (part, &word) in states.chunks_mut(64).zip(self.row(plane, y)) {
                if word != 0 {
                    T::unpack(word, plane, part);
                }
            }
        }
    }

    /// The highest state of any cell.
    pub fn highest_state(&self) -> u64 {
        let mut highest = 0;
        for y in 0..self.size().height {
            for index in 0..self.stride() {
                // From the top plane down, only the cells that have each bit stay in the race.
                let (mut leaders, mut state) = (u64::MAX, 0);
                for plane in (0..self.planes()).rev() {
                    let with_bit = leaders & self.row(plane, y)[index];
                    if with_bit != 0 {
                        (leaders, state) = (with_bit, state | 1 << plane);
                    }
                }
                highest = highest.max(state);
            }
        }
        highest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<T: Dense + std::fmt::Debug>(state: impl Fn(&mut fastrand::Rng) -> T) {
        let mut rng = fastrand::Rng::with_seed(1);
        for width in [1, 7, 8, 63, 64, 65, 131] {
            let states: Vec<T> = (0..3 * width).map(|_| state(&mut rng)).collect();
            let cells = Cells::from_dense(Size::new(width, 3), &states).unwrap();
            for (index, &state) in (0..).zip(&states) {
                assert_eq!(cells.get(index % width, index / width), state.into());
            }
            assert_eq!(cells.highest_state(), (*states.iter().max().unwrap()).into());
            let mut back = vec![state(&mut rng); states.len()];
            cells.to_dense(&mut back);
            assert_eq!(back, states);
        }
    }

    #[test]
    fn arrays_become_planes_and_come_back() {
        check(|rng| rng.u8(..2));
        check(|rng| rng.u8(..));
        check(|rng| rng.u32(..));
    }
}
