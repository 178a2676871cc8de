//! NEON.

use std::arch::aarch64::*;

use super::{Vector, Vectorised, register};
use crate::rule::circuit::logic::Word;

register!(Neon(uint64x2_t), vandq_u64, vorrq_u64, veorq_u64);

#[target_feature(enable = "neon")]
pub fn run<W: Vectorised>(work: W) -> W::Output {
    work.run::<Neon>()
}

impl Word for Neon {}

impl Vector for Neon {
    #[inline(always)]
    fn west(self) -> Self {
        // SAFETY: only `run` names the type.
        Self(unsafe { vshlq_n_u64::<1>(self.0) })
    }

    #[inline(always)]
    fn east(self) -> Self {
        // SAFETY: only `run` names the type.
        Self(unsafe { vshrq_n_u64::<1>(self.0) })
    }
}
