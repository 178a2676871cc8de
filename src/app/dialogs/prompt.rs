//! The ways in which a dialog is answered.

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditOutput;
use egui::{Key, Ui};

use crate::app::look::widgets::named;

/// If nothing has the focus, a field takes it with all its `text` selected, so typing replaces that.
fn take_free_focus(ui: &Ui, mut field: TextEditOutput, text: &str) {
    if ui.memory(|memory| memory.focused().is_none()) {
        field.response.request_focus();
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
        field.state.cursor.set_char_range(Some(all));
        field.state.store(ui.ctx(), field.response.id);
    }
}

pub fn search_field(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> egui::Response {
    let field = egui::TextEdit::singleline(text).hint_text(hint).desired_width(width).show(ui);
    let response = named(field.response.response.clone(), "Search");
    take_free_focus(ui, field, text);
    response
}

/// A line to type, under its label, with a button. Returns whether the line was submitted.
/// `complaint` says why it cannot be.
pub fn prompt(
    ui: &mut Ui,
    label: &str,
    text: &mut String,
    button: &str,
    complaint: Option<&str>,
) -> bool {
    let label = ui.label(label);
    let field = egui::TextEdit::singleline(text).desired_width(f32::INFINITY).show(ui);
    let response = field.response.response.clone().labelled_by(label.id);
    let entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    take_free_focus(ui, field, text);
    if let Some(complaint) = complaint.filter(|_| !text.is_empty()) {
        ui.colored_label(ui.visuals().error_fg_color, complaint);
    }
    ui.add_space(4.0);
    let clicked = ui.horizontal(|ui| {
        let clicked = ui.add_enabled(complaint.is_none(), egui::Button::new(button)).clicked();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        clicked
    });
    clicked.inner || entered
}

/// A row of buttons. Enter takes the first, which loses nothing.
pub fn answers<const N: usize>(ui: &mut Ui, labels: [&str; N]) -> [bool; N] {
    let buttons = ui.horizontal(|ui| labels.map(|label| ui.button(label))).inner;
    if ui.memory(|memory| memory.focused().is_none()) {
        buttons[0].request_focus();
    }
    buttons.map(|button| button.clicked())
}
