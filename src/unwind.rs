//! Turns panics into errors: agar's own, which are bugs, and those that other crates fail by.

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::thread::{self, ThreadId};

use crate::error::{Error, Result};

const NO_MESSAGE: &str = "it panicked";

static IS_HUSHED: AtomicBool = AtomicBool::new(false);
thread_local!(static IS_CATCHING: Cell<bool> = const { Cell::new(false) });

/// What the hook saw of a panic. The payload that unwinds has the message, but not the place.
struct Sighting {
    thread: ThreadId,
    message: String,
    place: Option<String>,
}

/// The latest panics, newest first. All threads share them, because rayon carries a panic over to
/// the thread that waits for the work, and the hook does not run again there.
fn sightings() -> MutexGuard<'static, VecDeque<Sighting>> {
    static SIGHTINGS: Mutex<VecDeque<Sighting>> = Mutex::new(VecDeque::new());
    SIGHTINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn note(panic: &PanicHookInfo) {
    const MOST_SIGHTINGS: usize = 256;
    let mut sightings = sightings();
    sightings.truncate(MOST_SIGHTINGS - 1);
    sightings.push_front(Sighting {
        thread: thread::current().id(),
        message: panic.payload_as_str().unwrap_or(NO_MESSAGE).into(),
        place: panic.location().map(|place| format!("{}:{}", place.file(), place.line())),
    });
}

fn add_hook() {
    static ADDED: Once = Once::new();
    ADDED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic: &PanicHookInfo| {
            note(panic);
            if !(IS_CATCHING.get() && IS_HUSHED.load(Ordering::Relaxed)) {
                usual(panic);
            }
        }));
    });
}

/// Where the panic that this thread has just caught began: on this thread, or else on any.
fn place_of(message: &str) -> Option<String> {
    let mut sightings = sightings();
    let this_thread = thread::current().id();
    let same = || sightings.iter().enumerate().filter(|(_, seen)| seen.message == message);
    let (index, _) = same().find(|(_, seen)| seen.thread == this_thread).or(same().next())?;
    sightings.remove(index)?.place
}

/// Runs `call`, and gives [`Error::Bug`] if it panics, on this thread or on one that it waits for.
/// What `call` was working on must then be given up.
///
/// This adds to the process's panic hook, so it is for the program and not for the library.
pub fn as_bug<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    add_hook();
    caught_with_place(call).unwrap_or_else(|(message, place)| {
        let bug = Error::Bug { message, place };
        tracing::error!("{bug}");
        Err(bug)
    })
}

/// For a call into a crate that is known to panic where agar needs an error. Gives the panic's
/// message in place of the result. What `call` was working on must then be given up.
pub fn caught<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    caught_with_place(call).map_err(|(message, _)| message)
}

fn caught_with_place<T>(call: impl FnOnce() -> T) -> Result<T, (String, Option<String>)> {
    let outer = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_CATCHING.set(outer);
    outcome.map_err(|payload| {
        let message = match payload.downcast::<String>() {
            Ok(message) => *message,
            Err(payload) => payload.downcast_ref::<&str>().unwrap_or(&NO_MESSAGE).to_string(),
        };
        let place = place_of(&message);
        (message, place)
    })
}

/// Keeps the panics that are caught off standard error, unless `RUST_BACKTRACE` asks for them.
/// This is for the whole process to decide.
pub fn hush() {
    let wants_backtraces = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
    IS_HUSHED.store(!wants_backtraces, Ordering::Relaxed);
    add_hook();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message_and_place(outcome: Result<()>) -> (String, String) {
        let Err(Error::Bug { message, place }) = outcome else { panic!("{outcome:?}") };
        (message, place.unwrap())
    }

    fn here(line: u32) -> String {
        format!("{}:{line}", file!())
    }

    #[test]
    fn a_panic_is_a_bug_with_its_place() {
        let (outcome, line) = (as_bug(|| panic!("{:?} is empty", [0; 0])), line!());
        assert_eq!(message_and_place(outcome), ("[] is empty".into(), here(line)));
        assert!(matches!(as_bug(|| Err::<(), _>(Error::Cancelled)), Err(Error::Cancelled)));
    }

    #[test]
    fn a_panic_on_a_rayon_thread_keeps_its_place() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let (outcome, line) = (as_bug(|| pool.install(|| panic!("in the pool"))), line!());
        assert_eq!(message_and_place(outcome), ("in the pool".into(), here(line)));
    }

    #[test]
    fn a_panic_that_was_expected_lends_its_place_to_no_bug() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        assert_eq!(
            as_bug(|| Ok(caught(|| panic!("twice")))).unwrap(),
            Err::<(), _>("twice".into())
        );
        let (outcome, line) = (as_bug(|| pool.install(|| panic!("twice"))), line!());
        assert_eq!(message_and_place(outcome).1, here(line));
    }
}
