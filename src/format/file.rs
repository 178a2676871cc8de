//! Files that are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::fault::{Fault, Outcome};
use crate::error::{Error, Result, shown};

const MAX_LINKS: usize = 40;

/// The usual limit on a name, less what the temporary file's name adds to it.
const MAX_NAME: usize = 255 - ".".len() - ".XXXXXX".len();

pub(super) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

enum Destination {
    /// A file to replace, at the end of any links.
    File(PathBuf),
    /// A device, a pipe or an open descriptor, which can only be written into.
    Stream,
}

fn destination(path: &Path) -> io::Result<Destination> {
    let existing = match fs::metadata(path) {
        Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(found) if !found.is_file() => return Ok(Destination::Stream),
        Ok(found) => Some(found),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        // Standard output may be a file, but one that the shell holds open.
        if existing.is_some() && ["/dev/fd", "/proc"].iter().any(|root| target.starts_with(root)) {
            return Ok(Destination::Stream);
        }
        let Ok(link) = fs::read_link(&target) else { break };
        target = target.parent().map_or(link.clone(), |folder| folder.join(&link));
    }
    if target.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(ErrorKind::IsADirectory.into());
    }
    if target.file_name().is_some_and(|name| name.len() > MAX_NAME) {
        return Err(ErrorKind::InvalidFilename.into());
    }
    // Renaming over a file needs no right to write to it, so ask for that right.
    if let Some(found) = existing {
        if found.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        File::options().write(true).open(&target)?;
    }
    Ok(Destination::File(target))
}

/// Replaces `path` with what `write` writes, or leaves it as it was.
///
/// A name that ends in `.gz` is gzipped. A link is followed, and permissions are kept. A device
/// or a pipe is written into.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let replace = || -> Outcome {
        match destination(path)? {
            Destination::Stream => fill(&mut File::options().append(true).open(path)?, path, write),
            Destination::File(target) => {
                let mut file = AtomicWriteFile::open(target)?;
                fill(&mut file, path, write)?;
                Ok(file.commit()?)
            }
        }
    };
    replace().map_err(|fault| fault.writing(&shown(path)))
}

fn fill(
    file: &mut dyn Write,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Outcome {
    let buffered = |out: &mut dyn Write| -> Outcome {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        write(&mut out).map_err(|error| Fault::Other(Box::new(error)))?;
        Ok(out.flush()?)
    };
    if !is_gzip(path) {
        return buffered(file);
    }
    // Higher levels take several times as long on a soup, for little gain.
    let mut packed = GzEncoder::new(file, Compression::new(3));
    buffered(&mut packed)?;
    Ok(packed.try_finish()?)
}

/// Finds out whether [`replace`] can write `path`, and changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || match destination(path)? {
        // Opening a pipe would wait for its reader, and closing it would send that reader away.
        Destination::Stream => Ok(()),
        Destination::File(target) => AtomicWriteFile::open(target)?.discard(),
    };
    check().map_err(|source| Error::Write { file: shown(path), source })
}
