//! The scenes as a row of pictures, each one click away.

use std::time::{Duration, Instant};

use clap::ValueEnum;
use egui::{Align2, Button, Rect, Ui, Vec2};

use crate::app::files::opening::scene_theme;
use crate::app::look::widgets::named;
use crate::app::thumbnails::Thumbnails;
use crate::engine::Backend;
use crate::error::Result;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request};
use crate::space::{Board, Size};
use crate::universe::Universe;
use crate::view::theme::Theme;

const PICTURE: Vec2 = Vec2::new(120.0, 76.0);

/// These are lessons in a rule rather than sights, and are only in the menu.
const LEFT_OUT: [Preset; 3] = [Preset::Sample, Preset::EntropyBlinker, Preset::EntropyGlider];

/// The thumbnails of the scenes with the usual theme, and of those with a theme of their own.
pub type Pictures = [Thumbnails<Preset>; 2];

/// A small version of a scene, when it has got going.
fn preview(preset: Preset) -> Result<Board> {
    const PATIENCE: Duration = Duration::from_secs(1);
    let usual = Request { seed: 1, ..Request::new(Origin::Preset(preset)) };
    let sized =
        |width: u32, height: u32| Request { size: Some(Size::new(width, height)), ..usual.clone() };
    let (request, mut generations): (Request, u64) = match preset {
        Preset::Soup => (sized(56, 36), 60),
        Preset::Bacteria => (sized(72, 72), 14),
        Preset::Entropy => (sized(112, 72), 32),
        Preset::EntropyDivorce => (sized(56, 36), 80),
        Preset::Sandpile => (Request { grains: Some(7000), ..sized(70, 70) }, 9000),
        Preset::SandpileIdentity => (sized(70, 70), 9000),
        Preset::LangtonsAnt => (usual, 11_000),
        Preset::Bugs => (sized(168, 108), 60),
        Preset::Sierpinski => (usual, 63),
        Preset::Crystal => (usual, 27),
        Preset::ForestFire => (sized(120, 76), 400),
        Preset::Ising | Preset::AsyncLife => (sized(120, 76), 100),
        Preset::RockPaperScissors | Preset::Cyclic => (sized(120, 76), 300),
        Preset::TwoSpecies | Preset::FourSpecies => (sized(60, 38), 20),
        Preset::FallingSand => (sized(120, 76), 1200),
        Preset::HungryBacteria => (sized(72, 72), 24),
        _ => (usual, 1000),
    };
    let mut universe =
        Universe::for_run(&Backend::cpu(Default::default()), &request.board()?.0, generations)?;
    let started = Instant::now();
    while generations > 0 && started.elapsed() < PATIENCE {
        generations -= universe.advance(generations, PATIENCE)?;
    }
    universe.board()
}

/// Returns the scene that was clicked on.
pub fn ui(ui: &mut Ui, thumbnails: &mut Pictures, theme: &Theme) -> Option<Preset> {
    let mut chosen: Option<Preset> = None;
    ui.horizontal_wrapped(|ui| {
        for &preset in Preset::value_variants().iter().filter(|preset| !LEFT_OUT.contains(preset)) {
            let card = ui.add_sized(PICTURE + Vec2::new(8.0, 28.0), Button::new(""));
            let picture = Rect::from_min_size(card.rect.min + Vec2::splat(4.0), PICTURE);
            let has_own = usize::from(scene_theme(preset, &Theme::default()) != Theme::default());
            thumbnails[has_own].paint(ui, picture, &preset, &scene_theme(preset, theme), preview);
            let (at, font) =
                (card.rect.center_bottom() - Vec2::new(0.0, 5.0), egui::FontId::proportional(12.0));
            ui.painter().text(
                at,
                Align2::CENTER_BOTTOM,
                preset.title(),
                font,
                ui.visuals().text_color(),
            );
            if named(card, &format!("Open {}", preset.title()))
                .on_hover_text(preset.story()[0])
                .clicked()
            {
                chosen = Some(preset);
            }
        }
    });
    chosen
}
