//! Rows drawn with a character a cell, as in grid text, plaintext and Life 1.05.

use std::io::Write;

use super::buffer::CellBuffer;
use super::limits::{Gap, too_large};
use super::marks::{GridMarks, UNKNOWN};
use super::text::Text;
use crate::format::fault::Outcome;
use crate::format::writing::extract::Extract;
use crate::space::{MAX_SIDE, Point};

/// What a row looked like.
#[derive(Default)]
pub struct Row {
    pub width: u64,
    pub has_live_cells: bool,
    /// Whether blanks part its cells.
    pub has_gaps: bool,
}

/// Whether a row is held to the side of a bounded board.
#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    Limited,
    Endless,
}

/// Draws the row that starts here from `start` on, and stops at the line's end.
pub fn read(
    text: &mut Text,
    buffer: &mut CellBuffer,
    marks: &mut GridMarks,
    start: Point,
    width: Width,
) -> Outcome<Row> {
    let mut row = Row::default();
    let mut gap = Gap::default();
    loop {
        let at = Point::new(start.x + row.width as i64, start.y);
        let ahead = text.ahead(1)?;
        let states = ahead.iter().take(64).map(|&byte| marks.states[usize::from(byte)]);
        let (mut bits, mut count) = (states.take_while(|&state| state != UNKNOWN))
            .fold((0, 0_u32), |(bits, count), state| (bits | u64::from(state) << count, count + 1));
        if count > 0 {
            if marks.wants_zeros() {
                let cells = ahead[..count as usize].iter();
                marks
                    .note_zeros(at, cells.rfold(0, |bits, &c| bits << 1 | u64::from(c == b'0')))?;
            }
            text.advance(count as usize);
        } else {
            let blanks = text.skip_blanks()?;
            if matches!(text.peek()?, None | Some(b'\n')) {
                return Ok(row);
            }
            if blanks > 0 {
                row.has_gaps |= row.width > 0;
                continue;
            }
            let mark = next_mark(text, marks)?;
            bits = marks.meet_character(mark, text.place())?.into();
            if mark.is_ascii() {
                continue;
            }
            text.advance(mark.len_utf8());
            count = 1;
        }
        buffer.stamp(at, 0, bits)?;
        row.width += u64::from(count);
        row.has_live_cells |= bits != 0;
        if width == Width::Limited && row.width > MAX_SIDE.into() {
            return Err(too_large(row.width, 1));
        }
        if bits == 0 {
            gap.widen(count.into(), "cells")?;
        } else {
            gap.close();
        }
    }
}

/// The character that comes next, if it can be a mark.
fn next_mark(text: &mut Text, marks: &GridMarks) -> Outcome<char> {
    let ahead = text.ahead(4)?;
    let chunk = ahead[..ahead.len().min(4)].utf8_chunks().next();
    match chunk.and_then(|chunk| chunk.valid().chars().next()) {
        Some(mark) if !mark.is_control() && !marks.is_fixed => Ok(mark),
        _ => Err(text.expected("a cell, such as . for dead or * for alive")),
    }
}

fn spell(states: &mut [u8], alive: u8) {
    for cell in states {
        *cell = if *cell == 0 { b'.' } else { alive };
    }
}

pub fn write(out: &mut dyn Write, extract: &Extract, alive: u8) -> Outcome {
    extract.each_row(|states| {
        spell(states, alive);
        out.write_all(states)?;
        Ok(out.write_all(b"\n")?)
    })
}
