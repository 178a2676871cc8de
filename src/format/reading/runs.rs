//! Reads run-length encoded cells, as in RLE and MCell files: `bo$2bo$3o`.

use super::buffer::CellBuffer;
use super::limits::{Gap, too_far, too_large};
use super::text::Text;
use crate::format::fault::{Fault, Outcome};
use crate::space::{Axis, FAR, MAX_SIDE, Point, Topology};

/// The letters `A` to `X`; a prefix adds a multiple of this.
pub const LETTERS: u8 = 24;
/// The side of the whole plane.
const LONGEST: u64 = 2 * FAR as u64 + 1;
const MAX_DIGITS: u32 = LONGEST.ilog10() + 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// `b`, `o`, `.`, `A` to `X`, and the prefixes `p` to `y`.
    Rle,
    /// The same, and `z`, or a prefix with no letter after it, is alive.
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
    /// The most columns and rows, dead ones included.
    most_columns: u64,
    most_rows: u64,
    empty_runs: Gap,
    empty_rows: Gap,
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

/// Whether a capital follows the next byte, perhaps on the next line.
fn is_before_a_capital(text: &mut Text) -> Outcome<bool> {
    const NEAR: usize = 64;
    let mut following = text.ahead(NEAR)?.iter().take(NEAR).skip(1);
    Ok(following.find(|byte| !byte.is_ascii_whitespace()).is_some_and(u8::is_ascii_uppercase))
}

impl Decoder {
    pub fn new(dialect: Dialect, topology: Topology) -> Self {
        let most =
            |axis: Axis| if topology.side(axis).is_some() { MAX_SIDE.into() } else { LONGEST };
        Self {
            dialect,
            x: 0,
            y: 0,
            count: 0,
            digits: 0,
            most_columns: most(Axis::X),
            most_rows: most(Axis::Y),
            empty_runs: Gap::default(),
            empty_rows: Gap::default(),
        }
    }

    /// The rows begun so far.
    pub fn rows(&self) -> u64 {
        self.y + u64::from(self.x > 0)
    }

    /// Draws cells up to the next `#` or `!`, or the file's end, and shows which it was.
    pub fn read(&mut self, text: &mut Text, buffer: &mut CellBuffer) -> Outcome<Option<u8>> {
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
                (b'$', _) => self.end_rows(buffer)?,
                (b'.', _) | (b'B', Dialect::Capitals) => self.run(buffer, 0)?,
                (b'O', Dialect::Capitals) | (b'z', Dialect::TwoStates) => self.run(buffer, 1)?,
                (b'A'..=b'X', _) => self.run(buffer, byte - b'A' + 1)?,
                (b'a'..=b'j', Dialect::MCell) => self.prefixed(text, buffer, byte - b'a' + 1)?,
                (b'b' | b'o', Dialect::Rle | Dialect::TwoStates | Dialect::Capitals) => {
                    self.run(buffer, u8::from(byte == b'o'))?;
                    let taken = self.short_runs(&text.ahead(1)?[1..], buffer)?;
                    text.advance(taken);
                }
                (b'p'..=b'y', Dialect::TwoStates) if !is_before_a_capital(text)? => {
                    self.run(buffer, 1)?;
                }
                (b'p'..=b'y', Dialect::Rle | Dialect::TwoStates) => {
                    self.prefixed(text, buffer, byte - b'p' + 1)?;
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
            return Err(Fault::new(format!("a run count has more than {MAX_DIGITS} digits")));
        }
        self.count = self.count * 10 + u64::from(digit);
        self.digits += 1;
        Ok(())
    }

    fn take_count(&mut self) -> Outcome<u64> {
        match (std::mem::take(&mut self.count), std::mem::take(&mut self.digits)) {
            (_, 0) => Ok(1),
            (0, _) => Err(Fault::new("a run count is 0, which some programs read as 1")),
            (count, _) => Ok(count),
        }
    }

    fn check_size(&self, buffer: &CellBuffer) -> Outcome {
        if self.x <= self.most_columns && self.rows() <= self.most_rows {
            return Ok(());
        }
        let passed = if self.x > self.most_columns { self.most_columns } else { self.most_rows };
        let widest = buffer.extent().map_or(1, |extent| extent.right as u64);
        Err(if passed < LONGEST { too_large(widest.max(self.x), self.rows()) } else { too_far() })
    }

    fn end_rows(&mut self, buffer: &mut CellBuffer) -> Outcome {
        let from = self.y;
        self.x = 0;
        self.y += self.take_count()?;
        self.check_size(buffer)?;
        self.empty_runs.close();
        self.empty_rows.widen(1, "rows")?;
        buffer.pass_rows(from as i64, self.y as i64)
    }

    /// Moves past `length` cells, and says where they start.
    #[inline]
    fn advance(&mut self, length: u64, buffer: &CellBuffer) -> Outcome<Point> {
        let start = Point::new(self.x as i64, self.y as i64);
        self.x += length;
        self.check_size(buffer)?;
        Ok(start)
    }

    /// Keeps count of the `runs` that hold no live cell.
    #[inline]
    fn count_runs(&mut self, runs: u64, any_alive: bool) -> Outcome {
        if !any_alive {
            return self.empty_runs.widen(runs, "runs");
        }
        self.empty_runs.close();
        self.empty_rows.close();
        Ok(())
    }

    fn run(&mut self, buffer: &mut CellBuffer, state: u8) -> Outcome {
        let length = self.take_count()?;
        let start = self.advance(length, buffer)?;
        self.count_runs(1, (buffer.meaning)(state) != 0)?;
        buffer.run(start, length, state)
    }

    /// Takes a prefix, draws the state that it makes with the next letter, and stops on that.
    fn prefixed(&mut self, text: &mut Text, buffer: &mut CellBuffer, prefix: u8) -> Outcome {
        text.advance(1);
        let state = match text.skip_space()? {
            Some(letter @ b'A'..=b'X') => (prefix * LETTERS).checked_add(letter - b'A' + 1),
            _ => None,
        };
        self.run(buffer, state.ok_or_else(|| text.expected("the second letter of a state"))?)
    }

    /// Takes runs of `b` and `o` up to 32 cells long from the start of `bytes`, and says how many
    /// bytes that was. No count is pending on entry.
    ///
    /// In a soup the next byte cannot be predicted, so masks take the place of branches.
    fn short_runs(&mut self, bytes: &[u8], buffer: &mut CellBuffer) -> Outcome<usize> {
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
                    count = next;
                    used += length;
                } else if byte != b'\n' {
                    break;
                }
                taken += 1;
            }
            let start = self.advance(used, buffer)?;
            self.count_runs(used, bits != 0)?;
            buffer.stamp(start, 0, bits)?;
            if used < 32 {
                self.count = count;
                self.digits = count.checked_ilog10().map_or(0, |digits| digits + 1);
                return Ok(taken);
            }
        }
    }
}
