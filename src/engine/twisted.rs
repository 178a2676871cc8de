//! Twisted edges for any fast engine. It steps a larger torus, with the board in its top left
//! corner and a halo of copies in the rest:
//!
//! ```text
//! ┌─────────┬──┬──┐
//! │  board  │ →│← │     → lies right of the board, and ← comes round to its left
//! ├─────────┘  │  │
//! │ ↓          │  │
//! │ ↑          │  │
//! └────────────┴──┘
//! ```
//!
//! The halo goes wrong from the outside in, and is copied afresh before that reaches the board.
//! A copy may be mirrored or turned, so under a rule that can tell, that is every generation.

use std::time::{Duration, Instant};

use super::gpu::survey::{Part, Resident};
use super::{Engine, debug_assert_alike};
use crate::error::{Error, Result};
use crate::space::{Arena, Cells, Edges, MAX_SIDE, Point, Rect, Region, Size, Soup, Source};

pub struct Twisted {
    arena: Arena,
    inner: Box<dyn Engine>,
    /// The most cells of halo on each side.
    room: u32,
    /// The generations for which the halo is still good.
    fresh: u64,
}

impl Twisted {
    /// `make` gives the engine for the larger torus. A GPU waits long for its halo, so it gets more.
    pub fn new(
        arena: Arena,
        is_on_device: bool,
        make: impl FnOnce(Arena) -> Result<Box<dyn Engine>>,
    ) -> Result<Self> {
        let Size { width, height } = arena.size;
        let usual = (width.min(height) / 32)
            .next_power_of_two()
            .clamp(8, if is_on_device { 256 } else { 128 });
        let room = usual.max(arena.rule.reach());
        // The cpu engine holds an arena that is a halo larger than the largest board.
        let (size, limit) = (Size::new(width + 2 * room, height + 2 * room), MAX_SIDE - 2 * room);
        if is_on_device && width.max(height) > limit {
            return Err(Error::Device(format!(
                "with twisted edges the gpu engine holds at most {limit} cells a side, but this \
                 board is {}; use --engine cpu",
                arena.size
            )));
        }
        let inner = make(Arena { size, rule: arena.rule.clone(), edges: Edges::Wrap })?;
        Ok(Self { arena, inner, room, fresh: 0 })
    }

    fn renew_halo(&mut self) -> Result<()> {
        let (Arena { size, rule, edges }, outer) = (&self.arena, self.inner.arena().topology());
        let twist = edges.twist().expect("its edges stay twisted");
        let generations = if twist.suits(rule) { self.room / rule.reach() } else { 1 };
        let board = Rect::from(size.region());
        let all = board.grown(generations * rule.reach());
        let strips = [
            Rect { bottom: 0, ..all },
            Rect { top: board.bottom, ..all },
            Rect { left: all.left, right: 0, ..board },
            Rect { left: board.right, right: all.right, ..board },
        ];
        for strip in strips.into_iter().flat_map(|strip| strip.cut(Size::new(MAX_SIDE, MAX_SIDE))) {
            let cells = twist.read(*size, rule.planes(), strip, |part| self.inner.read(part))?;
            for (part, shift) in outer.locate_rect(strip) {
                let Region { x, y, .. } = (part + shift).region_from(Point::ORIGIN);
                self.inner.write(x, y, &cells.crop(part.region_from(strip.corner()))?)?;
            }
        }
        self.fresh = generations.into();
        Ok(())
    }

    /// All of the inner arena but the board.
    fn halo(&self) -> [Region; 2] {
        let (Size { width, height }, across) = (self.arena.size, 2 * self.room);
        [Region::new(width, 0, across, height), Region::new(0, height, width + across, across)]
    }
}

impl Source for Twisted {
    fn read(&self, region: Region) -> Result<Cells> {
        self.inner.read(region)
    }

    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        self.inner.bounding_box_in(region)
    }
}

impl Engine for Twisted {
    fn arena(&self) -> &Arena {
        &self.arena
    }

    /// The edges stay twisted, and the rule reaches no further than there is room for.
    fn set_arena(&mut self, arena: Arena) {
        debug_assert_alike(&self.arena, &arena);
        assert!(arena.rule.reach() <= self.room);
        self.inner.set_arena(Arena { rule: arena.rule.clone(), ..self.inner.arena().clone() });
        self.arena = arena;
        self.fresh = 0;
    }

    fn generation(&self) -> u64 {
        self.inner.generation()
    }

    fn set_generation(&mut self, generation: u64) {
        self.inner.set_generation(generation);
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        self.fresh = 0;
        self.inner.write(x, y, cells)
    }

    /// A cell of a soup depends only on its position.
    fn fill_with_soup(&mut self, soup: Soup) -> Result<()> {
        self.fresh = 0;
        self.inner.fill_with_soup(soup)
    }

    fn prepare(&mut self, generations: u64) -> Result<()> {
        self.inner.prepare(generations)
    }

    fn occupied(&self) -> Result<Vec<Region>> {
        let regions = self.inner.occupied()?.into_iter();
        Ok(regions.filter_map(|region| region.intersection(self.arena.size.region())).collect())
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let (start, mut done) = (Instant::now(), 0);
        while done < limit {
            if self.fresh == 0 {
                self.renew_halo()?;
            }
            // If the step fails, it is not known how much of the halo is left.
            let fresh = std::mem::take(&mut self.fresh);
            let made = self
                .inner
                .advance(fresh.min(limit - done), budget.saturating_sub(start.elapsed()))?;
            self.fresh = fresh - made;
            done += made;
            if start.elapsed() >= budget {
                break;
            }
        }
        Ok(done)
    }

    fn population(&self) -> Result<u64> {
        let mut population = self.inner.population()?;
        for band in self.halo().into_iter().flat_map(Region::bands) {
            population -= self.inner.read(band)?.population_of(self.arena.rule.kind());
        }
        Ok(population)
    }

    /// The blocks that reach into the halo are counted again without it.
    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        let mut shares = self.inner.density(blocks, level)?;
        let [across, down] = self.arena.size.sides().map(|side| side >> level);
        let (right, bottom) = (blocks.right(), blocks.bottom());
        for rim in [
            Region::between([across, 0], [right, bottom]),
            Region::between([0, down], [right, bottom]),
        ] {
            let Some(rim) = rim.and_then(|rim| rim.intersection(blocks)) else { continue };
            let exact = super::density_by_reading(self, rim, level)?;
            for (y, row) in (rim.y - blocks.y..).zip(exact.chunks(rim.size.width as usize)) {
                let start = y as usize * blocks.size.width as usize + (rim.x - blocks.x) as usize;
                shares[start..][..row.len()].copy_from_slice(row);
            }
        }
        Ok(shares)
    }

    fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        self.inner.sample(blocks, level)
    }

    fn resident(&self) -> Option<Resident> {
        let mut resident = self.inner.resident()?;
        resident.parts = vec![Part { region: self.arena.size.region(), corner: Point::ORIGIN }];
        Some(resident)
    }
}
