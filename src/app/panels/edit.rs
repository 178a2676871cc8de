//! The brush, and what can be done to a selection.

use egui::{ComboBox, Slider, Ui};

use super::context::Context;
use super::{sandpile, states};
use crate::app::action::Action::*;
use crate::app::action::PASTE_MODES;
use crate::app::look::style;
use crate::app::look::widgets::{choice, density_slider, field, slot};
use crate::rule::CellKind;
use crate::universe::edit::brush::MAX_DIAMETER;
use crate::universe::edit::symmetry::Symmetry;

pub fn ui(ui: &mut Ui, cx: &mut Context<'_>) {
    let rule = &cx.status.world.rule;
    let mut options = cx.tools.options;
    field(ui, "Brush size", |ui| {
        ui.add(Slider::new(options.diameter_mut(cx.tools.tool), 1..=MAX_DIAMETER).logarithmic(true))
    });
    match rule.kind() {
        CellKind::Grains => sandpile::grains_per_click(ui, cx),
        CellKind::States(3..) | CellKind::Marked(_) => {
            let states = 1..=(rule.states() - 1) as u8;
            field(ui, "Draw state", |ui| ui.add(Slider::new(&mut options.state, states)));
            states::picker(ui, rule, &cx.settings.theme, &mut options.state);
        }
        CellKind::States(_) | CellKind::Entropy => {}
    }
    field(ui, "Fill density", |ui| ui.add(density_slider(&mut options.density)))
        .on_hover_text("For the spray and for random fills");
    states::mixer(ui, rule, &cx.settings.theme, &mut options.mix);

    style::heading(ui, "Paste as");
    choice(ui, &mut options.paste, &PASTE_MODES.map(|(_, blend, name)| (blend, name)));
    let chosen = PASTE_MODES.into_iter().find(|(_, blend, _)| *blend == options.paste);
    slot(ui, "paste", 32.0, |ui| {
        style::hint(ui, chosen.map_or("", |(action, ..)| action.describe().tip))
    });

    style::heading(ui, "Selection");
    let has_one = cx.tools.selection.is_some();
    style::hint(
        ui,
        if has_one {
            "The arrows nudge it; the Selection menu has more."
        } else {
            "Choose the Select tool, and drag over some cells."
        },
    );
    let rows: [&[_]; 3] =
        [&[Cut, Copy, Paste, Clear], &[TurnLeft, TurnRight], &[FlipLeftRight, FlipTopBottom]];
    for row in rows {
        ui.horizontal(|ui| {
            for &action in row {
                cx.button(ui, action);
            }
        });
    }
    field(ui, "Symmetry", |ui| {
        let list = ComboBox::from_id_salt("symmetry")
            .width(64.0)
            .selected_text(format!("{:?}", options.symmetry_on(rule.lattice())));
        let shown = list.show_ui(ui, |ui| {
            for &symmetry in Symmetry::on(rule.lattice()) {
                ui.selectable_value(&mut options.symmetry, symmetry, format!("{symmetry:?}"));
            }
        });
        cx.button(ui, RandomFill);
        shown.response
    });
    cx.set_tools(options);
}
