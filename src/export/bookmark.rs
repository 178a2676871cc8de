//! What a run notes in the snapshots that it leaves, so that it can be resumed from them.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::frames::FramesMark;
use super::stats::StatsMark;
use crate::big::Big;
use crate::error::{Error, Result, shown};
use crate::format;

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
}

/// A run that is to be carried on.
#[derive(Clone)]
pub struct Resumed {
    /// Its snapshot.
    pub path: PathBuf,
    pub bookmark: Bookmark,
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
        Ok(Self { path: path.into(), bookmark })
    }
}
