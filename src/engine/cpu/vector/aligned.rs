//! Memory that starts at a cache line. A vector that is stored across two takes twice as long.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u64; 8]);

/// Words, in whole lines.
#[derive(Clone, Default)]
pub struct Aligned(Vec<Line>);

impl Aligned {
    /// At least so many `bytes` of 0.
    pub fn zeroed(bytes: usize) -> Self {
        Self(vec![Line::zeroed(); bytes.div_ceil(size_of::<Line>())])
    }

    /// To at least so many `words`. Any new ones are 0.
    pub fn resize(&mut self, words: usize) {
        self.0.resize(words.div_ceil(8), Line::zeroed());
    }

    #[inline(always)]
    pub fn cast<T: Pod>(&mut self) -> &mut [T] {
        cast_slice_mut(&mut self.0)
    }
}

impl Deref for Aligned {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        cast_slice(&self.0)
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        self.cast()
    }
}
