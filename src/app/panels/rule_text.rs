//! A field in which a rule is typed.

use egui::{RichText, TextEdit, Ui};

use crate::app::look::widgets::complaint;
use crate::error::RuleError;
use crate::rule::Rule;

/// A rule's text, as it is being typed.
#[derive(Default)]
pub struct RuleText {
    text: String,
    /// Until the text is edited it stands for the rule on show, though its name may mean another.
    is_edited: bool,
    error: Option<RuleError>,
}

impl RuleText {
    pub fn new(rule: &Rule) -> Self {
        Self { text: rule.to_string(), is_edited: false, error: None }
    }

    /// The field alone. Returns its response, and what `parse` makes of the text once it is entered and sound.
    pub fn ui<T>(
        &mut self,
        ui: &mut Ui,
        width: f32,
        parse: impl Fn(&str) -> Result<T, RuleError>,
    ) -> (egui::Response, Option<T>) {
        let response = ui.add(
            TextEdit::singleline(&mut self.text)
                .font(egui::TextStyle::Monospace)
                .desired_width(width),
        );
        self.is_edited |= response.changed();
        let is_entered = response.lost_focus() && self.is_edited;
        // An error shows once the text is entered, and from then on follows the typing.
        if is_entered || response.changed() && self.error.is_some() {
            self.error = parse(&self.text).err();
        }
        let rule = is_entered.then(|| parse(&self.text).ok()).flatten();
        (response, rule)
    }

    /// Returns whether there is one.
    pub fn show_error(&self, ui: &mut Ui) -> bool {
        if let Some(error) = &self.error {
            complaint(ui, error.summary());
            ui.add(
                egui::Label::new(
                    RichText::new(error.pointer(28)).monospace().color(ui.visuals().error_fg_color),
                )
                .extend(),
            );
        }
        self.error.is_some()
    }
}
