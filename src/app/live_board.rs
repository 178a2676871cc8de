//! The window's end of the board's thread.

use super::gesture;
use super::jobs::Work;
use crate::engine::Backend;
use crate::engine::choice::{EngineKind, EngineOptions};
use crate::engine::cpu::Threads;
use crate::error::Result;
use crate::live::{Command, Event, Live, Remote, Status};
use crate::priority::giving_way;
use crate::progress::Progress;
use crate::space::Board;
use crate::universe::explorer::{Explorer, Past};

pub struct LiveBoard {
    /// No other tab has it.
    pub id: u64,
    live: Live,
    /// The latest that the board's thread has reported.
    pub status: Status,
    engine_options: EngineOptions,
}

impl LiveBoard {
    /// `history` is the budget for that, in bytes.
    pub fn start(
        context: &egui::Context,
        backend: Backend,
        engine_options: EngineOptions,
        board: Board,
        past: Option<Past>,
        history: u64,
    ) -> Result<Self> {
        let mut explorer = giving_way(|| Explorer::new(backend, board, history))?;
        if let Some(past) = past {
            explorer.inherit(past)?;
        }
        let status = Status::new(&explorer);
        let context = context.clone();
        let live = Live::start(explorer, move || context.request_repaint());
        Ok(Self { id: gesture::next(), live, status, engine_options })
    }

    /// One for `board`, on the same engine.
    pub fn another(&self, context: &egui::Context, board: Board, history: u64) -> Result<Self> {
        Self::start(
            context,
            self.status.backend.clone(),
            self.engine_options.clone(),
            board,
            None,
            history,
        )
    }

    pub fn remote(&self) -> &Remote {
        &self.live.remote
    }

    pub fn send(&self, command: Command) {
        self.live.remote.send(command);
    }

    /// Takes the newest status, if there is one, and gives the one that it replaces.
    pub fn update(&mut self) -> Option<Status> {
        Some(std::mem::replace(&mut self.status, self.live.take_status()?))
    }

    pub fn take_events(&self) -> Vec<Event> {
        self.live.take_events()
    }

    pub fn run_or_pause(&mut self) {
        // The status is set at once, so that a second press within a frame undoes the first.
        self.status.running = !self.status.running && self.status.seek.is_none();
        self.send(Command::Run(self.status.running));
    }

    /// For work on a copy of the board.
    pub fn threads(&self) -> Threads {
        Threads::new(self.engine_options.threads)
    }

    pub fn open_backend(&self, kind: EngineKind) -> impl Work<Backend> + use<> {
        let options = self.engine_options.clone();
        move |_: &Progress| kind.open(&options, u128::MAX)
    }
}
