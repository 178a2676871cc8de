//! Results on standard output; messages and the progress bar on standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use crate::error::{Error, Result};
use crate::progress::Progress;

/// Lets text go above a bar that is on show. It draws only on a terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub const STANDARD_OUTPUT: &str = "standard output";

/// A reader that has gone, as `head` does, is no fault.
pub fn unless_closed(outcome: Result<()>) -> Result<()> {
    match outcome {
        Err(Error::Write { source, .. }) if source.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

pub fn result(text: impl Display) -> Result<()> {
    let written = BARS.suspend(|| writeln!(io::stdout(), "{text}"));
    unless_closed(written.map_err(|source| Error::Write { file: STANDARD_OUTPUT.into(), source }))
}

pub fn message(text: impl Display) {
    // With standard error gone there is nowhere left to complain.
    let _ = BARS.suspend(|| writeln!(io::stderr(), "{text}"));
}

pub fn warnings(warnings: impl IntoIterator<Item = String>) {
    for warning in warnings {
        message(format_args!("warning: {warning}"));
    }
}

pub fn error(error: &Error) {
    message(format_args!("error: {error}"));
}

/// Runs `job`, with a bar for `progress` if it takes a while.
pub fn with_bar<T>(progress: &Progress, job: impl FnOnce() -> T) -> T {
    const TEMPLATE: &str = "{wide_bar} {human_pos} of {human_len} generations, {eta} left";
    if !io::stderr().is_terminal() {
        return job();
    }
    let (finished, watching) = mpsc::channel::<()>();
    let running = move |milliseconds: u64| {
        watching.recv_timeout(Duration::from_millis(milliseconds)) == Err(RecvTimeoutError::Timeout)
    };
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if !running(400) {
                return;
            }
            let has_end = progress.done_and_total().1 > 0;
            let template =
                if has_end { TEMPLATE } else { "{spinner} {human_pos} generations so far" };
            let style =
                ProgressStyle::with_template(template).expect("the template is well formed");
            let bar = BARS.add(ProgressBar::new(1).with_style(style));
            while running(100) {
                let (done, total) = progress.done_and_total();
                bar.set_length(total);
                bar.set_position(done);
            }
            bar.finish_and_clear();
        });
        let _finished = finished;
        job()
    })
}
