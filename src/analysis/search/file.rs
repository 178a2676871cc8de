//! A haul as a file. `docs/census.md` has its keys, which must keep their meanings.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::haul::Haul;
use super::soups::Subject;
use crate::error::{Error, Result, printable, shown};
use crate::format::file;

const VERSION: u32 = 1;

/// About a million kinds of object.
const MOST_BYTES: u64 = 1 << 30;

#[derive(Deserialize)]
struct Head {
    agar_haul: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HaulFile {
    agar_haul: u32,
    #[serde(flatten)]
    pub subject: Subject,
    #[serde(flatten)]
    pub haul: Haul,
}

impl HaulFile {
    pub fn new(subject: Subject, haul: Haul) -> Self {
        Self { agar_haul: VERSION, subject, haul }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let unreadable = |source| Error::Read { file: shown(path), source };
        let metadata = fs::metadata(path).map_err(unreadable)?;
        if !metadata.is_file() || metadata.len() > MOST_BYTES {
            let cause = "a haul is a plain file of at most 1 GiB".into();
            return Err(Error::Content { file: shown(path), place: None, cause });
        }
        Self::parse(&fs::read(path).map_err(unreadable)?, &shown(path))
    }

    /// From a file's `bytes`. `name` is for messages.
    pub fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        let unfit = |cause: String| Error::Content { file: name.into(), place: None, cause };
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let no_haul = |error: serde_json::Error| {
            unfit(format!(
                "it is not a whole haul of agar's: {:.200}",
                printable(&error.to_string())
            ))
        };
        let Head { agar_haul } = serde_json::from_slice(bytes).map_err(no_haul)?;
        if agar_haul != VERSION {
            return Err(unfit(format!("a haul of version {agar_haul} needs a newer agar")));
        }
        let read: Self = serde_json::from_slice(bytes).map_err(no_haul)?;
        Some(read).filter(|it| it.haul.is_sound()).ok_or(unfit("the haul is damaged".into()))
    }

    /// `None` if there is no file, or an empty one.
    pub fn read_if_any(path: &Path) -> Result<Option<Self>> {
        let is_blank = fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() == 0);
        (path.exists() && !is_blank).then(|| Self::read(path)).transpose()
    }

    pub fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect("a haul is plain data") + "\n"
    }

    /// Whole or not at all.
    pub fn write(&self, path: &Path) -> Result<()> {
        if file::is_gzip(path) {
            return Err(Error::Usage("a haul is not packed; give it a name without .gz".into()));
        }
        let text = self.text();
        file::replace(path, |out| {
            out.write_all(text.as_bytes())
                .map_err(|source| Error::Write { file: shown(path), source })
        })
    }
}

/// Keeps other processes from writing a haul. The system frees it if this one is killed.
pub struct Claim {
    path: PathBuf,
    _file: File,
}

impl Claim {
    pub fn on(haul: &Path) -> Result<Self> {
        let real = haul.canonicalize().unwrap_or(haul.into());
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let path = real.with_file_name(format!(".{name}.agar-lock"));
        let unwritable = |source| Error::Write { file: shown(haul), source };
        // Windows does not lock a file that is open only for appending.
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let file = file.map_err(unwritable)?;
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(Error::Usage(format!(
                "another search is writing {}; give each its own --haul, and merge them",
                shown(haul)
            ))),
            // Many a cluster's file system has no locks.
            Ok(()) | Err(fs::TryLockError::Error(_)) => Ok(Self { path, _file: file }),
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // One that is left stops nothing.
        let _ = fs::remove_file(&self.path);
    }
}
