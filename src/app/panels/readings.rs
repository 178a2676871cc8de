//! The figures at the top of the side panel.

use std::time::Duration;

use egui::{RichText, Ui};

use crate::app::style;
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
    let rows = [
        [
            ("Generation", units::count(status.generation)),
            ("Population", status.population.map_or("…".into(), units::count)),
        ],
        [
            (work, while_moving(units::metric(amount))),
            ("Frames/s", while_moving(format!("{frames_per_second:.0}"))),
        ],
    ];
    for row in rows {
        ui.columns(2, |columns| {
            for (ui, (label, value)) in columns.iter_mut().zip(row) {
                ui.spacing_mut().item_spacing.y = 0.0;
                style::hint(ui, label);
                ui.add(egui::Label::new(RichText::new(value).size(19.0)).truncate());
            }
        });
    }
}
