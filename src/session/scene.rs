//! A board that is ready to be loaded into any engine, and how users ask for one.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::preset::Preset;
use crate::board::{Board, Cells, Edges, Header, MAX_SIDE, Region, Size, Soup, Source, World};
use crate::engine::{Backend, Engine};
use crate::error::{Error, Result, printable, shown};
use crate::format::{self, Loaded};
use crate::rule::Rule;

#[derive(Clone, Debug)]
pub enum Fill {
    Soup(Soup),
    /// Cells with their top left at this place. What falls off the board is dropped.
    Cells(Arc<Cells>, [i64; 2]),
}

/// Cheap to clone, and small unless it holds a large pattern.
#[derive(Clone, Debug)]
pub struct Scene {
    pub header: Header,
    pub fill: Fill,
}

impl From<Board> for Scene {
    fn from(board: Board) -> Self {
        Self { header: board.header, fill: Fill::Cells(Arc::new(board.cells), [0, 0]) }
    }
}

/// Where a board of size `inner` starts when it is centred on one of size `outer`.
pub fn centring(inner: Size, outer: Size) -> [i64; 2] {
    [0, 1].map(|axis| i64::from(outer.sides()[axis] / 2) - i64::from(inner.sides()[axis] / 2))
}

/// Copies the cells of `source` into `engine`, wherever the region `from`, moved by `shift`,
/// lands on its board.
pub fn transfer(
    source: &dyn Source,
    from: Region,
    shift: [i64; 2],
    engine: &mut dyn Engine,
) -> Result<()> {
    let world = engine.world().clone();
    for band in from.shifted_within(shift, world.size).iter().flat_map(|target| target.bands()) {
        let cells = world.adopt(source.read(band.shifted_back(shift))?, band.x, band.y)?;
        engine.write(band.x, band.y, &cells)?;
    }
    Ok(())
}

impl Scene {
    pub fn soup(world: World, soup: Soup) -> Self {
        Self { header: Header::new(world), fill: Fill::Soup(soup) }
    }

    /// The scene in a file called `name`, and warnings about it.
    pub fn from_loaded(loaded: Loaded, name: &str) -> Result<(Self, Vec<String>)> {
        match loaded.needs_rule {
            true => Err(Error::Usage(format!(
                "{name} has cells in states above 1, but names no rule; give one with --rule"
            ))),
            false => Ok((loaded.board.into(), loaded.warnings)),
        }
    }

    /// A new engine that holds this scene.
    pub fn load(&self, backend: &Backend) -> Result<Box<dyn Engine>> {
        let mut engine = backend.engine(self.header.world.clone())?;
        match &self.fill {
            Fill::Soup(soup) => engine.sow(*soup)?,
            Fill::Cells(cells, at) => {
                transfer(&**cells, cells.size().region(), *at, engine.as_mut())?
            }
        }
        engine.set_generation(self.header.generation);
        Ok(engine)
    }

    /// Loads it in `engine` if that suits, which saves its memory and its compiled kernels.
    pub fn load_into(&self, engine: &mut Box<dyn Engine>, backend: &Backend) -> Result<()> {
        let (old, new) = (engine.world(), &self.header.world);
        if (old.size, old.rule.planes()) != (new.size, new.rule.planes()) {
            *engine = self.load(backend)?;
            return Ok(());
        }
        if old != new {
            engine.set_world(new.clone());
        }
        match &self.fill {
            Fill::Soup(soup) => engine.sow(*soup)?,
            Fill::Cells(cells, at) => {
                transfer(&cells.placed(*at), new.size.region(), [0, 0], engine.as_mut())?
            }
        }
        engine.set_generation(self.header.generation);
        Ok(())
    }

    /// The same cells on a board of another size, moved by `shift`.
    pub fn reframed(mut self, size: Size, shift: [i64; 2]) -> Self {
        self.header.reframe(size, shift);
        if let Fill::Cells(_, at) = &mut self.fill {
            *at = [at[0] + shift[0], at[1] + shift[1]];
        }
        self
    }

    /// With bounds on every axis: an endless one gets room for the pattern to grow.
    pub fn bounded(self) -> Self {
        const LEAST: u32 = 1024;
        let size = self.header.world.size;
        let [width, height] =
            [0, 1].map(|axis| match (size.sides()[axis], self.header.endless[axis]) {
                (side, None) => side,
                (side, Some(_)) => {
                    (side + side.clamp(512, 4096)).next_multiple_of(256).clamp(LEAST, MAX_SIDE)
                }
            });
        let roomy = Size::new(width, height);
        let mut scene = self.reframed(roomy, centring(size, roomy));
        scene.header.endless = [None; 2];
        scene
    }

    /// Centred on a board of exactly `size`. A dead border may be cut off, but no live cell.
    pub fn centred_on(self, size: Size) -> Result<Self> {
        let mut part = self.header.world.size.region();
        if let (false, Fill::Cells(cells, _)) = (size.holds(part.size), &self.fill) {
            part = cells.bounding_box().unwrap_or(Region::new(0, 0, 1, 1));
            if !size.holds(part.size) {
                let cause = format!(
                    "the pattern is {}, and does not fit on a {size} board; give a larger --size",
                    part.size
                );
                return Err(Error::Usage(cause));
            }
        }
        let [x, y] = centring(part.size, size);
        let mut scene = self.reframed(size, [x - i64::from(part.x), y - i64::from(part.y)]);
        scene.header.endless = [None; 2];
        Ok(scene)
    }

    /// How many of the pattern's cells lie outside the dish.
    fn spilt(&self) -> Result<u64> {
        let (Fill::Cells(cells, _), Edges::Dish) = (&self.fill, self.header.world.edges) else {
            return Ok(0);
        };
        let mut bands = self.header.world.size.region().bands();
        bands.try_fold(cells.population(), |left, band| Ok(left - self.read(band)?.population()))
    }
}

impl Source for Scene {
    fn read(&self, region: Region) -> Result<Cells> {
        let cells = match &self.fill {
            Fill::Soup(soup) => soup.read(region)?,
            Fill::Cells(cells, at) => cells.placed(*at).read(region)?,
        };
        self.header.world.adopt(cells, region.x, region.y)
    }
}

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
}

impl Request {
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            rule: None,
            edges: None,
            size: None,
            density: None,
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
        matches!(self.origin, Origin::Preset(Preset::Soup | Preset::Bacteria)).then_some(self.seed)
    }

    /// The scene, and warnings about it.
    pub fn scene(&self) -> Result<(Scene, Vec<String>)> {
        let (mut scene, mut warnings) = match &self.origin {
            Origin::Preset(preset) => (preset.scene(self)?, Vec::new()),
            Origin::Pattern(name) => (self.library_pattern(name)?.into(), Vec::new()),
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
        match scene.spilt()? {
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
