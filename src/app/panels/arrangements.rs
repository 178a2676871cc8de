//! The isotropic arrangements of one count of neighbours, as small pictures that switch.

use egui::{Align2, Button, FontId, Ui, Vec2};

use crate::app::look::style;
use crate::app::look::widgets::named;
use crate::rule::{CENTRE, Transition, isotropic};

/// Returns the table, with any arrangement that was clicked on switched.
pub fn ui(ui: &mut Ui, mut transition: Transition, alive: bool, count: u32) -> Transition {
    let classes = isotropic::classes(transition.neighbourhood(), count);
    if classes.is_empty() {
        return transition;
    }
    let (label, centre) = if alive { ("Survival", CENTRE) } else { ("Birth", 0) };
    style::hint(ui, format!("{label} with {count}, by arrangement, turned or mirrored in any way"));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(3.0);
        for class in classes {
            let blocks: Vec<u16> = class.blocks.iter().map(|block| block | centre).collect();
            let is_on = blocks.iter().all(|&block| transition.next(block));
            let name = format!("{count}{}", class.letter);
            let button = ui.add_sized([38.0, 50.0], Button::new("").selected(is_on));
            picture(ui, button.rect.center_top() + Vec2::new(0.0, 18.0), transition, blocks[0]);
            let at = button.rect.center_bottom() - Vec2::new(0.0, 2.0);
            ui.painter().text(
                at,
                Align2::CENTER_BOTTOM,
                &name,
                FontId::proportional(12.0),
                ui.visuals().strong_text_color(),
            );
            if named(button, &format!("{label} with {name}")).clicked() {
                transition = transition.with_blocks(&blocks, !is_on);
            }
        }
    });
    transition
}

fn picture(ui: &Ui, middle: egui::Pos2, transition: Transition, block: u16) {
    const PITCH: f32 = 9.5;
    let lattice = transition.neighbourhood().lattice();
    for &[dx, dy] in lattice.neighbours().iter().chain(&[[0, 0]]) {
        let [x, y] = lattice.to_plane([dx.into(), dy.into()]);
        let at = middle + PITCH * Vec2::new(x as f32, y as f32);
        let colour = match (block >> (4 - dx - 3 * dy) & 1 == 1, [dx, dy] == [0, 0]) {
            (true, true) => style::good(ui),
            (true, false) => ui.visuals().strong_text_color(),
            (false, _) => ui.visuals().extreme_bg_color,
        };
        let rounding = if lattice == crate::rule::Lattice::Hex { PITCH / 2.0 } else { 1.0 };
        ui.painter().rect_filled(
            egui::Rect::from_center_size(at, Vec2::splat(PITCH - 1.0)),
            rounding,
            colour,
        );
    }
}
