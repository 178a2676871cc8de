//! The rule as Golly's formats give it: a rule string, then perhaps bounds as in `:T30,20`.

use std::io::Write;

use super::rule_file;
use crate::error::RuleError;
use crate::format::fault::{Fault, Outcome, quoted};
use crate::format::reading::draft::Draft;
use crate::format::reading::limits::MAX_LINE;
use crate::format::reading::text::{Line, Text};
use crate::rule::Rule;
use crate::rule::origin::{is_name, split_settings};
use crate::space::{B0Reading, Edges, Header, Size, Topology, suffix};

/// In RLE and Macrocell, `B0` is kept against the background unless the file has this line. Golly
/// passes over it.
const LITERAL_B0: &str = "#B0 literal";

fn parts(field: &str) -> (&str, &str) {
    let (name, bounds) = Rule::split_suffix(field);
    (name.trim(), bounds.unwrap_or_default().trim())
}

/// Takes the rule and the bounds from `field`, a part of `line`.
pub fn read(draft: &mut Draft, line: &Line, field: &str) -> Outcome {
    let (name, bounds) = parts(field);
    read_rule(draft, line, name)?;
    read_bounds(draft, line, bounds)
}

/// What is left to do about an RLE's rule once its cells have been read.
#[derive(Clone, Copy, PartialEq)]
pub enum Pending {
    Nothing,
    /// A table of that name may follow them, and would replace the rule that has been taken.
    Table,
    /// The rule has not been taken, as it is likely to be a table that follows them.
    Rule,
}

/// As [`read`] in an RLE, whose cells come next in `text`. [`read_after_cells`] does the rest.
pub fn read_before_cells(
    text: &mut Text,
    draft: &mut Draft,
    line: &Line,
    field: &str,
) -> Outcome<Pending> {
    let (name, bounds) = parts(field);
    let (bare, _) = split_settings(name);
    if is_name(bare) && (Rule::spelt(name).is_err() || rule_file::is_near(text, bare)?) {
        read_bounds(draft, line, bounds)?;
        return Ok(Pending::Rule);
    }
    read(draft, line, field)?;
    let is_end_in_sight = text.ahead(MAX_LINE)?.len() < MAX_LINE;
    // With a comma it is Larger than Life, which no table is named as.
    if is_end_in_sight || !is_name(name) || name.contains(',') {
        return Ok(Pending::Nothing);
    }
    // That table may have more states.
    draft.buffer.kind = draft.chosen.map(|rule| rule.kind());
    Ok(Pending::Table)
}

pub fn read_after_cells(
    text: &mut Text,
    draft: &mut Draft,
    line: &Line,
    field: &str,
    pending: Pending,
) -> Outcome {
    if pending == Pending::Nothing {
        return Ok(());
    }
    let (name, _) = parts(field);
    let (bare, settings) = split_settings(name);
    let with_settings =
        |rule: Rule| rule.with_settings(&settings).map_err(|it| line.fault(name, it));
    match rule_file::read_carried(text, bare).and_then(|it| it.map(with_settings).transpose()) {
        Ok(Some(rule)) => draft.set_own_rule(rule),
        Ok(None) if pending == Pending::Rule => read_rule(draft, line, name)?,
        Ok(None) => {}
        Err(fault) => draft.unsupported(fault)?,
    }
    Ok(())
}

fn read_rule(draft: &mut Draft, line: &Line, name: &str) -> Outcome {
    if name.is_empty() {
        return Ok(());
    }
    match Rule::named(name, &draft.nearby) {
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
/// A table or a program takes the states as they are.
fn translate_marks(draft: &mut Draft, own: &Rule) {
    let chosen = draft.chosen.filter(|chosen| chosen.source().is_none());
    if let Some((old, chosen)) = own.kind().marks().zip(chosen) {
        let new = chosen.kind().marks();
        draft.buffer.meaning = Box::new(move |state| {
            new.map_or(old.is_alive(state).into(), |new| old.as_under(new, state))
        });
    }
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

/// The field for a board in the file at `path`. It is in Golly's spelling wherever Golly has the rule.
pub fn print(header: &Header, path: Option<&std::path::Path>) -> String {
    let world = &header.world;
    let rule = world.rule.for_golly().unwrap_or_else(|| world.rule.to_string());
    let rule = world.rule.unless_hidden(rule, path);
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
