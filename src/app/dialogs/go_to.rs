//! Asking for a generation or a cell to go to.

use egui::Ui;

use super::prompt::prompt;
use crate::big::Big;
use crate::live::Status;
use crate::space::{Axis, BigPoint, FAR};

/// Returns the generation, once it is entered.
pub fn generation(ui: &mut Ui, text: &mut String, status: &Status) -> Option<Big> {
    ui.heading("Go to generation");
    let start = &status.timeline.start;
    let parse = |text: &str| {
        parse_generation(text, &status.generation).filter(|wanted: &Big| wanted >= start)
    };
    let complaint = parse(text).is_none().then(|| {
        format!(
            "Expected a whole number from {} up, such as 1000, 2^40 or 1e30.",
            crate::units::brief(start)
        )
    });
    let label = "A generation, or +n or -n from here";
    prompt(ui, label, text, "Go", complaint.as_deref()).then(|| parse(text))?
}

/// Returns the cell, once it is entered.
pub fn cell(ui: &mut Ui, text: &mut String, status: &Status) -> Option<BigPoint> {
    ui.heading("Go to cell");
    let topology = status.world.topology;
    let board = topology.rect();
    let can_go_far = status.backend.may_hash(&status.world);
    let is_there =
        |cell: &BigPoint| can_go_far || cell.near().is_some_and(|cell| board.contains(cell));
    let parse = |text: &str| parse_cell(text).filter(is_there);
    let expected = |axis: Axis| match topology.side(axis) {
        Some(side) => format!("below {side}"),
        None if can_go_far => "such as -5 or 2^70".into(),
        None => format!("within ±10^{}", FAR.ilog10()),
    };
    let complaint = parse(text)
        .is_none()
        .then(|| format!("Expected x {} and y {}.", expected(Axis::X), expected(Axis::Y)));
    let label = if topology.is_endless() { "x, y" } else { "x, y from the top left" };
    prompt(ui, label, text, "Go", complaint.as_deref()).then(|| parse(text))?
}

fn parse_generation(text: &str, now: &Big) -> Option<Big> {
    let digits: String = text.chars().filter(|c| !", _".contains(*c)).collect();
    match digits.split_at_checked(1)? {
        ("+", ahead) => {
            Some(now + ahead.parse::<Big>().ok()?).filter(|sum: &Big| !sum.is_too_long())
        }
        ("-", back) => now.checked_sub(back.parse::<Big>().ok()?),
        _ => digits.parse().ok(),
    }
}

fn parse_cell(text: &str) -> Option<BigPoint> {
    let parts: Vec<&str> =
        text.split([',', ' ', '(', ')']).filter(|part| !part.is_empty()).collect();
    BigPoint::parse(parts.try_into().ok()?)
}
