//! Words about the cell under the pointer.

use crate::live::{Inspection, Status};
use crate::rule::entropy::Cell;
use crate::rule::{CellKind, Rule};
use crate::space::Point;
use crate::units;

fn life_or_death(alive: bool) -> &'static str {
    if alive { "alive" } else { "dead" }
}

fn inspection_of(status: &Status, cell: Point) -> Option<Inspection> {
    status.inspection.filter(|inspection| inspection.cell == cell)
}

/// A cell's state in a few words, if that is known.
pub fn state(status: &Status, cell: Point) -> Option<String> {
    Some(match status.world.rule.kind() {
        CellKind::States(_) | CellKind::Marked(_) => {
            let pictured = status.pictures.first()?.state(cell).map(u64::from);
            match pictured.or_else(|| Some(inspection_of(status, cell)?.state))? {
                state if let Some(name) = status.world.rule.state_name(state as u8) => {
                    format!("{state}: {name}")
                }
                state if status.world.rule.legend().is_some() => format!("state {state}"),
                state @ (0 | 1) => life_or_death(state == 1).into(),
                state => format!("state {state}"),
            }
        }
        CellKind::Grains => match inspection_of(status, cell)?.state {
            1 => "1 grain".into(),
            grains => format!("{} grains", units::count(grains)),
        },
        CellKind::Entropy => {
            let Cell { alive, entropy, .. } = inspection_of(status, cell)?.state.into();
            format!("{}, entropy {entropy}", life_or_death(alive))
        }
    })
}

/// A few lines about the group that a cell is in.
pub fn group(status: &Status, cell: Point) -> Option<String> {
    let rule = match &status.world.rule {
        Rule::Entropy(rule) => rule,
        Rule::Life(_)
        | Rule::Sandpile(_)
        | Rule::Table(_)
        | Rule::Program(_)
        | Rule::Ranged(_)
        | Rule::Marked(_) => {
            return None;
        }
    };
    let inspection = inspection_of(status, cell)?;
    let Cell { alive, group, .. } = inspection.state.into();
    let unit = inspection.group?;
    let next = match (alive, rule.lives(alive, unit.live_neighbours, unit.neighbours)) {
        (true, true) => "survives",
        (true, false) => "dies, unless a neighbour marries it",
        (false, true) => "is born",
        (false, false) => "stays dead, unless a neighbour marries it",
    };
    let share = units::percent(unit.live_neighbours as f64 / unit.neighbours.max(1) as f64);
    let [cells, live, all] = [unit.cells, unit.live_neighbours, unit.neighbours].map(units::count);
    Some(format!(
        "Group {group}: {cells} cells, {}\n{live} of {all} neighbours alive ({share})\nNext it {next}",
        life_or_death(alive)
    ))
}
