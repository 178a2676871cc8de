//! MCell's files, for its games Life and Generations.

use super::draft::Draft;
use super::fault::{Outcome, quoted};
use super::runs::{Decoder, Dialect};
use super::text::{Line, Text};
use super::{notes, rule_field};
use crate::space::{Axis, Edges, Offset};

/// Passes over the `#L` that starts a line of cells, if one is next.
fn enter_cells(text: &mut Text) -> Outcome<bool> {
    let found = matches!(text.ahead(3)?, [b'#', b'L' | b'l'] | [b'#', b'L' | b'l', ..=b' ', ..]);
    text.advance(if found { 2 } else { 0 });
    Ok(found)
}

pub fn read(text: &mut Text, draft: &mut Draft) -> Outcome {
    text.line()?;
    let mut header = Vec::new();
    while text.skip_space()? == Some(b'#') && !enter_cells(text)? {
        header.push(text.comment()?);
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

    let is_known =
        |game: &str| ["Life", "Generations"].iter().any(|g| g.eq_ignore_ascii_case(game));
    match (field("#GOLLY"), field("#GAME"), field("#RULE")) {
        (None, Some((line, game)), _) if !is_known(game) => {
            let cause = format!("MCell's game {} is not supported", quoted(game));
            return draft.unsupported(line.fault(game, cause));
        }
        (Some((line, rule)), ..) | (None, _, Some((line, rule))) => {
            rule_field::read(draft, line, rule)?;
        }
        (None, _, None) => {}
    }
    let is_life = field("#GAME").is_none_or(|(_, game)| game.eq_ignore_ascii_case("Life"));
    if draft.own_rule().map_or(is_life, |rule| rule.states() == 2) {
        // MCell colours Life's cells by age, and saves the colours as states.
        draft.buffer.meaning = |state| state.min(1);
    }
    Ok(())
}
