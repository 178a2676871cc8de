//! Rows drawn with a character a cell, as in grid text, plaintext and Life 1.05.

use std::io::Write;

use super::buffer::CellBuffer;
use super::extract::Extract;
use super::fault::Outcome;
use super::limits::{Gap, too_large};
use super::text::Text;
use crate::space::{MAX_SIDE, Point};

const DEAD: &[u8] = b".0";
const ALIVE: &[u8] = b"XxOo*#1";
const NOT_A_CELL: u8 = 2;

const STATES: [u8; 256] = {
    let mut states = [NOT_A_CELL; 256];
    let mut index = 0;
    while index < ALIVE.len() {
        states[ALIVE[index] as usize] = 1;
        states[DEAD[index % DEAD.len()] as usize] = 0;
        index += 1;
    }
    states
};

pub fn is_cell(c: char) -> bool {
    u8::try_from(c).is_ok_and(|byte| STATES[usize::from(byte)] != NOT_A_CELL)
}

pub fn is_row(line: &str) -> bool {
    line.chars().all(|c| is_cell(c) || c.is_whitespace() || c == ',')
}

/// What a row looked like.
#[derive(Default)]
pub struct Row {
    pub width: u64,
    pub has_live_cells: bool,
    pub has_dead_cells: bool,
    /// Whether blanks or commas part its cells.
    pub has_gaps: bool,
}

/// Whether a row is held to the side of a bounded board.
#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    Limited,
    Endless,
}

/// Draws the row that starts here from `start` on, and stops at the line's end.
pub fn read(text: &mut Text, buffer: &mut CellBuffer, start: Point, width: Width) -> Outcome<Row> {
    let mut row = Row::default();
    let mut gap = Gap::default();
    loop {
        let states = text.ahead(1)?.iter().take(64).map(|&byte| STATES[usize::from(byte)]);
        let (bits, count) = (states.take_while(|&state| state != NOT_A_CELL))
            .fold((0, 0), |(bits, count), state| (bits | u64::from(state) << count, count + 1));
        if count > 0 {
            buffer.stamp(Point::new(start.x + row.width as i64, start.y), 0, bits)?;
            text.advance(count as usize);
            row.width += u64::from(count);
            row.has_live_cells |= bits != 0;
            row.has_dead_cells |= bits.count_ones() < count;
            if width == Width::Limited && row.width > MAX_SIDE.into() {
                return Err(too_large(row.width, 1));
            }
            if bits == 0 {
                gap.widen(count.into(), "cells")?;
            } else {
                gap.close();
            }
            continue;
        }
        text.skip_blanks()?;
        let comma = row.width > 0 && text.peek()? == Some(b',');
        if comma {
            text.advance(1);
            text.skip_blanks()?;
        }
        match text.peek()? {
            Some(byte) if is_cell(byte.into()) => row.has_gaps |= row.width > 0,
            None | Some(b'\n') if !comma => return Ok(row),
            _ => return Err(text.expected("a cell (. or 0 for dead; X, O, *, # or 1 for alive)")),
        }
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
