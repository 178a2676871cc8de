//! The figures at the top of the side panel.

use std::time::Duration;

use egui::{Response, RichText, Sense, Ui};

use crate::app::look::style;
use crate::big::Big;
use crate::live::Status;
use crate::units;

/// Frames a second, smoothed.
#[derive(Clone, Copy, Default)]
pub struct FrameRate(f64);

impl FrameRate {
    pub fn count(&mut self, since_last: Duration) {
        const SMOOTHING: f64 = 0.5;
        let seconds = since_last.as_secs_f64().max(1e-4);
        self.0 += (1.0 / seconds - self.0) * (seconds / SMOOTHING).min(1.0);
    }
}

pub fn ui(ui: &mut Ui, status: &Status, FrameRate(frames_per_second): FrameRate) {
    let moving = status.generations_per_second > 0.0;
    let while_moving = |text: String| if moving { text } else { "–".into() };
    let speed = status.generations_per_second;
    let (work, amount) = match status.world.topology.size() {
        Some(size) => ("Cell updates/s", speed * size.area() as f64),
        None => ("Generations/s", speed),
    };
    let exact =
        [("Generation", Some(&status.generation)), ("Population", status.population.as_ref())];
    ui.columns(2, |columns| {
        for (ui, (label, number)) in columns.iter_mut().zip(exact) {
            let shown = figure(ui, label, number.map_or("…".into(), units::brief));
            if let Some(number) = number {
                in_full(shown, number);
            }
        }
    });
    ui.columns(2, |columns| {
        figure(&mut columns[0], work, while_moving(units::metric(amount)));
        figure(&mut columns[1], "Frames/s", while_moving(format!("{frames_per_second:.0}")));
    });
}

fn figure(ui: &mut Ui, label: &str, value: String) -> Response {
    ui.spacing_mut().item_spacing.y = 0.0;
    style::hint(ui, label);
    let text = egui::Label::new(RichText::new(value).size(19.0)).show_tooltip_when_elided(false);
    ui.add(text.truncate().sense(Sense::CLICK))
}

/// Shows every digit under the pointer, and copies them on a click.
fn in_full(response: Response, number: &Big) {
    if response.clicked() {
        response.ctx.copy_text(number.to_string());
    }
    response.on_hover_ui(|ui: &mut Ui| {
        // With spaces between the thousands, a long number breaks into lines there.
        ui.label(units::count(number).replace(',', if number.bits() > 64 { " " } else { "," }));
        style::hint(ui, "Click to copy");
    });
}
