//! Vectors as plain arrays, which the compiler maps to whatever the target always has.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Vector;
use crate::rule::circuit::logic::Word;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Portable<const LANES: usize, const TERNARY: bool>([u64; LANES]);

impl<const LANES: usize, const TERNARY: bool> Portable<LANES, TERNARY> {
    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        for lane in 0..LANES {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl<const LANES: usize, const TERNARY: bool> $operator for Portable<LANES, TERNARY> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<const LANES: usize, const TERNARY: bool> Not for Portable<LANES, TERNARY> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; LANES])
    }
}

impl<const LANES: usize, const TERNARY: bool> Word for Portable<LANES, TERNARY> {
    const TERNARY: bool = TERNARY;
}

impl<const LANES: usize, const TERNARY: bool> Vector for Portable<LANES, TERNARY> {
    #[inline(always)]
    fn west(self) -> Self {
        self.zip(self, |cells, _| cells << 1)
    }

    #[inline(always)]
    fn east(self) -> Self {
        self.zip(self, |cells, _| cells >> 1)
    }
}
