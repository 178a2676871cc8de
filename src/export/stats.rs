//! The CSV file of a run's populations, which gets its rows as the run goes.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::columns::Columns;
use super::journal::{Journal, Mark, part_of};
use crate::big::Big;
use crate::error::{Error, Result, shown};
use crate::format::file;
use crate::rule::Rule;

/// Rows wait until there are this many bytes of them, or for this long.
const MOST_WAITING: usize = 1 << 16;
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// How far the statistics had come when a snapshot was taken.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct StatsMark {
    pub every: u64,
    #[serde(default, skip_serializing_if = "Columns::is_plain")]
    pub columns: Columns,
    rows: u64,
    /// `None` if they went into a stream, which cannot be taken back.
    pub file: Option<Mark>,
}

enum Destination {
    Plain(Journal),
    /// A gzip stream cannot be cut back, so the rows are gathered beside it.
    Packed(Journal),
    Stream(Box<dyn Write>),
}

pub struct Stats {
    path: PathBuf,
    destination: Destination,
    /// Generations between rows.
    every: u64,
    columns: Columns,
    rows: u64,
    /// Whole lines that have not been written yet.
    waiting: String,
    last_write: Instant,
}

impl Stats {
    /// Starts the file, or carries it on from `mark`. `-` is standard output.
    pub fn open(
        path: &Path,
        every: u64,
        (columns, rule): (Columns, &Rule),
        mark: Option<StatsMark>,
    ) -> Result<Self> {
        let kept = mark.and_then(|mark| mark.file);
        let stream = if path == Path::new("-") {
            Some(Box::new(io::stdout()) as Box<dyn Write>)
        } else {
            file::open_stream(path)?
        };
        let destination = match stream {
            Some(stream) => Destination::Stream(stream),
            None if mark.is_some() && kept.is_none() => {
                return Err(Error::Usage(format!(
                    "cannot resume: the earlier rows of --stats went to a stream, so {} would lack them",
                    shown(path)
                )));
            }
            None if file::is_gzip(path) => Destination::Packed(Journal::open(part_of(path), kept)?),
            None => Destination::Plain(Journal::open(path.into(), kept)?),
        };
        Ok(Self {
            path: path.into(),
            destination,
            every,
            columns,
            rows: mark.map_or(0, |mark| mark.rows),
            waiting: if mark.is_none() { columns.heading(rule) + "\n" } else { String::new() },
            last_write: Instant::now(),
        })
    }

    /// Whether the next row is that of the board `stepped` generations into the run.
    pub fn is_due(&self, stepped: Big) -> bool {
        Big::from(self.rows) * self.every == stepped
    }

    pub fn add(&mut self, row: &str) {
        self.waiting += row;
        self.waiting.push('\n');
        self.rows += 1;
    }

    /// Writes the rows that are waiting, if they are many or old.
    pub fn write_if_due(&mut self) -> Result<()> {
        if self.waiting.len() >= MOST_WAITING || self.last_write.elapsed() >= LONGEST_WAIT {
            self.write()?;
        }
        Ok(())
    }

    fn write(&mut self) -> Result<()> {
        let rows = self.waiting.as_bytes();
        match &mut self.destination {
            Destination::Plain(journal) | Destination::Packed(journal) => journal.add(rows)?,
            Destination::Stream(out) => match out.write_all(rows).and_then(|()| out.flush()) {
                // A reader that has gone, as `head` does, is no reason to lose the exports.
                Err(source) if source.kind() != ErrorKind::BrokenPipe => {
                    return Err(Error::Write { file: shown(&self.path), source });
                }
                _ => {}
            },
        }
        self.waiting.clear();
        self.last_write = Instant::now();
        Ok(())
    }

    /// Puts every row so far on the disk.
    pub fn sync(&mut self) -> Result<StatsMark> {
        self.write()?;
        let file = match &self.destination {
            Destination::Plain(journal) | Destination::Packed(journal) => Some(journal.sync()?),
            Destination::Stream(_) => None,
        };
        Ok(StatsMark { every: self.every, columns: self.columns, rows: self.rows, file })
    }

    /// Makes the file hold every row so far.
    pub fn finish(&mut self) -> Result<()> {
        self.sync()?;
        match &self.destination {
            Destination::Packed(journal) => journal.copy_to(&self.path, &[]),
            Destination::Plain(_) | Destination::Stream(_) => Ok(()),
        }
    }

    /// Removes what only resuming would need.
    pub fn tidy(self) {
        if let Destination::Packed(journal) = self.destination {
            journal.remove();
        }
    }
}
