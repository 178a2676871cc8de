//! Makes room in a full store. For a large one that takes seconds, so it is done on a thread of its
//! own, and whoever is stepping can stop waiting for it.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use super::collect::{Kept, collect};
use super::store::{Id, NodeStore};
use crate::error::{Error, Result};

/// A store of fewer bytes is seen to within a tenth of a second.
const QUICK: u64 = 192 << 20;

/// A store that is being given room.
pub struct Upkeep {
    pub store: NodeStore,
    pub board: Id,
    pub unfinished: Vec<Id>,
    /// `None` if growing was enough, and so all numbers still hold.
    pub kept: Option<Kept>,
}

pub fn is_slow(store: &NodeStore) -> bool {
    store.bytes() >= QUICK
}

impl Upkeep {
    pub fn run(mut self) -> Self {
        let started = Instant::now();
        if !self.store.grow() {
            self.kept = Some(collect(&mut self.store, &mut self.board, &self.unfinished));
        }
        let (bytes, time) = (self.store.bytes(), started.elapsed());
        tracing::trace!(bytes, ?self.kept, ?time, "made room for nodes");
        self
    }

    pub fn start(self) -> Result<Pending> {
        let (sender, receiver) = mpsc::channel();
        // The engine may have gone by the time that this is done.
        let work = move || drop(sender.send(self.run()));
        match thread::Builder::new().name("hash-upkeep".into()).spawn(work) {
            Ok(_) => Ok(Pending(receiver)),
            Err(_) => Err(Error::Allocation {
                what: "a thread of the hash engine".into(),
                needed: 2 << 20,
            }),
        }
    }
}

pub struct Pending(Receiver<Upkeep>);

impl Pending {
    /// `None` if the `deadline` comes first.
    pub fn wait(&self, deadline: Option<Instant>) -> Option<Upkeep> {
        let received = match deadline {
            Some(deadline) => {
                self.0.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            }
            None => self.0.recv().map_err(RecvTimeoutError::from),
        };
        assert!(
            !matches!(received, Err(RecvTimeoutError::Disconnected)),
            "the upkeep has panicked"
        );
        received.ok()
    }
}
