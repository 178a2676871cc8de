//! The state to draw in, picked from the rule's own colours.

use egui::{Button, Ui};

use crate::app::look::style;
use crate::app::look::widgets::named;
use crate::rule::Rule;
use crate::view::theme::Theme;

pub fn picker(ui: &mut Ui, rule: &Rule, theme: &Theme, chosen: &mut u8) {
    let colours = theme.state_colours(rule);
    let side = if colours.len() > 40 { 12.0 } else { 22.0 };
    let title = |state: u8| match rule.state_name(state) {
        Some(name) => format!("State {state}: {name}"),
        None => format!("State {state}"),
    };
    let shown = (*chosen).min((colours.len() - 1) as u8);
    ui.horizontal_wrapped(|ui: &mut Ui| {
        ui.spacing_mut().item_spacing = [3.0; 2].into();
        ui.spacing_mut().interact_size = [side; 2].into();
        ui.spacing_mut().button_padding = [0.0; 2].into();
        for (state, &colour) in (0..=u8::MAX).zip(&colours).skip(1) {
            let mut swatch = Button::new(()).fill(style::colour(colour)).min_size([side; 2].into());
            if state == shown {
                swatch = swatch.stroke((2.0, ui.visuals().strong_text_color()));
            }
            if named(ui.add(swatch), &title(state)).on_hover_text(title(state)).clicked() {
                *chosen = state;
            }
        }
    });
    style::hint(ui, title(shown));
}
