//! Rule tables in files: alone, and after the cells of an RLE.

use std::io::Write;
use std::path::Path;

use crate::archive;
use crate::format::fault::{Fault, Outcome};
use crate::format::reading::draft::Draft;
use crate::format::reading::limits::MAX_LINE;
use crate::format::reading::text::{Text, after, decode};
use crate::rule::table::{MAX_BYTES, Origin, is_first_setting};
use crate::rule::{Rule, RuleTable};
use crate::space::Header;

const START: &str = "@RULE";

/// Whether a rule starts here, after any blank lines and comments.
pub fn starts(text: &mut Text) -> Outcome<bool> {
    let mut lines = text.ahead(MAX_LINE)?.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(b"#")).unwrap_or_default();
    let first = decode(&first[..first.len().min(100)]);
    let is_titled = [START, "@TABLE", "@TREE"].iter().any(|title| after(&first, title).is_some());
    Ok(is_titled || is_first_setting(&first))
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
fn table(text: &mut Text, origin: Origin, file: Option<&Path>) -> Outcome<RuleTable> {
    let (first_line, _) = text.place();
    let rest = text.ahead(MAX_BYTES + 1)?;
    if rest.len() > MAX_BYTES {
        return Err(Fault::new("the rule is past the limit of 32 MiB"));
    }
    let (length, table) = (rest.len(), RuleTable::read_file(&decode(rest), origin, file));
    text.advance(length);
    table.map_err(|(line, cause)| Fault::new(cause).at((first_line + line.max(1) as u64 - 1, 1)))
}

/// A `.rule`, `.table` or `.tree` file is an empty board under its rule.
pub fn read(text: &mut Text, draft: &mut Draft) -> Outcome {
    text.skip_space()?;
    // A path that leads through a zip is no file that could be read again.
    let origin = match draft.path.filter(|path| archive::split(path).is_none()) {
        Some(path) => Origin::File { path: path.to_owned(), comes_with_golly: false },
        None => Origin::Carried,
    };
    draft.set_own_rule(Rule::Table(table(text, origin, draft.path)?));
    Ok(())
}

/// The table `name`, if the rest of the text has it.
pub fn read_carried(text: &mut Text, name: &str) -> Outcome<Option<RuleTable>> {
    let Some(at) = position_in(text.ahead(MAX_BYTES)?, name) else { return Ok(None) };
    text.advance(at);
    table(text, Origin::Carried, None).map(Some)
}

/// The board's table, unless its name is enough.
pub fn to_carry(header: &Header) -> Option<&RuleTable> {
    RuleTable::of(&header.world.rule).filter(|table| !table.is_well_known())
}

/// Writes the board's table, unless its name is enough in a file at `path`.
pub fn write_carried(out: &mut dyn Write, header: &Header, path: Option<&Path>) -> Outcome {
    let rule = &header.world.rule;
    let hidden = || RuleTable::of(rule).filter(|_| rule.is_hidden_at(path));
    if let Some(table) = to_carry(header).or_else(hidden) {
        // The file may be shown in a terminal, which would obey escape codes in a comment.
        let is_obeyed = |c: char| c.is_control() && !c.is_ascii_whitespace();
        write!(out, "\n{}", table.text().replace(is_obeyed, " "))?;
    }
    Ok(())
}
