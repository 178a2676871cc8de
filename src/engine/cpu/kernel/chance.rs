//! Fills columns with what a circuit reads of its draws. `rule/chance.rs` is the definition, and
//! `shaders/step/chance.wgsl` the twin.
//!
//! A strip's 48 cells lie within two streams, so each half of a lane runs one:
//!
//! ```text
//! the streams   |  32 cells  |  32 cells  |      the strip starts 0 or 16 cells in,
//! the lane      | 8 |     48 cells    | 8 |      and so is turned by 8 one way or the other
//! ```

use super::layout::Column;
use crate::engine::cpu::vector::Vector;
use crate::rule::chance::{DIGITS, Draw, Drawn, SCRAMBLER, STEPPER, mix};

/// The rows that are made together, so that their multiplications overlap.
const ROWS: usize = 4;

/// Where each lane's strip starts, as two halves of 32 bits.
pub struct Corners<V> {
    /// The numbers of its two streams in a row.
    streams: V,
    /// Its first row, twice.
    rows: V,
    /// All ones if it starts in the middle of a stream.
    is_late: V,
}

impl<V: Vector> Corners<V> {
    /// Each x is a multiple of 16.
    #[inline(always)]
    pub fn new(corners: impl Iterator<Item = [u32; 2]>) -> Self {
        let [mut streams, mut rows, mut is_late] = [V::zeroed(); 3];
        for (lane, [x, y]) in corners.enumerate() {
            streams.lanes_mut()[lane] = u64::from(x / 32) | u64::from(x / 32 + 1) << 32;
            rows.lanes_mut()[lane] = u64::from(y) | u64::from(y) << 32;
            is_late.lanes_mut()[lane] = u64::from(x / 16 % 2).wrapping_neg();
        }
        Self { streams, rows, is_late }
    }

    #[inline(always)]
    fn in_lanes(&self, words: V) -> V {
        let (mut early, mut late) = (words, words);
        for lane in 0..V::LANES {
            early.lanes_mut()[lane] <<= 8;
            late.lanes_mut()[lane] >>= 8;
        }
        early & !self.is_late | late & self.is_late
    }

    /// Fills so many `rows`, a multiple of 4, from row 1 of the draw's `columns` on.
    #[inline(always)]
    pub fn fill(&self, draw: &Draw, columns: &mut [Column<V>], rows: usize) {
        let keys = draw.keys;
        let column = halves(
            self.streams,
            self.streams,
            #[inline(always)]
            |x, _| mix(x ^ keys[0]),
        );
        for first in (0..rows).step_by(ROWS) {
            let mut streams = [Stream { state: column, step: column }; ROWS];
            for (row, Stream { state, step }) in (first as u32..).zip(&mut streams) {
                *step = halves(
                    self.rows,
                    column,
                    #[inline(always)]
                    |y, it| mix((y.wrapping_add(row) ^ keys[1]).wrapping_add(it)),
                );
                *state = halves(
                    column,
                    *step,
                    #[inline(always)]
                    |a, b| mix(a.wrapping_add(b) ^ keys[2]),
                );
            }
            if draw.drawn == Drawn::Below {
                let found = below(streams, draw.threshold);
                for row in 0..ROWS {
                    columns[0][1 + first + row] = self.in_lanes(found[row]);
                }
                continue;
            }
            for column in columns.iter_mut() {
                for row in 0..ROWS {
                    column[1 + first + row] = self.in_lanes(streams[row].next());
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Stream<V> {
    state: V,
    step: V,
}

impl<V: Vector> Stream<V> {
    #[inline(always)]
    fn next(&mut self) -> V {
        let word = halves(
            self.state,
            self.state,
            #[inline(always)]
            |it, _| it.wrapping_mul(SCRAMBLER),
        );
        self.state = halves(
            self.state,
            self.step,
            #[inline(always)]
            |state, step| {
                let moved = state.wrapping_mul(STEPPER).wrapping_add(step);
                moved ^ moved >> 16
            },
        );
        word
    }
}

/// The cells whose numbers are below `threshold`. A cell is *open* while its digits are the same.
#[inline(always)]
fn below<V: Vector>(mut streams: [Stream<V>; ROWS], threshold: u32) -> [V; ROWS] {
    /// Before this digit some cell is nearly always open.
    const FIRST_LOOK: u32 = 11;
    let (mut found, mut open) = ([V::zeroed(); ROWS], [!V::zeroed(); ROWS]);
    for digit in 0..DIGITS - threshold.trailing_zeros() {
        if threshold >> (DIGITS - 1 - digit) & 1 == 1 {
            for row in 0..ROWS {
                let word = streams[row].next();
                found[row] = found[row] | open[row] & !word;
                open[row] = open[row] & word;
            }
        } else {
            for row in 0..ROWS {
                open[row] = open[row] & !streams[row].next();
            }
        }
        if digit >= FIRST_LOOK {
            let any = open[0] | open[1] | open[2] | open[3];
            if any.lanes().iter().fold(0, |any, lane| any | lane) == 0 {
                break;
            }
        }
    }
    found
}

/// `work` on each half of each lane. It compiles to vector instructions.
#[inline(always)]
fn halves<V: Vector>(mut a: V, b: V, work: impl Fn(u32, u32) -> u32) -> V {
    let others: &[u32] = bytemuck::cast_slice(b.lanes());
    for (own, &other) in bytemuck::cast_slice_mut::<u64, u32>(a.lanes_mut()).iter_mut().zip(others)
    {
        *own = work(*own, other);
    }
    a
}
