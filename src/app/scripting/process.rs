//! The user's Python, as a child process.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::error::{Error, Result, shown};

const WHAT_TO_INSTALL: &str = "Scripts need Python 3.11 or later, with agar's package. Install \
    Python from python.org or from your system's packages, and then run `pip install .` in agar's \
    source folder, or `pip install` its wheel. The variable AGAR_PYTHON names another Python.";

pub fn interpreter() -> PathBuf {
    let usual = if cfg!(windows) { "python" } else { "python3" };
    std::env::var_os("AGAR_PYTHON").filter(|it| !it.is_empty()).unwrap_or(usual.into()).into()
}

pub struct Python {
    child: Child,
    /// The last lines of what it has printed, once it has ended.
    last_words: Receiver<String>,
}

/// Passes on what the script prints, and gives the end of that.
fn echo(printed: ChildStderr) -> String {
    const MOST_BYTES: usize = 4096;
    let (mut printed, mut line, mut tail) = (BufReader::new(printed), Vec::new(), Vec::new());
    while printed.by_ref().take(MOST_BYTES as u64).read_until(b'\n', &mut line).is_ok_and(|n| n > 0)
    {
        // A window may have no terminal.
        let _ = std::io::stderr().write_all(&line);
        tail.append(&mut line);
        tail.drain(..tail.len().saturating_sub(MOST_BYTES));
    }
    String::from_utf8_lossy(&tail).into_owned()
}

impl Python {
    /// With the pipes that its requests come from, and that the replies go to.
    pub fn start(interpreter: &Path, script: &Path) -> Result<(Self, ChildStdout, ChildStdin)> {
        let unreadable = |source| Error::Read { file: shown(script), source };
        let script = script.metadata().and(std::path::absolute(script)).map_err(unreadable)?;
        let mut command = crate::subprocess::hidden(interpreter);
        // With -P, no module is taken from the folder that the window happens to be in.
        command.args(["-P", "-u", "-m", "agar.golly", "--window", env!("CARGO_PKG_VERSION")]);
        command.arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::NotFound => "was not found".into(),
                _ => format!("could not be started: {error}"),
            };
            Error::Device(format!("{} {cause}. {WHAT_TO_INSTALL}", shown(interpreter)))
        })?;
        let (Some(replies), Some(requests), Some(printed)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let (sender, last_words) = mpsc::channel();
        std::thread::spawn(move || sender.send(echo(printed)));
        Ok((Self { child, last_words }, requests, replies))
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Kills it if it still runs. If it has failed by itself, says what is known of why.
    pub fn end(mut self, has_connected: bool) -> Option<String> {
        /// A process that the script has started may hold the pipe for ever.
        const PATIENCE: Duration = Duration::from_millis(200);
        let status = self.child.try_wait().ok().flatten()?;
        if status.success() && has_connected {
            return None;
        }
        let last_words = self.last_words.recv_timeout(PATIENCE).unwrap_or_default();
        Some(match has_connected {
            true => format!("{last_words}\nPython ended with {status}."),
            false => format!("{last_words}\n{WHAT_TO_INSTALL}"),
        })
    }
}

impl Drop for Python {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
