//! Tables and programs in files: alone, and after the cells of an RLE.

use std::io::Write;
use std::path::Path;

use crate::archive;
use crate::format::fault::{Fault, Outcome};
use crate::format::reading::draft::Draft;
use crate::format::reading::limits::MAX_LINE;
use crate::format::reading::text::{Text, after, decode};
use crate::rule::origin::name_after;
use crate::rule::program::Mistake;
use crate::rule::table::{MAX_BYTES, is_first_setting};
use crate::rule::{Origin, Program, Rule, RuleTable, find};
use crate::space::Header;

const START: &str = "@RULE";

/// In an RLE, the line after [`START`] that says that the rest is a program.
const WGSL: &str = "@WGSL";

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

/// Whether the rule `name` follows soon.
pub fn is_near(text: &mut Text, name: &str) -> Outcome<bool> {
    let ahead = text.ahead(MAX_LINE)?;
    Ok(ahead.contains(&b'@') && position_in(ahead, name).is_some())
}

/// The rest of the text, and the number of its first line.
fn rest(text: &mut Text) -> Outcome<(String, u64)> {
    let (first_line, _) = text.place();
    let rest = text.ahead(MAX_BYTES + 1)?;
    if rest.len() > MAX_BYTES {
        return Err(Fault::new("the rule is past the limit of 32 MiB"));
    }
    let (length, rest) = (rest.len(), decode(rest).to_string());
    text.advance(length);
    Ok((rest, first_line))
}

fn table(text: &str, first_line: u64, origin: Origin, file: Option<&Path>) -> Outcome<Rule> {
    let table = RuleTable::read_file(text, origin, file).map(Rule::Table);
    table.map_err(|(line, cause)| Fault::new(cause).at((first_line + line.max(1) as u64 - 1, 1)))
}

fn program(read: Result<Program, Mistake>, first_line: u64) -> Outcome<Rule> {
    read.map(Rule::Program).map_err(|Mistake { line, column, cause }| {
        Fault::new(cause).at((first_line + line as u64 - 1, column as u64))
    })
}

/// A `.rule`, `.table`, `.tree` or `.wgsl` file is an empty board under its rule.
pub fn read(text: &mut Text, draft: &mut Draft) -> Outcome {
    // A path that leads through a zip is no file that could be read again.
    let origin = match draft.path.filter(|path| archive::split(path).is_none()) {
        Some(path) => Origin::File { path: path.to_owned(), comes_with_golly: false },
        None => Origin::Carried,
    };
    let (rest, first_line) = rest(text)?;
    draft.set_own_rule(match draft.path.is_some_and(find::is_wgsl) {
        true => program(Program::read(&name_after(draft.path), &rest, origin), first_line)?,
        false => table(&rest, first_line, origin, draft.path)?,
    });
    Ok(())
}

/// The rule `name`, if the rest of the text has it.
pub fn read_carried(text: &mut Text, name: &str) -> Outcome<Option<Rule>> {
    let Some(at) = position_in(text.ahead(MAX_BYTES)?, name) else { return Ok(None) };
    text.advance(at);
    let (rest, first_line) = rest(text)?;
    match rest.splitn(3, '\n').collect::<Vec<&str>>()[..] {
        [_, title, source] if title.trim().eq_ignore_ascii_case(WGSL) => {
            program(find::carried_program(name, source), first_line + 2).map(Some)
        }
        _ => table(&rest, first_line, Origin::Carried, None).map(Some),
    }
}

/// Whether the board's rule has a text that its name is not enough for.
pub fn must_be_carried(header: &Header) -> bool {
    header.world.rule.source().is_some_and(|(_, origin)| !origin.is_well_known())
}

/// Writes the text of the board's rule, unless its name is enough in a file at `path`.
pub fn write_carried(out: &mut dyn Write, header: &Header, path: Option<&Path>) -> Outcome {
    let rule = &header.world.rule;
    let is_wanted = |_: &_| must_be_carried(header) || rule.is_hidden_at(path);
    let Some((text, _)) = rule.source().filter(is_wanted) else { return Ok(()) };
    if let Some(program) = Program::of(rule) {
        write!(out, "\n{START} {}\n{WGSL}", program.name())?;
    }
    // The file may be shown in a terminal, which would obey escape codes in a comment.
    let harmless = |c: char| match c {
        '\u{b}' | '\u{85}' if Program::of(rule).is_some() => '\n',
        _ if c.is_control() && !c.is_ascii_whitespace() => ' ',
        _ => c,
    };
    Ok(write!(out, "\n{}", text.chars().map(harmless).collect::<String>())?)
}
