//! Every key and every use of the mouse, on one page.

use egui::{RichText, Ui};

use crate::app::action::{Action, Menu};
use crate::app::keys;
use crate::app::look::style;

const POINTER: &[(&str, &str)] = &[
    ("Use the tool", "Left button"),
    ("Erase", "Right button"),
    ("Pan", "Middle button"),
    ("Pan", "Ctrl+drag"),
    ("Pan", "Two fingers, arrows"),
    ("Pan by one cell", "Shift+arrows"),
    ("Zoom at the cursor", "Wheel, pinch"),
    ("Magnify", "Hold Z"),
    ("State to draw with", "Digits"),
    ("Nudge what is selected", "Arrows"),
    ("Nudge by ten", "Shift+arrows"),
    ("Pan with a selection", "Alt+arrows"),
    ("To the controls; then Tab", "Shift+Tab"),
    ("Back to the board", "Escape"),
];

fn line(ui: &mut Ui, what: &str, key: &str) -> egui::Response {
    let key = RichText::new(key).color(style::good(ui));
    egui::Sides::new().height(17.0).show(ui, |ui| ui.label(what), |ui| ui.label(key)).0
}

pub fn ui(ui: &mut Ui) {
    let window = ui.ctx().content_rect().size();
    ui.set_width(900_f32.min(window.x - 60.0));
    let closed = egui::Sides::new()
        .show(ui, |ui| ui.heading("Keys and mouse"), |ui| ui.button("Close").clicked())
        .1;
    ui.spacing_mut().scroll.floating_allocated_width = 14.0;
    egui::ScrollArea::vertical()
        .min_scrolled_height(window.y - 130.0)
        .max_height(window.y - 130.0)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing = [36.0, 2.0].into();
            let menus: &[&[Menu]] = match ui.available_width() {
                ..860.0 => &[
                    &[Menu::Run, Menu::View, Menu::Tools, Menu::Help],
                    &[Menu::File, Menu::Edit, Menu::Selection, Menu::Rule],
                ],
                _ => &[
                    &[Menu::Run, Menu::View, Menu::Help],
                    &[Menu::Tools, Menu::Edit, Menu::Selection],
                    &[Menu::File, Menu::Rule],
                ],
            };
            ui.columns(menus.len(), |columns| {
                for (ui, &menus) in columns.iter_mut().zip(menus) {
                    for &menu in menus {
                        style::heading(ui, &format!("{menu:?}"));
                        for action in
                            Action::ALL.iter().filter(|action| action.describe().menu == menu)
                        {
                            line(ui, action.describe().label, &action.shortcut_text(ui.ctx()))
                                .on_hover_text(action.describe().tip);
                        }
                    }
                }
                let last = &mut columns[menus.len() - 1];
                style::heading(last, "Moving about");
                for (what, key) in POINTER {
                    line(last, what, &keys::in_own_names(key, last.ctx().os()));
                }
            });
        });
    if closed {
        ui.close();
    }
}
