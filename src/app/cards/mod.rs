//! What lies over the top of the board to explain it: the gallery, a scene's story, the legend, and
//! the wall of mutants.

mod gallery;
mod wall;

use egui::{Align2, Frame, RichText, Sense, Ui, Vec2};

use wall::Wall;

use super::intent::Intent;
use super::look::style;
use super::look::widgets::named;
use super::options::settings::Setting;
use super::panels::Context;
use crate::rule::Rule;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request};
use crate::view::draw::RampReader;
use crate::view::legend;
use crate::view::tones::{THINNEST_TONE, USUAL_RAMP};

const GAP: f32 = 12.0;

#[derive(Default)]
pub struct Cards {
    pub shows_gallery: bool,
    /// The scene whose story is on show.
    pub story: Option<Preset>,
    thumbnails: gallery::Pictures,
    pub wall: Option<Wall>,
    pub ramp: RampReader,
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
                self.gallery(
                    ui,
                    cx,
                    Vec2::new(room, board.height() - 130.0).max(Vec2::splat(140.0)),
                )
            })
            .bottom();
        }
        if cx.settings.legend {
            card(
                ui,
                "legend",
                Align2::RIGHT_TOP,
                egui::pos2(board.right() - GAP, below + GAP),
                |ui| self::legend(ui, cx, &self.ramp),
            );
        }
    }

    /// A bar above the board, so that it hides none of the scene.
    pub fn story_bar(&mut self, ui: &mut Ui, cx: &Context<'_>) {
        let is_shown = !self.shows_gallery && self.wall.is_none() && cx.status.comparison.is_none();
        let Some(preset) = self.story.filter(|_| is_shown) else { return };
        let frame = Frame::NONE.inner_margin(egui::Margin::symmetric(12, 6));
        egui::Panel::top("story").frame(frame).show(ui, |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            if title(ui, preset.title(), "Dismiss the story") {
                self.story = None;
            }
            let [what, to_try] = preset.story();
            ui.label(what);
            ui.colored_label(style::good(ui), to_try);
        });
    }

    fn gallery(&mut self, ui: &mut Ui, cx: &mut Context<'_>, room: Vec2) {
        ui.set_width(room.x);
        if title(ui, "Pick a scene", "Dismiss the gallery") {
            self.shows_gallery = false;
        }
        let scenes = egui::ScrollArea::vertical().min_scrolled_height(room.y).max_height(room.y);
        if let Some(preset) =
            scenes.show(ui, |ui| gallery::ui(ui, &mut self.thumbnails, &cx.settings.theme)).inner
        {
            cx.intents.push(Intent::Open(Request::new(Origin::Preset(preset))));
        }
        if let Some(preset) = self.story {
            style::hint(ui, format!("Below: {}", preset.story().join(" ")));
        }
    }
}

/// What the colours on show mean.
fn legend(ui: &mut Ui, cx: &mut Context<'_>, reader: &RampReader) {
    let Some(picture) = cx.status.pictures.first() else { return };
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 16.0;
    let ramp = reader.latest.unwrap_or((USUAL_RAMP, THINNEST_TONE));
    for (colour, meaning) in legend::entries(&cx.settings.theme, &picture.look, ramp, &picture.rule)
    {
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
    if legend::has_ramp(&picture.look, &picture.rule) {
        let mut is_fixed = cx.settings.ramp.is_some();
        ui.checkbox(&mut is_fixed, "Fix this range")
            .on_hover_text("Otherwise it follows the densities in view");
        cx.set(
            Setting::Ramp,
            &cx.settings.ramp,
            cx.settings.ramp.or(Some(ramp.0)).filter(|_| is_fixed),
        );
    }
}
