//! Words about the cell under the pointer, and the numbers on groups.

use egui::{Align2, Color32, FontId, Painter};

use super::canvas::Pane;
use crate::live::{Inspection, Status};
use crate::rule::Rule;
use crate::rule::entropy::Cell;
use crate::units;
use crate::view::picture::Look;
use crate::view::picture::Picture;
use crate::view::theme::Theme;

fn life_or_death(alive: bool) -> &'static str {
    if alive { "alive" } else { "dead" }
}

fn inspection_of(status: &Status, cell: [u32; 2]) -> Option<Inspection> {
    status.inspection.filter(|inspection| inspection.cell == cell)
}

/// A cell's state in a few words, if that is known.
pub fn state(status: &Status, cell: [u32; 2]) -> Option<String> {
    Some(match status.world.rule {
        Rule::Life(_) => match status.pictures.first()?.state(cell)? {
            state @ (0 | 1) => life_or_death(state == 1).into(),
            state => format!("state {state}"),
        },
        Rule::Sandpile(_) => match inspection_of(status, cell)?.state {
            1 => "1 grain".into(),
            grains => format!("{} grains", units::count(grains)),
        },
        Rule::Entropy(_) => {
            let Cell { alive, entropy, .. } = inspection_of(status, cell)?.state.into();
            format!("{}, entropy {entropy}", life_or_death(alive))
        }
    })
}

/// A few lines about the group that a cell is in.
pub fn group(status: &Status, cell: [u32; 2]) -> Option<String> {
    let (Rule::Entropy(rule), inspection) = (&status.world.rule, inspection_of(status, cell)?)
    else {
        return None;
    };
    let (Cell { alive, group, .. }, unit) = (inspection.state.into(), inspection.group?);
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

/// Writes each group's number on it, where that fits.
pub fn number_groups(
    painter: &Painter,
    pane: &Pane,
    picture: &Picture,
    theme: &Theme,
    tiled: bool,
) {
    const SMALLEST: f32 = 9.0;
    let Look { level, samples, .. } = picture.look;
    let (block, palette) = (f64::from(1 << level), theme.palette(&picture.look, &picture.rule));
    for label in &picture.labels {
        let (text, room) =
            (label.group.to_string(), (f64::from(label.room) * block * pane.camera.scale) as f32);
        let size = (0.85 * room / (0.55 * text.len() as f32).max(1.0)).min(16.0).floor();
        if size < SMALLEST {
            continue;
        }
        let place = [0, 1].map(|axis| {
            let side = f64::from(picture.board.sides()[axis]);
            let at = (f64::from(samples.corner()[axis] + label.sample[axis]) + 0.5) * block;
            let turns = if tiled { ((pane.camera.centre[axis] - at) / side).round() } else { 0.0 };
            at + turns * side
        });
        let [x, y] = label.sample;
        let under = palette[usize::from(picture.samples[(y * samples.size.width + x) as usize][0])];
        let is_light = under[..3].iter().map(|&channel| u32::from(channel)).sum::<u32>() > 400;
        let ink =
            if is_light { Color32::from_black_alpha(210) } else { Color32::from_white_alpha(200) };
        painter.text(
            pane.position(place),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(size),
            ink,
        );
    }
}
