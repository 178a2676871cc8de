//! The bar under the board: run, step and reset, the timeline, and the speed.

use egui::{Button, Slider, Ui, Vec2};

use super::context::Context;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::settings::{FASTEST, SLOWEST, Setting};
use crate::app::style;
use crate::app::widgets::{Icon, named, paint_icon};
use crate::live::Command;
use crate::units;

const RUN: Icon = &[&[[-4.0, -6.5], [7.0, 0.0], [-4.0, 6.5]]];
const PAUSE: Icon = &[
    &[[-5.0, -6.0], [-1.5, -6.0], [-1.5, 6.0], [-5.0, 6.0]],
    &[[1.5, -6.0], [5.0, -6.0], [5.0, 6.0], [1.5, 6.0]],
];
const STEP: Icon = &[
    &[[-5.0, -5.0], [-3.0, -5.0], [-3.0, 5.0], [-5.0, 5.0]],
    &[[-1.0, -5.0], [6.0, 0.0], [-1.0, 5.0]],
];
const BACK: Icon =
    &[&[[3.0, -5.0], [5.0, -5.0], [5.0, 5.0], [3.0, 5.0]], &[[1.0, -5.0], [1.0, 5.0], [-6.0, 0.0]]];
const RESET: Icon = &[
    &[[-7.0, -5.0], [-5.0, -5.0], [-5.0, 5.0], [-7.0, 5.0]],
    &[[1.0, -5.0], [1.0, 5.0], [-5.0, 0.0]],
    &[[7.0, -5.0], [7.0, 5.0], [1.0, 0.0]],
];

pub fn ui(ui: &mut Ui, cx: &mut Context<'_>) {
    ui.horizontal(|ui| {
        let moving = cx.status.running || cx.status.seek.is_some();
        for (action, icon, name) in [
            (Action::Reset, RESET, "Reset"),
            (Action::StepBack, BACK, "Step back"),
            (
                Action::RunOrPause,
                if moving { PAUSE } else { RUN },
                if moving { "Pause the board" } else { "Run the board" },
            ),
            (Action::Step, STEP, "Step"),
        ] {
            let is_main = action == Action::RunOrPause;
            let mut button =
                Button::new("").min_size(Vec2::new(if is_main { 46.0 } else { 32.0 }, 26.0));
            if is_main {
                button = button.fill(ui.visuals().selection.bg_fill);
            }
            let response = named(cx.control(ui, action, button), name);
            paint_icon(ui, &response, icon);
        }
        ui.add_space(8.0);
        timeline(ui, cx, (ui.available_width() - 266.0).max(20.0));
        ui.add_space(8.0);
        speed(ui, cx);
    });
}

fn timeline(ui: &mut Ui, cx: &mut Context<'_>, width: f32) {
    let timeline = &cx.status.timeline;
    let length = (timeline.reached - timeline.start).max(1);
    // Counted from the start, since a slider holds only 53 bits.
    let mut place = cx.status.seek.map_or(cx.status.generation, |[_, to]| to.min(timeline.reached))
        - timeline.start;
    ui.spacing_mut().slider_width = width;
    let slider = Slider::new(&mut place, 0..=length)
        .show_value(false)
        .smart_aim(false)
        .clamping(egui::SliderClamping::Edits);
    let response = named(ui.add_enabled(timeline.reached > timeline.start, slider), "Timeline");
    let rail = response.rect.shrink2(Vec2::new(8.0, 0.0));
    for &generation in timeline.edits.iter().step_by(timeline.edits.len() / 500 + 1) {
        let x = rail.left() + rail.width() * ((generation - timeline.start) as f32 / length as f32);
        ui.painter().vline(x, rail.bottom() - 4.0..=rail.bottom(), (1.5, style::IN_HAND));
    }
    if response.changed() {
        cx.intents.push(Intent::Send(Command::GoTo(timeline.start + place)));
    }
    let [start, reached] = [timeline.start, timeline.reached].map(units::count);
    response
        .on_hover_text(format!("Drag through generations {start} to {reached}. Ticks mark edits."));
}

fn speed(ui: &mut Ui, cx: &mut Context<'_>) {
    let label = ui.label("Speed");
    let unlimited = FASTEST.log2() + 1.0;
    let mut doublings = cx.settings.speed.map_or(unlimited, f64::log2);
    ui.spacing_mut().slider_width = 130.0;
    let slider = Slider::new(&mut doublings, SLOWEST.log2()..=unlimited)
        .step_by(0.25)
        .show_value(false)
        .clamping(egui::SliderClamping::Edits);
    if ui
        .add(slider)
        .labelled_by(label.id)
        .on_hover_text("Generations a second  (+ and -)")
        .changed()
    {
        let speed = Some(doublings.exp2().round()).filter(|&speed| speed <= FASTEST);
        cx.intents.push(Intent::Set(Setting::Speed(speed)));
    }
    ui.label(
        cx.settings
            .speed
            .map_or("unlimited".into(), |speed| format!("{} gen/s", units::count(speed as u64))),
    );
}
