//! States to draw in and to mix, picked from the rule's own colours.

use std::ops::RangeInclusive;

use egui::{Button, Ui};

use crate::app::look::style;
use crate::app::look::widgets::named;
use crate::rule::{Rule, StateSet};
use crate::view::theme::Theme;

fn title(rule: &Rule, state: u8) -> String {
    match rule.state_name(state) {
        Some(name) => format!("State {state}: {name}"),
        None => format!("State {state}"),
    }
}

/// A swatch for each of `states`, whose names follow a `prefix`. Returns the one that was clicked on.
fn swatches(
    ui: &mut Ui,
    (rule, theme): (&Rule, &Theme),
    prefix: &str,
    states: RangeInclusive<u8>,
    chosen: StateSet,
) -> Option<u8> {
    let (colours, mut clicked) = (theme.state_colours(rule), None);
    let side = if colours.len() > 40 { 12.0 } else { 22.0 };
    ui.horizontal_wrapped(|ui: &mut Ui| {
        ui.spacing_mut().item_spacing = [3.0; 2].into();
        ui.spacing_mut().interact_size = [side; 2].into();
        ui.spacing_mut().button_padding = [0.0; 2].into();
        for state in states {
            let colour = style::colour(colours[usize::from(state)]);
            let mut swatch = Button::new(()).fill(colour).min_size([side; 2].into());
            if chosen.contains(state) {
                swatch = swatch.stroke((2.0, ui.visuals().strong_text_color()));
            }
            let title = title(rule, state);
            if named(ui.add(swatch), &format!("{prefix}{title}")).on_hover_text(title).clicked() {
                clicked = Some(state);
            }
        }
    });
    clicked
}

pub fn picker(ui: &mut Ui, rule: &Rule, theme: &Theme, chosen: &mut u8) {
    let last = (rule.states() - 1) as u8;
    let shown = (*chosen).min(last);
    *chosen = swatches(ui, (rule, theme), "", 1..=last, StateSet::of(&[shown])).unwrap_or(*chosen);
    style::hint(ui, title(rule, shown));
}

/// The states that soups and random fills mix, if the rule has several.
pub fn mixer(ui: &mut Ui, rule: &Rule, theme: &Theme, mix: &mut StateSet) {
    if !rule.has_several_states() {
        return;
    }
    let own = StateSet::from_fn(rule.states(), |state| mix.contains(state));
    let shown = if own == StateSet::NONE { StateSet::of(&[1]) } else { own };
    ui.horizontal(|ui| {
        style::hint(ui, "Soups and fills mix these states");
        if ui.small_button("All").clicked() {
            *mix = StateSet::from_fn(rule.states(), |state| state > 0);
        }
    });
    if let Some(clicked) = swatches(ui, (rule, theme), "Mix ", 0..=(rule.states() - 1) as u8, shown)
    {
        *mix =
            StateSet::from_fn(rule.states(), |state| shown.contains(state) != (state == clicked));
    }
}
