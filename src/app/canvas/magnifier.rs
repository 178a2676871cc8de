//! True cells under the pointer, at any scale, for as long as a key is held.

use egui::{Color32, Key, Pos2, Stroke, StrokeKind, Ui, Vec2};

use super::pane::Pane;
use crate::app::tools::Target;
use crate::live::Command;
use crate::space::Lens;
use crate::view::camera::{Camera, LARGEST_SCALE};
use crate::view::draw::Layer;
use crate::view::look::Look;
use crate::view::place::Place;

const SIDE: f32 = 260.0;
const LEAST_SCALE: f64 = 5.0;
/// Cells pictured beyond each side.
const MARGIN: u32 = 16;

#[derive(Default)]
pub struct Magnifier {
    /// What the board's thread was last asked to picture.
    asked: Option<(Look, Lens)>,
}

impl Magnifier {
    pub fn is_held(ui: &Ui) -> bool {
        !ui.ctx().text_edit_focused()
            && ui.input(|input| input.key_down(Key::Z) && input.modifiers.is_none())
    }

    pub fn put_away(&mut self, target: Target<'_>) {
        if self.asked.take().is_some() {
            target.remote.send(Command::Magnify(None));
        }
    }

    /// What to draw over the `board`'s own layer, with the pointer at `position`.
    pub fn ui(
        &mut self,
        ui: &Ui,
        pane: &Pane,
        position: Pos2,
        board: &Layer,
        target: Target<'_>,
    ) -> Option<Layer> {
        let (status, topology) = (target.status, target.status.world.topology);
        let under = pane.camera.place_at(pane.offset(position), pane.lattice);
        let under =
            if target.tiled { under.wrapped(topology) } else { under.clamped(topology.rect()) };
        let cell = status.lens.cell(under.anchor());
        let lens = if status.lens.is_plain() { Lens::default() } else { Lens::towards(&cell, 0) };
        let centre = Place::corner_of(lens.point(&cell)).moved(under.fraction());
        let closer = if status.lens.scale == 0 { 4.0 * pane.camera.scale } else { 0.0 };
        let mut camera = Camera { centre, scale: closer.clamp(LEAST_SCALE, 2.0 * LARGEST_SCALE) };
        let blocks = camera.blocks(&status.world, [SIDE.into(); 2], 1.0, target.tiled, MARGIN, 512);
        let wanted = Some((Look { blocks, ..board.picture.look }, lens));
        if self.asked != wanted {
            self.asked = wanted.clone();
            target.remote.send(Command::Magnify(wanted));
        }

        let (picture, its_lens) = status.magnified.as_ref()?;
        // From afar the pointer outruns the pictures, and the last one is better than none.
        if self.asked != Some((picture.look, its_lens.clone()))
            && !picture.look.blocks.cells().contains(centre.anchor())
        {
            camera.centre = Place::middle_of(picture.look.blocks.cells());
        }
        let rect = egui::Rect::from_center_size(position, Vec2::splat(SIDE));
        let seen = rect.intersect(pane.rect);
        ui.painter_at(pane.rect).rect_stroke(
            seen,
            0.0,
            Stroke::new(2.0, Color32::from_gray(200)),
            StrokeKind::Inside,
        );
        let off_centre = seen.center() - rect.center();
        let camera = camera.panned([off_centre.x, off_centre.y].map(f64::from), pane.lattice);
        let pixels = seen * ui.pixels_per_point();
        let rectangle = [pixels.left(), pixels.top(), pixels.width(), pixels.height()];
        Some(Layer {
            picture: picture.clone(),
            skipped: None,
            overview: None,
            camera,
            rectangle,
            blend: 1.0,
            ..board.clone()
        })
    }
}
