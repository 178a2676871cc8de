//! MCell's files, for the games that agar has, and for WireWorld.

use super::{mcell_games, rule_field};
use crate::format::fault::{Outcome, quoted};
use crate::format::reading::draft::Draft;
use crate::format::reading::limits::MAX_LINE;
use crate::format::reading::notes;
use crate::format::reading::runs::{Decoder, Dialect};
use crate::format::reading::text::{Line, Text};
use crate::rule::Rule;
use crate::space::{Axis, Edges, Offset};

/// The games whose rules agar reads as they are written.
const SPELT_AS_HERE: [&str; 4] = ["Life", "Generations", "Larger than Life", "Cyclic CA"];

/// Passes over the `#L` that starts a line of cells, if one is next.
fn enter_cells(text: &mut Text) -> Outcome<bool> {
    let found = matches!(text.ahead(3)?, [b'#', b'L' | b'l'] | [b'#', b'L' | b'l', ..=b' ', ..]);
    text.advance(if found { 2 } else { 0 });
    Ok(found)
}

/// Takes the lines with no tag that follow `line`, if it is a remark. An editor has wrapped it.
fn wrapped_remark(text: &mut Text, line: &Line) -> Outcome<Vec<Line>> {
    let mut wrapped = Vec::new();
    while line.tagged("#D").is_some() && text.skip_space()?.is_some_and(|first| first != b'#') {
        let next = text.peek_line(MAX_LINE)?.trim_ascii();
        let is_in_a_run =
            |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'$' | b'A'..=b'X' | b'a'..=b'j');
        if next.contains(&b'$') && next.iter().all(is_in_a_run) {
            break;
        }
        let mut rest = text.comment()?;
        rest.text.insert_str(0, "#D ");
        wrapped.push(rest);
    }
    Ok(wrapped)
}

pub fn read(text: &mut Text, draft: &mut Draft) -> Outcome {
    text.line()?;
    let mut header = Vec::new();
    while text.skip_space()? == Some(b'#') && !enter_cells(text)? {
        let line = text.comment()?;
        let wrapped = wrapped_remark(text, &line)?;
        header.push(line);
        header.extend(wrapped);
    }
    take_header(&header, draft)?;

    let mut decoder = Decoder::new(Dialect::MCell, draft.topology);
    while decoder.read(text, &mut draft.buffer)? == Some(b'#') {
        if !enter_cells(text)? {
            let line = text.comment()?;
            if line.tagged("#DIV").is_some() {
                draft.warnings.push("MCell's diversities (#DIV) are ignored".into());
                draft.warnings.dedup();
            }
            take_description(&line, draft);
            for wrapped in wrapped_remark(text, &line)? {
                take_description(&wrapped, draft);
            }
        }
    }
    draft.centre();
    // On an odd board, MCell leaves the odd cell of margin before the pattern.
    if let Some(extent) = draft.buffer.extent() {
        let is_odd = |axis: Axis| draft.topology.side(axis).is_some_and(|side| side % 2 == 1);
        let margin = Offset::from_fn(|axis| i64::from(is_odd(axis) && extent.side(axis) % 2 == 0));
        draft.shift = draft.shift + margin;
    }
    Ok(())
}

fn take_description(line: &Line, draft: &mut Draft) {
    if line.tagged("#D").is_some() {
        notes::take(&mut draft.notes, line);
    }
}

/// MCell has WireWorld as a "Rules table": three settings, and then ten entries for each state,
/// by the number of heads around it. The last of each ten is never used.
fn is_wireworld(lines: &[Line]) -> bool {
    let table: String = lines.iter().filter_map(|line| line.tagged("#RULE")).collect();
    let entries: Vec<&str> = table.split_terminator(',').map(str::trim).collect();
    let Some((["1", "0", "0"], states)) = entries.split_first_chunk() else { return false };
    let rows = states.chunks(10).map(|row| row[..row.len().min(9)].concat());
    rows.eq(["000000000", "222222222", "333333333", "311333333"])
}

fn take_rule(draft: &mut Draft, rule: Outcome<Rule>) -> Outcome {
    rule.map(|rule| draft.set_own_rule(rule)).or_else(|fault| draft.unsupported(fault))
}

fn take_header(lines: &[Line], draft: &mut Draft) -> Outcome {
    let field = |tag: &str| lines.iter().find_map(|line| Some((line, line.tagged(tag)?)));
    for line in lines {
        take_description(line, draft);
    }

    if let Some((line, size)) = field("#BOARD") {
        let (width, height) =
            size.split_once(['x', 'X']).ok_or_else(|| line.expected(size, "a size like 80x60"))?;
        let edges = match field("#WRAP") {
            None | Some((_, "0")) => Edges::Dead,
            Some((_, "1")) => Edges::Wrap,
            Some((line, other)) => return Err(line.expected(other, "0 or 1")),
        };
        rule_field::set_bounds(draft, line, [width, height], edges)?;
    }

    let game = field("#GAME").map_or("Life", |(_, game)| game);
    let is_game = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(game));
    // A long rule goes on over several lines.
    let whole: String = lines.iter().filter_map(|line| line.tagged("#RULE")).collect();
    match (field("#GOLLY"), field("#GAME"), field("#RULE")) {
        (Some((line, rule)), ..) => rule_field::read(draft, line, rule)?,
        (None, Some((line, _)), _) if is_wireworld(lines) => {
            rule_field::read(draft, line, "WireWorld")?
        }
        (None, _, Some((line, first))) if is_game(&["Margolus"]) => {
            let colours = field("#CCOLORS").and_then(|(_, count)| count.parse().ok());
            let walls = colours.filter(|&count: &u16| count > 2).map(|count| format!("/C{count}"));
            let rule = Rule::spelt(&(whole + &walls.unwrap_or_default()));
            take_rule(draft, rule.map_err(|error| line.fault(first, error.cause)))?;
        }
        (None, _, Some((line, rule))) if is_game(&SPELT_AS_HERE) => {
            rule_field::read(draft, line, rule)?
        }
        (None, _, None) if is_game(&SPELT_AS_HERE) => {}
        (None, named, first) => {
            let (line, part) = first.or(named).expect("a file that names no game is Life's");
            let Some(rule) = mcell_games::rule(game, &whole).filter(|_| first.is_some()) else {
                let (line, game) = named.expect("a file that names no game is Life's");
                let cause = format!("MCell's game {} is not supported", quoted(game));
                return draft.unsupported(line.fault(game, cause));
            };
            take_rule(draft, rule.map_err(|cause| line.fault(part, cause)))?;
        }
    }
    if draft.own_rule().map_or(is_game(&["Life"]), |rule| rule.states() == 2) {
        // MCell colours Life's cells by age, and saves the colours as states.
        draft.buffer.meaning = Box::new(|state| state.min(1));
    }
    Ok(())
}
