//! Which generations to export, as what, and where.

use egui::{ComboBox, TextEdit, Ui};

use super::{Context, complaint, field};
use crate::app::chooser::Purpose;
use crate::app::{Intent, style};
use crate::export::stops::Stops;
use crate::format::Format;

pub struct ExportPanel {
    pub at: String,
    /// `None` is the default for the board's rule.
    pub format: Option<Format>,
    pub folder: String,
}

impl Default for ExportPanel {
    fn default() -> Self {
        Self { at: "1,10,100".into(), format: None, folder: ".".into() }
    }
}

impl ExportPanel {
    pub fn button_label(&self) -> String {
        format!("Export generations {}", self.at.replace(' ', "").replace(',', "/"))
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        style::heading(ui, "Export");
        field(ui, "Generations", |ui| {
            ui.add(TextEdit::singleline(&mut self.at).desired_width(f32::INFINITY))
        })
        .on_hover_text("Counted from the board on show. 0 and ranges such as 0..1000:50 work too.");
        if let Err(error) = self.at.parse::<Stops>() {
            complaint(ui, error.to_string());
        }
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
                TextEdit::singleline(&mut self.folder).desired_width(ui.available_width() - 80.0),
            );
            if ui.button("Choose…").clicked() {
                cx.intents.push(Intent::Choose(Purpose::ExportFolder));
            }
            text
        });
    }
}
