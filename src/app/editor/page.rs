//! The text itself, with the numbers of its lines.

use egui::{Align2, TextBuffer, TextEdit, TextStyle, Ui, Vec2};

use super::colours;
use super::reading::Slip;
use crate::app::look::widgets::named;

const GUTTER: i8 = 38;

/// Returns whether the text was changed. One that `is_fixed` can only be read and copied.
pub fn ui(
    ui: &mut Ui,
    text: &mut String,
    is_program: bool,
    is_fixed: bool,
    slip: Option<&Slip>,
) -> bool {
    let mut lay_out = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let text = text.as_str();
        let roles = if is_program { colours::of_program(text) } else { colours::of_table(text) };
        let at_fault = slip.and_then(|slip| {
            let mut lines = text.split_inclusive('\n');
            let start: usize = lines.by_ref().take(slip.line - 1).map(str::len).sum();
            Some(start..start + lines.next()?.len())
        });
        let mut job = colours::laid_out(ui, text, &roles, at_fault);
        job.wrap.max_width = width;
        ui.fonts_mut(|fonts| fonts.layout_job(job))
    };
    let room = ui.available_size();
    ui.painter().rect_filled(
        ui.available_rect_before_wrap(),
        4.0,
        ui.visuals().text_edit_bg_color(),
    );
    let scrolled =
        egui::ScrollArea::vertical().id_salt("source").auto_shrink(false).show(ui, |ui| {
            let mut fixed = if is_fixed { text.clone() } else { String::new() };
            let margin = egui::Margin { left: GUTTER, ..egui::Margin::same(6) };
            let shown = TextEdit::multiline(if is_fixed { &mut fixed } else { text })
                .id_salt("source")
                .code_editor()
                .frame(egui::Frame::NONE.inner_margin(margin))
                .min_size(room - Vec2::splat(2.0))
                .desired_width(f32::INFINITY)
                .layouter(&mut lay_out)
                .show(ui);
            for (line, rows) in
                (1..).zip(shown.galley.rows.split_inclusive(|row| row.ends_with_newline))
            {
                let row = &rows[0];
                let at = shown.galley_pos + row.pos.to_vec2() - Vec2::new(8.0, 0.0);
                if ui.clip_rect().expand(20.0).y_range().contains(at.y) {
                    let is_at_fault = slip.is_some_and(|slip| slip.line == line);
                    let ink = if is_at_fault {
                        ui.visuals().error_fg_color
                    } else {
                        ui.visuals().weak_text_color()
                    };
                    ui.painter().text(
                        at,
                        Align2::RIGHT_TOP,
                        line,
                        TextStyle::Monospace.resolve(ui.style()),
                        ink,
                    );
                }
            }
            named(shown.response.response, "Source of the rule").changed()
        });
    scrolled.inner && !is_fixed
}
