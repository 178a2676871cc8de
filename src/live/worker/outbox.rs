//! The way out of the board's thread, for its status and its events.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::Error;
use crate::live::command::Event;
use crate::live::status::Status;

/// The latest status, until it is taken. Clones share it.
#[derive(Clone, Default)]
pub struct Latest {
    status: Arc<Mutex<Option<Status>>>,
    /// Whether a frame has come for a status since the last picture was begun.
    is_wanted: Arc<AtomicBool>,
}

impl Latest {
    fn slot(&self) -> MutexGuard<'_, Option<Status>> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self) -> Option<Status> {
        self.is_wanted.store(true, Ordering::Relaxed);
        self.slot().take()
    }
}

pub struct Outbox {
    latest: Latest,
    events: Sender<Event>,
    wake: Box<dyn Fn() + Send>,
    /// Whether anything has changed since the status was last published.
    pub has_news: bool,
}

impl Outbox {
    pub fn new(latest: Latest, events: Sender<Event>, wake: Box<dyn Fn() + Send>) -> Self {
        Self { latest, events, wake, has_news: true }
    }

    /// Whether a new picture would be seen. The last one need not have been taken: a picture that
    /// queues behind a frame may just miss the next, and would then halve the rate of pictures.
    pub fn is_awaited(&self) -> bool {
        self.latest.is_wanted.load(Ordering::Relaxed) || self.latest.slot().is_none()
    }

    pub fn begin_picture(&self) {
        self.latest.is_wanted.store(false, Ordering::Relaxed);
    }

    pub fn publish(&mut self, mut status: Status) {
        self.has_news = false;
        let mut slot = self.latest.slot();
        if let Some(unseen) = slot.take() {
            let generation = |status: &Status| status.pictures.first().map(|it| it.generation);
            let has_moved_on = generation(&unseen) != generation(&status);
            status.skipped = if has_moved_on { unseen.pictures } else { unseen.skipped };
        }
        *slot = Some(status);
        drop(slot);
        self.wake();
    }

    /// Publishes `status`, and drops the pictures that have not been seen.
    pub fn replace_status(&mut self, status: Status) {
        *self.latest.slot() = Some(status);
        self.has_news = true;
        self.wake();
    }

    pub fn wake(&self) {
        (self.wake)();
    }

    pub fn tell(&mut self, event: Event) {
        // The receiver only goes when the thread is about to end.
        let _ = self.events.send(event);
        self.has_news = true;
    }

    pub fn notice(&mut self, text: impl Into<String>) {
        self.tell(Event::Notice(text.into()));
    }

    pub fn fail(&mut self, error: &Error) {
        self.tell(Event::Failed(error.to_string()));
    }
}
