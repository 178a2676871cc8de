//! Keeps the boards' threads told of the device that the window draws with.

use super::App;
use crate::live::Command;

impl App {
    pub(super) fn announce_screen(&self) {
        if let Some((shading, frame_time)) = &self.screen {
            self.board.send(Command::Screen(shading.gpu().clone(), *frame_time));
        }
    }

    /// The device has failed. Every tab is asked to let it go, as a new one may not open until then.
    pub(super) fn forget_screen(&mut self) {
        self.screen = None;
        self.cards.ramp = Default::default();
        for board in self.tabs.parked_boards().chain([&self.board]) {
            board.send(Command::ForgetScreen);
        }
    }
}
