//! Boards side by side in one arena, each in a halo of what lies beyond its edges:
//!
//! ```text
//! ┌───────┬───────┬───────┐
//! │ ┌───┐ │ ┌───┐ │ ┌───┐ │
//! │ │ 0 │ │ │ 1 │ │ │ 2 │ │
//! │ └───┘ │ └───┘ │ └───┘ │
//! └───────┴───────┴───────┘
//! ```
//!
//! A torus's halo goes wrong from the outside in, and is made afresh before that reaches the
//! board. Any other lasts for one generation.

use super::member::{Course, Member};
use crate::engine::Backend;
use crate::error::Result;
use crate::rule::{Moves, Rule};
use crate::space::{Arena, Cells, Dense, Edges, Point, Rect, Region, Size};

/// The sides of a mosaic, unless one board is larger.
const SIDE: u32 = 4096;

/// Whether a board does the same wherever it lies in an arena, if it is moved by even distances.
pub fn suits(rule: &Rule) -> bool {
    rule.is_local() && !rule.has_chance()
}

struct Mosaic<'a> {
    /// Of one board.
    arena: &'a Arena,
    halo: u32,
    /// The generations for which a halo lasts.
    lasts: u64,
    /// From one board's corner to the next.
    pitch: Size,
    columns: u32,
}

impl<'a> Mosaic<'a> {
    fn new(arena: &'a Arena, count: usize, generations: u64) -> Self {
        let (Size { width, height }, reach) = (arena.size, arena.rule.reach());
        // Round an odd side, a copy of a cell has the other parity.
        let keeps_parity = arena.rule.moves() == Moves::Any || (width | height) % 2 == 0;
        let mut lasts = 1;
        if arena.edges.wraps() && keeps_parity {
            let roomy = (width.min(height) / 2).clamp(8, 64);
            lasts = u64::from(roomy / reach).min(generations).max(1);
        }
        let halo = (lasts as u32 * reach).next_multiple_of(2);
        let [across, down] = [width, height].map(|side: u32| side.next_multiple_of(2) + 2 * halo);
        let columns = ((SIDE / across) as usize).clamp(1, count) as u32;
        Self { arena, halo, lasts, pitch: Size::new(across, down), columns }
    }

    fn capacity(&self) -> usize {
        (self.columns * (SIDE / self.pitch.height).max(1)) as usize
    }

    /// Where the board with this `index` lies, without its halo.
    fn place(&self, index: usize) -> Region {
        let (column, row) = (index as u32 % self.columns, index as u32 / self.columns);
        let (x, y) = (column * self.pitch.width + self.halo, row * self.pitch.height + self.halo);
        Region { x, y, size: self.arena.size }
    }

    /// `board` in its halo.
    fn framed(&self, mut board: Cells) -> Result<Cells> {
        let Arena { size, rule, edges } = self.arena;
        let rect = Rect::from(size.region()).grown(self.halo);
        self.arena.clip(&mut board, 0, 0);
        if let Some(twist) = edges.twist() {
            return twist.read(*size, rule.planes(), rect, |part: Region| board.crop(part));
        }
        let mut framed = Cells::new(rect.size()?, rule.planes())?;
        for (part, shift) in self.arena.topology().locate_rect(rect) {
            let Region { x, y, .. } = part.region_from(rect.corner());
            framed.copy_from(x, y, &board, (part + shift).region_from(Point::ORIGIN));
        }
        Ok(framed)
    }

    fn assembled(&self, boards: Vec<Cells>, size: Size) -> Result<Cells> {
        let framed: Vec<Cells> =
            boards.into_iter().map(|board| self.framed(board)).collect::<Result<_>>()?;
        let mut whole = Cells::new(size, self.arena.rule.planes())?;
        for (index, cells) in framed.iter().enumerate() {
            let Region { x, y, .. } = self.place(index);
            whole.copy_from(x - self.halo, y - self.halo, cells, cells.size().region());
        }
        Ok(whole)
    }

    fn board(&self, whole: &Cells, index: usize) -> Result<Cells> {
        let mut board = whole.crop(self.place(index))?;
        self.arena.clip(&mut board, 0, 0);
        Ok(board)
    }

    fn step<T: Dense>(
        &self,
        backend: &Backend,
        members: &mut [Member<T>],
        course: Course,
    ) -> Result<()> {
        let rows = (members.len() as u32).div_ceil(self.columns);
        let size = Size::checked(self.columns * self.pitch.width, rows * self.pitch.height)?;
        let rule = self.arena.rule.clone();
        let mut engine = backend.engine(Arena { size, rule, edges: Edges::Dead })?;
        let starts = members.iter().map(|member| member.cells(self.arena));
        let mut whole = self.assembled(starts.collect::<Result<_>>()?, size)?;
        engine.write(0, 0, &whole)?;
        let mut fresh_until = self.lasts;
        for (frame, stop) in course.stops().enumerate() {
            while engine.generation() < stop {
                if engine.generation() == fresh_until {
                    let boards = (0..members.len()).map(|it| self.board(&whole, it));
                    engine.write(0, 0, &self.assembled(boards.collect::<Result<_>>()?, size)?)?;
                    fresh_until += self.lasts;
                }
                course.advance(&mut *engine, stop.min(fresh_until))?;
                whole = engine.read(size.region())?;
            }
            for (index, member) in members.iter_mut().enumerate() {
                self.board(&whole, index)?.to_dense(member.frame(frame));
            }
        }
        Ok(())
    }
}

pub fn step<T: Dense>(
    backend: &Backend,
    arena: &Arena,
    members: &mut [Member<T>],
    course: Course,
) -> Result<()> {
    let mosaic = Mosaic::new(arena, members.len(), course.generations);
    members.chunks_mut(mosaic.capacity()).try_for_each(|some| mosaic.step(backend, some, course))
}
