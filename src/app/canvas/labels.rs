//! The numbers on groups.

use egui::{Align2, Color32, FontId, Painter};

use super::pane::Pane;
use crate::app::tools::Target;
use crate::view::labels::Label;
use crate::view::theme::Theme;

/// Writes each group's number on it, where that fits.
pub fn number_groups(
    painter: &Painter,
    pane: &Pane,
    labels: &[Label],
    theme: &Theme,
    target: Target<'_>,
) {
    const SMALLEST: f32 = 9.0;
    for label in labels {
        let text = label.group.to_string();
        let room = (label.room * pane.camera.scale) as f32;
        let size = (0.85 * room / (0.55 * text.len() as f32).max(1.0)).min(16.0).floor();
        if size < SMALLEST {
            continue;
        }
        let mut place = label.place;
        if target.tiled {
            place = place.nearest_copy(pane.camera.centre, target.status.world.topology);
        }
        // A live group stands out from the ground, and a dead one is near to it.
        let is_light = label.is_alive != theme.is_light();
        let ink =
            if is_light { Color32::from_black_alpha(210) } else { Color32::from_white_alpha(200) };
        painter.text(
            pane.position(place),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(size),
            ink,
        );
    }
}
