//! Asking for a generation or a cell to go to.

use egui::Ui;

use super::prompt::prompt;
use crate::live::Status;
use crate::space::{Axis, FAR, Point};

/// Returns the generation, once it is entered.
pub fn generation(ui: &mut Ui, text: &mut String, status: &Status) -> Option<u64> {
    ui.heading("Go to generation");
    let start = status.timeline.start;
    let parse =
        |text: &str| parse_generation(text, status.generation).filter(|&wanted| wanted >= start);
    let complaint =
        parse(text).is_none().then(|| format!("Expected a whole number from {start} up."));
    let label = "A generation, or +n or -n from here";
    prompt(ui, label, text, "Go", complaint.as_deref()).then(|| parse(text))?
}

/// Returns the cell, once it is entered.
pub fn cell(ui: &mut Ui, text: &mut String, status: &Status) -> Option<Point> {
    ui.heading("Go to cell");
    let topology = status.world.topology;
    let board = topology.rect();
    let parse = |text: &str| parse_cell(text).filter(|&wanted| board.contains(wanted));
    let expected = |axis: Axis| match topology.side(axis) {
        Some(side) => format!("below {side}"),
        None => format!("within ±10^{}", FAR.ilog10()),
    };
    let complaint = parse(text)
        .is_none()
        .then(|| format!("Expected x {} and y {}.", expected(Axis::X), expected(Axis::Y)));
    let label = if topology.is_endless() { "x, y" } else { "x, y from the top left" };
    prompt(ui, label, text, "Go", complaint.as_deref()).then(|| parse(text))?
}

fn parse_generation(text: &str, now: u64) -> Option<u64> {
    let digits: String = text.chars().filter(|c| !", _".contains(*c)).collect();
    match digits.split_at_checked(1)? {
        ("+", ahead) => now.checked_add(ahead.parse().ok()?),
        ("-", back) => now.checked_sub(back.parse().ok()?),
        _ => digits.parse().ok(),
    }
}

fn parse_cell(text: &str) -> Option<Point> {
    let numbers: Vec<i64> = text
        .split([',', ' ', '(', ')'])
        .filter(|part| !part.is_empty())
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    let [x, y] = numbers.try_into().ok()?;
    // No board reaches further, and arithmetic on such a cell could overflow.
    [x, y].iter().all(|at: &i64| at.unsigned_abs() <= FAR as u64).then_some(Point::new(x, y))
}
