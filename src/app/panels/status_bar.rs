//! The bottom line: the cell under the pointer, what is going on, and what does the work.

use std::time::Duration;

use egui::{Align, Layout, ProgressBar, Ui};

use super::context::Context;
use crate::app::action::PASTE_MODES;
use crate::app::inspector;
use crate::app::intent::Intent;
use crate::app::style::hint;
use crate::app::widgets::named;
use crate::live::Command;
use crate::space::Point;
use crate::units;

/// A job that ends sooner is never shown.
const WORTH_SHOWING: Duration = Duration::from_millis(250);

/// Points to cells.
fn zoom(scale: f64) -> String {
    match 1.0 / scale {
        ..=1.0 => format!("{scale:.0}:1"),
        cells @ ..1e9 => format!("1:{}", units::count(cells.round() as u64)),
        cells => format!("1:{cells:.1e}"),
    }
}

/// Returns whether the work was cancelled.
fn progress(ui: &mut Ui, label: &str, done: u64, total: u64) -> bool {
    ui.label(label);
    if total > 0 {
        named(
            ui.add(
                ProgressBar::new(done as f32 / total as f32)
                    .desired_width(110.0)
                    .desired_height(6.0),
            ),
            label,
        );
    }
    named(ui.small_button("Cancel"), &format!("Cancel {}", label.to_lowercase())).clicked()
}

pub fn ui(ui: &mut Ui, cx: &mut Context<'_>, hovered: Option<Point>, scale: f64) {
    let (status, world) = (cx.status, &cx.status.world);
    ui.horizontal(|ui| {
        let place = hovered.map(|cell @ Point { x, y }| {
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
                if progress(ui, job.kind.label(), done, total) {
                    cx.intents.push(Intent::Cancel(job.id));
                }
            }
        }
        if let Some([from, to]) = status.seek {
            busy = true;
            if progress(
                ui,
                &format!("Going to generation {}", units::count(to)),
                status.generation.saturating_sub(from),
                to - from,
            ) {
                cx.intents.push(Intent::Send(Command::Run(false)));
            }
        }

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let zoom = zoom(scale);
            hint(
                ui,
                format!(
                    "{}   ·   {zoom}   ·   {} on {}",
                    world.topology, status.backend.name, status.backend.adapter
                ),
            );
            let advice = match (&cx.tools.held, cx.tools.selection) {
                _ if busy => return,
                (Some(_), _) => {
                    let mode = PASTE_MODES.into_iter().find(|(_, blend, _)| *blend == cx.tools.options.paste);
                    let mode = mode.map_or(String::new(), |(.., name)| name.to_lowercase());
                    format!("Click to place ({mode}); arrows nudge, R turns, X and Y flip, Escape cancels")
                }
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
