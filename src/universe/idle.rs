//! The parts of an endless Entropy board in which nothing can happen until life comes near.
//!
//! A spaceship leaves a trail of dead cells that hold entropy. Such cells are nobody's live
//! neighbours and in no group, so they are kept here and no engine steps them. A layout takes back
//! those that lie in its plots. A generation then costs the spaceship, and not its trail.

use std::collections::HashMap;

use crate::error::Result;
use crate::rule::CellKind;
use crate::rule::entropy::{Cell, Entropy, LONE_PLANES};
use crate::space::{CellMap, Cells, Pattern, PatternBuilder, Point, Rect, Size, Topology, World};
use crate::space::{groups, tile_hulls};

/// The board is judged in squares of this size, whose corners are multiples of it.
const SQUARE: Size = Size::new(64, 64);

#[derive(Default)]
pub struct IdleCells {
    /// By their top left corners. None is empty, and each is dead wherever a plot lies.
    squares: HashMap<Point, Cells>,
}

/// The squares that meet `rect`.
fn squares_over(rect: Rect) -> impl Iterator<Item = Rect> {
    rect.aligned(SQUARE.width).cut(SQUARE)
}

/// Adds to `cells` those of `other`, which has the same size and is dead wherever they are not.
fn overlay(cells: &mut Cells, other: Cells) -> Result<()> {
    let other = other.with_planes(cells.planes())?;
    cells.words_mut().iter_mut().zip(other.words()).for_each(|(word, more)| *word |= more);
    Ok(())
}

impl IdleCells {
    pub fn is_empty(&self) -> bool {
        self.squares.is_empty()
    }

    /// The squares that meet `rect`, with their cells.
    fn meeting(&self, rect: Rect) -> Vec<(Rect, &Cells)> {
        if rect.area() / u128::from(SQUARE.area()) < self.squares.len() as u128 {
            let kept = |square: Rect| Some((square, self.squares.get(&square.corner())?));
            return squares_over(rect).filter_map(kept).collect();
        }
        let all = self.squares.iter().map(|(&corner, cells)| (Rect::at(corner, SQUARE), cells));
        all.filter(|(square, _)| square.intersection(rect).is_some()).collect()
    }

    /// Takes what is idle out of `pattern`, which is the rest of the board, and gives what is left.
    /// A board that is small or dense costs little more as it is, and stays whole.
    pub fn take_from(&mut self, world: &World, pattern: Pattern) -> Result<Pattern> {
        const LARGE: u128 = 256 * 256;
        /// The cells that a board spans for each that is not empty.
        const SPARSE: u128 = 32;
        let kind = pattern.kind();
        if !kind.has_groups() || world.topology != Topology::Plane {
            return Ok(pattern);
        }
        let spanned = pattern.extent().map_or(0, Rect::area);
        if self.is_empty() && spanned <= LARGE.max(SPARSE * u128::from(pattern.count()?)) {
            return Ok(pattern);
        }
        let hulls = tile_hulls(pattern.occupied(Rect::EVERYWHERE)?, SQUARE);
        let (mut busy, mut judged) = (PatternBuilder::new(kind), Vec::new());
        for square in hulls.into_iter().flat_map(squares_over) {
            let mut cells = pattern.read(square)?;
            self.add_to(&mut cells, square)?;
            if cells.population_of(kind) > 0 || groups::any(&cells) {
                busy.add(square.corner(), cells)?;
                judged.push((square.corner(), None));
            } else if cells.population() > 0 {
                judged.push((square.corner(), Some(cells.with_planes(LONE_PLANES)?)));
            }
        }
        // Nothing is changed until nothing can fail.
        for (corner, idle) in judged {
            match idle {
                Some(cells) => self.squares.insert(corner, cells),
                None => self.squares.remove(&corner),
            };
        }
        Ok(busy.finish())
    }

    /// `busy`, as [`take_from`](Self::take_from) gave it, with the idle cells that lie in `slots`.
    pub fn joined_with(&self, busy: &Pattern, slots: &[Rect]) -> Result<Pattern> {
        if self.is_empty() {
            return Ok(busy.clone());
        }
        let mut joined = PatternBuilder::new(busy.kind());
        busy.each_piece(|corner, cells| joined.add(corner, cells.clone()))?;
        for &slot in slots {
            for (square, cells) in self.meeting(slot) {
                let part = square.intersection(slot).expect("they meet");
                joined.add(part.corner(), cells.crop(part.region_from(square.corner()))?)?;
            }
        }
        Ok(joined.finish())
    }

    /// Forgets the cells in `slot`, which an engine now holds.
    pub fn forget(&mut self, slot: Rect) {
        let squares: Vec<Rect> = self.meeting(slot).into_iter().map(|(square, _)| square).collect();
        for square in squares {
            let part = square.intersection(slot).expect("they meet").region_from(square.corner());
            let cells = self.squares.get_mut(&square.corner()).expect("it was just found");
            (part.y..part.bottom()).for_each(|y| cells.fill(part.x..part.right(), y, 0));
            if cells.bounding_box().is_none() {
                self.squares.remove(&square.corner());
            }
        }
    }

    /// Cools the cells as the steps from generation `first` to `last` do.
    pub fn cool(&mut self, world: &World, first: u64, last: u64) {
        if self.is_empty() {
            return;
        }
        let coolings =
            |generation: u64| generation.checked_div(Entropy::of(&world.rule).cooling.into());
        let lost = coolings(last).zip(coolings(first)).map_or(0, |(last, first)| last - first);
        if lost == 0 {
            return;
        }
        self.squares.retain(|_, cells| {
            for [x, y] in cells.positions().collect::<Vec<[u32; 2]>>() {
                let cell = Cell::from(cells.get(x, y));
                let entropy = cell.entropy.saturating_sub(lost.min(255) as u8);
                cells.set(x, y, Cell { entropy, ..cell }.into());
            }
            cells.bounding_box().is_some()
        });
    }

    /// Adds the idle cells to `cells`, which are the rest of the board in `rect`.
    pub fn add_to(&self, cells: &mut Cells, rect: Rect) -> Result<()> {
        if self.is_empty() { Ok(()) } else { overlay(cells, self.read(rect)?) }
    }

    /// What is occupied `within`, given what the `rest` of the board occupies there.
    pub fn occupied_with(&self, rest: Vec<Rect>, within: Rect) -> Result<Vec<Rect>> {
        if self.is_empty() {
            return Ok(rest);
        }
        Ok(tile_hulls([rest, self.occupied(within)?].concat(), SQUARE))
    }
}

impl CellMap for IdleCells {
    fn kind(&self) -> CellKind {
        CellKind::Entropy
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        let mut cells = Cells::new(rect.size()?, self.kind().planes())?;
        for (square, kept) in self.meeting(rect) {
            cells.paste(square.corner() - rect.corner(), kept);
        }
        Ok(cells)
    }

    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        let used = |(square, cells): (Rect, &Cells)| {
            (Rect::from(cells.bounding_box()?) + square.corner().offset()).intersection(within)
        };
        Ok(self.meeting(within).into_iter().filter_map(used).collect())
    }
}
