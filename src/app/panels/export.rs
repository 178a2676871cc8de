//! Which generations to export, as what, and where.

use std::path::{Path, PathBuf};

use egui::{ComboBox, TextEdit, Ui};

use super::context::Context;
use crate::app::chooser::Purpose;
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::{choice, complaint, field};
use crate::error::Result;
use crate::export::stops::Stops;
use crate::export::{Export, Goal};
use crate::format::{Format, file};
use crate::space::World;
use crate::view::theme::Theme;

pub struct ExportPanel {
    at: String,
    /// `None` is the default for the board's rule.
    format: Option<Format>,
    /// Empty for that of the board's file.
    pub folder: String,
    /// Otherwise generations count from the board on show.
    pub is_from_seed: bool,
}

impl Default for ExportPanel {
    fn default() -> Self {
        Self { at: "1,10,100".into(), format: None, folder: String::new(), is_from_seed: true }
    }
}

impl ExportPanel {
    /// The export that the form describes. `input` is the board's own file, which it will not replace.
    pub fn export(&self, world: &World, theme: &Theme, input: Option<&Path>) -> Result<Export> {
        let beside = input.map_or(Path::new("."), file::folder_of);
        Ok(Export {
            goal: Goal::At(self.at.parse()?),
            folder: if self.folder.trim().is_empty() {
                beside.into()
            } else {
                self.folder.clone().into()
            },
            format: self.format.unwrap_or(Format::default_for(&world.rule)),
            falls_back_to_snapshot: self.format.is_none(),
            columns: Default::default(),
            options: theme.export_options(&world.rule, None),
            input: input.map(PathBuf::from),
            checkpoint_every: None,
            checkpoint_on_stop: false,
            stats: None,
            resumed: None,
            began_from: None,
            seed: None,
        })
    }

    pub fn button_label(&self) -> String {
        let from = if self.is_from_seed { "" } else { " from here" };
        format!("Export generations {}{from}", self.at.replace(' ', "").replace(',', "/"))
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        style::heading(ui, "Export");
        field(ui, "Generations", |ui| {
            ui.add(TextEdit::singleline(&mut self.at).desired_width(f32::INFINITY))
        })
        .on_hover_text("0 and ranges such as 0..1000:50 work too.");
        if let Err(error) = self.at.parse::<Stops>() {
            complaint(ui, error.to_string());
        }
        ui.horizontal(|ui| {
            let label = ui.label("Counted from");
            ui.add_space(82.0 - label.rect.width());
            choice(ui, &mut self.is_from_seed, &[(true, "the seed"), (false, "here")]);
        });
        let format = self.format.unwrap_or(Format::default_for(&cx.status.world.rule));
        field(ui, "Format", |ui| {
            let shown = ComboBox::from_id_salt("format").selected_text(format.extension()).show_ui(
                ui,
                |ui| {
                    for format in Format::ALL {
                        ui.selectable_value(&mut self.format, Some(format), format.extension());
                    }
                },
            );
            shown.response
        });
        field(ui, "Folder", |ui| {
            let text = ui.add(
                TextEdit::singleline(&mut self.folder)
                    .hint_text("beside the board's file")
                    .desired_width(ui.available_width() - 80.0),
            );
            if ui.button("Choose…").clicked() {
                cx.intents.push(Intent::Choose(Purpose::ExportFolder));
            }
            text
        });
    }
}
