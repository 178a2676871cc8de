//! An [`Explorer`] on a thread of its own, so that whoever shows it never waits for it.
//! Commands go in; a status, pictures and events come out.

mod clocks;
mod command;
mod comparison;
mod recipe;
mod remote;
mod report;
mod rival;
mod series;
mod status;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::mpsc::{self, Receiver};
use std::thread::JoinHandle;

pub use command::{Command, Event, Leap};
pub use recipe::Recipe;
pub use remote::{Answer, Remote};
pub use report::Report;
pub use rival::Rival;
pub use series::{Count, CountSeries};
pub use status::{Inspection, Status};
use worker::{Latest, Outbox, Worker};

use crate::universe::explorer::Explorer;

pub struct Live {
    pub remote: Remote,
    latest: Latest,
    events: Receiver<Event>,
    thread: Option<JoinHandle<()>>,
}

impl Live {
    /// `wake` is called whenever there is something new to take.
    pub fn start(explorer: Explorer, wake: impl Fn() + Send + 'static) -> Self {
        let (sender, commands) = mpsc::channel();
        let (event_sender, events) = mpsc::channel();
        let latest = Latest::default();
        let outbox = Outbox::new(latest.clone(), event_sender, Box::new(wake));
        let worker = Worker::new(explorer, outbox);
        let thread = Some(std::thread::spawn(move || worker.run(&commands)));
        Self { remote: Remote(sender), latest, events, thread }
    }

    /// The status, if it has changed.
    pub fn take_status(&self) -> Option<Status> {
        self.latest.take()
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
