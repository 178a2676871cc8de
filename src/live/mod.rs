//! An [`Explorer`] on a thread of its own, so that whoever shows it never waits for it.
//! Commands go in; a status, pictures and events come out.

mod comparison;
#[cfg(test)]
mod faults;
mod pace;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::view::picture::{Look, Picture};
pub use comparison::{Report, Rival};

use crate::engine::{Backend, Tally, Unit};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::space::{Region, World};
use crate::universe::edit::Edit;
use crate::universe::explorer::{Explorer, Timeline};

type Question = Box<dyn FnOnce(&mut Explorer) + Send>;

pub enum Command {
    /// Pausing also gives up on reaching a generation.
    Run(bool),
    /// Generations a second, or `None` for as many as possible.
    Speed(Option<f64>),
    Step,
    StepBack,
    GoTo(u64),
    /// With a number for the gesture, as edits have.
    Reset(u64),
    Edit(u64, Edit),
    Undo,
    Redo,
    Look(Look),
    /// Keeps the status up to date about this cell.
    Inspect(Option<[u32; 2]>),
    /// Keeps track of what is in this region as it moves.
    Follow(Option<Region>),
    Compare(Option<Rival>),
    /// Moves the board to this engine.
    Engine(Backend),
    PauseWhenSettled(bool),
    /// Bytes for history.
    Budget(u64),
    Ask(Question),
}

#[derive(Debug, PartialEq)]
pub enum Event {
    Failed(String),
    Notice(String),
    /// A move has taken the selection here, or to where it cannot be shown.
    Moved(Option<Region>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub generation: u64,
    pub population: u64,
    pub area: u64,
    /// Under Entropy.
    pub tally: Option<Tally>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inspection {
    pub cell: [u32; 2],
    pub state: u64,
    /// The cell's group, if it is in one.
    pub group: Option<Unit>,
}

#[derive(Clone)]
pub struct Status {
    /// Rises with each board opened.
    pub board: u64,
    pub backend: Backend,
    pub world: World,
    pub name: Option<String>,
    pub generation: u64,
    pub running: bool,
    /// The generations from which and to which the board is on its way.
    pub journey: Option<[u64; 2]>,
    pub timeline: Timeline,
    /// The latest count. On a large board that runs, it trails the generation.
    pub population: Option<u64>,
    /// Counts so far, in order; thinned as they grow many.
    pub counts: Arc<Vec<Count>>,
    pub generations_per_second: f64,
    /// How long the board's thread has had nothing to do, in all.
    pub idle: Duration,
    /// The board, and during a comparison the other side.
    pub pictures: Vec<Arc<Picture>>,
    /// The whole board, small.
    pub overview: Option<Arc<Picture>>,
    /// The middle of what is being followed.
    pub followed: Option<[f64; 2]>,
    pub comparison: Option<Report>,
    pub inspection: Option<Inspection>,
}

impl Status {
    pub fn new(explorer: &Explorer) -> Self {
        let header = explorer.header();
        Self {
            board: explorer.boards,
            backend: explorer.backend().clone(),
            world: header.world,
            name: header.notes.name,
            generation: header.generation,
            running: false,
            journey: None,
            timeline: explorer.timeline(),
            population: None,
            counts: Arc::default(),
            generations_per_second: 0.0,
            idle: Duration::ZERO,
            pictures: Vec::new(),
            overview: None,
            followed: None,
            comparison: None,
            inspection: None,
        }
    }
}

/// The answer to [`Live::ask`], still to come.
pub struct Answer<T>(Receiver<Result<T>>);

impl<T> Answer<T> {
    pub fn wait(self) -> Result<T> {
        self.wait_unless(&Progress::default())
    }

    /// Gives up once `progress` is cancelled: the board may be on a long journey.
    pub fn wait_unless(self, progress: &Progress) -> Result<T> {
        loop {
            match self.0.recv_timeout(Duration::from_millis(50)) {
                Err(mpsc::RecvTimeoutError::Timeout) => progress.check()?,
                received => return received.map_err(|_| Error::Cancelled)?,
            }
        }
    }

    /// The answer, once, if it has come.
    pub fn peek(&self) -> Option<Result<T>> {
        self.0.try_recv().ok()
    }
}

/// Sends commands, from any thread. `None` ends the board's thread.
#[derive(Clone)]
pub struct Remote(Sender<Option<Command>>);

impl Remote {
    pub fn send(&self, command: Command) {
        // The board's thread only ends when nobody is left to care.
        let _ = self.0.send(Some(command));
    }

    /// Runs `question` on the board's thread, after the commands sent so far.
    pub fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Explorer) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let (reply, answer) = mpsc::channel();
        self.send(Command::Ask(Box::new(move |explorer| drop(reply.send(question(explorer))))));
        Answer(answer)
    }
}

/// The latest status, until it is taken. No new picture is made before then.
type Outbox = Arc<Mutex<Option<Status>>>;

pub struct Live {
    pub remote: Remote,
    outbox: Outbox,
    events: Receiver<Event>,
    thread: Option<JoinHandle<()>>,
}

impl Live {
    /// `wake` is called whenever there is something new to take.
    pub fn start(explorer: Explorer, wake: impl Fn() + Send + 'static) -> Self {
        let ((sender, commands), (event_sender, events)) = (mpsc::channel(), mpsc::channel());
        let outbox = Outbox::default();
        let worker = worker::Worker::new(explorer, outbox.clone(), event_sender, Box::new(wake));
        let thread = Some(std::thread::spawn(move || worker.run(&commands)));
        Self { remote: Remote(sender), outbox, events, thread }
    }

    /// The status, if it has changed.
    pub fn take_status(&self) -> Option<Status> {
        self.outbox.lock().expect("no holder panics").take()
    }

    pub fn take_events(&self) -> Vec<Event> {
        self.events.try_iter().collect()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.remote.0.send(None);
        self.thread.take().map(JoinHandle::join);
    }
}
