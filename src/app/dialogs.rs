//! Questions that cover the window until they are answered.

use std::path::PathBuf;

use egui::{Key, Ui};

use super::chooser::Purpose;
use super::panels::help;
use super::{App, Intent, style};
use crate::format::Format;
use crate::live::Command;

pub enum Dialog {
    /// What the user asked for, which would discard unsaved drawing.
    Unsaved(Box<Intent>),
    Recover,
    /// `exists` is set once the user has been told that the file is there.
    Path {
        purpose: Purpose,
        text: String,
        exists: bool,
    },
    Generation(String),
    Cell(String),
    Library,
    Help,
}

/// A line to type, under its label, with a button. Returns whether the line was submitted.
/// `complaint` says why it cannot be.
fn prompt(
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
fn answers(ui: &mut Ui, labels: [&str; 3]) -> [bool; 3] {
    let buttons = ui.horizontal(|ui| labels.map(|label| ui.button(label))).inner;
    if ui.memory(|memory| memory.focused().is_none()) {
        buttons[0].request_focus();
    }
    buttons.map(|button| button.clicked())
}

fn generation(text: &str, now: u64) -> Option<u64> {
    let digits: String = text.chars().filter(|c| !", _".contains(*c)).collect();
    match digits.split_at_checked(1)? {
        ("+", ahead) => now.checked_add(ahead.parse().ok()?),
        ("-", back) => now.checked_sub(back.parse().ok()?),
        _ => digits.parse().ok(),
    }
}

fn cell(text: &str) -> Option<[i64; 2]> {
    let numbers: Vec<i64> = text
        .split([',', ' ', '(', ')'])
        .filter(|part| !part.is_empty())
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    numbers.try_into().ok()
}

fn typed_path(text: &str) -> PathBuf {
    let home = text.strip_prefix("~/").zip(std::env::home_dir());
    home.map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}

impl App {
    pub(super) fn show_dialog(&mut self, ui: &Ui, intents: &mut Vec<Intent>) {
        let Some(dialog) = self.dialog.take() else { return };
        let frame = egui::Frame::popup(ui.style()).inner_margin(16.0).corner_radius(8.0);
        let id = ui.scope_id().with(std::mem::discriminant(&dialog));
        let shown = egui::Modal::new(id)
            .frame(frame)
            .show(ui.ctx(), |ui| self.dialog_contents(ui, dialog, intents));
        if shown.should_close() {
            self.document.after_saving = None;
        } else {
            self.dialog = shown.inner;
        }
    }

    /// Returns the dialog while it is still open.
    fn dialog_contents(
        &mut self,
        ui: &mut Ui,
        mut dialog: Dialog,
        intents: &mut Vec<Intent>,
    ) -> Option<Dialog> {
        ui.set_width(420.0);
        let answer = match &mut dialog {
            Dialog::Help => help::ui(ui).then_some(None),
            Dialog::Library => self.panels.library.ui(ui, &self.settings.theme).map(Some),
            Dialog::Unsaved(_) => {
                ui.heading("Save your drawing?");
                ui.label(format!("What you drew on {} has not been saved.", self.board_name()));
                ui.add_space(4.0);
                let [save, discard, cancel] = answers(ui, ["Save first", "Discard", "Cancel"]);
                return match dialog {
                    Dialog::Unsaved(next) if save || discard => {
                        intents.push(if save {
                            Intent::SaveThen(next)
                        } else {
                            Intent::Confirmed(next)
                        });
                        None
                    }
                    _ => (!cancel).then_some(dialog),
                };
            }
            Dialog::Recover => {
                ui.heading("Restore unsaved drawing?");
                ui.label("agar did not close properly last time, and kept a copy of the board.");
                ui.add_space(4.0);
                let [restore, discard, later] =
                    answers(ui, ["Restore", "Discard", "Ask next time"]);
                if discard {
                    self.recovery.discard_orphan();
                }
                (restore || discard || later).then(|| restore.then_some(Intent::Restore))
            }
            Dialog::Generation(text) => {
                ui.heading("Go to generation");
                let start = self.status.timeline.start;
                let parse = |text: &str| {
                    generation(text, self.status.generation).filter(|&wanted| wanted >= start)
                };
                let complaint = parse(text)
                    .is_none()
                    .then(|| format!("Expected a whole number from {start} up."));
                let submitted = prompt(
                    ui,
                    "A generation, or +n or -n from here",
                    text,
                    "Go",
                    complaint.as_deref(),
                );
                parse(text)
                    .filter(|_| submitted)
                    .map(|wanted| Some(Intent::Send(Command::GoTo(wanted))))
            }
            Dialog::Cell(text) => {
                ui.heading("Go to cell");
                let size = self.status.world.size;
                let parse = |text: &str| cell(text).filter(|&wanted| size.cell(wanted).is_some());
                let complaint = parse(text).is_none().then(|| {
                    format!("Expected x below {} and y below {}.", size.width, size.height)
                });
                let submitted =
                    prompt(ui, "x, y from the top left", text, "Go", complaint.as_deref());
                parse(text).filter(|_| submitted).map(|wanted| Some(Intent::Visit(wanted)))
            }
            Dialog::Path { purpose, text, exists } => {
                ui.heading(purpose.title());
                let before = text.clone();
                let fault = |text: &str| match *purpose {
                    Purpose::Save => {
                        Format::named_by(&typed_path(text)).err().map(|error| error.to_string())
                    }
                    _ => text.is_empty().then(String::new),
                };
                let submitted = prompt(
                    ui,
                    "Path",
                    text,
                    if *exists { "Replace" } else { "OK" },
                    fault(&before).as_deref(),
                );
                let (path, warned) = (typed_path(text), *exists && *text == before);
                *exists = (warned || submitted) && purpose.writes() && path.exists();
                if *exists {
                    style::hint(ui, "That file exists. Confirm once more to replace it.");
                }
                (submitted && fault(text).is_none() && (warned || !*exists))
                    .then_some(Some(Intent::Use(*purpose, path)))
            }
        };
        let Some(intent) = answer else { return Some(dialog) };
        intents.extend(intent);
        None
    }
}
