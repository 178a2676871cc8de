//! A message for the user, from code that has no way to show one.

use std::sync::{Arc, Mutex};

/// Clones share the message, so it is shown once, by whoever takes it first.
#[derive(Clone, Default)]
pub struct Notice(Arc<Mutex<Option<String>>>);

impl Notice {
    pub fn post(&self, text: String) {
        tracing::warn!("{text}");
        *self.0.lock().expect("no holder panics") = Some(text);
    }

    pub fn take(&self) -> Option<String> {
        self.0.lock().expect("no holder panics").take()
    }
}
