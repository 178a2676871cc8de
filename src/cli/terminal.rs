//! Results on standard output; messages and the progress bar on standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use crate::error::{Error, Result, printable};
use crate::progress::Progress;

/// The bar that is on show. indicatif's `MultiProgress` would panic once the terminal is closed.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Every warning that has been printed.
static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn above_the_bar(write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    match &*lock(&BAR) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

pub const STANDARD_OUTPUT: &str = "standard output";

/// A reader that has gone, as `head` does, is no fault.
pub fn unless_closed(outcome: Result<()>) -> Result<()> {
    match outcome {
        Err(Error::Write { source, .. }) if source.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// The lines of `text`, with nothing else in them that a terminal would act on.
fn harmless(text: impl Display) -> String {
    text.to_string().split('\n').map(printable).collect::<Vec<String>>().join("\n")
}

pub fn result(text: impl Display) -> Result<()> {
    let text = harmless(text);
    let written = above_the_bar(|| writeln!(io::stdout(), "{text}"));
    unless_closed(written.map_err(|source| Error::Write { file: STANDARD_OUTPUT.into(), source }))
}

/// The one object that `--json` prints. It gets the `warnings` so far, so print those first.
pub fn json(object: Value) -> Result<()> {
    result(json_line(object))
}

/// The text of that object. JSON lets some control characters stand, so those are escaped here.
pub fn json_line(mut object: Value) -> String {
    object["warnings"] = lock(&WARNINGS).clone().into();
    let text = crate::big::json_text(&object);
    let mut line = String::with_capacity(text.len());
    for (own, shown) in text.chars().zip(printable(&text).chars()) {
        if own == shown {
            line.push(own);
        } else {
            line += &format!("\\u{:04x}", u32::from(own));
        }
    }
    line
}

pub fn message(text: impl Display) {
    let line = harmless(text) + "\n";
    // With standard error gone there is nowhere left to complain.
    let _ = above_the_bar(|| io::stderr().write_all(line.as_bytes()));
}

/// Prints each that has not been printed yet. Reading a file and writing one may give the same.
pub fn warnings(warnings: impl IntoIterator<Item = String>) {
    for warning in warnings {
        if lock(&WARNINGS).contains(&warning) {
            continue;
        }
        message(format_args!("warning: {warning}"));
        lock(&WARNINGS).push(warning);
    }
}

pub fn error(error: &Error) {
    message(format_args!("error: {error}"));
}

/// Runs `job`, with a bar for `progress` if it takes a while.
pub fn with_bar<T>(progress: &Progress, job: impl FnOnce() -> T) -> T {
    with_bar_of("generations", progress, job)
}

/// The same, for progress that is counted in other `things`.
pub fn with_bar_of<T>(things: &'static str, progress: &Progress, job: impl FnOnce() -> T) -> T {
    const TEMPLATE: &str = "{wide_bar} {msg} {prefix}, {eta} left";
    if !io::stderr().is_terminal() {
        return job();
    }
    let (finished, watching) = mpsc::channel::<()>();
    let running = move |milliseconds: u64| {
        watching.recv_timeout(Duration::from_millis(milliseconds)) == Err(RecvTimeoutError::Timeout)
    };
    std::thread::scope(|scope| {
        // If this thread cannot start, the job goes without its bar.
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            if !running(400) {
                return;
            }
            let has_end = progress.done_and_total().1 > 0;
            let template = if has_end { TEMPLATE } else { "{spinner} {msg} {prefix} so far" };
            let style =
                ProgressStyle::with_template(template).expect("the template is well formed");
            let bar = ProgressBar::new(1).with_style(style).with_prefix(things);
            *lock(&BAR) = Some(bar.clone());
            while running(100) {
                let (done, total) = progress.done_and_total();
                bar.set_length(total);
                bar.set_position(done);
                let [done, total] = <[_; 2]>::from(progress.exactly()).map(crate::units::brief);
                bar.set_message(if has_end { format!("{done} of {total}") } else { done });
            }
            bar.finish_and_clear();
            *lock(&BAR) = None;
        });
        let _finished = finished;
        job()
    })
}
