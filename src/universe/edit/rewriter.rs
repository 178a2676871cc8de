//! Changes cells of a board a tile at a time, and keeps what it takes to change them back.

use super::symmetry::{Motion, Symmetry};
use super::{Stamp, advance};
use crate::error::{Error, Result};
use crate::space::{Arena, CellMap, Cells, Edges, Offset, Pattern, Point, Rect, Soup, TILE};
use crate::space::{Board, Notes, World, groups, memory, tiles};
use crate::universe::Universe;

/// What it takes to revert an edit while the board has not been stepped.
#[derive(Debug)]
pub enum Before {
    /// To be written back, last first.
    Cells(Vec<(Point, Cells)>),
    World(World),
    Notes(Notes),
    /// The whole board, which shares nearly all with the one after it.
    Tree(Pattern),
    /// Too much to keep: only replaying brings it back.
    Forgotten,
}

impl Before {
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Cells(pieces) => pieces.iter().map(|(_, cells)| cells.bytes()).sum(),
            Self::World(_) | Self::Notes(_) | Self::Tree(_) | Self::Forgotten => 0,
        }
    }

    pub fn restore(&self, universe: &mut Universe) -> Result<()> {
        match self {
            Self::Cells(pieces) => {
                let rects: Vec<Rect> =
                    pieces.iter().map(|(corner, cells)| Rect::at(*corner, cells.size())).collect();
                universe.reserve(&rects)?;
                pieces.iter().rev().try_for_each(|(corner, cells)| universe.write(*corner, cells))
            }
            Self::World(world) => universe.set_world(world.clone(), Offset::ZERO).map(drop),
            Self::Notes(notes) => {
                universe.set_notes(notes.clone());
                Ok(())
            }
            Self::Tree(pattern) => universe
                .restore(&Board { header: universe.header().clone(), pattern: pattern.clone() }),
            Self::Forgotten => unreachable!("history replays what it has forgotten"),
        }
    }
}

pub struct Rewriter<'a> {
    universe: &'a mut Universe,
    pub before: Before,
    /// The bytes that `before` may still grow by.
    room: u64,
}

impl<'a> Rewriter<'a> {
    pub fn new(universe: &'a mut Universe, room: u64) -> Self {
        Self { universe, before: Before::Cells(Vec::new()), room }
    }

    /// Replaces each of `tiles`, which lie on the board, with what `change` makes of its index and
    /// its cells. That must be of the board's kind.
    fn rewrite(
        &mut self,
        tiles: &[Rect],
        change: impl Fn(usize, &Cells) -> Result<Cells>,
    ) -> Result<()> {
        self.universe.reserve(tiles)?;
        let has_groups = self.universe.kind().has_groups();
        for (index, tile) in tiles.iter().enumerate() {
            let old = self.universe.read(*tile)?;
            let mut new = change(index, &old)?.with_planes(old.planes())?;
            self.universe.world().clip(&mut new, tile.corner());
            if new == old {
                continue;
            }
            self.universe.write(tile.corner(), &new)?;
            match (&mut self.before, self.room.checked_sub(old.bytes())) {
                // The numbers of groups change with the write, so they cannot be written back.
                (Before::Cells(pieces), Some(room)) if !(has_groups && groups::any(&old)) => {
                    pieces.push((tile.corner(), old));
                    self.room = room;
                }
                _ => self.before = Before::Forgotten,
            }
        }
        Ok(())
    }

    pub fn clear(&mut self, rect: Rect) -> Result<()> {
        let occupied = tiles(self.universe.occupied(rect)?, TILE);
        self.rewrite(&occupied, |_, old| Cells::new(old.size(), 1))
    }

    pub fn clear_all(&mut self, rects: &[Rect]) -> Result<()> {
        rects.iter().try_for_each(|&rect: &Rect| self.clear(rect))
    }

    pub fn advance(&mut self, rects: &[Rect]) -> Result<()> {
        let stepped = advance::alone(self.universe, rects)?;
        let mut changed: Vec<Rect> = Vec::new();
        for &rect in rects {
            changed.extend(tiles(
                [self.universe.occupied(rect)?, stepped.occupied(rect)?].concat(),
                TILE,
            ));
        }
        self.rewrite(&changed, |index, _| stepped.read(changed[index]))
    }

    pub fn annotate(&mut self, notes: &Notes) {
        if *notes != self.universe.header().notes {
            self.before = Before::Notes(self.universe.set_notes(notes.clone()));
        }
    }

    /// The tiles of the board that `stamp` lands on, and for each its part of the stamp.
    fn landings(&self, stamp: &Stamp) -> Result<(Vec<Rect>, Vec<Rect>)> {
        let topology = self.universe.world().topology;
        let on_board = |extent: Rect| {
            if stamp.wraps { Some(extent) } else { extent.intersection(topology.rect()) }
        };
        let Some(within) = stamp.pattern.extent().and_then(on_board) else {
            return Ok(Default::default());
        };
        let mut occupied = stamp.pattern.occupied(within)?;
        if stamp.blend.kills_under_gaps() {
            for (part, shift) in topology.locate_rect(within) {
                occupied
                    .extend(self.universe.occupied(part + shift)?.into_iter().map(|it| it - shift));
            }
        }
        let parts = tiles(occupied, TILE).into_iter().flat_map(|tile| topology.locate_rect(tile));
        Ok(parts.map(|(part, shift)| (part + shift, part)).unzip())
    }

    pub fn stamp(&mut self, stamp: &Stamp) -> Result<()> {
        let ((targets, parts), kind) = (self.landings(stamp)?, self.universe.kind());
        self.rewrite(&targets, |index, old| stamp.onto(old, kind, parts[index]))
    }

    pub fn fill(&mut self, rect: Rect, soup: Soup, symmetry: Symmetry) -> Result<()> {
        let World { rule, topology, .. } = self.universe.world().clone();
        let Some(part) = rect.intersection(topology.rect()) else { return Ok(()) };
        let pattern = if symmetry == Symmetry::C1 {
            // A seed's soup starts at a bounded axis's first cell, and else at the rectangle's.
            let frame = topology.frame(Some(part));
            let arena = Arena { size: frame.size()?, rule, edges: Edges::Dead };
            if topology.is_endless() {
                let bytes = Arena { size: part.size()?, ..arena.clone() }.bytes();
                memory::check(2 * bytes, || format!("a soup of {part} cells"))?;
            }
            Pattern::soup(soup, arena).shifted(frame.corner().offset())
        } else {
            let cells = symmetry.soup(soup, rect.size()?, &rule)?;
            Pattern::dense(rule.kind(), rect.corner(), cells)?
        };
        let tiles: Vec<Rect> = part.cut(TILE).collect();
        self.rewrite(&tiles, |index, _| pattern.read(tiles[index]))
    }

    /// Returns where the cells are now, unless they lie across a seam.
    pub fn carry(&mut self, rect: Rect, motion: Motion) -> Result<Option<Rect>> {
        let world = self.universe.world().clone();
        let board = world.topology.rect();
        let off_board = || Error::Usage("the selection is off the board".into());
        let rect = rect.intersection(board).ok_or_else(off_board)?;
        let lifted = Pattern::copy(self.universe, rect)?;
        let (pattern, frame) = motion.apply(&lifted, rect, world.rule.lattice())?;
        let (stamp, landed) = Stamp::landing(pattern, frame, &world)?;
        let (targets, _) = self.landings(&stamp)?;
        // Making room is what may fail, so it comes before the cells are taken away.
        self.universe.reserve(&targets)?;
        self.clear(rect)?;
        self.stamp(&stamp)?;
        Ok(landed)
    }
}
