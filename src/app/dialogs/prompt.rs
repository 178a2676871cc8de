//! The two ways in which a dialog is answered.

use egui::{Key, Ui};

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
    let mut field = egui::TextEdit::singleline(text).desired_width(f32::INFINITY).show(ui);
    let response = field.response.response.clone().labelled_by(label.id);
    let entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
        let all = egui::text::CCursorRange::two(
            egui::text::CCursor::new(0),
            egui::text::CCursor::new(text.chars().count()),
        );
        field.state.cursor.set_char_range(Some(all));
        field.state.store(ui.ctx(), response.id);
    }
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
pub fn answers(ui: &mut Ui, labels: [&str; 3]) -> [bool; 3] {
    let buttons = ui.horizontal(|ui| labels.map(|label| ui.button(label))).inner;
    if ui.memory(|memory| memory.focused().is_none()) {
        buttons[0].request_focus();
    }
    buttons.map(|button| button.clicked())
}
