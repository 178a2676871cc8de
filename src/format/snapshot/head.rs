//! The header of version 2: lines of a key and a value, in which numbers have any length.

use std::str::FromStr;

use super::sections::{self, Gatherer, damaged, needs_newer};
use crate::big::{BadNumber, Big};
use crate::format::fault::{Outcome, quoted};
use crate::format::reading::draft::Draft;
use crate::rule::origin::{is_name, split_settings};
use crate::rule::{CellKind, Rule, RuleTable, find};
use crate::space::{Axis, B0Reading, EdgeChoice, Header, MAX_SIDE, Topology, World, suffix};

const KEYS: [&str; 6] = ["rule", "cells", "edges", "width", "height", "generation"];
/// The line of a bounded board that keeps `B0` against the background. Without it, `B0` is literal.
const BACKGROUND: &str = "b0 background";
const ENDLESS: &str = "endless";

/// The file has words of its own, so that a change to the program's does not change it.
fn edges_word(edges: EdgeChoice) -> &'static str {
    match edges {
        EdgeChoice::Plane => "plane",
        EdgeChoice::Dead => "dead",
        EdgeChoice::Wrap => "wrap",
        EdgeChoice::Dish => "dish",
        EdgeChoice::Klein | EdgeChoice::Cross | EdgeChoice::Sphere => "twisted",
    }
}

fn kind_words(kind: CellKind) -> String {
    match kind {
        CellKind::States(states) => format!("{states} states"),
        CellKind::Marked(marks) => format!("{} states", marks.states()),
        CellKind::Grains => "grains".into(),
        CellKind::Entropy => "entropy".into(),
    }
}

pub fn print(header: &Header) -> String {
    let World { rule, topology, .. } = &header.world;
    let side = |axis: Axis| topology.side(axis).map_or(ENDLESS.into(), |side| side.to_string());
    let values = [
        rule.to_string(),
        kind_words(rule.kind()),
        match topology.twist().zip(topology.size()) {
            Some((twist, size)) => format!("twisted {}", twist.suffix(size)),
            None => edges_word(topology.edges()).into(),
        },
        side(Axis::X),
        side(Axis::Y),
        header.generation.to_string(),
    ];
    let mut text: String =
        KEYS.iter().zip(values).map(|(key, value)| format!("{key} {value}\n")).collect();
    if !topology.is_endless() && header.world.b0_in_effect() == Some(B0Reading::Background) {
        text += &format!("{BACKGROUND}\n");
    }
    text
}

/// The value for each of [`KEYS`].
fn values(body: &[u8]) -> Outcome<[&str; KEYS.len()]> {
    let mut values = [None; KEYS.len()];
    for line in sections::text(body)?.split_terminator('\n').filter(|&line| line != BACKGROUND) {
        let (key, value) = line.split_once(' ').unwrap_or((line, ""));
        let Some(index) = KEYS.iter().position(|known| *known == key) else {
            return Err(needs_newer(&format!("its header has a line {}", quoted(line))));
        };
        if values[index].replace(value).is_some() {
            return Err(damaged(&format!("its header has two lines for {key}")));
        }
    }
    if let Some(index) = values.iter().position(Option::is_none) {
        return Err(damaged(&format!("its header has no line for {}", KEYS[index])));
    }
    Ok(values.map(Option::unwrap_or_default))
}

fn number<T: FromStr + PartialOrd>(key: &str, value: &str, most: T) -> Outcome<T> {
    if value.is_empty() || !value.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(damaged(&format!("its {key} is not a number")));
    }
    (value.parse().ok().filter(|number| *number <= most))
        .ok_or_else(|| needs_newer(&format!("its {key}, {}, is too large", quoted(value))))
}

fn topology(edges: &str, width: &str, height: &str) -> Outcome<Topology> {
    if let Some(Ok(twisted)) = edges.strip_prefix("twisted ").map(suffix::parse) {
        let is_sound =
            twisted.twist().is_some() && twisted.size() == topology("dead", width, height)?.size();
        return is_sound
            .then_some(twisted)
            .ok_or_else(|| damaged("its edges and its size do not go together"));
    }
    let known = [EdgeChoice::Plane, EdgeChoice::Dead, EdgeChoice::Wrap, EdgeChoice::Dish];
    let Some(&choice) = known.iter().find(|&&choice| edges_word(choice) == edges) else {
        return Err(needs_newer(&format!("its edges are {}", quoted(edges))));
    };
    let side = |key: &str, value: &str| {
        if value == ENDLESS { Ok(None) } else { number(key, value, MAX_SIDE).map(Some) }
    };
    let (width, height) = (side("width", width)?, side("height", height)?);
    let topology = Topology::from_sides(width, height, choice.edges().unwrap_or_default());
    if topology.edges() != choice || [width, height].contains(&Some(0)) {
        return Err(damaged("its edges and its size do not go together"));
    }
    Ok(topology)
}

/// The rule's own text, which comes before the header.
pub enum Carried {
    Nothing,
    Table(RuleTable),
    Program(String),
}

pub fn read(body: &[u8], carried: Carried, draft: &mut Draft) -> Outcome<Gatherer> {
    let [rule, cells, edges, width, height, generation] = values(body)?;
    let (name, settings) = split_settings(rule);
    let rule = match carried {
        Carried::Nothing => sections::rule(rule)?,
        Carried::Table(table) if table.to_string() == rule => Rule::Table(table),
        Carried::Program(text) if is_name(name) => {
            let program = find::carried_program(name, &text).map_err(|it| it.to_string());
            let rule = program.and_then(|it| Rule::Program(it).with_settings(&settings));
            rule.map_err(|cause| needs_newer(&format!("its rule in WGSL: {cause}")))?
        }
        Carried::Table(_) => return Err(damaged("its header does not name its rule table")),
        Carried::Program(_) => return Err(damaged("its header does not name its rule in WGSL")),
    };
    if cells != kind_words(rule.kind()) {
        return Err(needs_newer(&format!("its cells under {rule} are {}", quoted(cells))));
    }
    draft.set_board(topology(edges, width, height)?);
    if sections::text(body)?.lines().any(|line: &str| line == BACKGROUND) {
        draft.b0 = B0Reading::Background;
    }
    draft.generation = Big::from_digits(generation).map_err(|fault: BadNumber| match fault {
        BadNumber::Malformed => damaged("its generation is not a number"),
        BadNumber::TooLarge => needs_newer("its generation is too large"),
    })?;
    Ok(Gatherer::new(draft, rule))
}
