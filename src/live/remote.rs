//! Sends commands and questions to the board's thread.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::command::Command;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::space::Board;
use crate::universe::explorer::{Explorer, Past};

/// An answer from the board's thread, still to come.
pub struct Answer<T>(Receiver<Result<T>>);

impl<T> Answer<T> {
    pub fn wait(self) -> Result<T> {
        self.wait_unless(&Progress::default())
    }

    /// Gives up once `progress` is cancelled: the board may be seeking a distant generation.
    pub fn wait_unless(self, progress: &Progress) -> Result<T> {
        loop {
            match self.0.recv_timeout(Duration::from_millis(50)) {
                Err(mpsc::RecvTimeoutError::Timeout) => progress.check()?,
                received => return received.map_err(|_| Error::Cancelled)?,
            }
        }
    }

    /// The answer, if it comes within `time`.
    pub fn within(self, time: Duration) -> Option<Result<T>> {
        self.0.recv_timeout(time).ok()
    }

    /// The answer, once, if it has come.
    pub fn peek(&self) -> Option<Result<T>> {
        self.0.try_recv().ok()
    }
}

/// Sends commands, from any thread. `None` ends the board's thread.
#[derive(Clone)]
pub struct Remote(pub(super) Sender<Option<Command>>);

impl Remote {
    pub fn send(&self, command: Command) {
        // The board's thread only ends when nobody is left to care.
        let _ = self.0.send(Some(command));
    }

    /// Replaces the board, and answers with the new one's number. If it fails, the old one stays.
    pub fn open(&self, board: Board, past: Option<Past>) -> Answer<u64> {
        let (reply, answer) = mpsc::channel();
        self.send(Command::Open(Box::new(board), past.map(Box::new), reply));
        Answer(answer)
    }

    /// Pauses the board, and runs a script's `work` on its thread, after the commands sent so far.
    pub fn work<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Explorer) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let (reply, answer) = mpsc::channel();
        self.send(Command::Work(Box::new(move |explorer| drop(reply.send(work(explorer))))));
        Answer(answer)
    }

    /// Runs `question` on the board's thread, after the commands sent so far.
    pub fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Explorer) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let (reply, answer) = mpsc::channel();
        self.send(Command::Ask(Box::new(move |explorer| drop(reply.send(question(explorer))))));
        Answer(answer)
    }
}
