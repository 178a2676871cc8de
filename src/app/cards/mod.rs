//! What lies over the top of the board to explain it: the gallery, a scene's story, the legend, and
//! the wall of mutants.

mod gallery;
mod wall;

use egui::{Align2, Frame, RichText, Sense, Ui, Vec2};

use wall::Wall;

use super::intent::Intent;
use super::look::style;
use super::look::widgets::named;
use super::panels::Context;
use super::thumbnails::Thumbnails;
use crate::rule::Rule;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request};
use crate::view::legend;

const GAP: f32 = 12.0;

#[derive(Default)]
pub struct Cards {
    pub shows_gallery: bool,
    /// The scene whose story is on show.
    pub story: Option<Preset>,
    thumbnails: Thumbnails<Preset>,
    pub wall: Option<Wall>,
}

fn card(
    ui: &Ui,
    name: &str,
    pivot: Align2,
    at: egui::Pos2,
    contents: impl FnOnce(&mut Ui),
) -> egui::Rect {
    let area = egui::Area::new(ui.scope_id().with(name)).pivot(pivot).fixed_pos(at).fade_in(false);
    let frame = Frame::popup(ui.style()).inner_margin(10.0).shadow(egui::Shadow::NONE);
    area.show(ui.ctx(), |ui: &mut Ui| frame.show(ui, contents)).response.rect
}

/// A title, and a button that dismisses the card. Returns whether it was clicked.
fn title(ui: &mut Ui, text: &str, button: &str) -> bool {
    let dismiss = |ui: &mut Ui| named(ui.button("×"), button).on_hover_text(button).clicked();
    egui::Sides::new().show(ui, |ui| ui.label(RichText::new(text).size(15.0)), dismiss).1
}

impl Cards {
    /// `rule` is the board's, with the phase that is being worked on.
    pub fn ui(&mut self, ui: &Ui, cx: &mut Context<'_>, rule: (&Rule, usize), board: egui::Rect) {
        let (room, mut below) = (board.width() - 2.0 * GAP - 22.0, board.top());
        let top_left = board.left_top() + Vec2::splat(GAP);
        if let Some(wall) = &mut self.wall {
            let (room, mut closes) = (Vec2::new(room, board.height() - 2.0 * GAP - 28.0), false);
            card(ui, "wall", Align2::LEFT_TOP, top_left, |ui| {
                closes = wall.ui(ui, cx, rule, room.max(Vec2::splat(200.0)))
            });
            self.wall.take_if(|_| closes);
            return;
        }
        if self.shows_gallery {
            below = card(ui, "gallery", Align2::LEFT_TOP, top_left, |ui| {
                self.gallery(ui, cx, room.max(140.0))
            })
            .bottom();
        } else if let Some(preset) = self.story.filter(|_| cx.status.comparison.is_none()) {
            card(ui, "story", Align2::LEFT_TOP, top_left, |ui| {
                ui.set_width(room.clamp(140.0, 340.0));
                if title(ui, preset.title(), "Dismiss the story") {
                    self.story = None;
                }
                let [what, to_try] = preset.story();
                ui.label(what);
                ui.colored_label(style::good(ui), to_try);
            });
        }
        if cx.settings.legend {
            card(
                ui,
                "legend",
                Align2::RIGHT_TOP,
                egui::pos2(board.right() - GAP, below + GAP),
                |ui| self::legend(ui, cx),
            );
        }
    }

    fn gallery(&mut self, ui: &mut Ui, cx: &mut Context<'_>, width: f32) {
        ui.set_width(width);
        if title(ui, "Pick a scene", "Dismiss the gallery") {
            self.shows_gallery = false;
        }
        if let Some(preset) = gallery::ui(ui, &mut self.thumbnails, &cx.settings.theme) {
            cx.intents.push(Intent::Open(Request::new(Origin::Preset(preset))));
        }
        if let Some(preset) = self.story {
            style::hint(ui, format!("Below: {}", preset.story().join(" ")));
        }
    }
}

/// What the colours on show mean.
fn legend(ui: &mut Ui, cx: &Context<'_>) {
    let Some(picture) = cx.status.pictures.first() else { return };
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 16.0;
    for (colour, meaning) in legend::entries(&cx.settings.theme, &picture.look, &picture.rule) {
        ui.horizontal(|ui| {
            let (swatch, _) = ui.allocate_exact_size(Vec2::splat(14.0), Sense::hover());
            ui.painter().rect(
                swatch,
                3.0,
                style::colour(colour),
                ui.visuals().window_stroke,
                egui::StrokeKind::Outside,
            );
            ui.add(egui::Label::new(RichText::new(meaning).size(12.0)).extend());
        });
    }
}
