//! A script's question, and its failure.

use std::sync::mpsc::Sender;

use egui::{RichText, ScrollArea, Ui};

use super::prompt::{answers, prompt};
use crate::app::intent::Intent;
use crate::error::printable;

/// If the dialog is closed with no answer, the reply is dropped.
pub struct ScriptQuestion {
    pub title: String,
    pub prompt: String,
    /// What the user types, if that is asked for.
    pub text: Option<String>,
    pub buttons: Vec<String>,
    /// Takes the place of the button that was pressed, and the text.
    pub reply: Sender<(usize, Option<String>)>,
}

/// A script's lines, as far as they are worth laying out.
fn lines(text: &str) -> String {
    const MOST_LINES: usize = 200;
    let all: Vec<&str> = text.trim().lines().collect();
    let last = all[all.len().saturating_sub(MOST_LINES)..].iter();
    Vec::from_iter(last.map(|line: &&str| printable(&format!("{line:.500}")))).join("\n")
}

fn scrolled(ui: &mut Ui, text: RichText) {
    let height = (ui.ctx().content_rect().height() - 200.0).max(80.0);
    ScrollArea::vertical().max_height(height).stick_to_bottom(true).show(ui, |ui| ui.label(text));
    ui.add_space(4.0);
}

impl ScriptQuestion {
    pub fn ui(&mut self, ui: &mut Ui) {
        ui.heading(lines(&self.title));
        let pressed = match &mut self.text {
            Some(text) => prompt(ui, &lines(&self.prompt), text, "OK", None).then_some(0),
            None => {
                scrolled(ui, lines(&self.prompt).into());
                let row = |ui: &mut Ui| {
                    Vec::from_iter(self.buttons.iter().map(|it| ui.button(lines(it))))
                };
                let buttons = ui.horizontal(row).inner;
                if let Some(first) =
                    buttons.first().filter(|_| ui.memory(|it| it.focused().is_none()))
                {
                    first.request_focus();
                }
                buttons.iter().position(egui::Response::clicked)
            }
        };
        if let Some(button) = pressed {
            // The script may have ended meanwhile.
            let _ = self.reply.send((button, self.text.take()));
            ui.close();
        }
    }
}

pub fn failure(ui: &mut Ui, name: &str, text: &str) -> Option<Intent> {
    ui.set_width((ui.ctx().content_rect().width() - 80.0).clamp(300.0, 720.0));
    ui.heading(format!("{name} failed"));
    scrolled(ui, RichText::new(lines(text)).monospace());
    let [close, copy] = answers(ui, ["Close", "Copy and close"]);
    if close {
        ui.close();
    }
    copy.then(|| Intent::CopyText(text.into()))
}
