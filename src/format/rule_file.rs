//! Rule tables in files: alone, and after the cells of an RLE.

use std::io::Write;

use super::draft::Draft;
use super::fault::{Fault, Outcome};
use super::limits::MAX_LINE;
use super::text::{Text, after, decode};
use crate::rule::table::{MAX_BYTES, Origin};
use crate::rule::{Rule, Table};
use crate::space::Header;

const START: &str = "@RULE";

/// Whether a rule starts here, after any blank lines.
pub fn starts(text: &mut Text) -> Outcome<bool> {
    let ahead = text.ahead(MAX_LINE)?.trim_ascii_start();
    Ok(ahead.get(..START.len()).is_some_and(|start| start.eq_ignore_ascii_case(START.as_bytes())))
}

/// Where in `bytes` the line `@RULE name` starts.
fn position_in(bytes: &[u8], name: &str) -> Option<usize> {
    let starts = (0..bytes.len())
        .filter(|&at| bytes[at] == b'@' && bytes[..at].last().is_none_or(u8::is_ascii_whitespace));
    starts.into_iter().find(|&at| {
        let line = bytes[at..].iter().take(300).take_while(|&&byte| byte != b'\n').count();
        let line = decode(&bytes[at..at + line]);
        after(&line, START)
            .and_then(|rest| rest.split_whitespace().next())
            .is_some_and(|it| it.eq_ignore_ascii_case(name))
    })
}

/// Whether the table `name` follows soon.
pub fn is_near(text: &mut Text, name: &str) -> Outcome<bool> {
    let ahead = text.ahead(MAX_LINE)?;
    Ok(ahead.contains(&b'@') && position_in(ahead, name).is_some())
}

/// Reads the rest of the text as a table.
fn table(text: &mut Text, origin: Origin) -> Outcome<Table> {
    let (first_line, _) = text.place();
    let rest = text.ahead(MAX_BYTES + 1)?;
    if rest.len() > MAX_BYTES {
        return Err(Fault::new("the rule is past the limit of 32 MiB"));
    }
    let (length, table) = (rest.len(), Table::read(&decode(rest), origin));
    text.advance(length);
    table.map_err(|(line, cause)| Fault::new(cause).at((first_line + line as u64 - 1, 1)))
}

/// A `.rule` file is an empty board under its rule.
pub fn read(text: &mut Text, draft: &mut Draft) -> Outcome {
    text.skip_space()?;
    let origin = match draft.path {
        Some(path) => Origin::File { path: path.to_owned(), comes_with_golly: false },
        None => Origin::Carried,
    };
    draft.set_own_rule(Rule::Table(table(text, origin)?));
    Ok(())
}

/// The table `name`, if the rest of the text has it.
pub fn read_carried(text: &mut Text, name: &str) -> Outcome<Option<Table>> {
    let Some(at) = position_in(text.ahead(MAX_BYTES)?, name) else { return Ok(None) };
    text.advance(at);
    table(text, Origin::Carried).map(Some)
}

/// The board's table, unless its name is enough.
pub fn to_carry(header: &Header) -> Option<&Table> {
    Table::of(&header.world.rule).filter(|table| !table.is_well_known())
}

pub fn write_carried(out: &mut dyn Write, header: &Header) -> Outcome {
    if let Some(table) = to_carry(header) {
        write!(out, "\n{}", table.text())?;
    }
    Ok(())
}
