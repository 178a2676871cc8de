//! The panel in which a folder of patterns is browsed.

mod folders;
mod tree;

use std::path::{Path, PathBuf};

use egui::{RichText, Ui};
pub use tree::Tree;

use super::action::Action;
use super::chooser::Purpose;
use super::intent::Intent;
use super::look::style;
use super::panels::Context;
use crate::error::printable;
use crate::format::file;
use crate::rule::find::places::gollys_folders;
use crate::space::Notes;

/// Golly's own collection, if that is installed.
pub fn gollys_patterns() -> Option<PathBuf> {
    gollys_folders("Patterns").into_iter().find(|folder| folder.is_dir())
}

#[derive(Default)]
pub struct Browser {
    tree: Option<Tree>,
    golly: Option<PathBuf>,
    pub is_shown: bool,
}

impl Browser {
    /// Shows `folder`; or else the last one, the `current` file's, Golly's or the working one.
    pub fn show(&mut self, folder: Option<&Path>, current: Option<&Path>) {
        self.is_shown = true;
        self.golly = gollys_patterns();
        if folder.is_some() || self.tree.is_none() {
            let folder = folder.or(current.map(file::folder_of)).or(self.golly.as_deref());
            self.tree = Some(Tree::new(folder.unwrap_or(Path::new("."))));
        }
    }

    /// As [`Tree::neighbour`]; while the panel is hidden, in the `current` file's own folder.
    pub fn neighbour(&mut self, current: Option<&Path>, is_next: bool) -> Option<PathBuf> {
        let current = current.and_then(|path| std::path::absolute(path).ok());
        match self.tree.as_mut() {
            Some(tree)
                if self.is_shown
                    || current.as_ref().is_some_and(|path| path.starts_with(tree.root())) =>
            {
                tree.neighbour(current.as_deref(), is_next)
            }
            _ => Tree::new(file::folder_of(current.as_deref()?))
                .neighbour(current.as_deref(), is_next),
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        ui.horizontal(|ui| {
            cx.control(ui, Action::OpenFolder, egui::Button::new("Folder…"));
            if let Some(golly) = &self.golly
                && ui.button("Golly's patterns").clicked()
            {
                self.tree = Some(Tree::new(golly));
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                super::look::widgets::named(
                    cx.control(ui, Action::Browse, egui::Button::new("×")),
                    "Hide the folder",
                );
            });
        });
        let margin = egui::Margin { top: 6, ..Default::default() };
        let about = egui::Panel::bottom("about").frame(egui::Frame::NONE.inner_margin(margin));
        about.exact_size(170.0).show(ui, |ui| {
            ui.horizontal(|ui| {
                for (action, label) in [
                    (Action::PreviousFile, "Previous"),
                    (Action::NextFile, "Next"),
                    (Action::Notes, "About…"),
                ] {
                    cx.control(ui, action, egui::Button::new(label));
                }
            });
            egui::ScrollArea::vertical()
                .id_salt("notes")
                .auto_shrink(false)
                .show(ui, |ui| notes(ui, &cx.status.notes));
        });
        let current = cx.path.and_then(|path| std::path::absolute(path).ok());
        if let Some(tree) = &mut self.tree
            && let Some(entry) = tree.ui(ui, current.as_deref(), &cx.settings.theme)
            && !entry.is_folder
        {
            cx.intents.push(Intent::Use(Purpose::Open, entry.path));
        }
    }
}

fn notes(ui: &mut Ui, Notes { name, author, comments }: &Notes) {
    const MOST_LINES: usize = 60;
    if let Some(name) = name {
        ui.label(RichText::new(printable(name)).strong());
    }
    if let Some(author) = author {
        ui.label(printable(author));
    }
    let lines: Vec<String> =
        comments.iter().take(MOST_LINES).map(|line| printable(line.trim())).collect();
    style::hint(ui, lines.join(" "));
}
