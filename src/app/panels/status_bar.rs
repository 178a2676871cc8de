//! The bottom line: the cell under the pointer, what is going on, and what does the work.

use std::time::Duration;

use egui::{Align, Layout, ProgressBar, Ui};
use num_bigint::BigInt;

use super::context::Context;
use crate::app::action::PASTE_MODES;
use crate::app::intent::Intent;
use crate::app::look::style::hint;
use crate::app::look::widgets::named;
use crate::app::questions::inspector;
use crate::big::Big;
use crate::live::Command;
use crate::space::{BigPoint, Point};
use crate::units;

/// A job that ends sooner is never shown.
const WORTH_SHOWING: Duration = Duration::from_millis(250);

/// Points to cells, where a point is 2^`halvings` cells.
fn zoom(halvings: f64) -> String {
    match halvings.exp2() {
        cells @ ..=1.0 => format!("{:.0}:1", cells.recip()),
        cells @ ..1e9 => format!("1:{}", units::count(cells.round() as u64)),
        _ => format!("1:2^{halvings:.0}"),
    }
}

/// A coordinate, by its first and its last digits if it has very many.
fn coordinate(at: &BigInt) -> String {
    let digits = at.to_string();
    match digits.len() {
        ..=20 => digits,
        length => format!(
            "{}…{} ({} digits)",
            &digits[..5],
            &digits[length - 5..],
            digits.trim_start_matches('-').len()
        ),
    }
}

/// Returns whether the work was cancelled.
fn progress(ui: &mut Ui, label: &str, share: Option<f64>) -> bool {
    ui.label(label);
    if let Some(share) = share {
        named(
            ui.add(ProgressBar::new(share as f32).desired_width(110.0).desired_height(6.0)),
            label,
        );
    }
    named(ui.small_button("Cancel"), &format!("Cancel {}", label.to_lowercase())).clicked()
}

pub fn ui(ui: &mut Ui, cx: &mut Context<'_>, hovered: Option<Point>, halvings: f64) {
    let (status, world) = (cx.status, &cx.status.world);
    ui.horizontal(|ui| {
        let place = hovered.map(|cell: Point| {
            let BigPoint { x, y } = status.lens.cell(cell);
            let [x, y] = [x, y].each_ref().map(coordinate);
            format!("{x}, {y}  {}", inspector::state(status, cell).unwrap_or_default())
        });
        ui.allocate_ui_with_layout(
            [176.0, 22.0].into(),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_min_width(176.0);
                ui.label(place.unwrap_or_default());
            },
        );

        let mut busy = false;
        for job in cx.jobs.iter().filter(|job| job.kind.is_shown()) {
            ui.ctx().request_repaint_after(Duration::from_millis(100));
            let (done, total) = job.progress.done_and_total();
            if job.started.elapsed() > WORTH_SHOWING {
                busy = true;
                if progress(ui, job.kind.label(), (total > 0).then(|| done as f64 / total as f64)) {
                    cx.intents.push(Intent::Cancel(job.id));
                }
            }
        }
        if let Some([from, to]) = &status.seek {
            busy = true;
            if progress(
                ui,
                &format!("Going to generation {}", units::brief(to)),
                Some(
                    status
                        .generation
                        .saturating_sub(from)
                        .share_of(&to.abs_diff(from).max(Big::from(1))),
                ),
            ) {
                cx.intents.push(Intent::Send(Command::Run(false)));
            }
        }

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let auto = if status.backend.alternative.is_some() { "auto: " } else { "" };
            let zoom = zoom(halvings);
            hint(
                ui,
                format!(
                    "{}   ·   {zoom}   ·   {auto}{} on {}",
                    world.topology, status.backend.name(), status.backend.adapter()
                ),
            );
            let advice = match (&cx.tools.held, cx.tools.selection) {
                _ if busy => return,
                (Some(_), _) => {
                    let mode = PASTE_MODES.into_iter().find(|(_, blend, _)| *blend == cx.tools.options.paste);
                    let mode = mode.map_or(String::new(), |(.., name)| name.to_lowercase());
                    format!("Click to place ({mode}); arrows nudge, R turns, X and Y flip, Escape cancels")
                }
                _ if cx.tools.floating.is_some() => "The selection floats: Escape or a click puts it down, and Undo puts it back".into(),
                (_, Some(rect)) => format!("Selected {rect} at {}, {}", rect.left, rect.top),
                _ => format!(
                    "{}. The wheel zooms. F1 for help.",
                    cx.tools.tool.action().describe().tip
                ),
            };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(egui::RichText::new(advice).size(12.0).weak()).truncate())
            });
        });
    });
}
