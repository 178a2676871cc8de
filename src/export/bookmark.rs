//! What a run notes in the snapshots that it leaves, so that it can be resumed from them.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::frames::FramesMark;
use super::stats::StatsMark;
use crate::big::Big;
use crate::error::{Error, Result, shown};
use crate::format;
use crate::space::Board;

/// It is stored as JSON, whose keys must keep their meanings. It holds no path and no time, so a
/// checkpoint has the same bytes wherever the run was, and however often it was stopped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bookmark {
    /// The generation that the run started from.
    pub first: Big,
    /// The checksum of its goal.
    pub goal: u32,
    /// How many of the stops have their files or frames.
    pub exported: usize,
    pub stats: Option<StatsMark>,
    pub frames: Option<FramesMark>,
    /// The snapshot's name, if it is there only because the run was stopped.
    pub leftover: Option<String>,
    /// The fingerprint of the board that the run started from. Release 0.1.0 noted none.
    pub began_from: Option<String>,
    /// That board's seed, if it is random.
    pub seed: Option<u64>,
    /// The left, top, right and bottom that all of its files show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<[i64; 4]>,
    /// Whether the run went on to write all its files.
    #[serde(default)]
    pub is_finished: bool,
}

impl Bookmark {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a bookmark is plain data")
    }

    /// Whether the two are known to be of runs with the same board, goal and journals.
    pub fn is_of_same_run(&self, other: &Self) -> bool {
        let plan = |it: &Self| (it.goal, it.stats.map(|stats| stats.every), it.frames.is_some());
        self.began_from.is_some()
            && self.began_from == other.began_from
            && plan(self) == plan(other)
    }

    /// Whether resuming would carry on the journal at `path`.
    pub fn needs(&self, path: &Path) -> bool {
        let marks =
            [self.stats.and_then(|stats| stats.file), self.frames.map(|frames| frames.file)];
        !self.is_finished && marks.iter().flatten().any(|mark| mark.is_in(path))
    }
}

/// The name of a folder's first, second or later checkpoint.
pub fn checkpoint_name(number: u64) -> String {
    if number == 1 { "checkpoint.agar".into() } else { format!("checkpoint-{number}.agar") }
}

/// Whether [`checkpoint_name`] gives `name`.
pub fn is_checkpoint_name(name: &str) -> bool {
    let digits = name.trim_matches(|c: char| !c.is_ascii_digit());
    name == checkpoint_name(digits.parse().unwrap_or(1))
}

/// The snapshots that runs have left in `folder`, in the order of their names.
pub fn checkpoints_in(folder: &Path) -> Vec<Resumed> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let named = entries.filter(|entry| is_checkpoint_name(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<PathBuf> = named.map(|it| it.path()).filter(|it| it.is_file()).collect();
    paths.sort();
    paths.iter().filter_map(|path: &PathBuf| Resumed::read(path).ok()).collect()
}

/// A run that is to be carried on.
#[derive(Clone)]
pub struct Resumed {
    /// Its snapshot.
    pub path: PathBuf,
    pub bookmark: Bookmark,
    /// The board that it began from, where a cycle is sought and that board can be made again.
    pub beginning: Option<Board>,
}

impl Resumed {
    pub fn read(path: &Path) -> Result<Self> {
        let name = shown(path);
        let file = File::open(path).map_err(|source| Error::Read { file: name.clone(), source })?;
        let Some(json) = format::read_bookmark(BufReader::new(file), &name)? else {
            return Err(Error::Usage(format!(
                "{name} is not a checkpoint that can be resumed; to start a new run from it, give \
                 it as FILE"
            )));
        };
        let bookmark = serde_json::from_slice(&json).map_err(|error| Error::Content {
            file: name,
            place: None,
            cause: format!("resuming this run needs a newer agar: {error}"),
        })?;
        Ok(Self { path: path.into(), bookmark, beginning: None })
    }
}
