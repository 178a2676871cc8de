//! How users ask for a scene.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result, printable, shown};
use crate::format::{self, Loaded};
use crate::rule::Rule;
use crate::scene::preset::Preset;
use crate::scene::scene::Scene;
use crate::space::{Board, Edges, Size};

/// Reads a file, or standard input for `-`.
pub fn read_file(path: &Path, rule: Option<&Rule>) -> Result<Loaded> {
    if path == Path::new("-") {
        return format::read(io::stdin().lock(), "standard input", rule);
    }
    let name = shown(path);
    match File::open(path) {
        Ok(file) => format::read(file, &name, rule),
        Err(source) => Err(Error::Read { file: name, source }),
    }
}

#[derive(Clone, Debug)]
pub enum Origin {
    File(PathBuf),
    /// A file's content, and a name for it in messages.
    Bytes {
        name: &'static str,
        bytes: Arc<[u8]>,
    },
    /// A pattern of the built-in library, by name.
    Pattern(String),
    Preset(Preset),
}

/// A scene as users ask for it: where it comes from, and what to change about it.
#[derive(Clone, Debug)]
pub struct Request {
    pub origin: Origin,
    pub rule: Option<Rule>,
    pub edges: Option<Edges>,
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

    /// The seed, if the scene depends on it.
    pub fn seed_in_use(&self) -> Option<u64> {
        matches!(self.origin, Origin::Preset(preset) if preset.is_random()).then_some(self.seed)
    }

    /// The scene, and warnings about it.
    pub fn scene(&self) -> Result<(Scene, Vec<String>)> {
        let (mut scene, mut warnings) = match &self.origin {
            Origin::Preset(preset) => (preset.scene(self)?, Vec::new()),
            Origin::Pattern(name) => (self.library_pattern(name)?.into(), Vec::new()),
            Origin::Bytes { name, bytes } => {
                Scene::from_loaded(format::read(&bytes[..], name, self.rule.as_ref())?, name)?
            }
            Origin::File(path) => {
                Scene::from_loaded(read_file(path, self.rule.as_ref())?, &shown(path))?
            }
        };
        if let Some(size) = self.size {
            scene = scene.centred_on(size)?;
        }
        if let Some(edges) = self.edges {
            if edges != Edges::Dead && scene.header.is_endless() {
                scene = scene.bounded();
                let size = scene.header.world.size;
                warnings.push(format!("the pattern has no bounds, so --edges {edges} applies to a {size} board; --size chooses another"));
            }
            scene.header.world.edges = edges;
        }
        if !scene.header.is_endless() {
            scene.header.world.check()?;
        }
        match scene.spill()? {
            0 => {}
            spilt => warnings.push(format!("{spilt} cells lie outside the dish, and were dropped")),
        }
        Ok((scene, warnings))
    }

    fn library_pattern(&self, name: &str) -> Result<Board> {
        let unknown = || {
            Error::Usage(format!(
                "no built-in pattern is named \"{}\"; `agar patterns` lists them",
                printable(name)
            ))
        };
        let mut board = crate::library::find(name).ok_or_else(unknown)?.board()?;
        if let Some(rule) = &self.rule {
            if board.cells.limit_states(rule.states()) > 0 {
                return Err(Error::Usage(format!("{name} has cells in states that {rule} lacks")));
            }
            board.header.world.rule = rule.clone();
        }
        Ok(board)
    }
}
