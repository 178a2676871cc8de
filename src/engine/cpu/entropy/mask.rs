//! Sets of cells in a window of 16 × 16, which fill two vector registers.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Not, Range};

use super::half::{self, Half};
use crate::rule::Lattice;

/// Cell (x, y) is bit x of row y.
#[derive(Clone, Copy)]
pub struct Mask([Half; 2]);

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Mask {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self([half::$method(self.0[0], other.0[0]), half::$method(self.0[1], other.0[1])])
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl BitOrAssign for Mask {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

/// The bits of a row that stand for `columns`.
#[inline(always)]
pub fn run(columns: Range<usize>) -> u16 {
    ((1_u32 << columns.end) - (1 << columns.start)) as u16
}

impl Mask {
    pub const NONE: Self = Self::from_rows([0; 16]);
    pub const ALL: Self = Self::from_rows([u16::MAX; 16]);

    const fn from_rows(rows: [u16; 16]) -> Self {
        // SAFETY: both types are 32 bytes of plain bits.
        Self(unsafe { std::mem::transmute::<[u16; 16], [Half; 2]>(rows) })
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u16; 16] {
        bytemuck::cast_ref(&self.0)
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> &mut [u16; 16] {
        bytemuck::cast_mut(&mut self.0)
    }

    #[inline(always)]
    pub fn repeat(row: u16) -> Self {
        Self([half::repeat(row); 2])
    }

    /// All cells or none.
    #[inline(always)]
    pub fn when(condition: bool) -> Self {
        Self::repeat(u16::from(condition).wrapping_neg())
    }

    #[inline(always)]
    pub fn rectangle(columns: Range<usize>, rows: Range<usize>) -> Self {
        static FIRST_ROWS: [Mask; 17] = {
            let (mut masks, mut rows, mut y) = ([Mask::NONE; 17], [0; 16], 0);
            while y < 16 {
                rows[y] = u16::MAX;
                y += 1;
                masks[y] = Mask::from_rows(rows);
            }
            masks
        };
        Self::repeat(run(columns)) & (FIRST_ROWS[rows.end] ^ FIRST_ROWS[rows.start])
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        half::any(half::bitor(self.0[0], self.0[1]))
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        let [upper, lower]: [u128; 2] = bytemuck::cast(self.0);
        upper.count_ones() + lower.count_ones()
    }

    #[inline(always)]
    pub fn holds(&self, [x, y]: [usize; 2]) -> bool {
        self.rows()[y] >> x & 1 == 1
    }

    /// The first cell in reading order, of at least one.
    #[inline(always)]
    pub fn first(self) -> [usize; 2] {
        let [upper, lower] = bytemuck::cast::<_, [u128; 2]>(self.0).map(u128::trailing_zeros);
        let index = (upper + upper / 128 * lower) as usize;
        [index % 16, index / 16]
    }

    #[inline(always)]
    pub fn left(self, by: usize) -> Self {
        Self([half::left(self.0[0], by), half::left(self.0[1], by)])
    }

    #[inline(always)]
    pub fn right(self, by: usize) -> Self {
        Self([half::right(self.0[0], by), half::right(self.0[1], by)])
    }

    #[inline(always)]
    fn up(self) -> Self {
        Self([half::up(self.0[0], self.0[1]), half::up(self.0[1], half::repeat(0))])
    }

    #[inline(always)]
    fn down(self) -> Self {
        Self([half::down(self.0[0], half::repeat(0)), half::down(self.0[1], self.0[0])])
    }

    /// These cells and their neighbours.
    #[inline(always)]
    pub fn with_neighbours(self, lattice: Lattice) -> Self {
        let (left, right) = (self | self.left(1), self | self.right(1));
        let both = left | right;
        match lattice {
            Lattice::Square | Lattice::Triangle => both | both.up() | both.down(),
            Lattice::Hex => both | left.up() | right.down(),
        }
    }

    /// These cells and those that share an edge with one.
    #[inline(always)]
    pub fn with_sides(self, lattice: Lattice) -> Self {
        match lattice {
            Lattice::Square | Lattice::Triangle => {
                self | self.left(1) | self.right(1) | self.up() | self.down()
            }
            Lattice::Hex => self.with_neighbours(lattice),
        }
    }

    /// For each cell, how many of its neighbours are in the set.
    #[inline(always)]
    pub fn neighbour_counts(self, lattice: Lattice) -> Numbers<4> {
        let add = |a: Self, b: Self, c: Self| (a ^ b ^ c, a & b | (a ^ b) & c);
        let (up, down) = (self.up(), self.down());
        let (ones_a, twos_a) = add(up, up.left(1), self.left(1));
        let (ones_b, twos_b) = add(down, down.right(1), self.right(1));
        let (ones_c, twos_c) = match lattice {
            Lattice::Square | Lattice::Triangle => add(up.right(1), down.left(1), Self::NONE),
            Lattice::Hex => (Self::NONE, Self::NONE),
        };
        let (ones, twos_d) = add(ones_a, ones_b, ones_c);
        let (twos, fours) = add(twos_a, twos_b, twos_c);
        let carry = twos & twos_d;
        Numbers([ones, twos ^ twos_d, fours ^ carry, fours & carry])
    }
}

/// A number for each cell, in bit planes from the lowest.
#[derive(Clone, Copy)]
pub struct Numbers<const BITS: usize>(pub [Mask; BITS]);

impl<const BITS: usize> Numbers<BITS> {
    pub const ZERO: Self = Self([Mask::NONE; BITS]);

    /// Adds 1 at `cells`, none of which may hold the highest number.
    #[inline(always)]
    pub fn raise(&mut self, cells: Mask) {
        let mut carry = cells;
        for plane in &mut self.0 {
            (*plane, carry) = (*plane ^ carry, *plane & carry);
        }
    }

    /// Takes 1 from every number but 0.
    #[inline(always)]
    pub fn lower(&mut self) {
        let mut borrow = self.at_least(1);
        for plane in &mut self.0 {
            (*plane, borrow) = (*plane ^ borrow, !*plane & borrow);
        }
    }

    #[inline(always)]
    pub fn at_least(&self, least: usize) -> Mask {
        let mut so_far = if least >> BITS == 0 { Mask::ALL } else { return Mask::NONE };
        for (bit, &plane) in self.0.iter().enumerate() {
            so_far = if least >> bit & 1 == 1 { so_far & plane } else { so_far | plane };
        }
        so_far
    }

    /// The highest number at any of `cells`.
    #[inline(always)]
    pub fn highest(&self, mut cells: Mask) -> u8 {
        let mut highest = 0;
        for (bit, &plane) in self.0.iter().enumerate().rev() {
            let is_set = (cells & plane).any();
            cells = cells & (plane | Mask::when(!is_set));
            highest |= u8::from(is_set) << bit;
        }
        highest
    }

    #[inline(always)]
    pub fn get(&self, at: [usize; 2]) -> u8 {
        self.0.iter().rev().fold(0, |number, plane| number << 1 | u8::from(plane.holds(at)))
    }
}
