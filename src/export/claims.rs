//! Keeps two runs at once from writing the same file.
//!
//! A run lists the names that it will write in a hidden file of their folder, and holds a lock on
//! that list. It then reads the other lists there. Of two runs that want one name, at least the
//! later sees the other's list, and gives way. The system drops the locks of a process that dies,
//! so a list with no lock means nothing, and whoever finds one removes it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Result, shown};

const LIST_PREFIX: &str = ".agar-run-";
const LIST_SUFFIX: &str = ".lock";

/// Two runs that start together may both give way, so each tries again after a random wait.
const TRIES: u32 = 6;
const LONGEST_WAIT_MS: u64 = 40;

/// Some names in one folder, which are this run's until it is dropped.
pub struct Claim {
    list: PathBuf,
    /// This file is open only to hold the lock.
    _file: File,
    names: BTreeSet<Vec<u8>>,
    /// Why other runs will not see the claim, on a file system that has no locks.
    pub warning: Option<String>,
}

impl Claim {
    /// Refuses if another run has one of the `names`.
    pub fn insist(folder: &Path, names: impl Iterator<Item = OsString>) -> Result<Self> {
        let names: BTreeSet<Vec<u8>> = names.map(OsString::into_encoded_bytes).collect();
        let mut tries = 1;
        loop {
            let claim = Self::announce(folder, names.clone())?;
            let Some(name) = claim.contested(folder) else { return Ok(claim) };
            drop(claim);
            if tries == TRIES {
                return Err(Error::Usage(format!(
                    "another run is under way that writes {}; wait for it, or write to another place",
                    shown(&folder.join(name))
                )));
            }
            tries += 1;
            std::thread::sleep(Duration::from_millis(fastrand::u64(..LONGEST_WAIT_MS)));
        }
    }

    /// `None` if another run has the `name`.
    pub fn attempt(folder: &Path, name: &str) -> Result<Option<Self>> {
        let claim = Self::announce(folder, BTreeSet::from([name.into()]))?;
        Ok(claim.contested(folder).is_none().then_some(claim))
    }

    pub fn holds(&self, name: &str) -> bool {
        self.names.contains(name.as_bytes())
    }

    fn announce(folder: &Path, names: BTreeSet<Vec<u8>>) -> Result<Self> {
        let failed = |source: io::Error| Error::Write { file: shown(folder), source };
        loop {
            let list = folder.join(format!("{LIST_PREFIX}{:016x}{LIST_SUFFIX}", fastrand::u64(..)));
            let file = File::create_new(&list).map_err(failed)?;
            if let Err(source) = write_names(&file, &names) {
                let _ = fs::remove_file(&list);
                return Err(failed(source));
            }
            // The lock is a shared one, since on Windows any other would keep readers out.
            let warning = file.lock_shared().err().map(|error: io::Error| {
                format!(
                    "nothing keeps another run from this one's files in {}: {error}",
                    shown(folder)
                )
            });
            // Until it was locked, another run could take the list for a dead one and remove it.
            if list.try_exists().map_err(failed)? {
                return Ok(Self { list, _file: file, names, warning });
            }
        }
    }

    /// One of the names that a living run has listed too.
    fn contested(&self, folder: &Path) -> Option<String> {
        let is_another_list = |entry: &fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            name.starts_with(LIST_PREFIX)
                && name.ends_with(LIST_SUFFIX)
                && entry.path() != self.list
        };
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_another_list) {
            let Some(list) = open_if_alive(&entry.path()) else { continue };
            let mut names = BufReader::new(list).split(0).map_while(io::Result::ok);
            if let Some(name) = names.find(|name: &Vec<u8>| self.names.contains(name)) {
                return Some(String::from_utf8_lossy(&name).into());
            }
        }
        None
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // A list that stays has no lock, and so stops nobody.
        let _ = fs::remove_file(&self.list);
    }
}

/// Each name ends in a NUL, which no name holds.
fn write_names(file: &File, names: &BTreeSet<Vec<u8>>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    for name in names {
        out.write_all(name)?;
        out.write_all(&[0])?;
    }
    out.flush()
}

/// Opens a list if its run is alive, and removes it if that has died.
fn open_if_alive(path: &Path) -> Option<File> {
    // NFS locks only a file that is open for writing, which another user's list may not allow.
    let opened = match File::options().read(true).write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => File::open(path),
        other => other,
    };
    let list = opened.ok()?;
    match list.try_lock() {
        Err(TryLockError::WouldBlock) => Some(list),
        Err(TryLockError::Error(_)) => None,
        Ok(()) => {
            let _ = fs::remove_file(path);
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn of_many_that_want_a_name_at_once_only_one_gets_it() {
        let (folder, start) = (tempfile::tempdir().unwrap(), Barrier::new(4));
        for _ in 0..5 {
            let claim = |own: u8| {
                start.wait();
                let names = [own.to_string(), "shared".into()].map(OsString::from);
                Claim::insist(folder.path(), names.into_iter())
            };
            let claims = std::thread::scope(|scope| {
                [0, 1, 2, 3].map(|own| scope.spawn(move || claim(own))).map(|it| it.join().unwrap())
            });
            assert_eq!(claims.iter().flatten().count(), 1);
            assert!(Claim::attempt(folder.path(), "another").unwrap().is_some());
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
