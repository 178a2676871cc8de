//! The top bar: menus, and the tools.

use clap::ValueEnum;
use egui::containers::menu::MenuButton;
use egui::{Button, Ui};

use super::context::Context;
use crate::app::action::{Action, Menu};
use crate::app::chooser::Purpose;
use crate::app::intent::Intent;
use crate::app::look::widgets::named;
use crate::app::tools::Tool;
use crate::error::shown;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request};

pub fn ui(ui: &mut Ui, cx: &mut Context<'_>) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        for menu in Menu::ALL {
            ui.menu_button(format!("{menu:?}"), |ui| {
                let room = ui.ctx().content_rect().height() - 56.0;
                egui::ScrollArea::vertical()
                    .min_scrolled_height(room)
                    .max_height(room)
                    .show(ui, |ui| items(ui, cx, menu))
            });
        }
        ui.separator();
        let (first, others) = Tool::ALL.split_at(4);
        tools(ui, cx, first);
        let chosen = others.iter().find(|&&tool: &&Tool| tool == cx.tools.tool);
        let label = chosen.map_or("More", |tool: &Tool| tool.action().describe().label);
        let button = Button::selectable(chosen.is_some(), format!("{label}…"));
        let (more, _) = MenuButton::from_button(button).ui(ui, |ui: &mut Ui| tools(ui, cx, others));
        named(more, "More tools");
        ui.separator();
        // These are in the menus too, so a narrow window goes without.
        for action in
            [Action::Undo, Action::Redo, Action::Library, Action::Browse, Action::FitPattern]
        {
            let label = action.describe().label;
            if ui.available_width() < 16.0 + 7.0 * label.len() as f32 {
                break;
            }
            cx.control(ui, action, Button::new(label));
        }
    });
}

fn tools(ui: &mut Ui, cx: &mut Context<'_>, tools: &[Tool]) {
    for &tool in tools {
        let button = Button::selectable(cx.tools.tool == tool, tool.action().describe().label);
        cx.control(ui, tool.action(), button);
    }
}

/// The boards' tabs, of which the one at `shown` is on show.
pub fn tabs(ui: &mut Ui, cx: &mut Context<'_>, names: &[String], shown: usize) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (place, name) in names.iter().enumerate() {
            let tab = ui.add(Button::new(format!("{name:.24}")).selected(place == shown));
            if named(tab, &format!("Tab {}: {name}", place + 1)).clicked() {
                cx.intents.push(Intent::ShowTab(place));
            }
        }
        for (action, sign) in [(Action::NewTab, "+"), (Action::CloseTab, "×")] {
            named(
                cx.control(ui, action, Button::new(sign).frame_when_inactive(false)),
                action.describe().label,
            );
        }
    });
}

fn items(ui: &mut Ui, cx: &mut Context<'_>, menu: Menu) {
    ui.set_min_width(230.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding.x = 8.0;
    let mut group = 0;
    for &action in Action::ALL.iter().filter(|action| action.describe().menu == menu) {
        let description = action.describe();
        if std::mem::replace(&mut group, description.group) != group {
            ui.separator();
        }
        let mut button =
            Button::new(description.label).shortcut_text(action.shortcut_text(ui.ctx()));
        if let Some(on) = cx.is_on(ui, action) {
            button = button.selected(on);
        }
        cx.control(ui, action, button);
        if action == Action::Open {
            ui.add_enabled_ui(!cx.settings.recent.is_empty(), |ui| {
                ui.menu_button("Open recent", |ui| recent(ui, cx))
            });
            ui.menu_button("Open scene", |ui| scenes(ui, cx));
        }
    }
}

fn recent(ui: &mut Ui, cx: &mut Context<'_>) {
    for path in &cx.settings.recent {
        if ui.button(shown(path)).clicked() {
            cx.intents.push(Intent::Use(Purpose::Open, path.clone()));
        }
    }
}

pub fn scenes(ui: &mut Ui, cx: &mut Context<'_>) {
    for &preset in Preset::value_variants() {
        let about =
            preset.to_possible_value().and_then(|value| Some(value.get_help()?.to_string()));
        if ui
            .selectable_label(false, preset.title())
            .on_hover_text(about.unwrap_or_default())
            .clicked()
        {
            cx.intents.push(Intent::Open(Request::new(Origin::Preset(preset))));
        }
    }
}
