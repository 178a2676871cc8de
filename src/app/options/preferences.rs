//! The settings in force, and passing their changes on: to the board's thread, and to their file.

use std::time::Duration;

use super::settings::{Folders, Settings, SettingsFile};
use crate::error::Result;
use crate::live::{Command, Remote};

pub struct Preferences {
    pub settings: Settings,
    /// The settings as they were last announced.
    announced: Option<Settings>,
    file: SettingsFile,
}

impl Preferences {
    /// Also gives a complaint, if there is a file that cannot be used.
    pub fn load(folders: Option<&Folders>) -> (Self, Option<String>) {
        let (file, settings, complaint) = SettingsFile::load(folders);
        (Self { settings, announced: None, file }, complaint)
    }

    /// Tells the board's thread and egui what has changed since the last call.
    pub fn announce(&mut self, context: &egui::Context, remote: &Remote) {
        let now = &self.settings;
        let before = self.announced.as_ref();
        if before == Some(now) {
            return;
        }
        if before.is_none_or(|before: &Settings| before.speed != now.speed) {
            remote.send(Command::Speed(now.speed));
        }
        if before.is_none_or(|before: &Settings| before.leap != now.leap) {
            remote.send(Command::Leap(now.leap));
        }
        if before
            .is_none_or(|before: &Settings| before.pause_when_settled != now.pause_when_settled)
        {
            remote.send(Command::PauseWhenSettled(now.pause_when_settled));
        }
        if before.is_none_or(|before: &Settings| before.history_bytes() != now.history_bytes()) {
            remote.send(Command::Budget(now.history_bytes()));
        }
        context.set_theme(now.appearance.preference());
        context.request_repaint();
        self.announced = Some(now.clone());
    }

    /// Has the next announcement tell everything, as to a board that has not heard the others.
    pub fn announce_afresh(&mut self) {
        self.announced = None;
    }

    /// As [`SettingsFile::keep`].
    pub fn keep(&mut self) -> Result<Option<Duration>> {
        self.file.keep(&self.settings)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.file.flush(&self.settings)
    }
}
