//! Which pictures the view needs, and how they are to be drawn.

use std::time::Instant;

use egui::Ui;

use super::pane::Pane;
use crate::app::options::settings::Settings;
use crate::app::tools::Target;
use crate::live::{Command, Status};
use crate::view::draw::Layer;
use crate::view::look::Look;

/// Blocks pictured beyond each side of the view, so that a pan seldom outruns its picture.
const MARGIN: u32 = 32;

#[derive(Default)]
pub struct Layers {
    /// What the board's thread was last asked to picture.
    look: Option<Look>,
    /// The generation on show, and since when.
    shown: Option<(u64, Instant)>,
}

impl Layers {
    /// A layer for each pane. Also asks for the pictures that the next ones will need.
    pub fn of(
        &mut self,
        ui: &Ui,
        panes: &[Pane],
        settings: &Settings,
        target: Target<'_>,
    ) -> Vec<Layer> {
        let Target { status, remote, tiled } = target;
        let camera = panes[0].camera;
        let pixels_per_point = ui.pixels_per_point();
        let most = ui.input(|input| input.max_texture_side) as u32;
        let blocks = camera.blocks(
            &status.world,
            panes[0].size(),
            pixels_per_point.into(),
            tiled,
            MARGIN,
            most,
        );
        let look = Look {
            blocks,
            colouring: settings.colouring,
            trails: settings.shows_trails(status.running),
            ramp: settings.ramp,
        };
        if self.look.replace(look) != Some(look) {
            remote.send(Command::Look(look));
        }

        let blend = self.blend(status, settings);
        if blend < 1.0 {
            ui.ctx().request_repaint();
        }
        let layer = |(side, pane): (usize, &Pane)| {
            let rect = pane.rect * pixels_per_point;
            Some(Layer {
                picture: status.pictures.get(side).or(status.overview.as_ref())?.clone(),
                skipped: status.skipped.get(side).filter(|it| it.look.blocks.level == 0).cloned(),
                overview: status.overview.clone(),
                world: status.world.clone(),
                camera,
                rectangle: [rect.left(), rect.top(), rect.width(), rect.height()],
                pixels_per_point,
                theme: settings.theme.clone(),
                tiled,
                grid: settings.grid,
                icons: settings.icons,
                blend,
                is_map: false,
            })
        };
        panes.iter().enumerate().filter_map(layer).collect()
    }

    /// How far cells have got from their last colour to their new one.
    fn blend(&mut self, status: &Status, settings: &Settings) -> f32 {
        const SLOW: f64 = 20.0;
        let Some(picture) =
            status.pictures.first().filter(|picture| picture.look.blocks.level == 0)
        else {
            return 1.0;
        };
        self.shown.take_if(|(generation, _)| *generation != picture.generation);
        let (_, since) = self.shown.get_or_insert((picture.generation, Instant::now()));
        let speed = if status.running { settings.speed } else { Some(8.0) };
        match speed.filter(|&speed| settings.smooth && status.seek.is_none() && speed <= SLOW) {
            Some(speed) => (since.elapsed().as_secs_f64() / (0.8 / speed).min(0.3)).min(1.0) as f32,
            None => 1.0,
        }
    }
}
