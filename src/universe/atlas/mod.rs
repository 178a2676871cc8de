//! A board in an engine. This is the one adapter between true positions and an arena's.

mod fill;
mod pictures;

use std::time::Duration;

use fill::Load;

use super::layout::{Layout, Plot};
use crate::engine::gpu::survey::{Part, Resident};
use crate::engine::{Backend, Engine, Tally, Unit};
use crate::error::Result;
use crate::gpu::Later;
use crate::rule::CellKind;
use crate::space::tile_hash::{self, TileHash};
use crate::space::{Arena, Axis, Blocks, CellMap, Cells, Offset, Pattern, PatternBuilder, Point};
use crate::space::{Rect, RectIndex, Region, TILE, Topology, World, tiles};

pub struct Atlas {
    engine: Box<dyn Engine>,
    layout: Layout,
    has_halos: bool,
    /// The plots by their cores on the board, and by their slots in the arena.
    on_board: RectIndex<Plot>,
    in_arena: RectIndex<Plot>,
}

/// `part` of the board, which lies in `plot`, as the engine knows it.
fn region(plot: &Plot, part: Rect) -> Region {
    (part + plot.shift).region_from(Point::ORIGIN)
}

impl Atlas {
    /// A new engine with the cells of `source`, moved by `shift`, as `world` can hold them.
    pub fn new(
        backend: &Backend,
        layout: Layout,
        world: &World,
        source: &dyn CellMap,
        shift: Offset,
    ) -> Result<Self> {
        let mut atlas = Self::around(backend.engine(layout.arena.clone())?, layout);
        Load { world, source, shift }.write(atlas.engine.as_mut(), &atlas.in_arena, Vec::new())?;
        Ok(atlas)
    }

    /// Loads `pattern`, which suits `world`. An `old` atlas that [takes](Self::takes) the layout
    /// gives its engine, which saves its memory and its compiled kernels.
    pub fn load(
        backend: &Backend,
        old: Option<Self>,
        layout: Layout,
        world: &World,
        pattern: &Pattern,
    ) -> Result<Self> {
        let (engine, stale) = match old {
            Some(Self { mut engine, .. }) => {
                let stale = engine.occupied()?;
                let arena = Arena { size: engine.arena().size, ..layout.arena.clone() };
                if *engine.arena() != arena {
                    engine.set_arena(arena);
                }
                (engine, stale)
            }
            None => (backend.engine(layout.arena.clone())?, Vec::new()),
        };
        let mut atlas = Self::around(engine, layout);
        match pattern.as_soup() {
            Some((soup, arena)) if world.arena().as_ref() == Some(arena) => {
                atlas.engine.fill_with_soup(soup)?;
            }
            _ => {
                let load = Load { world, source: pattern, shift: Offset::ZERO };
                load.write(atlas.engine.as_mut(), &atlas.in_arena, stale)?;
            }
        }
        Ok(atlas)
    }

    fn around(engine: Box<dyn Engine>, layout: Layout) -> Self {
        let plots = || layout.plots.iter().copied();
        Self {
            engine,
            has_halos: layout.has_halos(),
            on_board: plots().map(|plot| (plot.core, plot)).collect(),
            in_arena: plots().map(|plot| (plot.slot + plot.shift, plot)).collect(),
            layout,
        }
    }

    /// Whether this engine can hold `layout` too, without much waste.
    pub fn takes(&self, layout: &Layout, topology: Topology) -> bool {
        let (old, new) = (self.engine.arena(), &layout.arena);
        let fits = |axis: Axis| match topology.side(axis) {
            Some(side) => old.size.side(axis) == side,
            None => old.size.side(axis) >= new.size.side(axis),
        };
        old.rule.is_same_family(&new.rule)
            && old.rule.kind() == new.rule.kind()
            && old.can_become(new)
            && Axis::BOTH.into_iter().all(fits)
            && old.size.area() <= 2 * new.size.area()
    }

    pub fn arena(&self) -> &Arena {
        self.engine.arena()
    }

    /// The cells must already suit `arena`, whose size, family and kind of cell stay the same.
    pub fn set_arena(&mut self, arena: Arena) {
        self.engine.set_arena(arena);
    }

    pub fn margin(&self) -> u32 {
        self.layout.margin
    }

    pub fn set_generation(&mut self, generation: u64) {
        self.engine.set_generation(generation);
    }

    pub fn prepare(&mut self, generations: u64) -> Result<()> {
        self.engine.prepare(generations)
    }

    /// As [`Engine::advance`]. Whoever calls it keeps within the margin.
    pub fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        self.engine.advance(limit, budget)
    }

    pub fn generation(&self) -> u64 {
        self.engine.generation()
    }

    /// How far the cells can spread along the endless axes before any leaves its plot or the plane.
    /// It is 0 with halos, as looking at them cannot tell how much is still right.
    pub fn room(&self, topology: Topology) -> Result<u64> {
        if self.has_halos {
            return Ok(0);
        }
        let mut room = u64::MAX;
        for (slot, plot) in self.on_board.parts_in(Rect::EVERYWHERE) {
            if let Some(found) = self.engine.bounding_box_in(region(plot, slot))? {
                room = room.min(room_around(Rect::from(found) - plot.shift, slot, topology));
            }
        }
        Ok(room)
    }

    /// Whether `rect` can be written although the layout was not made for it.
    pub fn has_place_for(&self, rect: Rect) -> bool {
        !self.has_halos && self.on_board.meeting(rect).any(|(core, _)| core.holds(rect))
    }

    /// As [`Engine::write`], where the layout has a place for the cells or was made for them.
    pub fn write(&mut self, corner: Point, cells: &Cells) -> Result<()> {
        let rect = Rect::at(corner, cells.size());
        for (_, plot) in self.on_board.meeting(rect.grown(self.layout.margin)) {
            let place = if self.has_halos { plot.input } else { plot.slot };
            let Some(part) = rect.intersection(place) else { continue };
            let Region { x, y, .. } = region(plot, part);
            if part == rect {
                self.engine.write(x, y, cells)?;
            } else {
                self.engine.write(x, y, &cells.crop(part.region_from(corner))?)?;
            }
        }
        Ok(())
    }

    /// The parts of cores that lie in `rect` of the arena, in board coordinates.
    fn cores_in(&self, rect: Rect) -> impl Iterator<Item = (Rect, &Plot)> {
        let slots = self.in_arena.parts_in(rect);
        slots.filter_map(|(part, plot)| Some(((part - plot.shift).intersection(plot.core)?, plot)))
    }

    /// A copy of all the cells, unless that would take more than `most` bytes. It goes through
    /// the arena and not through the plots, as many small reads of a GPU would be slow.
    pub fn pattern(&self, most: u64) -> Result<Option<Pattern>> {
        let mut builder = PatternBuilder::new(self.kind());
        for tile in tiles(self.engine.occupied()?.into_iter().map(Rect::from), TILE) {
            let cells = self.engine.read(tile.region_from(Point::ORIGIN))?;
            for (part, plot) in self.cores_in(tile) {
                let within = (part + plot.shift).region_from(tile.corner());
                builder.add(part.corner(), cells.crop(within)?)?;
            }
            if builder.bytes() > most {
                return Ok(None);
            }
        }
        Ok(Some(builder.finish()))
    }

    pub fn resident(&self) -> Option<Resident> {
        let mut resident = self.engine.resident()?;
        let cores = self.on_board.parts_in(Rect::EVERYWHERE);
        let part = |(core, plot): (Rect, &Plot)| Part {
            region: region(plot, core),
            corner: core.corner(),
        };
        resident.parts = cores.map(part).collect();
        Some(resident)
    }

    pub fn tally(&self) -> Result<Option<Later<Tally>>> {
        self.engine.groups().map(|groups| groups.tally()).transpose()
    }

    pub fn unit(&self, cell: Point) -> Result<Option<Unit>> {
        let found = self.engine.groups().zip(self.on_board.parts_in(Rect::cell(cell)).next());
        let Some((groups, (part, plot))) = found else { return Ok(None) };
        let Region { x, y, .. } = region(plot, part);
        groups.unit(x, y).map(Some)
    }
}

/// The narrowest gap between `inner` and the sides of `outer`, along the endless axes.
pub fn room_around(inner: Rect, outer: Rect, topology: Topology) -> u64 {
    let endless = Axis::BOTH.into_iter().filter(|&axis| topology.side(axis).is_none());
    let gaps = endless.map(|axis| {
        let (inner, outer) = (inner.range(axis), outer.range(axis));
        (inner.start - outer.start).min(outer.end - inner.end).max(0) as u64
    });
    gaps.min().unwrap_or(u64::MAX)
}

impl CellMap for Atlas {
    fn kind(&self) -> CellKind {
        self.engine.arena().rule.kind()
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        let size = rect.size()?;
        if let Some((_, plot)) = self.on_board.meeting(rect).find(|(core, _)| core.holds(rect)) {
            return self.engine.read(region(plot, rect));
        }
        let mut cells = Cells::new(size, self.kind().planes())?;
        for (part, plot) in self.on_board.parts_in(rect) {
            cells.paste(part.corner() - rect.corner(), &self.engine.read(region(plot, part))?);
        }
        Ok(cells)
    }

    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        let regions = self.engine.occupied()?;
        let cores = regions.into_iter().flat_map(|region| self.cores_in(region.into()));
        Ok(cores.filter_map(|(part, _)| part.intersection(within)).collect())
    }

    fn bounding_box_in(&self, within: Rect) -> Result<Option<Rect>> {
        let mut found = Vec::new();
        for (part, plot) in self.on_board.parts_in(within) {
            let inner = self.engine.bounding_box_in(region(plot, part))?;
            found.extend(inner.map(|inner| Rect::from(inner) - plot.shift));
        }
        Ok(Rect::hull(found))
    }

    fn population(&self) -> Result<u64> {
        if !self.has_halos {
            return self.engine.population();
        }
        match self.resident() {
            Some(resident) => Ok(resident.measure(Rect::EVERYWHERE)?.wait()?.population),
            None => self.pattern(u64::MAX)?.expect("there is no limit").population(),
        }
    }

    fn density(&self, blocks: Blocks) -> Result<Vec<u8>> {
        if blocks.level == 0 {
            return Pattern::copy(self, blocks.cells())?.density(blocks);
        }
        pictures::density(self.engine.as_ref(), &self.on_board, self.layout.level, blocks)
    }

    fn tile_hashes(&self, within: Rect) -> Result<Option<Vec<TileHash>>> {
        let size = self.arena().size;
        // Each engine has its own layout of an endless board, whose tiles are then not the board's.
        if self.layout.plots != [Plot::whole(size.region().into(), Offset::ZERO)] {
            return Ok(None);
        }
        let Some(part) = within.intersection(size.region().into()) else {
            return Ok(Some(Vec::new()));
        };
        let tiles = tile_hash::whole_tiles(part.region_from(Point::ORIGIN), size);
        self.engine.tile_hashes(tiles).map(Some)
    }

    fn sample(&self, blocks: Blocks) -> Result<Vec<u64>> {
        pictures::sample(self.engine.as_ref(), &self.on_board, self.layout.level, blocks)
    }
}
