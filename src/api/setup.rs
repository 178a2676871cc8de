//! Choosing a board and an engine.

use std::path::Path;

use super::choices::named;
use super::rule::from_source;
use super::{B0, Edges, Engine, Error, Pattern, Rule, Simulation, State};
use crate::engine::choice::EngineOptions;
use crate::error;
use crate::rule::StateSet;
use crate::scene::mix::Mix;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request, Seeding};
use crate::space::{Board, Cells, Size};
use crate::universe::Run;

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

    /// A board with dead edges, from the [`state`](crate::Cell::state) of each cell, row by row.
    ///
    /// ```
    /// let mut board = agar::Setup::array(3, 3, &[0_u8, 0, 0, 1, 1, 1, 0, 0, 0])?.start()?;
    /// board.step(1)?;
    /// let mut states = [0_u8; 9];
    /// board.read(board.area(), &mut states)?;
    /// assert_eq!(states, [0, 1, 0, 0, 1, 0, 0, 1, 0]);
    /// # Ok::<(), agar::Error>(())
    /// ```
    pub fn array<T: State>(width: u32, height: u32, states: &[T]) -> Result<Self, Error> {
        let size = Size::checked(width, height).and_then(|size| size.holding(states.len()));
        let cells = size.and_then(|size| Cells::from_dense(size, states)).map_err(Error)?;
        Ok(Self::of(Origin::Array(cells.into())))
    }

    /// The endless plane, with this pattern where it lies.
    pub fn placing(pattern: &Pattern) -> Result<Self, Error> {
        Ok(Self::of(Origin::Board(pattern.board().map_err(Error)?.into())))
    }

    /// A built-in pattern, by a name that `agar patterns` lists.
    pub fn named(name: &str) -> Self {
        Self::of(Origin::Pattern(name.into()))
    }

    /// A built-in scene, by the name that `--preset` takes. Its [`seed`](Self::seed) starts as 0.
    pub fn scene(name: &str) -> Result<Self, Error> {
        Ok(Self::of(Origin::Preset(named(name, "scenes").map_err(Error)?)).seed(0))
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

    /// A rule such as `B36/S23`, `Sandpile` or `Entropy/M2H`, or the path or the text of a `.rule`
    /// or `.wgsl` file, in place of the file's or of Life.
    pub fn rule(self, rule: &str) -> Self {
        Self { rule: Some(rule.into()), ..self }
    }

    /// The same, for a rule that has been read.
    pub fn under(mut self, rule: &Rule) -> Self {
        self.request.rule = Some(rule.0.clone());
        Self { rule: None, ..self }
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
        self.request.edges = Some(edges.choice());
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

    /// Takes its cells as a value, without its bounds. It also gives warnings of what was dropped.
    pub fn pattern(self) -> Result<(Pattern, Vec<String>), Error> {
        let (board, warnings) = self.board().map_err(Error)?;
        Ok((Pattern::of(&board).map_err(Error)?, warnings))
    }

    fn board(&self) -> error::Result<(Board, Vec<String>)> {
        if let Some(density) = self.request.density.filter(|density| !(0.0..=1.0).contains(density))
        {
            return Err(error::Error::Usage(format!("the density {density} is not from 0 to 1")));
        }
        let size = self.size.map(|[width, height]| Size::checked(width, height)).transpose()?;
        let mut request = Request { size, ..self.request.clone() };
        if let Some(text) = &self.rule {
            request = match from_source(text) {
                Some(rule) => Request { rule: Some(rule?), ..request },
                None => request.under(text)?,
            };
        }
        request.board()
    }

    fn load(self) -> error::Result<Simulation> {
        /// How far a board is taken to be stepped, for choosing its engine.
        const LIKELY_GENERATIONS: u64 = 1000;
        let (board, warnings) = self.board()?;
        let options = EngineOptions { memory: self.memory, ..Default::default() };
        let backend = self.engine.kind().open_for(&options, &board, &LIKELY_GENERATIONS.into())?;
        let run = Run::new(&backend, &board, u64::MAX)?;
        Ok(Simulation::new(run, self.request.file(), warnings))
    }
}
