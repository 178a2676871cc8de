//! Questions that cover the window until they are answered.

mod commands;
mod go_to;
mod help;
mod library;
mod marks;
mod notes;
mod path;
mod prompt;
mod script;
mod share;
mod which_board;

use commands::CommandSearch;
use egui::Ui;
use library::Library;
pub use marks::{MarksPrompt, Unread};
pub use notes::NotesForm;
use path::PathPrompt;
use prompt::answers;
pub use script::ScriptQuestion;
use share::ShareForm;

use super::action::Action;
use super::chooser::Question;
use super::dilemma::Dilemma;
use super::intent::Intent;
use crate::live::{Command, Status};
use crate::universe::edit::Edit;
use crate::view::theme::Theme;

pub enum Dialog {
    /// What the user asked for, which would discard unsaved drawing.
    Unsaved(Box<Intent>),
    /// The user is quitting, and has typed a rule that no file has.
    UnsavedRule,
    WhichBoard(Dilemma),
    Recover,
    Path(Box<PathPrompt>),
    /// The names of some files that an export would replace.
    Replace(String),
    Notes(Box<NotesForm>),
    Commands(CommandSearch),
    Share,
    Marks(Box<MarksPrompt>),
    Generation(String),
    Cell(String),
    Script(Box<ScriptQuestion>),
    /// A script has failed. `text` is its traceback, or whatever else tells why.
    ScriptFailure {
        name: String,
        text: String,
    },
    Library,
    Help,
}

impl Dialog {
    pub fn path(question: &Question) -> Self {
        Self::Path(Box::new(PathPrompt::new(question)))
    }
}

#[derive(Default)]
pub struct Dialogs {
    open: Option<Dialog>,
    /// Kept here, so that its search lasts from one opening to the next.
    library: Library,
    pub share: ShareForm,
    /// Set once the system's file dialog has failed to appear.
    pub typed_paths_only: bool,
}

impl Dialogs {
    pub fn open(&mut self, dialog: Dialog) {
        self.open = Some(dialog);
    }

    pub fn close_script_question(&mut self) {
        self.open.take_if(|dialog: &mut Dialog| matches!(dialog, Dialog::Script(_)));
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Shows the dialog that is open, and returns the answer to it once there is one.
    pub fn ui(
        &mut self,
        ui: &Ui,
        status: &Status,
        theme: &Theme,
        board_name: &str,
    ) -> Option<Intent> {
        let mut dialog = self.open.take()?;
        let frame = egui::Frame::popup(ui.style()).inner_margin(16.0).corner_radius(8.0);
        let modal = egui::Modal::new(ui.scope_id().with(std::mem::discriminant(&dialog)));
        let mut keeps_drawing = None;
        let shown = modal.frame(frame).show(ui.ctx(), |ui: &mut Ui| {
            ui.set_width(420.0);
            match &mut dialog {
                Dialog::Unsaved(_) => {
                    keeps_drawing = ask_to_save(ui, board_name);
                    None
                }
                Dialog::WhichBoard(dilemma) => which_board::ui(ui, dilemma),
                Dialog::UnsavedRule => ask_to_save_the_rule(ui),
                Dialog::Recover => ask_to_restore(ui),
                Dialog::Path(prompt) => prompt.ui(ui, theme),
                Dialog::Replace(names) => ask_to_replace(ui, names),
                Dialog::Notes(form) => form.ui(ui).map(Edit::Notes).map(Intent::edit),
                Dialog::Commands(search) => search.ui(ui).map(Intent::Do),
                Dialog::Share => self.share.ui(ui),
                Dialog::Marks(prompt) => prompt.ui(ui),
                Dialog::Generation(text) => {
                    go_to::generation(ui, text, status).map(Command::GoTo).map(Intent::Send)
                }
                Dialog::Cell(text) => go_to::cell(ui, text, status).map(Intent::Visit),
                Dialog::Script(question) => {
                    question.ui(ui);
                    None
                }
                Dialog::ScriptFailure { name, text } => script::failure(ui, name, text),
                Dialog::Library => self.library.ui(ui, theme),
                Dialog::Help => {
                    help::ui(ui);
                    None
                }
            }
        });
        if shown.should_close() {
            return Some(Intent::CallOffSaving);
        }
        match (dialog, keeps_drawing) {
            (Dialog::Unsaved(next), Some(true)) => Some(Intent::SaveThen(next)),
            (Dialog::Unsaved(next), Some(false)) => Some(Intent::Confirmed(next)),
            (dialog, _) => {
                self.open = shown.inner.is_none().then_some(dialog);
                shown.inner
            }
        }
    }
}

/// Asks whether to keep some work. `labels` are the answers that keep it, discard it and close the
/// dialog. Returns `None` until one of the first two is chosen.
fn ask_to_keep(ui: &mut Ui, heading: &str, text: &str, labels: [&str; 3]) -> Option<bool> {
    ui.heading(heading);
    ui.label(text);
    ui.add_space(4.0);
    let [keep, discard, close] = answers(ui, labels);
    if close {
        ui.close();
    }
    (keep || discard).then_some(keep)
}

/// Returns whether the drawing is to be saved first, once the user has chosen to carry on.
fn ask_to_save(ui: &mut Ui, board_name: &str) -> Option<bool> {
    let text = format!("What you drew on {board_name} has not been saved.");
    ask_to_keep(ui, "Save your drawing?", &text, ["Save first", "Discard", "Cancel"])
}

fn ask_to_save_the_rule(ui: &mut Ui) -> Option<Intent> {
    let text = "What you typed in the rule editor has not been saved.";
    let labels = ["Save the rule", "Discard and quit", "Cancel"];
    let saves = ask_to_keep(ui, "Save your rule?", text, labels)?;
    Some(if saves { Intent::Do(Action::SaveRule) } else { Intent::DiscardRuleAndQuit })
}

fn ask_to_restore(ui: &mut Ui) -> Option<Intent> {
    let text = "agar did not close properly last time, and kept a copy of the board.";
    let labels = ["Restore", "Discard", "Ask next time"];
    let restores = ask_to_keep(ui, "Restore unsaved drawing?", text, labels)?;
    Some(if restores { Intent::RestoreOrphan } else { Intent::DiscardOrphan })
}

fn ask_to_replace(ui: &mut Ui, names: &str) -> Option<Intent> {
    ui.heading("Replace earlier files?");
    ui.label(format!("The export would replace {names}."));
    ui.add_space(4.0);
    let [cancel, replace] = answers(ui, ["Cancel", "Replace"]);
    if cancel {
        ui.close();
    }
    replace.then_some(Intent::ExportOverFiles)
}
