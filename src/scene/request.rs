//! How users ask for a board. [`Request::board`] makes it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::mix::Mix;
use super::preset::Preset;
use super::series::Series;
use crate::error::{Error, Result};
use crate::format::Alive;
use crate::rule::{Program, Rule};
use crate::space::{B0Reading, Board, Cells, EdgeChoice, Size, Topology, World, suffix};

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
    /// The states of a board with dead edges.
    Array(Arc<Cells>),
    Board(Arc<Board>),
    Preset(Preset),
    /// A soup of a search, by its number.
    Series(Box<Series>, u64),
}

/// Whether a request's seed is also that of its rule's chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seeding {
    Never,
    /// Unless the rule comes with one, as it does from a file that agar wrote.
    IfLacking,
    Always,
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
    /// The states of a soup's live cells.
    pub states: Option<Mix>,
    pub seed: u64,
    pub seeding: Seeding,
    /// Parameters of the rule, each as in `growth=0.02`.
    pub settings: Vec<String>,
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
            states: None,
            seeding: Seeding::IfLacking,
            settings: Vec::new(),
            grains: None,
            fill: None,
            seed: fastrand::u32(..).into(),
        }
    }

    /// With the rule that `text` names, and the bounds of any suffix such as `:K30*,20`. A table
    /// may lie beside the file.
    pub fn under(self, text: &str) -> Result<Self> {
        let (rule, bounds) = suffix::typed(text, self.file())?;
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

    /// `rule` with the parameters and the seed that were asked for.
    pub fn tuned(&self, rule: Rule) -> Result<Rule> {
        let rule = match (Program::of(&rule), self.seeding) {
            (Some(program), Seeding::Always) => Rule::Program(program.with_seed(self.seed)),
            (Some(program), Seeding::IfLacking) if program.lacks_a_seed() => {
                Rule::Program(program.with_seed(self.seed))
            }
            _ => rule,
        };
        let settings: Vec<&str> = self.settings.iter().map(String::as_str).collect();
        rule.with_settings(&settings).map_err(Error::Usage)
    }

    /// Whether the board, which now has `world`, may have got another rule or other bounds than
    /// it came with.
    pub fn changes_the_world(&self, world: &World) -> bool {
        self.rule.is_some()
            || self.edges.is_some()
            || self.size.is_some()
            || self.bounds.is_some()
            || self.b0.is_some()
            || !self.settings.is_empty()
            || self.seeding == Seeding::Always && world.rule.has_chance()
    }

    /// The seed, if a board under `rule` depends on it.
    pub fn seed_in_use(&self, rule: &Rule) -> Option<u64> {
        let is_random = matches!(self.origin, Origin::Preset(preset) if preset.is_random());
        let seeds_chance =
            rule.has_chance() && Program::of(rule).is_some_and(|it| it.seed() == self.seed);
        (is_random || seeds_chance).then_some(self.seed)
    }
}
