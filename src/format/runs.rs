//! Run-length encoded cells, as in RLE and MCell files: `bo$2bo$3o`.

use std::io::Write;

use super::canvas::{Canvas, too_large};
use super::extract::Extract;
use super::fault::{Fault, Outcome};
use super::text::Text;
use crate::space::MAX_SIDE;

/// The letters `A` to `X`; a prefix adds a multiple of this.
const LETTERS: u8 = 24;
const MAX_DIGITS: u32 = 18;
const LINE: usize = 70;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// `b`, `o`, `.`, `A` to `X`, and the prefixes `p` to `y`.
    Rle,
    /// The same, and a bare `x`, `y` or `z` is alive.
    TwoStates,
    /// `B` and `O` for dead and alive.
    Capitals,
    /// `.`, `A` to `X`, and the prefixes `a` to `j`.
    MCell,
}

/// Where decoding has got to. It can stop anywhere, even inside a count.
pub struct Decoder {
    dialect: Dialect,
    x: u64,
    y: u64,
    count: u64,
    digits: u32,
}

/// What a byte does in [`Decoder::short_runs`]: its value as a digit, then masks that are all
/// ones for a digit and for a live cell. Bytes that are not handled there are huge digits.
const SHORT_CODES: [(u8, i8, i8); 256] = {
    let mut codes = [(u8::MAX, -1, 0); 256];
    let mut digit = 0;
    while digit < 10 {
        codes[(b'0' + digit) as usize] = (digit, -1, 0);
        digit += 1;
    }
    codes[b'b' as usize] = (0, 0, 0);
    codes[b'o' as usize] = (0, 0, -1);
    codes
};

impl Decoder {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, x: 0, y: 0, count: 0, digits: 0 }
    }

    /// The rows begun so far.
    pub fn rows(&self) -> u64 {
        self.y + u64::from(self.x > 0)
    }

    /// Draws cells up to the next `#` or `!`, or the file's end, and shows which it was.
    pub fn read(&mut self, text: &mut Text, canvas: &mut Canvas) -> Outcome<Option<u8>> {
        loop {
            let Some(byte) = text.peek()? else {
                return match self.digits {
                    0 => Ok(None),
                    _ => Err(text.expected("a cell or $ after the last count")),
                };
            };
            match (byte, self.dialect) {
                (b'#' | b'!', _) => return Ok(Some(byte)),
                (b'\n', _) => {}
                (b'0'..=b'9', _) => self.digit(byte - b'0')?,
                (b'$', _) => {
                    (self.x, self.y) = (0, self.y + self.take_count()?);
                    self.check_size(canvas)?;
                }
                (b'.', _) | (b'B', Dialect::Capitals) => self.run(canvas, 0)?,
                (b'O', Dialect::Capitals) | (b'z', Dialect::TwoStates) => self.run(canvas, 1)?,
                (b'A'..=b'X', _) => self.run(canvas, byte - b'A' + 1)?,
                (b'a'..=b'j', Dialect::MCell) => self.prefixed(text, canvas, byte - b'a' + 1)?,
                (b'b' | b'o', Dialect::Rle | Dialect::TwoStates | Dialect::Capitals) => {
                    self.run(canvas, u8::from(byte == b'o'))?;
                    let taken = self.short_runs(&text.ahead(1)?[1..], canvas)?;
                    text.advance(taken);
                }
                (b'x' | b'y', Dialect::TwoStates)
                    if !text.ahead(2)?.get(1).is_some_and(u8::is_ascii_uppercase) =>
                {
                    self.run(canvas, 1)?;
                }
                (b'p'..=b'y', Dialect::Rle | Dialect::TwoStates) => {
                    self.prefixed(text, canvas, byte - b'p' + 1)?;
                }
                _ if text.skip_blanks()? > 0 => continue,
                (_, Dialect::MCell) => return Err(text.expected("a count, a state or $")),
                _ => return Err(text.expected("a count, b, o, a state, $ or !")),
            }
            text.advance(1);
        }
    }

    fn digit(&mut self, digit: u8) -> Outcome {
        if self.digits == MAX_DIGITS {
            return Err(Fault::new(format!(
                "a run count has more than {MAX_DIGITS} digits, and a side can be at most {MAX_SIDE}"
            )));
        }
        (self.count, self.digits) = (self.count * 10 + u64::from(digit), self.digits + 1);
        Ok(())
    }

    fn take_count(&mut self) -> Outcome<u64> {
        match (std::mem::take(&mut self.count), std::mem::take(&mut self.digits)) {
            (_, 0) => Ok(1),
            (0, _) => Err(Fault::new("a run count is 0, which some programs read as 1")),
            (count, _) => Ok(count),
        }
    }

    /// Dead cells count too, or a stream of them would never be refused.
    fn check_size(&self, canvas: &Canvas) -> Outcome {
        if self.x.max(self.rows()) <= MAX_SIDE.into() {
            return Ok(());
        }
        let widest = canvas.extent().map_or(1, |[[_, right], _]| right as u64 + 1);
        Err(too_large(widest.max(self.x), self.rows()))
    }

    fn run(&mut self, canvas: &mut Canvas, state: u8) -> Outcome {
        let (x, length) = (self.x, self.take_count()?);
        self.x += length;
        self.check_size(canvas)?;
        canvas.run(x as i64, self.y as i64, length as u32, state)
    }

    /// Takes a prefix, draws the state that it makes with the next letter, and stops on that.
    fn prefixed(&mut self, text: &mut Text, canvas: &mut Canvas, prefix: u8) -> Outcome {
        text.advance(1);
        let state = match text.skip_space()? {
            Some(letter @ b'A'..=b'X') => (prefix * LETTERS).checked_add(letter - b'A' + 1),
            _ => None,
        };
        self.run(canvas, state.ok_or_else(|| text.expected("the second letter of a state"))?)
    }

    /// Takes runs of `b` and `o` up to 32 cells long from the start of `bytes`, and says how many
    /// bytes that was. No count is pending on entry.
    ///
    /// In a soup the next byte cannot be predicted, so masks take the place of branches.
    fn short_runs(&mut self, bytes: &[u8], canvas: &mut Canvas) -> Outcome<usize> {
        let (mut count, mut taken) = (0_u64, 0);
        loop {
            let (mut bits, mut used) = (0, 0);
            while used < 32 {
                let Some(&byte) = bytes.get(taken) else { break };
                let (digit, is_digit, is_alive) = SHORT_CODES[usize::from(byte)];
                let (is_digit, is_alive) = (is_digit as u64, is_alive as u64);
                let next = (count * 10 + u64::from(digit)) & is_digit;
                // A count of 0 wraps round to a huge number here.
                if next.wrapping_add(is_digit) < 32 {
                    let length = count.max(1) & !is_digit;
                    bits |= (((1 << length) - 1) & is_alive) << used;
                    (count, used) = (next, used + length);
                } else if byte != b'\n' {
                    break;
                }
                taken += 1;
            }
            let x = self.x;
            self.x += used;
            self.check_size(canvas)?;
            canvas.stamp(x as i64, self.y as i64, 0, bits)?;
            if used < 32 {
                (self.count, self.digits) = (count, count.checked_ilog10().map_or(0, |d| d + 1));
                return Ok(taken);
            }
        }
    }
}

/// Collects runs into lines.
struct Encoder<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl Encoder<'_> {
    #[inline]
    fn put(&mut self, count: u32, symbol: &[u8]) -> Outcome {
        let start = self.line.len();
        match count {
            1 => {}
            2..10 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        symbol.iter().for_each(|&byte| self.line.push(byte));
        if self.line.len() > LINE {
            self.line.insert(start, b'\n');
            self.out.write_all(&self.line[..=start])?;
            self.line.drain(..=start);
        }
        Ok(())
    }
}

/// Writes the cells in RLE's dialect, with the closing `!`.
pub fn write(out: &mut dyn Write, extract: &Extract) -> Outcome {
    let states = extract.header.world.rule.states();
    let symbols: Vec<Vec<u8>> = (0..=u8::MAX)
        .map(|state| match state {
            0 | 1 if states == 2 => vec![b"bo"[usize::from(state)]],
            0 => vec![b'.'],
            1..=LETTERS => vec![b'A' + state - 1],
            _ => vec![b'o' + (state - 1) / LETTERS, b'A' + (state - 1) % LETTERS],
        })
        .collect();
    let mut encoder = Encoder { out, line: Vec::new() };
    let (mut rows, mut row_ends) = (extract.rows(), 0);
    while let Some((band, y)) = rows.next()? {
        if band.is_dead_row(y) {
            row_ends += 1;
            continue;
        }
        let planes: Vec<&[u64]> = (0..band.planes()).map(|plane| band.row(plane, y)).collect();
        let (mut start, mut state) = (0, 0);
        // The word past the last is dead, which ends a run that reaches the row's end.
        for index in 0..=band.stride() {
            let word = |plane: &[u64], index: usize| plane.get(index).copied().unwrap_or(0);
            let mut changes = planes.iter().fold(0, |changes, plane| {
                let (here, before) = (word(plane, index), word(plane, index.wrapping_sub(1)));
                changes | here ^ (here << 1 | before >> 63)
            });
            if changes != 0 && row_ends > 0 {
                encoder.put(std::mem::take(&mut row_ends), b"$")?;
            }
            while changes != 0 {
                let bit = changes.trailing_zeros();
                let x = index as u32 * 64 + bit;
                if x > 0 {
                    encoder.put(x - start, &symbols[state])?;
                }
                let bit_of = |plane: &[u64]| (word(plane, index) >> bit & 1) as usize;
                (start, state) = (x, planes.iter().rfold(0, |state, p| state << 1 | bit_of(p)));
                changes &= changes - 1;
            }
        }
        row_ends += 1;
    }
    encoder.put(1, b"!")?;
    encoder.line.push(b'\n');
    Ok(encoder.out.write_all(&encoder.line)?)
}
