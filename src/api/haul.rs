//! What a search has found.

use std::ops::Range;
use std::path::Path;

use super::{Error, Objects};
use crate::analysis::search::{Found, HaulFile};
use crate::error::Error::Usage;

/// What some [`Soups`](crate::Soups) have left. Hauls of different soups add up to the same, in any
/// order, and their files are those of `agar search --haul`.
#[derive(Clone, Debug)]
pub struct Haul(pub(super) HaulFile);

impl Haul {
    /// From a haul's file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        HaulFile::read(path.as_ref()).map(Self).map_err(Error)
    }

    /// Replaces the file whole, or leaves it as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.0.write(path.as_ref()).map_err(Error)
    }

    /// From the content of a haul's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        HaulFile::parse(bytes, "the haul").map(Self).map_err(Error)
    }

    /// The content of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.text().into_bytes()
    }

    /// Refused if `other` is of another search, or has a soup that this one has too.
    pub fn add(&mut self, other: Self) -> Result<(), Error> {
        if let Some([own, theirs]) = self.0.subject.difference(&other.0.subject) {
            return Err(Error(Usage(format!("one haul has {own}, but the other has {theirs}"))));
        }
        if let Some(Range { start, end }) = self.0.haul.overlap(&other.0.haul) {
            return Err(Error(Usage(format!("soups {start} to {} would count twice", end - 1))));
        }
        self.0.haul.add(other.0.haul);
        Ok(())
    }

    /// In its canonical spelling.
    pub fn rule(&self) -> &str {
        &self.0.subject.rule
    }

    /// `None` if the soups were the user's own files.
    pub fn root(&self) -> Option<&str> {
        self.0.subject.root.as_deref()
    }

    /// The numbers of the soups that it is of, in order.
    pub fn searched(&self) -> &[Range<u64>] {
        &self.0.haul.searched
    }

    /// The parts of `numbers` that it is not of.
    pub fn lacks(&self, numbers: Range<u64>) -> Vec<Range<u64>> {
        self.0.haul.lacks(numbers)
    }

    /// The commonest come first.
    pub fn objects(&self) -> Vec<Objects> {
        let objects = |Found { object, seen }: &Found| Objects {
            soups: seen.soups.clone(),
            ..Objects::of(object, seen.count)
        };
        self.0.haul.objects().into_iter().map(objects).collect()
    }

    /// Each reason why soups were not followed to their end, with how many, and the first few.
    pub fn cut_off(&self) -> Vec<(&'static str, u64, Vec<u64>)> {
        let causes = self.0.haul.cut_off.iter();
        causes.map(|(cause, seen)| (cause.name(), seen.count, seen.soups.clone())).collect()
    }

    /// The numbers of the soups that lasted longest, each with its generations.
    pub fn longest_lived(&self) -> Vec<(u64, u64)> {
        self.0.haul.lifespans()
    }
}
