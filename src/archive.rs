//! Zip archives, in which people keep patterns together with their rules.
//!
//! A zip is read in memory. The names in it are only labels: nothing is unpacked to the disk.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::ZipArchive;

/// The most that a zip may have, and the most that a file in it may unpack to.
pub const MAX_BYTES: u64 = 256 << 20;
const MAX_MEMBERS: usize = 100_000;

/// Whether a file that begins with `start` is a zip, perhaps an empty one.
pub fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

/// Whether `path` ends in one of these `extensions`, in any case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

/// Parts a path such as `loops.zip/demo/a.rle` into the zip's own, and what follows it.
pub fn split(path: &Path) -> Option<(&Path, &Path)> {
    let zip = path.ancestors().find(|it| has_extension(it, &["zip"]) && it.is_file())?;
    Some((zip, path.strip_prefix(zip).ok()?))
}

/// A file in a zip.
#[derive(Clone)]
pub struct Member {
    index: usize,
    /// Within the zip. It is relative, and has no `..`.
    pub path: PathBuf,
}

/// The files of `archive` in order of their paths, without those that macOS and others hide.
fn members_of(archive: &ZipArchive<impl Read + Seek>) -> io::Result<Vec<Member>> {
    let mut members = Vec::new();
    for (index, name) in archive.file_names().enumerate() {
        // On Windows a colon would name a drive.
        let name = name.map_err(damaged)?.replace('\\', "/").replace(':', "_");
        let parts = || name.split('/').filter(|part| !["", ".", ".."].contains(part));
        let is_hidden = parts().any(|part| part.starts_with('.') || part == "__MACOSX");
        if !is_hidden && !name.ends_with('/') && parts().next().is_some() {
            members.push(Member { index, path: parts().collect() });
        }
    }
    members.sort_by_cached_key(|member| member.path.to_string_lossy().to_lowercase());
    Ok(members)
}

/// The files in the zip at `path`, for which only its table of contents is read.
#[cfg(feature = "window")]
pub fn list(path: &Path) -> io::Result<Vec<Member>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_BYTES {
        return Err(too_large());
    }
    members_of(&ZipArchive::new(io::BufReader::new(file)).map_err(damaged)?)
}

fn damaged(error: zip::result::ZipError) -> io::Error {
    io::Error::other(format!("the zip is damaged, or of a kind that agar cannot unpack ({error})"))
}

fn too_large() -> io::Error {
    io::Error::other("the zip is past the limit of 256 MiB; unpack it first")
}

#[derive(Clone)]
struct SharedBytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Zip {
    archive: ZipArchive<Cursor<SharedBytes>>,
    members: Arc<[Member]>,
}

impl Zip {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::read(File::open(path)?)
    }

    pub fn read(input: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        input.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(too_large());
        }
        // Each entry of the table of contents starts so. Counting those takes no memory.
        if bytes.windows(4).filter(|four| four == b"PK\x01\x02").count() > MAX_MEMBERS {
            let cause = format!("the zip is past the limit of {MAX_MEMBERS} files");
            return Err(io::Error::other(cause));
        }
        let archive = ZipArchive::new(Cursor::new(SharedBytes(bytes.into()))).map_err(damaged)?;
        Ok(Self { members: members_of(&archive)?.into(), archive })
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Gives `read` the content of `member`, and then checks its length and its checksum.
    /// One that unpacks to more than `most_bytes` is refused.
    pub fn unpack<T, E: From<io::Error>>(
        &self,
        member: &Member,
        most_bytes: u64,
        read: impl FnOnce(&mut dyn Read) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut archive = self.archive.clone();
        let file = archive.by_index(member.index).map_err(damaged)?;
        let stated = file.size();
        if stated > most_bytes {
            let cause = format!("it unpacks to more than the limit of {} MiB", most_bytes >> 20);
            return Err(io::Error::other(cause).into());
        }
        let mut content = file.take(stated + 1);
        let outcome = read(&mut content)?;
        io::copy(&mut content, &mut io::sink())?;
        if content.limit() == 0 {
            return Err(io::Error::other("it is longer than the zip says").into());
        }
        Ok(outcome)
    }
}
