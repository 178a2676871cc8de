//! The numbers on groups.

use egui::{Align2, Color32, FontId, Painter};

use super::pane::Pane;
use crate::view::picture::Picture;
use crate::view::theme::Theme;

/// Writes each group's number on it, where that fits.
pub fn number_groups(
    painter: &Painter,
    pane: &Pane,
    picture: &Picture,
    theme: &Theme,
    tiled: bool,
) {
    const SMALLEST: f32 = 9.0;
    let blocks = picture.look.blocks;
    let block = f64::from(blocks.level).exp2();
    let palette = theme.palette(&picture.look, &picture.rule);
    for label in &picture.labels {
        let text = label.group.to_string();
        let room = (f64::from(label.room) * block * pane.camera.scale) as f32;
        let size = (0.85 * room / (0.55 * text.len() as f32).max(1.0)).min(16.0).floor();
        if size < SMALLEST {
            continue;
        }
        let mut place = picture.place_of(label);
        if tiled {
            place = place.nearest_copy(pane.camera.centre, picture.topology);
        }
        let [x, y] = label.sample;
        let under = palette[usize::from(picture.samples[(y * blocks.size.width + x) as usize][0])];
        let is_light = under[..3].iter().map(|&channel| u32::from(channel)).sum::<u32>() > 400;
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
