//! Python scripts in the window. A script is a child process, whose commands a thread of its own
//! gives to the [editor](crate::editor). While it runs, the user can look about but not edit.

mod desk;
mod events;
mod pipe;
mod process;
mod undo;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use desk::{Errand, Signals, WindowDesk};
use process::Python;
use undo::ScriptStep;

use super::action::Action;
use super::canvas::Presses;
use super::dialogs::Dialog;
use super::intent::Intent;
use super::jobs::JobKind;
use super::tools::Tool;
use super::{App, gesture};
use crate::error::{Error, Result, printable};
use crate::live::Command;

/// A script that is stopped has this long to tidy up, and is then killed.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Scripts {
    running: Option<RunningScript>,
    /// The last one that was run.
    pub last: Option<PathBuf>,
    /// What the last one that changed anything did.
    pub step: Option<ScriptStep>,
    /// In place of the user's Python.
    #[cfg(test)]
    pub python: Option<PathBuf>,
}

struct RunningScript {
    name: String,
    python: Python,
    errands: Receiver<Errand>,
    signals: Signals,
    step: ScriptStep,
    /// What it last asked to have shown, and whether that is an error.
    message: (String, bool),
    traceback: Option<String>,
    /// The keys and clicks that it has yet to take; `None` while they are the window's.
    events: Option<VecDeque<String>>,
    /// Where the clipboard's text is to go, once it comes.
    awaits_clipboard: Option<Sender<String>>,
    stopped_at: Option<Instant>,
}

impl Scripts {
    /// The name and the message of the one that runs.
    pub fn banner(&self) -> Option<(&str, &str)> {
        self.running.as_ref().map(|script| (script.name.as_str(), script.message.0.as_str()))
    }

    /// What a press on the board is to do.
    pub fn presses(&self) -> Presses {
        match &self.running {
            None => Presses::UseTools,
            Some(RunningScript { events: None, .. }) => Presses::Pan,
            Some(_) => Presses::GoToScript,
        }
    }

    /// Whether `intent` must wait until no script runs.
    pub fn forbids(&self, intent: &Intent) -> bool {
        let is_allowed = match intent {
            Intent::Do(Action::Quit) | Intent::StopScript | Intent::CallOffSaving => true,
            Intent::Do(action) if Tool::of(*action).is_some() => true,
            other => other.only_looks(),
        };
        self.running.is_some() && !is_allowed
    }
}

impl App {
    pub(super) fn run_script(&mut self, path: &Path) -> Result<()> {
        if self.jobs.is_running(JobKind::Open) {
            return Err(Error::Usage("A board is still being opened.".into()));
        }
        #[cfg(test)]
        let interpreter = self.scripts.python.clone().unwrap_or_else(process::interpreter);
        #[cfg(not(test))]
        let interpreter = process::interpreter();
        let (python, requests, replies) = Python::start(&interpreter, path)?;
        self.scripts.last = Some(path.into());
        self.board.send(Command::Run(false));
        self.tools.choose(self.tools.tool);
        self.cards.shows_gallery = false;
        self.cards.wall = None;
        // A script's places are true ones, and those of a selection in a far view are not.
        self.tools.selection.take_if(|_| !self.canvas.navigator.reach.lens.is_plain());

        let (sender, errands) = mpsc::channel();
        let (number, signals) = (gesture::next(), Signals::default());
        let remote = self.board.remote().clone();
        let desk = WindowDesk::new(number, sender, &self.context, remote, signals.clone());
        std::thread::spawn(move || pipe::serve(desk, requests, replies));
        self.scripts.running = Some(RunningScript {
            name: printable(&path.file_name().unwrap_or_default().to_string_lossy()),
            python,
            errands,
            signals,
            step: ScriptStep::new(number, self.arrangement()),
            message: (String::new(), false),
            traceback: None,
            events: None,
            awaits_clipboard: None,
            stopped_at: None,
        });
        Ok(())
    }

    /// The script's next command is refused, so that it ends as it would in Golly.
    pub(super) fn stop_script(&mut self) {
        if let Some(script) = self.scripts.running.as_mut().filter(|it| it.stopped_at.is_none()) {
            script.stopped_at = Some(Instant::now());
            script.signals.stop();
        }
    }

    /// Does what the script has asked of the window, and notices its end.
    pub(super) fn serve_script(&mut self) {
        /// A script that asks again so soon need not wait for another frame.
        const SOON: Duration = Duration::from_millis(2);
        const MOST_OF_A_FRAME: Duration = Duration::from_millis(8);
        const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
        let (started, mut patience) = (Instant::now(), Duration::ZERO);
        while started.elapsed() < MOST_OF_A_FRAME
            && let Some(script) = &self.scripts.running
            && let Ok(errand) = script.errands.recv_timeout(patience)
        {
            errand(self);
            patience = SOON;
        }
        let Some(script) = &mut self.scripts.running else { return };
        if script.python.has_ended() || script.stopped_at.is_some_and(|at| at.elapsed() > GRACE) {
            self.end_script();
        } else {
            self.context.request_repaint_after(BETWEEN_LOOKS);
        }
    }

    /// Kills the script if it still runs, and tells how it went.
    pub(super) fn end_script(&mut self) {
        let Some(script) = self.scripts.running.take() else { return };
        let RunningScript { name, python, signals, step, message, traceback, .. } = script;
        signals.end();
        let failure = python.end(signals.has_connected());
        self.dialogs.close_script_question();
        self.finish_step(step);
        match (traceback.or(failure), message) {
            _ if script.stopped_at.is_some() => self.notices.tell(format!("{name} was stopped.")),
            (Some(text), _) => self.dialogs.open(Dialog::ScriptFailure { name, text }),
            (None, (text, _)) if text.trim().is_empty() => {}
            (None, (text, true)) => self.notices.error(text),
            (None, (text, false)) => self.notices.tell(text),
        }
        self.context.request_repaint();
    }
}
