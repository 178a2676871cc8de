//! Cells at rest, which cost what they hold and not the area that they span.

use std::fmt;
use std::sync::Arc;

use super::groups::Numbering;
use super::{Arena, CellMap, Cells, Offset, Point, Rect, RectIndex, Region, Size, Soup, TILE};
use super::{Blocks, Tree, each_tile, memory, tiles};
use crate::error::{Error, Result};
use crate::rule::CellKind;

/// Cells that never change, so that clones share them. Two patterns are equal if their cells are.
#[derive(Clone)]
pub struct Pattern {
    kind: CellKind,
    content: Arc<Content>,
    /// How far the cells lie from where `content` has them.
    shift: Offset,
}

enum Content {
    /// A soup that fills the arena. Its cells are made when they are read.
    Soup(Soup, Arena),
    /// Dense cells, each cropped to its bounding box and without its unused top planes. No two
    /// overlap.
    Pieces {
        index: RectIndex<Cells>,
        extent: Option<Rect>,
        bytes: u64,
    },
    Tree(Tree),
}

impl From<Tree> for Pattern {
    fn from(tree: Tree) -> Self {
        Self { kind: tree.kind(), content: Arc::new(Content::Tree(tree)), shift: Offset::ZERO }
    }
}

/// Gathers a pattern from dense cells that do not overlap.
pub struct PatternBuilder {
    kind: CellKind,
    pieces: Vec<(Rect, Cells)>,
    bytes: u64,
}

impl PatternBuilder {
    pub fn new(kind: CellKind) -> Self {
        Self { kind, pieces: Vec::new(), bytes: 0 }
    }

    /// Adds `cells` with their top left at `corner`. They may have fewer planes than the kind.
    pub fn add(&mut self, corner: Point, cells: Cells) -> Result<()> {
        /// A piece is cut in two while it has more cells than this for each that is occupied.
        const SPARSE: u64 = 256;
        /// But not if it has no more cells than this in all.
        const SMALL: u64 = 64 * 64;
        let Some(part) = cells.bounding_box() else { return Ok(()) };
        let Size { width, height } = part.size;
        if part.size.area() > SMALL.max(SPARSE * cells.population()) {
            let (first, second) = if width > height {
                let half = width / 2;
                (Size::new(half, height), Region::new(part.x + half, part.y, width - half, height))
            } else {
                let half = height / 2;
                (Size::new(width, half), Region::new(part.x, part.y + half, width, height - half))
            };
            for half in [Region { size: first, ..part }, second] {
                self.add(corner + Rect::from(half).corner().offset(), cells.crop(half)?)?;
            }
            return Ok(());
        }
        let planes = cells.highest_used(1..cells.planes()).unwrap_or(0) + 1;
        let cells = if part.size == cells.size() { cells } else { cells.crop(part)? };
        let cells = cells.with_planes(planes)?;
        // The index takes about as much again as the piece's own fields.
        let bytes = cells.bytes() + 2 * size_of::<(Rect, Cells)>() as u64;
        self.bytes += bytes;
        memory::claim(bytes, self.bytes, || "the pattern".into())?;
        self.pieces.push((Rect::from(part) + corner.offset(), cells));
        Ok(())
    }

    /// The memory that the pattern holds so far.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn finish(self) -> Pattern {
        let extent = Rect::hull(self.pieces.iter().map(|&(rect, _)| rect));
        let (index, bytes) = (self.pieces.into_iter().collect(), self.bytes);
        let content = Arc::new(Content::Pieces { index, extent, bytes });
        Pattern { kind: self.kind, content, shift: Offset::ZERO }
    }
}

impl Pattern {
    pub fn empty(kind: CellKind) -> Self {
        PatternBuilder::new(kind).finish()
    }

    /// `cells` with their top left at `corner`.
    pub fn dense(kind: CellKind, corner: Point, cells: Cells) -> Result<Self> {
        let mut builder = PatternBuilder::new(kind);
        builder.add(corner, cells)?;
        Ok(builder.finish())
    }

    /// A soup that fills `arena`, whose top left is the origin.
    pub fn soup(soup: Soup, arena: Arena) -> Self {
        let kind = arena.rule.kind();
        Self { kind, content: Arc::new(Content::Soup(soup, arena)), shift: Offset::ZERO }
    }

    /// The cells of `map` that lie `within`, where they are. Groups keep their numbers.
    pub fn copy(map: &dyn CellMap, within: Rect) -> Result<Self> {
        let mut builder = PatternBuilder::new(map.kind());
        each_tile(map, within, |corner, cells| builder.add(corner, cells))?;
        Ok(builder.finish())
    }

    /// From cells and their states, in any order. Of two for one cell, the later counts.
    pub fn from_cells(
        kind: CellKind,
        cells: impl IntoIterator<Item = (Point, u64)>,
    ) -> Result<Self> {
        let page_of = |&(point, _): &(Point, u64)| (point.y >> 6, point.x >> 6);
        let mut cells: Vec<(Point, u64)> = cells.into_iter().collect();
        cells.sort_by_key(page_of);
        let mut builder = PatternBuilder::new(kind);
        for page in cells.chunk_by(|a, b| page_of(a) == page_of(b)) {
            let hull = Rect::hull(page.iter().map(|&(point, _)| Rect::cell(point)));
            let hull = hull.expect("a page is not empty");
            let mut dense = Cells::new(hull.size()?, kind.planes())?;
            for &(point, state) in page {
                let Region { x, y, .. } = Rect::cell(point).region_from(hull.corner());
                dense.set(x, y, state);
            }
            builder.add(hull.corner(), dense)?;
        }
        Ok(builder.finish())
    }

    /// The same cells, moved. This copies nothing.
    pub fn shifted(&self, offset: Offset) -> Self {
        Self { shift: self.shift + offset, ..self.clone() }
    }

    /// The soup and its arena, if that is all this is. An engine can make it faster than read it.
    pub fn as_soup(&self) -> Option<(Soup, &Arena)> {
        match &*self.content {
            Content::Soup(soup, arena) if self.shift == Offset::ZERO => Some((*soup, arena)),
            Content::Soup(..) | Content::Pieces { .. } | Content::Tree(_) => None,
        }
    }

    /// Its tree, if it is held as one. That is where it was before any [shift](Self::shifted).
    pub fn unshifted_tree(&self) -> Option<&Tree> {
        match &*self.content {
            Content::Tree(tree) => Some(tree),
            Content::Soup(..) | Content::Pieces { .. } => None,
        }
    }

    /// The bounding box, at once. That of a soup is its whole arena, and that of a tree ends
    /// where positions of 64 bits do.
    pub fn extent(&self) -> Option<Rect> {
        let extent = match &*self.content {
            Content::Soup(_, arena) => Some(arena.size.region().into()),
            Content::Pieces { extent, .. } => *extent,
            Content::Tree(tree) => tree.bounds().map(|bounds| bounds.clamped()),
        };
        extent.map(|extent| extent + self.shift)
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> u64 {
        match &*self.content {
            Content::Soup(..) => 0,
            Content::Pieces { bytes, .. } => *bytes,
            Content::Tree(tree) => tree.distinct().bytes,
        }
    }

    /// Shows `visit` each part that is stored, in no order, with its top left. Parts do not
    /// overlap, and may have fewer planes than the kind.
    pub fn each_piece(&self, mut visit: impl FnMut(Point, &Cells) -> Result<()>) -> Result<()> {
        match &*self.content {
            Content::Soup(..) | Content::Tree(_) => {
                each_tile(self, Rect::EVERYWHERE, |at, cells| visit(at, &cells))
            }
            Content::Pieces { index, .. } => (index.iter())
                .try_for_each(|(rect, cells)| visit(rect.corner() + self.shift, cells)),
        }
    }

    /// How many cells have a state other than 0. Under Entropy that is more than the population.
    pub fn count(&self) -> Result<u64> {
        if let Some(tree) = self.unshifted_tree().filter(|_| self.kind.counts_every_state()) {
            return CellMap::population(tree);
        }
        let mut count = 0;
        self.each_piece(|_, cells| {
            count += cells.population();
            Ok(())
        })?;
        Ok(count)
    }

    /// Every cell whose state is not 0, with that state, in reading order.
    pub fn cells(&self) -> Result<Vec<(Point, u64)>> {
        let count = self.unshifted_tree().map_or(0, |tree: &Tree| tree.root().population());
        memory::check(count.saturating_mul(size_of::<(Point, u64)>() as u64), || {
            "a list of the pattern's cells".into()
        })?;
        let mut found = Vec::new();
        self.each_piece(|corner, cells| {
            let place = |[x, y]: [u32; 2]| corner + Offset::new(x.into(), y.into());
            found.extend(cells.positions().map(|[x, y]| (place([x, y]), cells.get(x, y))));
            Ok(())
        })?;
        found.sort_unstable();
        Ok(found)
    }

    /// The pattern with any groups numbered 1, 2, 3… in the reading order of their first cells.
    pub fn renumbered(&self) -> Result<Self> {
        if !self.kind.has_groups() || matches!(*self.content, Content::Soup(..)) {
            return Ok(self.clone());
        }
        let mut numbering = Numbering::default();
        self.each_piece(|corner, cells| {
            numbering.note(corner, cells);
            Ok(())
        })?;
        let numbers = numbering.finish().map_err(|mixed| Error::Usage(mixed.to_string()))?;
        if numbers.change_nothing() {
            return Ok(self.clone());
        }
        let mut builder = PatternBuilder::new(self.kind);
        self.each_piece(|corner, cells| builder.add(corner, numbers.apply(cells)?))?;
        Ok(builder.finish())
    }
}

impl CellMap for Pattern {
    fn kind(&self) -> CellKind {
        self.kind
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        let (size, rect) = (rect.size()?, rect - self.shift);
        let blank = || Cells::new(size, self.kind.planes());
        match &*self.content {
            Content::Soup(soup, arena) => {
                let Some(part) = rect.intersection(arena.size.region().into()) else {
                    return blank();
                };
                let found = arena.soup(*soup, part.region_from(Point::ORIGIN))?;
                if part == rect {
                    return Ok(found);
                }
                let mut cells = blank()?;
                cells.paste(part.corner() - rect.corner(), &found);
                Ok(cells)
            }
            Content::Pieces { index, .. } => {
                let mut cells = blank()?;
                for (place, piece) in index.meeting(rect) {
                    cells.paste(place.corner() - rect.corner(), piece);
                }
                Ok(cells)
            }
            Content::Tree(tree) => tree.read(rect),
        }
    }

    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        let parts: Vec<Rect> = match &*self.content {
            Content::Soup(..) => self.extent().into_iter().collect(),
            Content::Pieces { index, .. } => {
                index.meeting(within - self.shift).map(|(place, _)| place + self.shift).collect()
            }
            Content::Tree(tree) => {
                if within.holds(Rect::EVERYWHERE) {
                    tree.check_flat(within)?;
                }
                let parts = tree.occupied(within - self.shift)?;
                parts.into_iter().map(|part: Rect| part + self.shift).collect()
            }
        };
        Ok(parts.into_iter().filter_map(|part| part.intersection(within)).collect())
    }

    fn bounding_box(&self) -> Result<Option<Rect>> {
        match &*self.content {
            Content::Soup(..) => self.bounding_box_in(Rect::EVERYWHERE),
            Content::Pieces { .. } => Ok(self.extent()),
            Content::Tree(tree) => Ok(tree.bounding_box()?.map(|rect: Rect| rect + self.shift)),
        }
    }

    fn tree(&self) -> Result<Option<Tree>> {
        let by = (Point::ORIGIN + self.shift).into();
        self.unshifted_tree().map(|tree: &Tree| tree.shifted(&by)).transpose()
    }

    fn density(&self, blocks: Blocks) -> Result<Vec<u8>> {
        match self.tree()? {
            Some(tree) => tree.density(blocks),
            None => super::cell_map::density_by_tiles(self, blocks),
        }
    }

    fn population(&self) -> Result<u64> {
        if let Some(tree) = self.unshifted_tree() {
            return CellMap::population(tree);
        }
        let mut population = 0;
        self.each_piece(|_, cells| {
            population += cells.population_of(self.kind);
            Ok(())
        })?;
        Ok(population)
    }
}

impl PartialEq for Pattern {
    /// Patterns that memory is too short to compare count as different.
    fn eq(&self, other: &Self) -> bool {
        let covers = |one: &Self, other: &Self| -> Result<bool> {
            for tile in tiles(one.occupied(Rect::EVERYWHERE)?, TILE) {
                if one.read(tile)? != other.read(tile)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        if self.kind == other.kind && self.unshifted_tree().or(other.unshifted_tree()).is_some() {
            let differences = || Tree::of(self)?.differences(&Tree::of(other)?);
            return differences().is_ok_and(|tree: Tree| tree.root().is_empty());
        }
        self.kind == other.kind
            && covers(self, other).unwrap_or(false)
            && covers(other, self).unwrap_or(false)
    }
}

impl fmt::Debug for Pattern {
    /// Draws the top left corner, for failing tests.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(extent) = self.extent() else { return write!(f, "no cells of {:?}", self.kind) };
        let corner = Rect::at(extent.corner(), Size::new(80, 24)).intersection(extent);
        let cells = self.read(corner.expect("both hold the corner")).map_err(|_| fmt::Error)?;
        write!(
            f,
            "{extent} cells of {:?} from {}, starting with {cells:?}",
            self.kind,
            extent.corner()
        )
    }
}
