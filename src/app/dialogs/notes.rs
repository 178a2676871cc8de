//! A pattern's name, author and comments, to read and to change.

use egui::{TextEdit, Ui};

use super::prompt::answers;
use crate::app::look::widgets::{field, named};
use crate::error::printable;
use crate::space::Notes;

pub struct NotesForm {
    /// As the board has them, and as they were first put in the fields.
    own: (Notes, [String; 3]),
    /// The name, the author and the comments.
    texts: [String; 3],
}

impl NotesForm {
    pub fn new(notes: &Notes) -> Self {
        let [name, author] =
            [&notes.name, &notes.author].map(|text| printable(text.as_deref().unwrap_or_default()));
        let comments: Vec<String> = notes.comments.iter().map(|line| printable(line)).collect();
        let texts = [name, author, comments.join("\n")];
        Self { own: (notes.clone(), texts.clone()), texts }
    }

    /// A field that was left alone keeps its text exactly, with any marks that it cannot show.
    fn notes(&self) -> Notes {
        let mut notes = self.own.0.clone();
        let changed =
            |index: usize| Some(&self.texts[index]).filter(|text| **text != self.own.1[index]);
        let line = |text: &String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        notes.name = changed(0).map_or(notes.name, line);
        notes.author = changed(1).map_or(notes.author, line);
        if let Some(text) = changed(2) {
            notes.comments = text.trim_end().lines().map(String::from).collect();
        }
        notes
    }

    /// Returns the notes, once they are to be kept.
    pub fn ui(&mut self, ui: &mut Ui) -> Option<Notes> {
        let window = ui.ctx().content_rect().size();
        ui.set_width(660_f32.min(window.x - 60.0));
        ui.heading("About this pattern");
        let [name, author, comments] = &mut self.texts;
        for (label, text) in [("Name", name), ("Author", author)] {
            field(ui, label, |ui| ui.add(TextEdit::singleline(text).desired_width(f32::INFINITY)));
        }
        egui::ScrollArea::vertical().max_height((window.y - 300.0).max(60.0)).show(ui, |ui| {
            // Comments often hold diagrams.
            let text = TextEdit::multiline(comments)
                .font(egui::TextStyle::Monospace)
                .hint_text("Comments");
            named(ui.add(text.desired_width(f32::INFINITY).desired_rows(10)), "Comments");
        });
        let [keep, cancel] = answers(ui, ["OK", "Cancel"]);
        if cancel {
            ui.close();
        }
        keep.then(|| self.notes())
    }
}
