//! Life 1.05, which draws blocks of rows, and Life 1.06, which lists live cells.

use super::{rule_field, sequel};
use crate::format::fault::Outcome;
use crate::format::reading::draft::{Draft, coordinate, position};
use crate::format::reading::limits::Gap;
use crate::format::reading::marks::{GridMarks, name_of};
use crate::format::reading::rows::{self, Width};
use crate::format::reading::text::{Line, Text, after, decode};
use crate::format::reading::{lines, notes};
use crate::rule::Rule;
use crate::space::Point;

fn take_comment(line: &Line, draft: &mut Draft) -> Outcome {
    if let Some(field) = line.tagged_closely("#R") {
        rule_field::read(draft, line, field)?;
    } else if line.tagged("#N") == Some("") {
        draft.set_own_rule(Rule::life());
    } else {
        notes::take(&mut draft.notes, line);
    }
    Ok(())
}

/// Whether the next line starts another pattern. If so, the rest of the file has been dealt with.
fn is_over(text: &mut Text, draft: &mut Draft) -> Outcome<bool> {
    let starts_one = |line: &str| after(line, "#Life 1.0").is_some();
    let has_cells = draft.buffer.extent().is_some();
    Ok(has_cells
        && starts_one(&decode(text.peek_line(16)?))
        && sequel::read(text, draft, starts_one)?)
}

/// Whether `line` places cells or names a rule. Old files have such lines without `#Life`.
pub fn is_directive(line: &Line) -> bool {
    line.tagged_closely("#P").or(line.tagged_closely("#R")).is_some()
}

/// Whether the `lines` below a `#Life` line list coordinates, as Xlife's versions before 1.05 may.
pub fn lists_cells(lines: &[&str]) -> bool {
    let first = lines.iter().find(|line| !line.starts_with('#') || after(line, "#P").is_some());
    first.is_some_and(|line| lines::pair(line).is_some())
}

/// Where the next row goes.
#[derive(Default)]
struct Block {
    next_row: Point,
}

impl Block {
    fn take(&mut self, line: &Line, draft: &mut Draft) -> Outcome {
        match line.tagged_closely("#P") {
            Some("") => *self = Self::default(),
            Some(corner) => *self = Self { next_row: position(line, corner)? },
            None => take_comment(line, draft)?,
        }
        Ok(())
    }
}

/// Reads what follows `#Life 1.05`. `above` are the lines that have been passed already.
pub fn read_105(text: &mut Text, draft: &mut Draft, above: &[Line]) -> Outcome {
    let (mut block, mut marks) = (Block::default(), GridMarks::fixed());
    let (mut empty_blocks, mut empty_rows) = (Gap::default(), Gap::default());
    above.iter().try_for_each(|line| block.take(line, draft))?;
    while text.skip_space()?.is_some() {
        match text.ahead(3)? {
            // A pattern may have any number of blocks, so these lines are not comments.
            [b'#', b'P' | b'p', b' ' | b'\t' | b'-' | b'0'..=b'9', ..] => {
                block.take(&text.line()?, draft)?;
                empty_blocks.widen(1, "blocks")?;
            }
            [b'#', ..] => {
                if is_over(text, draft)? {
                    break;
                }
                block.take(&text.comment()?, draft)?;
            }
            _ => {
                let row = rows::read(
                    text,
                    &mut draft.buffer,
                    &mut marks,
                    block.next_row,
                    Width::Endless,
                )?;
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

/// Reads what follows `#Life 1.06`, or a list of coordinates. If it `is_by_rows`, y comes first.
/// Gives the number of pairs.
pub fn read_106(text: &mut Text, draft: &mut Draft, is_by_rows: bool) -> Outcome<u64> {
    let (mut empty_rows, mut pairs) = (Gap::default(), 0);
    while let Some(first) = text.skip_space()? {
        if first == b'#' {
            if is_over(text, draft)? {
                break;
            }
            take_comment(&text.comment()?, draft)?;
        } else {
            let line = text.line()?;
            if lines::is_empty_row(&line.text) {
                empty_rows.widen(1, "rows")?;
                continue;
            }
            // NumPy writes 3 as 3.0e+00.
            let whole = |part: &str| {
                let plain = if part.contains(['.', 'e', 'E']) { &name_of(part) } else { part };
                coordinate(&line, plain)
            };
            let Point { x, y } = match lines::pair(&line.text) {
                Some([x, y]) => Point::new(whole(x)?, whole(y)?),
                None => position(&line, &line.text)?,
            };
            let cell = if is_by_rows { Point::new(y, x) } else { Point::new(x, y) };
            draft.buffer.run(cell, 1, 1).map_err(|fault| fault.at(line.place_of(&line.text)))?;
            pairs += 1;
        }
    }
    Ok(pairs)
}
