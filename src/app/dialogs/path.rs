//! Asking for a typed path, where the system has no file dialog.

use std::path::PathBuf;

use egui::Ui;

use super::prompt::prompt;
use crate::app::chooser::{Purpose, Question};
use crate::app::intent::Intent;
use crate::app::style;
use crate::format::Format;

pub struct PathPrompt {
    purpose: Purpose,
    text: String,
    /// Set once the user has been told that the file is there.
    exists: bool,
}

impl PathPrompt {
    pub fn new(question: &Question) -> Self {
        let text = question.suggestion.to_string_lossy().into_owned();
        Self { purpose: question.purpose, text, exists: false }
    }

    pub fn ui(&mut self, ui: &mut Ui) -> Option<Intent> {
        ui.heading(self.purpose.title());
        let before = self.text.clone();
        let button = if self.exists { "Replace" } else { "OK" };
        let fault = self.fault();
        let submitted = prompt(ui, "Path", &mut self.text, button, fault.as_deref());
        let warned = self.exists && self.text == before;
        self.exists = (warned || submitted) && self.purpose.writes() && self.path().exists();
        if self.exists {
            style::hint(ui, "That file exists. Confirm once more to replace it.");
        }
        let is_settled = submitted && self.fault().is_none() && (warned || !self.exists);
        is_settled.then(|| Intent::Use(self.purpose, self.path()))
    }

    fn path(&self) -> PathBuf {
        match (self.text.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => self.text.clone().into(),
        }
    }

    /// Why the text will not do.
    fn fault(&self) -> Option<String> {
        match self.purpose {
            Purpose::Save => Format::named_by(&self.path()).err().map(|error| error.to_string()),
            _ => self.text.is_empty().then(String::new),
        }
    }
}
