//! The brush, and what can be done to a selection.

use egui::{ComboBox, Slider, Ui};

use super::{Context, density_slider, field};
use crate::app::action::Action::*;
use crate::app::style;
use crate::rule::Rule;
use crate::universe::edit::brush::MAX_DIAMETER;
use crate::universe::edit::symmetry::Symmetry;

pub fn ui(ui: &mut Ui, cx: &mut Context<'_>) {
    let rule = &cx.status.world.rule;
    field(ui, "Brush size", |ui| {
        ui.add(Slider::new(cx.tools.diameter_mut(), 1..=MAX_DIAMETER).logarithmic(true))
    });
    let last_state = (rule.states() - 1) as u8;
    cx.tools.state = cx.tools.state.min(last_state);
    if matches!(rule, Rule::Sandpile(_)) {
        super::sandpile::dab(ui, cx);
    } else if last_state > 1 {
        field(ui, "Draw state", |ui| ui.add(Slider::new(&mut cx.tools.state, 1..=last_state)));
    }
    field(ui, "Fill density", |ui| ui.add(density_slider(&mut cx.tools.density)))
        .on_hover_text("For the spray and for random fills");

    style::heading(ui, "Selection");
    if cx.tools.selection.is_none() {
        style::hint(ui, "Choose the Select tool, and drag over some cells.");
    }
    let rows: [&[_]; 4] = [
        &[SelectAll, Deselect],
        &[Cut, Copy, Paste, Clear],
        &[TurnLeft, TurnRight],
        &[FlipLeftRight, FlipTopBottom],
    ];
    for row in rows {
        ui.horizontal(|ui| row.iter().for_each(|&action| cx.button(ui, action)));
    }
    field(ui, "Symmetry", |ui| {
        let list = ComboBox::from_id_salt("symmetry")
            .width(64.0)
            .selected_text(format!("{:?}", cx.tools.symmetry_on(rule.lattice())));
        let shown = list.show_ui(ui, |ui| {
            for &symmetry in Symmetry::on(rule.lattice()) {
                ui.selectable_value(&mut cx.tools.symmetry, symmetry, format!("{symmetry:?}"));
            }
        });
        cx.button(ui, RandomFill);
        shown.response
    });
}
