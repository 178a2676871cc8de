//! Asks which marks of a grid are alive, where the file leaves that in doubt.

use egui::{Button, RichText, Ui};

use crate::app::intent::Intent;
use crate::error::{Error, Result, printable};
use crate::format::Alive;
use crate::scene::request::Request;

/// What to read again once the marks are chosen.
pub enum Unread {
    Board(Box<Request>),
    /// The clipboard's text.
    Paste(String),
}

pub struct MarksPrompt {
    unread: Unread,
    /// Each with whether it is chosen.
    marks: Vec<(String, bool)>,
}

impl MarksPrompt {
    /// The question that `error` raises, or else `error` itself.
    pub fn new(error: Error, unread: Unread) -> Result<Self> {
        let Error::Marks { marks, .. } = error else { return Err(error) };
        // One mark is in doubt only against blanks.
        let is_alone = marks.len() == 1;
        Ok(Self { unread, marks: marks.into_iter().map(|mark| (mark, is_alone)).collect() })
    }

    pub fn ui(&mut self, ui: &mut Ui) -> Option<Intent> {
        ui.heading("Which marks are alive?");
        ui.label(
            "This grid can be read in more than one way. Blanks and all other marks are dead.",
        );
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            for (mark, is_chosen) in &mut self.marks {
                let label: String = printable(mark).chars().take(20).collect();
                ui.checkbox(is_chosen, RichText::new(label).monospace().size(18.0));
                ui.add_space(8.0);
            }
        });
        ui.add_space(4.0);
        let chosen = self.marks.iter().filter(|(_, is_chosen)| *is_chosen);
        let alive = Alive(chosen.map(|(mark, _)| mark.clone()).collect());
        let buttons = ui.horizontal(|ui| {
            [ui.add_enabled(!alive.0.is_empty(), Button::new("Load")), ui.button("Cancel")]
        });
        let [load, cancel] = buttons.inner.map(|button| button.clicked());
        if cancel {
            ui.close();
        }
        let is_entered = !alive.0.is_empty() && ui.input(|it| it.key_pressed(egui::Key::Enter));
        (load || is_entered && !cancel).then(|| match &self.unread {
            // Any question about unsaved drawing has been answered already.
            Unread::Board(request) => {
                let request = Request { alive: Some(alive), ..Request::clone(request) };
                Intent::Confirmed(Box::new(Intent::Open(request)))
            }
            Unread::Paste(text) => Intent::PasteGrid(text.clone(), alive),
        })
    }
}
