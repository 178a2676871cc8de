//! A folder as a tree, with thumbnails and a search.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use egui::{Button, Rect, Ui, Vec2};

use super::folders::{Entry, Folders};
use crate::app::look::style;
use crate::app::look::widgets::{Icon, named};
use crate::app::thumbnails::Thumbnails;
use crate::archive;
use crate::error::{Error, Result, shown};
use crate::format::file;
use crate::scene::request::{Origin, Request};
use crate::space::Board;
use crate::view::theme::Theme;

const ROW: f32 = 38.0;
const INDENT: f32 = 12.0;
const CLOSED: Icon = &[&[[-2.5, -4.0], [3.0, 0.0], [-2.5, 4.0]]];
const OPEN: Icon = &[&[[-4.0, -2.5], [4.0, -2.5], [0.0, 3.0]]];

/// A large file is not worth reading for a thumbnail.
fn small_board(path: PathBuf) -> Result<Board> {
    let zip = archive::split(&path).map(|(zip, _)| zip);
    let most: u64 = if zip.is_some() || file::is_gzip(&path) { 1 << 18 } else { 1 << 21 };
    if !zip.unwrap_or(&path).metadata().is_ok_and(|found| found.len() <= most) {
        return Err(Error::Cancelled);
    }
    Ok(Request::new(Origin::File(path)).board()?.0)
}

#[derive(Default)]
pub struct Tree {
    root: PathBuf,
    folders: Folders,
    open: HashSet<PathBuf>,
    search: String,
    /// What is on show, and whether a search went through every folder; until something changes.
    rows: Option<(Vec<Entry>, bool)>,
    thumbnails: Thumbnails<PathBuf>,
    /// Whether the file on show is to be scrolled to.
    reveals: bool,
}

impl Tree {
    pub fn new(root: &Path) -> Self {
        Self { root: std::path::absolute(root).unwrap_or_else(|_| root.into()), ..Self::default() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The files that match the search, in any folder.
    fn files(&mut self) -> (Vec<Entry>, bool) {
        let (mut entries, is_whole) = self.folders.walk(&self.root, |_| true);
        let words = self.search.to_lowercase();
        entries.retain(|entry: &Entry| {
            let name =
                shown(entry.path.strip_prefix(&self.root).unwrap_or(&entry.path)).to_lowercase();
            !entry.is_folder && words.split_whitespace().all(|word| name.contains(word))
        });
        (entries.into_iter().map(|entry: Entry| Entry { depth: 0, ..entry }).collect(), is_whole)
    }

    /// The file after `current`, or the one before it; the first, if that is not among them.
    pub fn neighbour(&mut self, current: Option<&Path>, is_next: bool) -> Option<PathBuf> {
        let files = self.files().0;
        let index = match files.iter().position(|entry| Some(entry.path.as_path()) == current) {
            Some(index) if is_next => index + 1,
            Some(index) => index.checked_sub(1)?,
            None => 0,
        };
        let path = files.get(index)?.path.clone();
        self.open.extend(path.ancestors().map(PathBuf::from));
        self.rows = None;
        self.reveals = true;
        Some(path)
    }

    /// Returns the file or the folder that was clicked on.
    pub fn ui(&mut self, ui: &mut Ui, current: Option<&Path>, theme: &Theme) -> Option<Entry> {
        ui.horizontal(|ui| {
            let up = ui.add_enabled(self.root.parent().is_some(), Button::new("Up"));
            if let Some(parent) = self.root.parent().filter(|_| up.clicked()) {
                *self = Self::new(parent);
            }
            if ui.button("Refresh").clicked() {
                *self = Self { open: std::mem::take(&mut self.open), ..Self::new(&self.root) };
            }
            let search = egui::TextEdit::singleline(&mut self.search).hint_text("Search");
            if named(ui.add(search.desired_width(f32::INFINITY)), "Search the folder").changed() {
                self.rows = None;
            }
        });
        let name = shown(self.root.file_name().map_or(&self.root, Path::new));
        ui.add(egui::Label::new(egui::RichText::new(name).weak()).truncate())
            .on_hover_text(shown(&self.root));
        let (rows, is_whole) = match self.rows.take() {
            Some(rows) => rows,
            None if self.search.trim().is_empty() => {
                self.folders.walk(&self.root, |folder| self.open.contains(folder))
            }
            None => self.files(),
        };
        let searches_on = !is_whole && ui.button("Look through more folders").clicked();
        if rows.is_empty() {
            style::hint(ui, "No patterns were found here.");
        }
        let is_current = |entry: &Entry| Some(entry.path.as_path()) == current;
        let mut list = egui::ScrollArea::vertical().auto_shrink(false);
        ui.spacing_mut().item_spacing.y = 0.0;
        if let Some(index) = rows.iter().position(is_current).filter(|_| self.reveals) {
            list = list.vertical_scroll_offset(
                (ROW * index as f32 - ui.available_height() / 2.0).max(0.0),
            );
        }
        let mut clicked: Option<Entry> = None;
        list.show_rows(ui, ROW, rows.len(), |ui, seen| {
            for entry in &rows[seen] {
                if self.row(ui, entry, is_current(entry), theme) {
                    clicked = Some(entry.clone());
                }
            }
        });
        self.reveals &= clicked.is_none() && !ui.ui_contains_pointer();
        let toggled = clicked.as_ref().filter(|entry| entry.is_folder);
        if let Some(folder) = toggled.filter(|folder| !self.open.remove(&folder.path)) {
            self.open.insert(folder.path.clone());
        }
        self.rows = Some((rows, is_whole)).filter(|_| toggled.is_none() && !searches_on);
        clicked
    }

    /// Returns whether it was clicked on.
    fn row(&mut self, ui: &mut Ui, entry: &Entry, is_current: bool, theme: &Theme) -> bool {
        let name = shown(Path::new(entry.path.file_name().unwrap_or_default()));
        let row = ui.add_sized([ui.available_width(), ROW], Button::selectable(is_current, ""));
        let corner = row.rect.left_top() + Vec2::new(3.0 + INDENT * entry.depth as f32, 3.0);
        let picture = Rect::from_min_size(corner, Vec2::splat(ROW - 6.0));
        let ink = if is_current {
            ui.visuals().selection.stroke.color
        } else {
            ui.visuals().text_color()
        };
        if entry.is_folder {
            let icon = if self.open.contains(&entry.path) { OPEN } else { CLOSED };
            crate::app::look::widgets::paint_icon_at(ui, picture.center(), icon, ink);
        } else {
            self.thumbnails.paint(ui, picture, &entry.path, theme, small_board);
        }
        let at = picture.right_center() + Vec2::new(8.0, 0.0);
        let font = egui::TextStyle::Button.resolve(ui.style());
        ui.painter_at(row.rect).text(at, egui::Align2::LEFT_CENTER, &name, font, ink);
        named(row, &name).on_hover_text(shown(&entry.path)).clicked()
    }
}
