//! The bar under the board: run, step and reset, the timeline, and the speed.

use egui::{Button, Slider, Ui, Vec2};

use super::context::Context;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::{Icon, named, paint_icon};
use crate::app::options::settings::{FASTEST, SLOWEST, Setting};
use crate::big::Big;
use crate::live::{Command, Leap};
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

/// In place of the controls, while the script of this `name` runs.
pub fn script(ui: &mut Ui, cx: &mut Context<'_>, name: &str, message: &str) {
    ui.horizontal(|ui| {
        let stop = Button::new("Stop").min_size(Vec2::new(60.0, 26.0));
        let stop = ui.add(stop.fill(ui.visuals().selection.bg_fill)).on_hover_text("Escape");
        if named(stop, "Stop the script").clicked() {
            cx.intents.push(Intent::StopScript);
        }
        ui.add_space(8.0);
        style::hint(ui, format!("{name:.32}"));
        ui.add(egui::Label::new(message).truncate());
    });
}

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
        let for_sliders = (ui.available_width() - 146.0).max(40.0);
        let for_speed = (for_sliders / 2.0).min(170.0);
        timeline(ui, cx, for_sliders - for_speed);
        ui.add_space(8.0);
        speed(ui, cx, for_speed);
    });
}

fn timeline(ui: &mut Ui, cx: &mut Context<'_>, width: f32) {
    let timeline = &cx.status.timeline;
    let length = (&timeline.reached - &timeline.start).max(1.into());
    let share_of = |generation: &Big| generation.saturating_sub(&timeline.start).share_of(&length);
    // A slider holds only 53 bits, so on a longer timeline each of its places is many generations.
    let places = length.saturating_u64().min(1 << 53);
    let shown = cx.status.seek.as_ref().map_or(&cx.status.generation, |[_, to]| to);
    let mut place =
        (shown.saturating_sub(&timeline.start) * places / &length).saturating_u64().min(places);
    ui.spacing_mut().slider_width = width;
    let slider = Slider::new(&mut place, 0..=places)
        .show_value(false)
        .smart_aim(false)
        .clamping(egui::SliderClamping::Edits);
    let response = named(ui.add_enabled(timeline.reached > timeline.start, slider), "Timeline");
    let rail = response.rect.shrink2(Vec2::new(8.0, 0.0));
    for generation in timeline.edits.iter().step_by(timeline.edits.len() / 500 + 1) {
        let x = rail.left() + rail.width() * share_of(generation) as f32;
        ui.painter().vline(x, rail.bottom() - 4.0..=rail.bottom(), (1.5, style::IN_HAND));
    }
    if response.changed() {
        cx.intents.push(Intent::Send(Command::GoTo(&length * place / places + &timeline.start)));
    }
    let [start, reached] = [&timeline.start, &timeline.reached].map(units::brief);
    response
        .on_hover_text(format!("Drag through generations {start} to {reached}. Ticks mark edits."));
}

/// Up to unlimited the slider goes by doublings of the speed. Past that it has the leaps, of which
/// the last keeps growing.
fn speed(ui: &mut Ui, cx: &mut Context<'_>, width: f32) {
    /// The exponents of leaps for each doubling's length of the slider, and the length of them all.
    const DENSITY: f64 = 8.0;
    const LEAPS: f64 = 10.0;
    let label = ui.label("Speed");
    let (unlimited, least) = (FASTEST.log2() + 1.0, *Leap::EXPONENTS.start());
    let (first_leap, end) = (unlimited + 1.0, unlimited + LEAPS + 2.0);
    let mut place = match cx.settings.leap {
        None => cx.settings.speed.map_or(unlimited, f64::log2),
        Some(Leap { grows: true, .. }) => end,
        Some(leap) => first_leap + (f64::from(leap.exponent - least) / DENSITY).min(LEAPS),
    };
    ui.spacing_mut().slider_width = width;
    let slider = Slider::new(&mut place, SLOWEST.log2()..=end)
        .step_by(0.25)
        .show_value(false)
        .clamping(egui::SliderClamping::Edits);
    let tip = "Generations a second, and past unlimited a step of 2^n for each frame  (+ and -)";
    if ui.add(slider).labelled_by(label.id).on_hover_text(tip).changed() {
        cx.intents.push(Intent::Set(if place > first_leap + LEAPS {
            Setting::Leap(Leap::EVER_LONGER)
        } else if place >= first_leap {
            Setting::Leap(Leap {
                exponent: least + ((place - first_leap) * DENSITY) as u32,
                grows: false,
            })
        } else {
            Setting::Speed(Some(place.exp2().round()).filter(|&speed| speed <= FASTEST))
        }));
    }
    ui.label(match (cx.settings.leap, cx.settings.speed) {
        (Some(Leap { grows: true, .. }), _) => format!("2^{}, rising", cx.status.leap.unwrap_or(0)),
        (Some(leap), _) => format!("steps of 2^{}", leap.exponent),
        (None, Some(speed)) => format!("{} gen/s", units::count(speed as u64)),
        (None, None) => "unlimited".into(),
    });
}
