//! The few vector operations that the kernels need, and the choice among instruction sets.
//!
//! Code is written once, generic over [`Vector`] and always inlined, so that [`Path::run`]
//! compiles a copy of it for each instruction set.

mod aligned;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::Pod;

pub use aligned::Aligned;
use portable::Portable;

use crate::rule::circuit::Target;
use crate::rule::circuit::logic::Word;
use crate::space::dense::{gathered, spread};

/// What a lane holds of a packed row, between a byte of halo on each side.
pub const STRIP_BYTES: usize = 6;

/// Some 64-bit lanes, each a row of cells with the leftmost in bit 0.
pub trait Vector: Pod + Word {
    const LANES: usize = size_of::<Self>() / 8;

    /// Each cell's neighbour on the left, within its lane.
    fn west(self) -> Self;

    /// Each cell's neighbour on the right, within its lane.
    fn east(self) -> Self;

    /// Each lane becomes the one after it, and the last becomes the first.
    #[inline(always)]
    fn next_lanes(self) -> Self {
        self.before(self)
    }

    /// Each lane becomes the one before it, and the first becomes the last of `earlier`.
    #[inline(always)]
    fn after(self, earlier: Self) -> Self {
        let mut moved = self;
        moved.lanes_mut()[0] = earlier.lanes()[Self::LANES - 1];
        moved.lanes_mut()[1..].copy_from_slice(&self.lanes()[..Self::LANES - 1]);
        moved
    }

    /// Each lane becomes the one after it, and the last becomes the first of `later`.
    #[inline(always)]
    fn before(self, later: Self) -> Self {
        let mut moved = self;
        moved.lanes_mut()[..Self::LANES - 1].copy_from_slice(&self.lanes()[1..]);
        moved.lanes_mut()[Self::LANES - 1] = later.lanes()[0];
        moved
    }

    /// Half of the lanes from the start of `low`, and the rest from the start of `high`.
    #[inline(always)]
    fn halves(low: &[u64], high: &[u64]) -> Self {
        let (mut vector, half) = (Self::zeroed(), Self::LANES / 2);
        vector.lanes_mut()[..half].copy_from_slice(&low[..half]);
        vector.lanes_mut()[half..].copy_from_slice(&high[..half]);
        vector
    }

    /// A byte of 0 or 1 for each bit.
    #[inline(always)]
    fn bytes_of_bits(bits: u64) -> [u8; 64] {
        bytemuck::cast(bits.to_le_bytes().map(spread))
    }

    /// A bit for each of `counts` that is from `least` to `span` above it, modulo 2¹⁶.
    #[inline(always)]
    fn within(counts: &[u16; 64], least: u16, span: u16) -> u64 {
        let flags = counts.map(|count| u8::from(count.wrapping_sub(least) <= span));
        u64::from_le_bytes(bytemuck::cast::<_, [u64; 8]>(flags).map(gathered))
    }

    /// Runs `work` as a function of its own, which has all the registers and compiles sooner
    /// than as part of a huge one. Mark the closure `#[inline(always)]`.
    #[inline(never)]
    fn apart(work: impl FnOnce()) {
        work();
    }

    /// Strips side by side, with their halos: lane i is the 8 bytes from byte 6i on.
    /// There are 6 · `LANES` + 4 `bytes`.
    #[inline(always)]
    fn spread(bytes: &[u8]) -> Self {
        let mut vector = Self::zeroed();
        for (i, lane) in bytemuck::bytes_of_mut(&mut vector).chunks_exact_mut(8).enumerate() {
            lane.copy_from_slice(&bytes[STRIP_BYTES * i..][..8]);
        }
        vector
    }

    /// The middle 6 bytes of each lane, one after the other in 6 · `LANES` `bytes`.
    #[inline(always)]
    fn pack(self, bytes: &mut [u8]) {
        for (i, lane) in bytemuck::bytes_of(&self).chunks_exact(8).enumerate() {
            bytes[STRIP_BYTES * i..][..STRIP_BYTES].copy_from_slice(&lane[1..7]);
        }
    }

    #[inline(always)]
    fn lanes(&self) -> &[u64] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

/// [`Vector::apart`], for an expression.
macro_rules! apart {
    ($V:ty, $work:expr) => {
        <$V>::apart(
            #[inline(always)]
            || $work,
        )
    };
}
pub(in crate::engine) use apart;

/// Makes a [`Pod`] with Boolean operators of a wrapper around a vector register.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! register {
    ($name:ident($inner:ty), $and:ident, $or:ident, $xor:ident) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        struct $name($inner);

        // SAFETY: a vector register has no padding, and any bits are a value.
        unsafe impl bytemuck::Zeroable for $name {}
        // SAFETY: likewise.
        unsafe impl bytemuck::Pod for $name {}

        register!($name, BitAnd, bitand, $and);
        register!($name, BitOr, bitor, $or);
        register!($name, BitXor, bitxor, $xor);

        impl std::ops::Not for $name {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                self ^ bytemuck::cast([u8::MAX; size_of::<$inner>()])
            }
        }
    };
    ($name:ident, $operator:ident, $method:ident, $instruction:ident) => {
        impl std::ops::$operator for $name {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: the type is private, and named only where its instructions exist.
                Self(unsafe { $instruction(self.0, other.0) })
            }
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use register;

/// Work that can be compiled for any vector. `run` and all that it calls with vectors must be
/// `#[inline(always)]`, or it misses the instruction set.
pub trait Vectorised {
    type Output;
    fn run<V: Vector>(self) -> Self::Output;
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Path(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Instructions {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
    /// AVX-512's width and ternary logic, for machines that lack it.
    #[cfg(test)]
    Emulated,
}

impl Path {
    /// The fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let paths = [
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx512, x86::has_avx512()),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "aarch64")]
            (Instructions::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            (Instructions::Portable, true),
            #[cfg(test)]
            (Instructions::Emulated, true),
        ];
        paths.into_iter().filter_map(|(instructions, found)| found.then_some(Self(instructions)))
    }

    pub fn fastest() -> Self {
        Self::available().next().expect("the portable path runs anywhere")
    }

    /// How many lanes its vectors have.
    pub fn lanes(self) -> usize {
        struct Lanes;
        impl Vectorised for Lanes {
            type Output = usize;
            fn run<V: Vector>(self) -> usize {
                V::LANES
            }
        }
        self.run(Lanes)
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => "AVX2",
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => "NEON",
            Instructions::Portable => "portable",
            #[cfg(test)]
            Instructions::Emulated => "emulated AVX-512",
        }
    }

    /// What circuits are made for, if they can be compiled for this path.
    pub fn assembler_target(self) -> Option<Target> {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => Some(Target::ThreeInputs),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => Some(Target::TwoInputs),
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => Some(Target::TwoInputs),
            _ => None,
        }
    }

    pub fn run<W: Vectorised>(self, work: W) -> W::Output {
        match self.0 {
            // SAFETY: only `available` makes a path, after finding its instructions.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { x86::run_avx512(work) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { x86::run_avx2(work) },
            // SAFETY: likewise.
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => unsafe { neon::run(work) },
            Instructions::Portable => work.run::<Portable<2, false>>(),
            #[cfg(test)]
            Instructions::Emulated => work.run::<Portable<8, true>>(),
        }
    }

    /// Compiles plain loops for this instruction set. Mark the closure `#[inline(always)]`.
    pub fn with<R>(self, loops: impl FnOnce() -> R) -> R {
        struct Plain<F>(F);
        impl<R, F: FnOnce() -> R> Vectorised for Plain<F> {
            type Output = R;
            #[inline(always)]
            fn run<V: Vector>(self) -> R {
                self.0()
            }
        }
        self.run(Plain(loops))
    }
}
