//! Messages over the board. An error stays until it is dismissed, and the rest fade.

use std::time::{Duration, Instant};

use egui::{Align2, Frame, Margin, RichText, Ui, Vec2};

use super::advice;
use super::look::style;
use crate::error::Error;

const LIFETIME: Duration = Duration::from_secs(7);

struct Notice {
    text: String,
    is_error: bool,
    since: Instant,
}

pub struct Notices {
    context: egui::Context,
    shown: Vec<Notice>,
}

impl Notices {
    pub fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), shown: Vec::new() }
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        let text = advice::for_window(&text.into());
        tracing::info!("{text}");
        self.add(text, false);
    }

    pub fn tell_each(&mut self, texts: Vec<String>) {
        for text in texts {
            self.tell(text);
        }
    }

    pub fn error(&mut self, text: impl Into<String>) {
        let text = advice::for_window(&text.into());
        // A fault that recurs in every frame must not itself ask for the next one.
        if !self.shown.iter().any(|notice: &Notice| notice.is_error && notice.text == text) {
            tracing::error!("{text}");
            self.add(text, true);
        }
    }

    /// Says why something was not done. A request that made no sense needs no dismissing.
    pub fn refuse(&mut self, error: &Error) {
        match error {
            Error::Usage(text) => self.tell(text),
            _ => self.error(error.to_string()),
        }
    }

    /// Drops the errors that were about the board before this one. A bug is about agar itself.
    pub fn forget_errors(&mut self) {
        self.shown
            .retain(|notice: &Notice| !notice.is_error || notice.text.contains("a bug in agar"));
    }

    fn add(&mut self, text: String, is_error: bool) {
        const MOST_NOTICES: usize = 4;
        self.shown.retain(|notice: &Notice| notice.text != text);
        self.shown.push(Notice { text, is_error, since: Instant::now() });
        self.shown.drain(..self.shown.len().saturating_sub(MOST_NOTICES));
        self.context.request_repaint();
    }

    #[cfg(test)]
    pub fn texts(&self) -> Vec<String> {
        self.shown.iter().map(|notice: &Notice| notice.text.clone()).collect()
    }

    /// Drops those that have had their time, and says how long the next one has left.
    pub fn fade(&mut self) -> Option<Duration> {
        self.shown.retain(|notice: &Notice| notice.is_error || notice.since.elapsed() < LIFETIME);
        let fading = self.shown.iter().filter(|notice| !notice.is_error);
        fading.map(|notice: &Notice| LIFETIME.saturating_sub(notice.since.elapsed())).min()
    }

    /// Shows them in the bottom left of `board`.
    pub fn ui(&mut self, ui: &Ui, board: egui::Rect) {
        if self.shown.is_empty() {
            return;
        }
        let area = egui::Area::new(ui.scope_id().with("notices"))
            .order(egui::Order::Foreground)
            .pivot(Align2::LEFT_BOTTOM)
            .fixed_pos(board.left_bottom() + Vec2::new(12.0, -12.0));
        area.show(ui.ctx(), |ui: &mut Ui| {
            ui.set_max_width((board.width() - 220.0).clamp(200.0, 560.0));
            self.shown.retain(|notice: &Notice| !notice.ui(ui));
        });
    }
}

impl Notice {
    /// Returns whether it was dismissed.
    fn ui(&self, ui: &mut Ui) -> bool {
        let tint = if self.is_error { ui.visuals().error_fg_color } else { style::good(ui) };
        let frame =
            Frame::popup(ui.style()).stroke((1.0, tint)).inner_margin(Margin::symmetric(10, 6));
        let mut text = RichText::new(&self.text);
        // A rule's error draws a caret under its text, which needs even spacing.
        if self.text.ends_with('^') {
            text = text.monospace();
        }
        let row = |ui: &mut Ui| {
            let dismissed = self.is_error && ui.small_button("Dismiss").clicked();
            ui.add(egui::Label::new(text).wrap());
            dismissed
        };
        frame.show(ui, |ui: &mut Ui| ui.horizontal(row).inner).inner
    }
}
