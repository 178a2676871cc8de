//! Asking for a path, typed or picked from a tree, where the system has no file dialog.

use std::path::PathBuf;

use egui::Ui;

use super::prompt::prompt;
use crate::app::browser::Tree;
use crate::app::chooser::{Purpose, Question};
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::format::Format;
use crate::view::theme::Theme;

pub struct PathPrompt {
    purpose: Purpose,
    text: String,
    /// Set once the user has been told that the file is there.
    exists: bool,
    tree: Tree,
}

impl PathPrompt {
    pub fn new(question: &Question) -> Self {
        let text = question.suggestion.to_string_lossy().into_owned();
        Self {
            purpose: question.purpose,
            text,
            exists: false,
            tree: Tree::new(question.folder.as_deref().unwrap_or(".".as_ref())),
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, theme: &Theme) -> Option<Intent> {
        ui.heading(self.purpose.title());
        self.browse(ui, theme);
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

    /// What is clicked on in the tree goes into the path. A name to be written stays, in another folder.
    fn browse(&mut self, ui: &mut Ui, theme: &Theme) {
        let size = egui::vec2(
            ui.available_width(),
            (ui.ctx().content_rect().height() - 340.0).clamp(90.0, 320.0),
        );
        let (typed, root) = (self.path(), self.tree.root().to_owned());
        let clicked = ui.allocate_ui(size, |ui| self.tree.ui(ui, Some(&typed), theme)).inner;
        let moved_to = Some(self.tree.root().to_owned()).filter(|now| *now != root);
        let path = match clicked
            .map(|entry| (entry.path, entry.is_folder))
            .or(moved_to.map(|it| (it, true)))
        {
            Some((folder, true)) if self.purpose.writes() => {
                folder.join(typed.file_name().unwrap_or_default())
            }
            Some((path, is_folder)) if is_folder == self.purpose.is_folder() => path,
            Some(_) | None => return,
        };
        self.text = path.to_string_lossy().into_owned();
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
            Purpose::Save | Purpose::Snapshot => {
                Format::named_by(&self.path()).err().map(|error| error.to_string())
            }
            _ => self.text.is_empty().then(String::new),
        }
    }
}
