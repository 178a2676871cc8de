//! Life 1.05, which draws blocks of rows, and Life 1.06, which lists live cells.

use super::canvas::too_large;
use super::draft::{Draft, position};
use super::fault::Outcome;
use super::text::{Line, Text};
use super::{notes, rows, rule_field};
use crate::board::MAX_SIDE;
use crate::rule::Rule;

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

pub fn read_105(text: &mut Text, draft: &mut Draft) -> Outcome {
    text.line()?;
    let ([mut x, mut top], mut height) = ([0, 0], 0);
    while let Some(first) = text.skip_space()? {
        if first == b'#' {
            // A pattern may have any number of blocks, so these lines are not comments.
            let is_block = text.ahead(2)?.get(1).is_some_and(|tag| b"Pp".contains(tag));
            let line = if is_block { text.line()? } else { text.comment()? };
            match line.tagged("#P") {
                Some("") => ([x, top], height) = ([0, 0], 0),
                Some(corner) => ([x, top], height) = (position(&line, corner)?, 0),
                None if is_block => return Err(line.expected(&line.text, "#P, x and y")),
                None => take_comment(&line, draft)?,
            }
        } else {
            let row = rows::read(text, &mut draft.canvas, x, top + i64::from(height))?;
            height += 1;
            if height > MAX_SIDE {
                return Err(too_large(row.width.into(), height.into()));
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
            let [x, y] = position(&line, &line.text)?;
            draft.canvas.run(x, y, 1, 1).map_err(|fault| fault.at(line.place_of(&line.text)))?;
        }
    }
    Ok(())
}
