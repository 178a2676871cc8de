//! Choosing a board and an engine.

use std::path::Path;

use super::{B0, Error, Simulation};
use crate::engine::choice::{EngineKind, EngineOptions};
use crate::error;
use crate::rule::StateSet;
use crate::scene::mix::Mix;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request, Seeding};
use crate::space::{EdgeChoice, Size};
use crate::universe::Run;

/// What lies beyond a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Dead cells, for ever.
    Dead,
    /// The other side: the board is a torus.
    Wrap,
    /// The board is a round dish, with dead cells outside it.
    Dish,
    /// Nothing: the board is the endless plane.
    Plane,
    /// The other side, in mirror image above and below: the board is a Klein bottle.
    Klein,
    /// The other side, in mirror image: the board is a cross-surface.
    Cross,
    /// The next side round a corner: the board, which must be square, is a sphere.
    Sphere,
}

/// What steps a board. All give exactly the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// A hardware GPU if there is one and the board repays starting it, else the processor.
    /// If the GPU fails, the processor takes over, and [`Simulation::take_warnings`] says why.
    /// On the endless plane, [`Hash`](Self::Hash) has the board whenever it is faster.
    #[default]
    Auto,
    /// A GPU, or a software driver if there is no other. It never falls back.
    Gpu,
    /// The processor's widest vectors, on all cores.
    Cpu,
    /// The plain, slow stepper that the others are checked against.
    Reference,
    /// HashLife, for vast patterns and long runs on the endless plane.
    Hash,
}

/// Where a board comes from, and what to change about it. Nothing is read or checked until
/// [`start`](Self::start).
///
/// ```
/// use agar::{Edges, Engine, Setup};
///
/// let soup = Setup::soup(0.4, 7).size(300, 200).rule("B2/S34H").edges(Edges::Wrap);
/// let mut fast = soup.clone().engine(Engine::Cpu).start()?;
/// let mut slow = soup.engine(Engine::Reference).start()?;
/// fast.step(50)?;
/// slow.step(50)?;
/// assert_eq!(fast.cells(fast.area())?, slow.cells(slow.area())?);
/// # Ok::<(), agar::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Setup {
    request: Request,
    rule: Option<String>,
    size: Option<[u32; 2]>,
    engine: Engine,
    memory: Option<u64>,
}

impl Setup {
    fn new(request: Request) -> Self {
        Self { request, rule: None, size: None, engine: Engine::Auto, memory: None }
    }

    fn of(origin: Origin) -> Self {
        Self::new(Request { seeding: Seeding::Never, ..Request::new(origin) })
    }

    /// A board with no cells. It is the endless plane unless it is given a [`size`](Self::size).
    pub fn empty() -> Self {
        Self::of(Origin::Empty)
    }

    /// A pattern or a snapshot, in any format that agar reads.
    pub fn file(path: impl AsRef<Path>) -> Self {
        // A file named - is not standard input here.
        let path = Some(path.as_ref()).filter(|path| *path != Path::new("-"));
        Self::of(Origin::File(path.unwrap_or(Path::new("./-")).into()))
    }

    /// The content of such a file.
    pub fn bytes(content: impl AsRef<[u8]>) -> Self {
        Self::of(Origin::Bytes { name: "the pattern", bytes: content.as_ref().into() })
    }

    /// A random board of 4096 × 4096 cells, each alive with a chance of `density`. A seed gives
    /// the same soup on every engine, machine and release.
    pub fn soup(density: f64, seed: u64) -> Self {
        Self::new(Request {
            density: Some(density),
            seed,
            seeding: Seeding::Always,
            ..Request::new(Origin::Preset(Preset::Soup))
        })
    }

    /// A rule such as `B36/S23`, `Sandpile` or `Entropy/M2H`, or the path of a `.rule` or `.wgsl`
    /// file, in place of the file's or of Life.
    pub fn rule(self, rule: &str) -> Self {
        Self { rule: Some(rule.into()), ..self }
    }

    /// Gives a parameter of a rule in WGSL another value than its default.
    pub fn set(mut self, name: &str, value: impl std::fmt::Display) -> Self {
        self.request.settings.push(format!("{name}={value}"));
        self
    }

    /// The seed of a soup, and of a rule's chance. Without it, chance has the file's seed, or 0.
    pub fn seed(mut self, seed: u64) -> Self {
        (self.request.seed, self.request.seeding) = (seed, Seeding::Always);
        self
    }

    /// The states that a soup's live cells mix evenly, in place of state 1 alone.
    pub fn states(mut self, states: &[u8]) -> Self {
        self.request.states = Some(Mix::Listed(StateSet::of(states)));
        self
    }

    /// In place of the file's edges, or of a soup's dead ones. With no [`size`](Self::size), a
    /// pattern that has no bounds gets roomy ones, unless these are [`Edges::Plane`].
    pub fn edges(mut self, edges: Edges) -> Self {
        self.request.edges = Some(match edges {
            Edges::Dead => EdgeChoice::Dead,
            Edges::Wrap => EdgeChoice::Wrap,
            Edges::Dish => EdgeChoice::Dish,
            Edges::Plane => EdgeChoice::Plane,
            Edges::Klein => EdgeChoice::Klein,
            Edges::Cross => EdgeChoice::Cross,
            Edges::Sphere => EdgeChoice::Sphere,
        });
        self
    }

    /// Bounds for the board. A pattern is centred on it, and must fit.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some([width, height]), ..self }
    }

    /// In place of the reading of `B0` that the board comes with.
    pub fn b0(mut self, reading: B0) -> Self {
        self.request.b0 = Some(reading.reading());
        self
    }

    /// In place of [`Engine::Auto`].
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The most bytes that [`Engine::Hash`] may take, in place of a quarter of what is free.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Loads the board into its engine.
    pub fn start(self) -> Result<Simulation, Error> {
        self.load().map_err(Error)
    }

    fn load(self) -> error::Result<Simulation> {
        /// How far a board is taken to be stepped, for choosing its engine.
        const LIKELY_GENERATIONS: u64 = 1000;
        if let Some(density) = self.request.density.filter(|density| !(0.0..=1.0).contains(density))
        {
            return Err(error::Error::Usage(format!("the density {density} is not from 0 to 1")));
        }
        let size = self.size.map(|[width, height]| Size::checked(width, height)).transpose()?;
        let mut request = Request { size, ..self.request };
        if let Some(text) = &self.rule {
            request = request.under(text)?;
        }
        let (board, warnings) = request.board()?;
        let kind = match self.engine {
            Engine::Auto => EngineKind::Auto,
            Engine::Gpu => EngineKind::Gpu,
            Engine::Cpu => EngineKind::Cpu,
            Engine::Hash => EngineKind::Hash,
            Engine::Reference => EngineKind::Reference,
        };
        let options = EngineOptions { memory: self.memory, ..Default::default() };
        let backend = kind.open_for(&options, &board, &LIKELY_GENERATIONS.into())?;
        let run = Run::new(&backend, &board, u64::MAX)?;
        Ok(Simulation::new(run, request.file(), warnings))
    }
}
