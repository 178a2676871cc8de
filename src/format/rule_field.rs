//! The rule as Golly's formats give it: a rule string, then perhaps bounds as in `:T30,20`.

use super::draft::Draft;
use super::fault::{Fault, Outcome, quoted};
use super::text::Line;
use crate::error::RuleError;
use crate::rule::Rule;
use crate::space::{Axis, EdgeChoice, Edges, Header, Size, Topology};

/// Takes the rule and the bounds from `field`, a part of `line`.
pub fn read(draft: &mut Draft, line: &Line, field: &str) -> Outcome {
    let (name, bounds) = field.split_once(':').unwrap_or((field, ""));
    let name = name.trim();
    if let Some(rule) = with_history(name) {
        draft.warnings.push(format!(
            "{name} is loaded as {rule}: odd states are alive, and marks and boundaries are dropped"
        ));
        draft.buffer.meaning = |state| state & 1;
        draft.set_own_rule(rule);
    } else if !name.is_empty() {
        match parse(name) {
            Ok(rule) => draft.set_own_rule(rule),
            Err(RuleError { position, cause, .. }) => {
                let at = name.char_indices().nth(position).map_or(name.len(), |(at, _)| at);
                let cause = format!("cannot run the rule {}: {cause}", quoted(name));
                draft.unsupported(line.fault(&name[at..], cause))?;
            }
        }
    }
    read_bounds(draft, line, bounds.trim())
}

fn parse(name: &str) -> Result<Rule, RuleError> {
    // Old files leave out a half that is empty, as in B234.
    let other_half = match name.as_bytes() {
        [_, counts @ ..] if !counts.iter().all(u8::is_ascii_digit) => "",
        [b'B' | b'b', _, ..] => "/S",
        [b'S' | b's', _, ..] => "/B",
        _ => "",
    };
    format!("{name}{other_half}").parse()
}

/// The two-state rule behind a name such as `LifeHistory`.
fn with_history(name: &str) -> Option<Rule> {
    let (rule, suffix) = name.split_at_checked(name.len().checked_sub("History".len())?)?;
    suffix.eq_ignore_ascii_case("History").then(|| parse(rule).ok())?.filter(|r| r.states() == 2)
}

fn read_bounds(draft: &mut Draft, line: &Line, bounds: &str) -> Outcome {
    let Some(letter) = bounds.chars().next() else { return Ok(()) };
    let sides = &bounds[letter.len_utf8()..];
    let edges = match letter.to_ascii_uppercase() {
        'P' => Ok(Edges::Dead),
        'T' if sides.contains(['+', '-']) => Err("a shifted torus"),
        'T' => Ok(Edges::Wrap),
        'K' => Err("a Klein bottle"),
        'C' => Err("a cross-surface"),
        'S' => Err("a sphere"),
        _ => Err("of no known kind"),
    };
    match edges {
        Ok(edges) => {
            let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
            set_bounds(draft, line, [width, height], edges)
        }
        Err(kind) => {
            let topology = format!("the topology {}, {kind}, is not supported", quoted(bounds));
            draft.unsupported(line.fault(bounds, &topology))?;
            draft.warnings.push(format!("{topology}; the pattern is on the endless plane"));
            Ok(())
        }
    }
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
    let letter = match world.topology.edges() {
        EdgeChoice::Plane => return rule,
        EdgeChoice::Dead | EdgeChoice::Dish => 'P',
        EdgeChoice::Wrap => 'T',
    };
    let [width, height] = Axis::BOTH.map(|axis| world.topology.side(axis).unwrap_or(0));
    format!("{rule}:{letter}{width},{height}")
}
