//! How users ask for a board. [`Request::board`] makes it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::preset::Preset;
use super::series::Series;
use crate::rule::Rule;
use crate::space::{EdgeChoice, Size};

#[derive(Clone, Debug)]
pub enum Origin {
    /// No cells, on the endless plane.
    Empty,
    File(PathBuf),
    /// A file's content, and a name for it in messages.
    Bytes {
        name: &'static str,
        bytes: Arc<[u8]>,
    },
    /// A pattern of the built-in library, by name.
    Pattern(String),
    Preset(Preset),
    /// A soup of a search, by its number.
    Series(Series, u64),
}

/// A board as users ask for it: where it comes from, and what to change about it.
#[derive(Clone, Debug)]
pub struct Request {
    pub origin: Origin,
    pub rule: Option<Rule>,
    pub edges: Option<EdgeChoice>,
    pub size: Option<Size>,
    pub density: Option<f64>,
    pub seed: u64,
    /// For a sandpile: the grains on the middle cell, and those on every cell.
    pub grains: Option<u32>,
    pub fill: Option<u32>,
}

impl Request {
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            rule: None,
            edges: None,
            size: None,
            density: None,
            grains: None,
            fill: None,
            seed: fastrand::u32(..).into(),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }

    /// The seed, if the board depends on it.
    pub fn seed_in_use(&self) -> Option<u64> {
        matches!(self.origin, Origin::Preset(preset) if preset.is_random()).then_some(self.seed)
    }
}
