//! The built-in patterns, with thumbnails and a search.

use egui::{RichText, Sense, Ui, Vec2};

use super::prompt::search_field;
use crate::app::canvas::overlay;
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::named;
use crate::library::{Entry, patterns};

use crate::scene::request::{Origin, Request};
use crate::space::Board;
use crate::view::theme::Theme;

const THUMBNAIL: f32 = 64.0;

#[derive(Default)]
pub struct Library {
    search: String,
    /// Read when first shown.
    entries: Vec<(&'static Entry, Board)>,
}

impl Library {
    /// Returns what the user chose to do with a pattern.
    pub fn ui(&mut self, ui: &mut Ui, theme: &Theme) -> Option<Intent> {
        if self.entries.is_empty() {
            let read =
                |entry: &'static Entry| (entry, entry.board().expect("a test reads every pattern"));
            self.entries = patterns().iter().map(read).collect();
        }
        let window = ui.ctx().content_rect().size();
        ui.set_width(640_f32.min(window.x - 60.0));
        let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
        let mut takes_best = false;
        ui.horizontal(|ui| {
            ui.heading("Pattern library");
            ui.add_space(12.0);
            let hint = "Search names, kinds, rules and discoverers";
            let field = search_field(ui, &mut self.search, hint, ui.available_width() - 70.0);
            takes_best = is_entered && (field.lost_focus() || field.has_focus());
            if ui.button("Close").clicked() {
                ui.close();
            }
        });

        let words = self.search.to_lowercase();
        let matches = |(entry, board): &&(&Entry, Board)| {
            let Entry { name, kind, description, discoverer, .. } = entry;
            let rule = &board.header.world.rule;
            let text = format!(
                "{name} {kind} {description} {} {rule} {:?}",
                discoverer.unwrap_or_default(),
                rule.lattice()
            )
            .to_lowercase();
            words.split_whitespace().all(|word| text.contains(word))
        };
        let mut found: Vec<&(&Entry, Board)> = self.entries.iter().filter(matches).collect();
        if !words.trim().is_empty() {
            found.sort_by_key(|(entry, _)| rank(entry.name, &words));
        }
        if let Some((_, board)) = found.first().filter(|_| takes_best) {
            return Some(Intent::Hold(board.pattern.clone(), board.header.world.rule.clone()));
        }
        let (mut chosen, height) = (None, (window.y - 170.0).max(100.0));
        egui::ScrollArea::vertical()
            .min_scrolled_height(height)
            .max_height(height)
            .auto_shrink(false)
            .show(ui, |ui| {
                if found.is_empty() {
                    style::hint(ui, "No pattern matches.");
                }
                for (entry, board) in found {
                    ui.separator();
                    ui.horizontal(|ui| chosen = row(ui, entry, board, theme).or(chosen.take()));
                }
            });
        chosen
    }
}

/// Lowest for a `name` that is the search, then for one that starts with it, then for one that has
/// most of its words.
fn rank(name: &str, search: &str) -> (bool, bool, usize) {
    let (name, search) = (name.to_lowercase(), search.trim());
    let missing = search.split_whitespace().filter(|word: &&str| !name.contains(word)).count();
    (name != search, !name.starts_with(search), missing)
}

fn row(ui: &mut Ui, entry: &Entry, board: &Board, theme: &Theme) -> Option<Intent> {
    let rule = &board.header.world.rule;
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(THUMBNAIL), Sense::hover());
    if ui.is_rect_visible(rect) {
        overlay::thumbnail(ui, rect, &board.pattern, rule.lattice(), theme);
    }
    ui.add_space(6.0);
    ui.vertical(|ui| {
        ui.set_width(ui.available_width() - 140.0);
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.label(RichText::new(entry.name).size(15.0));
        ui.label(entry.description);
        let credit =
            entry.discoverer.map(|name| format!("  ·  found by {name}")).unwrap_or_default();
        style::hint(ui, format!("{}  ·  {rule}{credit}", entry.kind));
    });
    let mut button = |label: &str, tip: &str| {
        named(ui.button(label), &format!("{label} {}", entry.name)).on_hover_text(tip).clicked()
    };
    let stamp = button("Stamp", "Take it in hand, to place on this board")
        .then(|| Intent::Hold(board.pattern.clone(), rule.clone()));
    let open = button("Open", "On a board of its own, under its own rule")
        .then(|| Intent::Open(Request::new(Origin::Pattern(entry.name.into()))));
    stamp.or(open)
}
