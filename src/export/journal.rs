//! A file that grows as a run goes, and that a resumed run cuts back to where its snapshot was taken.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, shown};
use crate::format::file;

/// How much of a journal was on the disk at some moment.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Mark {
    bytes: u64,
    /// The CRC-32 of those bytes.
    sum: u32,
}

impl Mark {
    /// Whether `file` starts with the bytes that were marked.
    fn is_start_of(self, file: &File) -> io::Result<bool> {
        let mut found = Summing { out: io::sink(), mark: Self::default() };
        io::copy(&mut file.take(self.bytes), &mut found)?;
        Ok((found.mark.bytes, found.mark.sum) == (self.bytes, self.sum))
    }

    /// Whether the file at `path` has what was marked, and that is something.
    pub fn is_in(self, path: &Path) -> bool {
        let has_it = || File::open(path).and_then(|file: File| self.is_start_of(&file));
        self.bytes > 0 && path.is_file() && has_it().unwrap_or(false)
    }
}

/// Counts and sums what goes through it.
struct Summing<W> {
    out: W,
    mark: Mark,
}

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        let mut sum = Hasher::new_with_initial(self.mark.sum);
        sum.update(&bytes[..written]);
        self.mark = Mark { bytes: self.mark.bytes + written as u64, sum: sum.finalize() };
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

pub struct Journal {
    path: PathBuf,
    file: File,
    /// The end of the last whole entry.
    mark: Mark,
}

/// Where the makings of `path` are gathered until they are complete.
pub fn part_of(path: &Path) -> PathBuf {
    path.with_added_extension("part")
}

impl Journal {
    /// An empty journal, or the one that is there, cut back to `mark`.
    pub fn open(path: PathBuf, mark: Option<Mark>) -> Result<Self> {
        if mark.is_none() {
            file::replace(&path, |_| Ok(()))?;
        }
        let unusable = |cause: &str| {
            Error::Usage(format!(
                "cannot resume: the run was writing {}, {cause}. To start a new run from the \
                 snapshot, give it as FILE",
                shown(&path)
            ))
        };
        let file = match File::options().read(true).write(true).open(&path) {
            Ok(file) => file,
            Err(source) if source.kind() == io::ErrorKind::NotFound => {
                return Err(unusable("which is gone, as it is once the run has finished"));
            }
            Err(source) => return Err(Error::Write { file: shown(&path), source }),
        };
        let mark = mark.unwrap_or_default();
        if !mark.is_start_of(&file).map_err(|source| Error::Read { file: shown(&path), source })? {
            return Err(unusable("which has been changed since"));
        }
        let journal = Self { path, file, mark };
        journal.file.set_len(mark.bytes).map_err(|source| journal.failed(source))?;
        Ok(journal)
    }

    pub fn name(&self) -> String {
        shown(&self.path)
    }

    fn failed(&self, source: io::Error) -> Error {
        Error::Write { file: self.name(), source }
    }

    /// Adds all that `write` writes, or nothing.
    fn add_with(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let add = || -> Result<Mark> {
            (&self.file).seek(SeekFrom::Start(self.mark.bytes)).map_err(|e| self.failed(e))?;
            let mut entry = Summing { out: BufWriter::new(&self.file), mark: self.mark };
            write(&mut entry)?;
            entry.flush().map_err(|source| self.failed(source))?;
            Ok(entry.mark)
        };
        // If the cut fails too, resuming makes it.
        self.mark = add().inspect_err(|_| drop(self.file.set_len(self.mark.bytes)))?;
        Ok(())
    }

    pub fn add(&mut self, bytes: &[u8]) -> Result<()> {
        let file = self.name();
        self.add_with(|out| out.write_all(bytes).map_err(|source| Error::Write { file, source }))
    }

    /// Adds all that `write` writes and then its length, or nothing.
    pub fn add_with_length(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let file = self.name();
        self.add_with(|out| {
            let mut entry = Summing { out, mark: Mark::default() };
            write(&mut entry)?;
            let length = entry.mark.bytes.to_le_bytes();
            entry.out.write_all(&length).map_err(|source| Error::Write { file, source })
        })
    }

    /// Where the entries lie, if each was [added with its length](Self::add_with_length).
    pub fn entries(&self) -> Result<Vec<Range<u64>>> {
        let (mut entries, mut end) = (Vec::new(), self.mark.bytes);
        while end > 0 {
            let mut length = [0; 8];
            let body_end = end.saturating_sub(length.len() as u64);
            let read = self.read(body_end..end)?.read_exact(&mut length);
            read.map_err(|source| Error::Read { file: self.name(), source })?;
            end = body_end.saturating_sub(u64::from_le_bytes(length));
            entries.push(end..body_end);
        }
        entries.reverse();
        Ok(entries)
    }

    /// Waits until all of it is on the disk, so that a snapshot can count on it.
    pub fn sync(&self) -> Result<Mark> {
        self.file.sync_data().map_err(|source| self.failed(source))?;
        Ok(self.mark)
    }

    pub fn read(&self, bytes: Range<u64>) -> Result<impl Read> {
        let sought = (&self.file).seek(SeekFrom::Start(bytes.start));
        sought.map_err(|source| Error::Read { file: self.name(), source })?;
        Ok(BufReader::new((&self.file).take(bytes.end - bytes.start)))
    }

    /// Replaces `path` with all of this, and then `ending`.
    pub fn copy_to(&self, path: &Path, ending: &[u8]) -> Result<()> {
        let mut whole = self.read(0..self.mark.bytes)?.chain(ending);
        file::replace(path, |out| match io::copy(&mut whole, out) {
            Ok(_) => Ok(()),
            Err(source) => Err(Error::Write { file: shown(path), source }),
        })
    }

    /// A file that is left behind loses nothing, so this cannot fail.
    pub fn remove(self) {
        drop(self.file);
        let _ = fs::remove_file(self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_journal_keeps_whole_entries_and_goes_back_only_to_its_own_past() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows");
        let mut journal = Journal::open(path.clone(), None).unwrap();
        journal.add(b"one\n").unwrap();
        let mark = journal.sync().unwrap();
        let half = |out: &mut dyn Write| {
            out.write_all(&[b'x'; 100_000]).unwrap();
            Err(Error::Cancelled)
        };
        journal.add_with(half).unwrap_err();
        journal.add(b"two\n").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"one\ntwo\n");

        Journal::open(path.clone(), Some(mark)).unwrap().add(b"2\n").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"one\n2\n");
        for other in ["one", "One\ntwo\n"] {
            fs::write(&path, other).unwrap();
            let refusal = Journal::open(path.clone(), Some(mark)).err().unwrap();
            assert!(refusal.to_string().contains("has been changed"));
            assert_eq!(fs::read_to_string(&path).unwrap(), other);
        }
    }
}
