//! A board that is ready to be loaded into any engine.

use std::sync::Arc;

use crate::engine::{Backend, Engine};
use crate::error::{Error, Result};
use crate::format::Loaded;
use crate::rule::Rule;
use crate::space::{
    Board, Cells, Edges, Header, MAX_SIDE, Region, Size, Soup, Source, World, groups,
};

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
    let Some(target) = from.shifted_within(shift, world.size) else { return Ok(()) };
    let part = |band: Region| world.adopt(source.read(band.shifted_back(shift))?, band.x, band.y);
    match world.rule {
        // A group's number holds only within one write.
        Rule::Entropy(_) => engine.write(target.x, target.y, &renumbered(part(target)?)?),
        _ => (target.bands_of(world.rule.planes()))
            .try_for_each(|band| engine.write(band.x, band.y, &part(band)?)),
    }
}

/// For an Entropy board that has been cropped or clipped.
fn renumbered(mut cells: Cells) -> Result<Cells> {
    groups::renumber(&mut cells).map_err(|mixed| Error::Usage(mixed.to_string()))?;
    Ok(cells)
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
            Fill::Soup(soup) => engine.fill_with_soup(*soup)?,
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
            Fill::Soup(soup) => engine.fill_with_soup(*soup)?,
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

    /// Drops the cells that lie outside the dish, and says how many there were.
    pub fn spill(&mut self) -> Result<u64> {
        let (Fill::Cells(cells, _), Edges::Dish) = (&self.fill, self.header.world.edges) else {
            return Ok(0);
        };
        let (world, mut spilt) = (&self.header.world, cells.population());
        for band in world.size.region().bands_of(world.rule.planes()) {
            spilt -= self.read(band)?.population();
        }
        // Any other board is clipped as it is read.
        if spilt > 0 && groups::any(cells) {
            self.fill = Fill::Cells(Arc::new(renumbered(self.read(world.size.region())?)?), [0, 0]);
        }
        Ok(spilt)
    }
}

impl Source for Scene {
    fn read(&self, region: Region) -> Result<Cells> {
        let world = &self.header.world;
        match &self.fill {
            Fill::Soup(soup) => world.soup(*soup, region),
            Fill::Cells(cells, at) => {
                world.adopt(cells.placed(*at).read(region)?, region.x, region.y)
            }
        }
    }
}
