//! AVX2 and AVX-512.

use std::arch::x86_64::*;
use std::hint::black_box;

use bytemuck::{bytes_of, cast, pod_read_unaligned};

use super::{Vector, Vectorised, register};
use crate::rule::circuit::logic::Word;

register!(Avx2(__m256i), _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);
register!(Avx512(__m512i), _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);

pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

pub fn has_avx512() -> bool {
    has_avx2() && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
pub fn run_avx2<W: Vectorised>(work: W) -> W::Output {
    work.run::<Avx2>()
}

#[target_feature(enable = "avx512f,avx512bw,bmi2,popcnt")]
pub fn run_avx512<W: Vectorised>(work: W) -> W::Output {
    work.run::<Avx512>()
}

impl Word for Avx2 {}

impl Vector for Avx2 {
    /// `#[inline(never)]` has no effect beside `#[target_feature]`, so the call is hidden.
    #[inline(always)]
    fn apart(work: impl FnOnce()) {
        #[target_feature(enable = "avx2,bmi2,popcnt")]
        fn call(work: impl FnOnce()) {
            work();
        }
        // SAFETY: only `run_avx2` and `Avx512` name the type.
        unsafe { black_box(call as unsafe fn(_))(work) }
    }

    #[inline(always)]
    fn west(self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm256_slli_epi64::<1>(self.0) })
    }

    #[inline(always)]
    fn east(self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm256_srli_epi64::<1>(self.0) })
    }

    #[inline(always)]
    fn after(self, earlier: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe {
            _mm256_alignr_epi8::<8>(self.0, _mm256_permute2x128_si256::<0x21>(earlier.0, self.0))
        })
    }

    #[inline(always)]
    fn before(self, later: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe {
            _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(self.0, later.0), self.0)
        })
    }

    #[inline(always)]
    fn bytes_of_bits(bits: u64) -> [u8; 64] {
        const EVERY_BYTE: u64 = u64::MAX / 255;
        let order: __m256i = cast([0, EVERY_BYTE, 2 * EVERY_BYTE, 3 * EVERY_BYTE]);
        let (own_bit, one): (__m256i, __m256i) =
            (cast([0x8040_2010_0804_0201_u64; 4]), cast([1_u8; 32]));
        let mut halves = [one; 2];
        for (half, bits) in halves.iter_mut().zip([bits as i32, (bits >> 32) as i32]) {
            // SAFETY: as above.
            *half = unsafe {
                let copies = _mm256_shuffle_epi8(_mm256_set1_epi32(bits), order);
                _mm256_min_epu8(_mm256_and_si256(copies, own_bit), one)
            };
        }
        cast(halves)
    }

    #[inline(always)]
    fn within(counts: &[u16; 64], least: u16, span: u16) -> u64 {
        let (mut flags, mut bits): ([__m256i; 4], u64) = (cast(*counts), 0);
        // SAFETY: as above.
        unsafe {
            for part in &mut flags {
                let above = _mm256_sub_epi16(*part, cast([least; 16]));
                *part = _mm256_cmpeq_epi16(_mm256_min_epu16(above, cast([span; 16])), above);
            }
            for half in 0..2 {
                let bytes = _mm256_packs_epi16(flags[2 * half], flags[2 * half + 1]);
                let in_order = _mm256_permute4x64_epi64::<0b11_01_10_00>(bytes);
                bits |= u64::from(_mm256_movemask_epi8(in_order) as u32) << (32 * half);
            }
        }
        bits
    }

    #[inline(always)]
    fn spread(bytes: &[u8]) -> Self {
        const PAIR: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 6, 7, 8, 9, 10, 11, 12, 13];
        let (low, high) = (pod_read_unaligned(&bytes[..16]), pod_read_unaligned(&bytes[12..28]));
        // SAFETY: as above.
        Self(unsafe { _mm256_shuffle_epi8(_mm256_set_m128i(high, low), cast([PAIR; 2])) })
    }

    #[inline(always)]
    fn pack(self, bytes: &mut [u8]) {
        const PAIR: [u8; 16] = [1, 2, 3, 4, 5, 6, 9, 10, 11, 12, 13, 14, 0, 0, 0, 0];
        // SAFETY: as above.
        let packed = unsafe {
            let pairs = _mm256_shuffle_epi8(self.0, cast([PAIR; 2]));
            _mm256_permutevar8x32_epi32(pairs, cast([0, 1, 2, 4, 2, 4, 5, 6]))
        };
        // The two halves overlap by 8 bytes.
        bytes[..16].copy_from_slice(&bytes_of(&packed)[..16]);
        bytes[8..24].copy_from_slice(&bytes_of(&packed)[16..]);
    }
}

impl Word for Avx512 {
    const TERNARY: bool = true;

    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: only `run_avx512` names the type.
        Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) })
    }
}

impl Vector for Avx512 {
    #[inline(always)]
    fn apart(work: impl FnOnce()) {
        #[target_feature(enable = "avx512f,avx512bw,bmi2,popcnt")]
        fn call(work: impl FnOnce()) {
            work();
        }
        // SAFETY: only `run_avx512` names the type.
        unsafe { black_box(call as unsafe fn(_))(work) }
    }

    #[inline(always)]
    fn west(self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm512_slli_epi64::<1>(self.0) })
    }

    #[inline(always)]
    fn east(self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm512_srli_epi64::<1>(self.0) })
    }

    #[inline(always)]
    fn bytes_of_bits(bits: u64) -> [u8; 64] {
        // SAFETY: as above.
        cast(Self(unsafe { _mm512_maskz_set1_epi8(bits, 1) }))
    }

    #[inline(always)]
    fn within(counts: &[u16; 64], least: u16, span: u16) -> u64 {
        let [Self(low), Self(high)]: [Self; 2] = cast(*counts);
        // SAFETY: as above.
        unsafe {
            let (least, span) = (_mm512_set1_epi16(least as i16), _mm512_set1_epi16(span as i16));
            let low = _mm512_cmple_epu16_mask(_mm512_sub_epi16(low, least), span);
            let high = _mm512_cmple_epu16_mask(_mm512_sub_epi16(high, least), span);
            u64::from(low) | u64::from(high) << 32
        }
    }

    #[inline(always)]
    fn spread(bytes: &[u8]) -> Self {
        const ORDER: [u16; 32] = groups_of_words(4, 3);
        let bytes = &bytes[..52];
        // SAFETY: as above, and the mask reads those 13 × 4 bytes only.
        Self(unsafe {
            let strips = _mm512_maskz_loadu_epi32((1 << 13) - 1, bytes.as_ptr().cast());
            _mm512_permutexvar_epi16(cast::<_, Self>(ORDER).0, strips)
        })
    }

    #[inline(always)]
    fn pack(self, bytes: &mut [u8]) {
        const ORDER: [u16; 32] = groups_of_words(3, 4);
        let bytes = &mut bytes[..48];
        // SAFETY: as above, and the mask writes those 6 × 8 bytes only.
        unsafe {
            let unhaloed = _mm512_srli_epi64::<8>(self.0);
            let strips = _mm512_permutexvar_epi16(cast::<_, Self>(ORDER).0, unhaloed);
            _mm512_mask_storeu_epi64(bytes.as_mut_ptr().cast(), (1 << 6) - 1, strips);
        }
    }
}

/// A permutation of 16-bit words that takes `length` of them from every `pitch`.
const fn groups_of_words(length: u16, pitch: u16) -> [u16; 32] {
    let (mut order, mut word) = ([0; 32], 0);
    while word < 32 {
        order[word as usize] = word / length * pitch + word % length;
        word += 1;
    }
    order
}
