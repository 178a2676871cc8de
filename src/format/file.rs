//! Files that are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

#[cfg(unix)]
use atomic_write_file::AtomicWriteFile;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::fault::{Fault, Outcome};
use crate::error::{Error, Result, shown};

const MAX_LINKS: usize = 40;

/// Higher levels take several times as long on a soup, for little gain.
const LEVEL: Compression = Compression::new(3);

/// The usual limit on a name, less what the temporary file's name adds to it.
const MAX_NAME: usize = 255 - ".".len() - ".XXXXXX".len();

pub fn is_gzip(path: &Path) -> bool {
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
                let mut file = successor_of(&target)?;
                fill(&mut file, path, write)?;
                Ok(commit(file, &target)?)
            }
        }
    };
    replace().map_err(|fault| fault.writing(&shown(path)))
}

/// The file that is to replace `target`, with its owner and permissions as far as they can be kept.
#[cfg(unix)]
fn successor_of(target: &Path) -> io::Result<AtomicWriteFile> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt as _, fchown};

    use atomic_write_file::unix::OpenOptionsExt as _;

    let old = fs::metadata(target).ok();
    let mode = old.as_ref().map_or(0o666, |old| old.mode() & 0o777);
    let mut options = AtomicWriteFile::options();
    let file =
        options.read(true).mode(mode).preserve_mode(false).preserve_owner(false).open(target)?;
    if let Some(old) = old {
        // Containers and shared folders refuse these in many ways, and the content matters more.
        let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        let _ = file.set_permissions(old.permissions());
    }
    Ok(file)
}

#[cfg(not(unix))]
fn successor_of(target: &Path) -> io::Result<tempfile::NamedTempFile> {
    let name = target.file_name().ok_or(ErrorKind::InvalidFilename)?.to_string_lossy();
    tempfile::Builder::new().prefix(&format!(".{name}.")).tempfile_in(folder_of(target))
}

/// Puts `file` in the place of `target`.
#[cfg(unix)]
fn commit(file: AtomicWriteFile, target: &Path) -> io::Result<()> {
    use std::io::Seek;
    use std::os::unix::fs::MetadataExt;

    let mut content = file.try_clone()?;
    let Err(error) = file.commit() else { return Ok(()) };
    let ours = content.metadata()?;
    let is_ours = |path: &Path| {
        fs::metadata(path).is_ok_and(|found| (found.dev(), found.ino()) == (ours.dev(), ours.ino()))
    };
    // It is in place, and only the folder could not be synced, as on some network drives.
    if is_ours(target) {
        return Ok(());
    }
    let temporary = temporary_files(folder_of(target), |_| true).find(|path| is_ours(path));
    // A mount point cannot be renamed over, nor can another's file in a folder such as /tmp.
    let can_only_be_written = [ErrorKind::ResourceBusy, ErrorKind::PermissionDenied];
    let outcome = if can_only_be_written.contains(&error.kind()) {
        content.rewind().and_then(|()| {
            let mut old = File::options().write(true).truncate(true).open(target)?;
            io::copy(&mut content, &mut old)?;
            old.sync_all()
        })
    } else {
        Err(error)
    };
    let _ = temporary.map(fs::remove_file);
    outcome
}

/// Windows does not replace a file that is open, and a virus scanner opens each new one for a moment.
#[cfg(not(unix))]
fn commit(mut file: tempfile::NamedTempFile, target: &Path) -> io::Result<()> {
    use std::time::{Duration, Instant};

    const PATIENCE: Duration = Duration::from_secs(2);
    file.as_file().sync_all()?;
    let started = Instant::now();
    loop {
        match file.persist(target) {
            Ok(_) => return Ok(()),
            Err(refusal) if started.elapsed() >= PATIENCE => return Err(refusal.error),
            Err(refusal) => file = refusal.file,
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
}

/// The files in `folder` that [`replace`] made on the way to a name that `is_wanted`. It leaves one
/// behind only if the process is killed.
pub fn temporary_files(
    folder: &Path,
    is_wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = PathBuf> {
    let is_temporary = move |name: &str| {
        let parts = name.strip_prefix('.').and_then(|name| name.rsplit_once('.'));
        parts.is_some_and(|(name, random)| random.len() == "XXXXXX".len() && is_wanted(name))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(move |entry| is_temporary(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
}

/// Whether `path` is a device or a pipe, which is written into and not replaced.
pub fn is_stream(path: &Path) -> bool {
    matches!(destination(path), Ok(Destination::Stream))
}

/// Opens `path` if it is a device or a pipe, and gzips what is written if the name says so.
pub fn open_stream(path: &Path) -> Result<Option<Box<dyn Write>>> {
    let open = || -> io::Result<Option<Box<dyn Write>>> {
        let Destination::Stream = destination(path)? else { return Ok(None) };
        let stream = File::options().append(true).open(path)?;
        if is_gzip(path) {
            return Ok(Some(Box::new(GzEncoder::new(stream, LEVEL))));
        }
        Ok(Some(Box::new(stream)))
    };
    open().map_err(|source| Error::Write { file: shown(path), source })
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
    let mut packed = GzEncoder::new(file, LEVEL);
    buffered(&mut packed)?;
    Ok(packed.try_finish()?)
}

/// Finds out whether [`replace`] can write `path`, and changes nothing.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || match destination(path)? {
        // Opening a pipe would wait for its reader, and closing it would send that reader away.
        Destination::Stream => Ok(()),
        Destination::File(target) => successor_of(&target).map(drop),
    };
    check().map_err(|source| Error::Write { file: shown(path), source })
}
