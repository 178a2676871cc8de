//! The random numbers of a rule with chance. `engine/cpu/kernel/chance.rs` and
//! `shaders/step/chance.wgsl` make the same ones, many cells at a time.
//!
//! A seed must give the same cells on every engine, machine and release: nothing here may change.
//!
//! Each cell has a number from 0 to 1 for every generation and draw. The 32 cells from a multiple of
//! 32 on share a *stream* of words, whose first word has the first binary digit of each:
//!
//! ```text
//!             cell 0  1  2  …  31
//! first word       1  0  1  …  0      halves
//! second word      0  0  1  …  1      quarters
//! ```
//!
//! So a few words nearly always tell which of the cells are below a probability.

/// The digits that a probability is compared by.
pub const DIGITS: u32 = 24;

/// The multipliers of [`mix`].
pub const MIXERS: [u32; 2] = [0x85eb_ca6b, 0xc2b2_ae35];

/// Takes a stream from one state to the next.
pub const STEPPER: u32 = 0x9e37_79b1;

/// Makes a word of a state. The state itself would not do: two of its bits give away the lowest
/// bit of the product before it, and so tie cells that are 16 apart.
pub const SCRAMBLER: u32 = 0x2c1b_3c6d;

/// What a circuit is told of a cell's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Drawn {
    /// In one plane, whether it is below a threshold.
    Below,
    /// So many of its first digits, with a plane for each.
    Digits(u8),
}

impl Drawn {
    pub fn planes(self) -> usize {
        match self {
            Self::Below => 1,
            Self::Digits(count) => count.into(),
        }
    }
}

/// One draw in one generation, for all cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draw {
    pub drawn: Drawn,
    pub keys: [u32; 3],
    /// For [`Drawn::Below`], as [`threshold`] gives it.
    pub threshold: u32,
}

/// The finaliser of Austin Appleby's MurmurHash3.
#[inline(always)]
pub fn mix(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(MIXERS[0]);
    x = (x ^ x >> 13).wrapping_mul(MIXERS[1]);
    x ^ x >> 16
}

/// A step of Guy Steele, Doug Lea and Christine Flood's SplitMix.
fn mix_wide(x: u64) -> u64 {
    let mut x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// For the step from `generation` to the next.
pub fn keys(seed: u64, generation: u64, draw: u32) -> [u32; 3] {
    let first = mix_wide(mix_wide(mix_wide(seed) ^ generation) ^ u64::from(draw));
    [first as u32, (first >> 32) as u32, mix_wide(first) as u32]
}

/// `probability` in units of 2⁻²⁴, from 0 to 2²⁴.
pub fn threshold(probability: f32) -> u32 {
    (f64::from(probability).clamp(0.0, 1.0) * f64::from(1 << DIGITS)).round() as u32
}

/// The first `count` digits of the number of the cell at (`x`, `y`), as a whole number.
pub fn digits(keys: [u32; 3], [x, y]: [u32; 2], count: u32) -> u32 {
    // No two streams of a draw start alike, as the column and the row can be worked back from these.
    let column = mix((x / 32) ^ keys[0]);
    let step = mix((y ^ keys[1]).wrapping_add(column));
    let mut state = mix(column.wrapping_add(step) ^ keys[2]);
    let mut number = 0;
    for _ in 0..count {
        number = number << 1 | state.wrapping_mul(SCRAMBLER) >> (x % 32) & 1;
        state = state.wrapping_mul(STEPPER).wrapping_add(step);
        state ^= state >> 16;
    }
    number
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For the cell, the generation, the draw and the seed.
    type Place = ([u32; 2], u64, u32, u64);

    const SAMPLES: usize = 1 << 18;

    fn places() -> impl Iterator<Item = Place> {
        (0..SAMPLES as u32).map(|n| ([n % 256, n / 256 % 256], u64::from(n >> 16), 0, 1))
    }

    fn number((cell, generation, draw, seed): Place, count: u32) -> usize {
        digits(keys(seed, generation, draw), cell, count) as usize
    }

    /// By how many standard deviations the values, which are below 256, are less even than chance.
    fn unevenness(values: impl Iterator<Item = usize>) -> f64 {
        let mut counts = [0.0; 256];
        values.for_each(|value| counts[value] += 1.0);
        let expected = counts.iter().sum::<f64>() / 256.0;
        let squares: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
        (squares - 255.0) / 510_f64.sqrt()
    }

    #[test]
    fn the_numbers_are_pinned() {
        let found = [([0, 0], 0, 0, 0), ([77, 1000], 5, 1, 42), ([1 << 19, 3], 1 << 40, 9, !0)];
        assert_eq!(found.map(|place| number(place, 24)), [16_661_646, 11_799_001, 13_244_177]);
    }

    #[test]
    fn every_eight_digits_are_even() {
        for count in [8, 16, 24, 32] {
            assert!(unevenness(places().map(|place| number(place, count) % 256)).abs() < 4.0);
        }
    }

    #[test]
    fn a_probability_is_met_as_often_as_it_says() {
        for p in [0.0, 0.0003, 0.01, 0.3, 0.5, 0.999, 1.0] {
            let hits = places().filter(|&it| number(it, DIGITS) < threshold(p) as usize).count();
            let (expected, p) = (f64::from(p) * SAMPLES as f64, f64::from(p));
            assert!((hits as f64 - expected).abs() <= 4.0 * (expected * (1.0 - p)).sqrt(), "{p}");
        }
    }

    #[test]
    fn cells_generations_draws_and_seeds_are_unrelated() {
        let across = (1..=33).map(|dx| ([dx, 0], 0, 0, 0));
        let others = [([0, 1], 0, 0, 0), ([1, 1], 0, 0, 0), ([0, 0], 1, 0, 0), ([0, 0], 0, 1, 0)];
        for ([dx, dy], later, draw, seed) in across.chain(others).chain([([0, 0], 0, 0, 1)]) {
            let pair = |place @ ([x, y], generation, _, first): Place| {
                let other = ([x + dx, y + dy], generation + later, draw, first + seed);
                number(place, 4) << 4 | number(other, 4)
            };
            let found = unevenness(places().map(pair));
            assert!(found.abs() < 4.5, "{found} for {dx} {dy} {later} {draw} {seed}");
        }
    }
}
