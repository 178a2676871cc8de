//! The source of a table or a program, beside the board. The board takes up each change that is sound.

mod colours;
mod page;
mod reading;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use egui::{RichText, Ui};
use reading::{Slip, read};

use super::action::Action;
use super::intent::Intent;
use super::look::style;
use super::look::widgets::{complaint, named};
use super::panels::Context;
use crate::error::shown;
use crate::rule::{Origin, Program, Rule};

/// The typing must have paused this long, so that the board is spared half of a number.
const PAUSE: Duration = Duration::from_millis(250);

/// A longer text would take too long to lay out at each key.
const MOST_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Editor {
    pub is_shown: bool,
    /// The board's rule, as last seen.
    seen: Option<Rule>,
    text: String,
    /// Where saving puts it.
    file: Option<PathBuf>,
    /// The sources that have been typed, whether or not the board has them yet.
    typed: HashSet<String>,
    /// Those of them that no file has.
    unsaved: HashSet<String>,
    /// When the text last changed, unless that change has been read.
    changed_at: Option<Instant>,
    reading: Option<Receiver<Result<Rule, Slip>>>,
    slip: Option<Slip>,
    /// Whether the text has changed since it was loaded or saved.
    is_changed: bool,
    /// The last source that the text gave, and whether it must be loaded from the board again.
    gave: Option<String>,
    is_stale: bool,
}

impl Editor {
    /// Takes the source of the board's `rule`, if that has changed and not by being typed here.
    pub fn follow(&mut self, rule: &Rule) {
        let old = self.seen.replace(rule.clone());
        let [old, new] =
            [old.as_ref(), Some(rule)].map(|it| it.and_then(Rule::source).map(|(text, _)| text));
        if old == new || new.is_some() && new == self.gave.as_deref() {
            return;
        }
        let is_typed = new.is_some_and(|text| self.typed.contains(text));
        if !is_typed {
            self.file = None;
        }
        self.is_changed = new.is_some_and(|text| self.unsaved.contains(text));
        (self.changed_at, self.reading, self.slip, self.gave, self.is_stale) =
            (None, None, None, None, true);
    }

    /// A table's file is read only when the text is wanted, as it may be large.
    fn load(&mut self) {
        if let Some(rule) = self.seen.as_ref().filter(|_| std::mem::take(&mut self.is_stale)) {
            let (text, file) = reading::text_of(rule);
            (self.text, self.file) = (text, file.or(self.file.take()));
        }
    }

    /// Whether something has been typed that no file has.
    pub fn is_unsaved(&self) -> bool {
        self.is_changed
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// A name for its file.
    pub fn suggestion(&self) -> PathBuf {
        let name = match self.seen.as_ref() {
            Some(Rule::Program(program)) => {
                format!("{}.wgsl", crate::rule::origin::name_after(Some(program.name().as_ref())))
            }
            Some(rule) => format!("{rule}.rule"),
            None => "Untitled.wgsl".into(),
        };
        self.file.clone().unwrap_or(name.into())
    }

    pub fn text(&mut self) -> &str {
        self.load();
        &self.text
    }

    pub fn note_saved(&mut self, path: PathBuf, text: &str) {
        self.file = Some(path);
        if text == self.text {
            self.is_changed = false;
            self.gave.iter().for_each(|source| _ = self.unsaved.remove(source));
        }
    }

    pub fn discard(&mut self) {
        self.is_changed = false;
    }

    /// Reads the text once the typing has paused, and gives the rule when that is done and sound.
    pub fn work(&mut self, context: &egui::Context) -> Option<Rule> {
        if let Some(wait) = self.changed_at.and_then(|at| PAUSE.checked_sub(at.elapsed())) {
            context.request_repaint_after(wait);
        } else if let Some((_, earlier)) = self.changed_at.take().zip(self.seen.clone()) {
            let ((sender, receiver), text, context) =
                (mpsc::channel(), self.text.clone(), context.clone());
            self.reading = Some(receiver);
            std::thread::spawn(move || {
                // Nobody listens once more has been typed.
                let _ = sender.send(read(&text, &earlier));
                context.request_repaint();
            });
        }
        let outcome = match self.reading.as_ref()?.try_recv() {
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(Slip::at_the_top("the rule could not be read")),
            Ok(outcome) => outcome,
        };
        (self.reading, self.slip) = (None, outcome.as_ref().err().cloned());
        let rule = outcome.ok()?;
        let source: String = rule.source()?.0.into();
        self.typed.insert(source.clone());
        self.unsaved.extend(self.is_changed.then(|| source.clone()));
        self.gave = Some(source);
        // A slider may have moved meanwhile.
        Some(match (rule, &self.seen) {
            (Rule::Program(new), Some(Rule::Program(old))) => Rule::Program(new.succeeding(old)),
            (rule, _) => rule,
        })
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        self.load();
        let rule = &cx.status.world.rule;
        let (is_program, origin) =
            (Program::of(rule).is_some(), rule.source().map(|(_, origin)| origin));
        self.title(ui, cx);
        if origin.is_none() {
            style::hint(ui, format!("{rule} is spelt by its text under Rule, and has no source."));
            cx.button(ui, Action::NewRule);
            return;
        }
        if self.text.len() > MOST_BYTES {
            style::hint(
                ui,
                "This table is too long to edit here. Its file is read again whenever it is saved.",
            );
            return;
        }
        let frame = egui::Frame::NONE.inner_margin(egui::Margin { top: 6, ..Default::default() });
        egui::Panel::bottom("slip").frame(frame).exact_size(58.0).show(ui, |ui| match &self.slip {
            Some(slip) => complaint(ui, slip.to_string()),
            None if is_program => {
                let given = "cell(dx, dy)   neighbours(state)   parity()\nchance(p, draw)   random_bits(count, draw)";
                ui.label(RichText::new(given).monospace().size(11.0).weak());
            }
            None => style::hint(ui, "The first line that matches a cell and its neighbours gives its next state."),
        });
        let is_fixed = origin == Some(&Origin::Notation);
        if page::ui(ui, &mut self.text, is_program, is_fixed, self.slip.as_ref()) {
            (self.changed_at, self.reading, self.is_changed) = (Some(Instant::now()), None, true);
            ui.ctx().request_repaint_after(PAUSE);
        }
    }

    fn title(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let name = shown(self.suggestion().file_name().unwrap_or_default().as_ref());
        let has_source = cx.status.world.rule.source().is_some();
        let title = match (has_source, self.is_changed) {
            (false, _) => "Rule editor".into(),
            (true, false) => name,
            (true, true) => format!("{name} (not saved)"),
        };
        egui::Sides::new().shrink_left().truncate().show(
            ui,
            |ui| ui.label(RichText::new(title).size(15.0)),
            |ui| {
                if named(ui.button("×"), "Close the rule editor").clicked() {
                    cx.intents.push(Intent::Do(Action::EditRule));
                }
                cx.control(ui, Action::SaveRuleAs, egui::Button::new("Save as…"));
                cx.control(ui, Action::SaveRule, egui::Button::new("Save"));
            },
        );
    }
}
