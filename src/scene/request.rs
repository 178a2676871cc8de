//! How users ask for a board. [`Request::board`] makes it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::preset::Preset;
use super::series::Series;
use crate::error::{Error, Result, RuleError};
use crate::format::Alive;
use crate::rule::Rule;
use crate::space::{B0Reading, EdgeChoice, Size, Topology, suffix};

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
    /// In place of both, where a rule's suffix gives them.
    pub bounds: Option<Topology>,
    /// In place of the reading of `B0` that the board comes with.
    pub b0: Option<B0Reading>,
    /// Which marks of a grid are alive.
    pub alive: Option<Alive>,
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
            bounds: None,
            b0: None,
            alive: None,
            density: None,
            grains: None,
            fill: None,
            seed: fastrand::u32(..).into(),
        }
    }

    /// With the rule that `text` names, and the bounds of any suffix such as `:K30*,20`. A table
    /// may lie beside the file.
    pub fn under(self, text: &str) -> Result<Self> {
        let (name, rest) = Rule::split_suffix(text);
        let rule = Rule::typed(name, self.file())?;
        let bounds =
            rest.map(|rest| suffix::parse(rest.trim())).transpose().map_err(|(_, cause)| {
                RuleError { text: text.into(), position: name.chars().count() + 1, cause }
            })?;
        if bounds.is_some() && (self.size.is_some() || self.edges.is_some()) {
            let cause =
                "the rule's suffix gives the size and the edges; leave out one or the other";
            return Err(Error::Usage(cause.into()));
        }
        Ok(Self { rule: Some(rule), bounds, ..self })
    }

    pub fn file(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }

    /// Whether the board may get another rule or other bounds than it comes with.
    pub fn changes_the_world(&self) -> bool {
        self.rule.is_some()
            || self.edges.is_some()
            || self.size.is_some()
            || self.bounds.is_some()
            || self.b0.is_some()
    }

    /// The seed, if the board depends on it.
    pub fn seed_in_use(&self) -> Option<u64> {
        matches!(self.origin, Origin::Preset(preset) if preset.is_random()).then_some(self.seed)
    }
}
