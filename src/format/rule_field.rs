//! The rule as Golly's formats give it: a rule string, then perhaps bounds as in `:T30,20`.

use std::io::Write;

use super::draft::Draft;
use super::fault::{Fault, Outcome, quoted};
use super::rule_file;
use super::text::{Line, Text};
use crate::error::RuleError;
use crate::rule::table::find;
use crate::rule::{Rule, Table, names};
use crate::space::{B0Reading, Edges, Header, Size, Topology, suffix};

/// In RLE and Macrocell, `B0` is kept against the background unless the file has this line. Golly
/// passes over it.
const LITERAL_B0: &str = "#B0 literal";

fn parts(field: &str) -> (&str, &str) {
    let (name, bounds) = field.split_once(':').unwrap_or((field, ""));
    (name.trim(), bounds.trim())
}

/// Takes the rule and the bounds from `field`, a part of `line`.
pub fn read(draft: &mut Draft, line: &Line, field: &str) -> Outcome {
    let (name, bounds) = parts(field);
    read_rule(draft, line, name)?;
    read_bounds(draft, line, bounds)
}

/// The same in an RLE, whose cells come next in `text`. If the rule may be a table that follows
/// them, it is left for [`read_after_cells`], and the result is true.
pub fn read_before_cells(
    text: &mut Text,
    draft: &mut Draft,
    line: &Line,
    field: &str,
) -> Outcome<bool> {
    let (name, bounds) = parts(field);
    let may_follow = find::is_name(name)
        && (Rule::spelt(&completed(name)).is_err() || rule_file::is_near(text, name)?);
    if may_follow { read_bounds(draft, line, bounds) } else { read(draft, line, field) }?;
    Ok(may_follow)
}

pub fn read_after_cells(text: &mut Text, draft: &mut Draft, line: &Line, field: &str) -> Outcome {
    let (name, _) = parts(field);
    match rule_file::read_carried(text, name) {
        Ok(Some(table)) => draft.set_own_rule(Rule::Table(table)),
        Ok(None) => read_rule(draft, line, name)?,
        Err(fault) => draft.unsupported(fault)?,
    }
    Ok(())
}

fn read_rule(draft: &mut Draft, line: &Line, name: &str) -> Outcome {
    if name.is_empty() {
        return Ok(());
    }
    if let (Some(here), Some(typed)) = (names::in_a_file(name), names::as_typed(name))
        && here != typed
        && draft.chosen.is_none()
    {
        draft.warnings.push(format!(
            "in a file, {name} is {here}, as in LifeViewer; for agar's {name}, give --rule {typed}"
        ));
    }
    match Rule::beside(&completed(name), draft.path.and_then(std::path::Path::parent)) {
        Ok(rule) => {
            translate_marks(draft, &rule);
            draft.set_own_rule(rule);
            Ok(())
        }
        Err(RuleError { position, cause, .. }) => {
            let at = name.char_indices().nth(position).map_or(name.len(), |(at, _)| at);
            let cause = format!("cannot run the rule {}: {cause}", quoted(name));
            draft.unsupported(line.fault(&name[at..], cause))
        }
    }
}

/// Under another rule than the file's `own`, marks become the nearest that it has, or are stripped.
/// A table takes the states as they are.
fn translate_marks(draft: &mut Draft, own: &Rule) {
    let chosen = draft.chosen.filter(|chosen| Table::of(chosen).is_none());
    if let Some((old, chosen)) = own.kind().marks().zip(chosen) {
        let new = chosen.kind().marks();
        draft.buffer.meaning = Box::new(move |state| {
            new.map_or(old.is_alive(state).into(), |new| old.as_under(new, state))
        });
    }
}

fn completed(name: &str) -> String {
    let name = names::in_a_file(name).unwrap_or(name);
    // Old files leave out a half that is empty, as in B234.
    let other_half = match name.as_bytes() {
        [_, counts @ ..] if !counts.iter().all(u8::is_ascii_digit) => "",
        [b'B' | b'b', _, ..] => "/S",
        [b'S' | b's', _, ..] => "/B",
        _ => "",
    };
    format!("{name}{other_half}")
}

fn read_bounds(draft: &mut Draft, line: &Line, bounds: &str) -> Outcome {
    match suffix::parse(bounds) {
        Ok(_) if bounds.is_empty() => {}
        Ok(topology) => draft.topology = topology,
        Err((part, cause)) if part == bounds => {
            draft.unsupported(line.fault(part, &cause))?;
            draft.warnings.push(format!("{cause}; the pattern is on the endless plane"));
        }
        Err((part, cause)) => return Err(line.fault(part, cause)),
    }
    Ok(())
}

/// Takes the width and the height from two parts of `line`. A side of 0 is endless.
pub fn set_bounds(draft: &mut Draft, line: &Line, sides: [&str; 2], edges: Edges) -> Outcome {
    let width: u128 = line.parse(sides[0], "the board's width")?;
    let height: u128 = line.parse(sides[1], "the board's height")?;
    Size::checked(width.max(1), height.max(1))
        .map_err(|error| Fault::from(error).at(line.place_of(sides[0])))?;
    let [width, height] = [width, height].map(|side| (side != 0).then_some(side as u32));
    draft.topology = Topology::from_sides(width, height, edges);
    Ok(())
}

/// The field for a board. It is in Golly's spelling wherever Golly has the rule.
pub fn print(header: &Header) -> String {
    let world = &header.world;
    let rule = world.rule.for_golly().unwrap_or_else(|| world.rule.to_string());
    suffix::print(world.topology).map_or_else(|| rule.clone(), |bounds| format!("{rule}:{bounds}"))
}

/// Takes `line` if it asks for the literal reading of `B0`, and says whether it did.
pub fn take_literal_b0(draft: &mut Draft, line: &Line) -> bool {
    let is_it = line.text.eq_ignore_ascii_case(LITERAL_B0);
    if is_it {
        draft.b0 = B0Reading::Literal;
    }
    is_it
}

/// Writes that line, if the board needs it.
pub fn write_literal_b0(out: &mut dyn Write, header: &Header) -> Outcome {
    if header.world.is_literal_by_choice() {
        writeln!(out, "{LITERAL_B0}")?;
    }
    Ok(())
}
