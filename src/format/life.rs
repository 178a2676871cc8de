//! Life 1.05, which draws blocks of rows, and Life 1.06, which lists live cells.

use super::draft::{Draft, position};
use super::fault::Outcome;
use super::limits::Gap;
use super::rows::{self, Width};
use super::text::{Line, Text};
use super::{notes, rule_field};
use crate::rule::Rule;
use crate::space::Point;

fn take_comment(line: &Line, draft: &mut Draft) -> Outcome {
    if let Some(field) = line.tagged("#R") {
        rule_field::read(draft, line, field)?;
    } else if line.tagged("#N") == Some("") {
        draft.set_own_rule(Rule::life());
    } else {
        notes::take(&mut draft.notes, line);
    }
    Ok(())
}

/// Whether `line` places cells or names a rule. Old files have such lines without `#Life`.
pub fn is_directive(line: &Line) -> bool {
    line.tagged("#P").or(line.tagged("#R")).is_some()
}

/// Where the next row goes.
#[derive(Default)]
struct Block {
    next_row: Point,
}

impl Block {
    fn take(&mut self, line: &Line, draft: &mut Draft) -> Outcome {
        match line.tagged("#P") {
            Some("") => *self = Self::default(),
            Some(corner) => *self = Self { next_row: position(line, corner)? },
            None => take_comment(line, draft)?,
        }
        Ok(())
    }
}

/// Reads what follows `#Life 1.05`. `above` are the lines that have been passed already.
pub fn read_105(text: &mut Text, draft: &mut Draft, above: &[Line]) -> Outcome {
    let mut block = Block::default();
    let (mut empty_blocks, mut empty_rows) = (Gap::default(), Gap::default());
    above.iter().try_for_each(|line| block.take(line, draft))?;
    while text.skip_space()?.is_some() {
        match text.ahead(3)? {
            // A pattern may have any number of blocks, so these lines are not comments.
            [b'#', b'P' | b'p', b' ' | b'\t', ..] => {
                block.take(&text.line()?, draft)?;
                empty_blocks.widen(1, "blocks")?;
            }
            [b'#', b'P' | b'p', b'-' | b'0'..=b'9', ..] => {
                text.advance(2);
                return Err(text.expected("a space after #P"));
            }
            [b'#', ..] => block.take(&text.comment()?, draft)?,
            _ => {
                let row = rows::read(text, &mut draft.buffer, block.next_row, Width::Endless)?;
                block.next_row.y += 1;
                if row.has_live_cells {
                    empty_blocks.close();
                    empty_rows.close();
                } else {
                    empty_rows.widen(1, "rows")?;
                }
            }
        }
    }
    Ok(())
}

pub fn read_106(text: &mut Text, draft: &mut Draft) -> Outcome {
    text.line()?;
    while let Some(first) = text.skip_space()? {
        if first == b'#' {
            take_comment(&text.comment()?, draft)?;
        } else {
            let line = text.line()?;
            let cell = position(&line, &line.text)?;
            draft.buffer.run(cell, 1, 1).map_err(|fault| fault.at(line.place_of(&line.text)))?;
        }
    }
    Ok(())
}
