//! Writes cells as RLE's runs. A gap costs its digits, however wide it is.

use std::io::Write;

use crate::format::fault::Outcome;
use crate::format::reading::runs::LETTERS;
use crate::format::writing::bands::each_stretch;
use crate::format::writing::extract::Extract;
use crate::space::{Cells, Point};

const LINE: usize = 70;

/// Collects runs into lines.
struct Lines<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl Lines<'_> {
    #[inline]
    fn put(&mut self, count: u64, symbol: &[u8]) -> Outcome {
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..10 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        // For a byte or two this is faster than a copy.
        for &byte in symbol {
            self.line.push(byte);
        }
        if self.line.len() > LINE {
            self.line.insert(start, b'\n');
            self.out.write_all(&self.line[..=start])?;
            self.line.drain(..=start);
        }
        Ok(())
    }
}

struct Encoder<'a> {
    lines: Lines<'a>,
    /// By state.
    symbols: Vec<Vec<u8>>,
    /// The column that rows start in.
    left: i64,
    /// Where the open run starts, and its state.
    start: Point,
    state: usize,
    /// The column after the last stretch.
    end: i64,
}

impl Encoder<'_> {
    /// From column `x` on the cells have `state`, which may be that of the open run.
    #[inline]
    fn change(&mut self, x: i64, state: usize) -> Outcome {
        if state != self.state {
            self.lines.put(x.abs_diff(self.start.x), &self.symbols[self.state])?;
            self.start.x = x;
            self.state = state;
        }
        Ok(())
    }

    /// Takes a `row` of `cells`, which lies from `at` on.
    fn stretch(&mut self, at: Point, cells: &Cells, row: u32) -> Outcome {
        if at != Point::new(self.end, self.start.y) {
            self.change(self.end, 0)?;
        }
        if at.y != self.start.y {
            self.lines.put(at.y.abs_diff(self.start.y), b"$")?;
            self.start = Point::new(self.left, at.y);
        }
        self.end = at.x + i64::from(cells.size().width);
        let planes: Vec<&[u64]> = (0..cells.planes()).map(|plane| cells.row(plane, row)).collect();
        for (index, word_x) in (at.x..self.end).step_by(64).enumerate() {
            // The first cell may differ from the last of the stretch before it.
            let mut changes = planes.iter().fold(u64::from(index == 0), |changes, plane| {
                let before = plane.get(index.wrapping_sub(1)).copied().unwrap_or(0);
                changes | plane[index] ^ (plane[index] << 1 | before >> 63)
            });
            changes &= u64::MAX >> (word_x + 64 - self.end).max(0);
            while changes != 0 {
                let bit = changes.trailing_zeros();
                let bit_of = |plane: &[u64]| (plane[index] >> bit & 1) as usize;
                let state = planes.iter().rfold(0, |state, plane| state << 1 | bit_of(plane));
                self.change(word_x + i64::from(bit), state)?;
                changes &= changes - 1;
            }
        }
        Ok(())
    }
}

/// Writes the cells, with the closing `!`.
pub fn write(out: &mut dyn Write, extract: &Extract) -> Outcome {
    let states = extract.header.world.rule.states();
    let symbols = (0..=u8::MAX)
        .map(|state| match state {
            0 | 1 if states == 2 => vec![b"bo"[usize::from(state)]],
            0 => vec![b'.'],
            1..=LETTERS => vec![b'A' + state - 1],
            _ => vec![b'o' + (state - 1) / LETTERS, b'A' + (state - 1) % LETTERS],
        })
        .collect();
    let lines = Lines { out, line: Vec::new() };
    let start = extract.rect.corner();
    let mut encoder = Encoder { lines, symbols, left: start.x, start, state: 0, end: start.x };
    each_stretch(extract.cells, extract.rect, |at, cells, row| encoder.stretch(at, cells, row))?;
    encoder.change(encoder.end, 0)?;
    let mut lines = encoder.lines;
    lines.put(1, b"!")?;
    lines.line.push(b'\n');
    Ok(lines.out.write_all(&lines.line)?)
}
