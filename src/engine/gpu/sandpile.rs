//! Sandpiles on the driver, which gives every cell the same planes. The board is kept in as few as
//! its highest pile needs, and moves to a new driver when that number changes.
//!
//! With k neighbours, a pile is k · share + kept, and the next pile is kept plus the k shares around
//! it. So the largest share never grows. Only a write or a change of lattice can need more planes,
//! and a look at the board now and then finds out when fewer will do.

use std::time::{Duration, Instant};

use super::Options;
use super::driver::GpuDriver;
use super::survey::Resident;
use crate::engine::{Engine, debug_assert_alike};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::rule::sandpile::PLANES;
use crate::rule::{Lattice, Rule, Sandpile};
use crate::space::tile_hash::TileHash;
use crate::space::{Arena, Cells, Region, Source};

/// The board is stepped for up to this many times as long as a look took, before the next.
const STEPPING_PER_LOOK: u32 = 32;

/// A look reads about this many cells at a time.
const BAND_CELLS: u32 = 1 << 20;

pub struct SandpileEngine {
    gpu: Gpu,
    options: Options,
    arena: Arena,
    /// It takes up a new `arena` at the next step or write, as that may need memory.
    driver: GpuDriver,
    /// No share has more bits. With 0 the board is stable.
    share_bits: u32,
    /// Where the last look found the highest pile, and so where the next begins.
    summit: Option<Region>,
    /// The time to step for between looks, and how much of it has passed.
    between_looks: Duration,
    since_look: Duration,
}

/// The planes for shares of so many `bits`, rounded up to a power of two. Each number of planes has
/// kernels of its own, which take time to compile.
fn planes_for(bits: u32, lattice: Lattice) -> u32 {
    Sandpile::with_share_bits(lattice, bits.next_power_of_two()).planes
}

/// The arena of a driver that keeps only so many `planes`.
fn narrowed(arena: &Arena, planes: u32) -> Arena {
    Arena { rule: Rule::Sandpile(Sandpile { lattice: arena.rule.lattice(), planes }), ..*arena }
}

/// The bits of the largest share among `cells`.
fn share_bits(cells: &Cells, lattice: Lattice) -> u32 {
    let Some(top) = cells.highest_used(2..cells.planes()) else { return 0 };
    let starts_with_two_ones = |y: u32| {
        let mut words = cells.row(top, y).iter().zip(cells.row(top - 1, y));
        words.any(|(highest, next)| highest & next != 0)
    };
    match lattice {
        Lattice::Square | Lattice::Triangle => top - 1,
        // Six is 110 in binary, so a share has one bit more if its pile starts with 11.
        Lattice::Hex => top - 2 + u32::from((0..cells.size().height).any(starts_with_two_ones)),
    }
}

impl SandpileEngine {
    pub fn new(gpu: Gpu, options: Options, arena: Arena) -> Result<Self> {
        let lowest = narrowed(&arena, planes_for(0, arena.rule.lattice()));
        Ok(Self {
            driver: GpuDriver::new(gpu.clone(), options, lowest)?,
            gpu,
            options,
            arena,
            share_bits: 0,
            summit: None,
            between_looks: Duration::ZERO,
            since_look: Duration::ZERO,
        })
    }

    fn planes(&self) -> u32 {
        self.driver.arena().rule.planes()
    }

    fn empty_driver(&self, planes: u32) -> Result<GpuDriver> {
        GpuDriver::new(self.gpu.clone(), self.options, narrowed(&self.arena, planes))
    }

    /// Copies the board to a new driver. After an error the old one still has it.
    fn move_to(&mut self, planes: u32) -> Result<()> {
        tracing::debug!(planes, generation = self.generation(), "moving the sandpile");
        let mut new = self.empty_driver(planes)?;
        new.set_generation(self.generation());
        for band in self.driver.occupied()?.into_iter().flat_map(|it| it.bands_of(PLANES)) {
            new.write(band.x, band.y, &self.driver.read(band)?)?;
        }
        self.driver = new;
        Ok(())
    }

    /// Gives the driver the present arena, and room for the board and for shares of so many `bits`.
    fn make_room(&mut self, bits: u32) -> Result<()> {
        let bits = bits.max(self.share_bits);
        let planes = planes_for(bits, self.arena.rule.lattice());
        if planes > self.planes() {
            self.move_to(planes)?;
        }
        let arena = narrowed(&self.arena, self.planes());
        if arena != *self.driver.arena() {
            self.driver.set_arena(arena);
        }
        self.share_bits = bits;
        Ok(())
    }

    /// Finds the largest share, but gives up at the first pile that needs all the driver's planes.
    fn find_largest_share(&mut self) -> Result<()> {
        let (lattice, planes) = (self.arena.rule.lattice(), self.planes());
        let needs_all = |bits: u32| bits > 0 && planes_for(bits, lattice) == planes;
        if let Some(band) = self.summit
            && needs_all(share_bits(&self.driver.read(band)?, lattice))
        {
            return Ok(());
        }
        let (mut most, regions) = (0, self.driver.occupied()?);
        for band in regions.into_iter().flat_map(|it| it.cut(BAND_CELLS.div_ceil(it.size.width))) {
            let bits = share_bits(&self.driver.read(band)?, lattice);
            if bits > most {
                (most, self.summit) = (bits, Some(band));
            }
            if needs_all(bits) {
                return Ok(());
            }
        }
        self.share_bits = most;
        Ok(())
    }

    /// Finds out whether the piles have settled, or fallen so far that fewer planes will do.
    fn look(&mut self) -> Result<()> {
        let start = Instant::now();
        self.find_largest_share()?;
        let planes = planes_for(self.share_bits, self.arena.rule.lattice());
        if planes < self.planes() {
            match self.move_to(planes) {
                // There is no room for both drivers at once, and the old one is only slower.
                Err(error) if error.is_refusal() => tracing::debug!(%error, "the sandpile stays"),
                outcome => outcome?,
            }
        }
        // The time grows by steps, as one look may have waited for a shader to compile.
        let took = start.elapsed();
        self.between_looks = (STEPPING_PER_LOOK * took).min(2 * self.between_looks + took);
        self.since_look = Duration::ZERO;
        Ok(())
    }
}

impl Source for SandpileEngine {
    fn read(&self, region: Region) -> Result<Cells> {
        self.driver.read(region)?.with_planes(PLANES)
    }

    fn bounding_box_in(&self, region: Region) -> Result<Option<Region>> {
        self.driver.bounding_box_in(region)
    }
}

impl Engine for SandpileEngine {
    fn arena(&self) -> &Arena {
        &self.arena
    }

    /// A pile's share among four neighbours has at most one bit more than among six.
    fn set_arena(&mut self, arena: Arena) {
        debug_assert_alike(&self.arena, &arena);
        if arena.rule != self.arena.rule {
            self.share_bits = (self.share_bits + 1).min(PLANES);
        }
        self.arena = arena;
    }

    fn generation(&self) -> u64 {
        self.driver.generation()
    }

    fn set_generation(&mut self, generation: u64) {
        self.driver.set_generation(generation);
    }

    fn write(&mut self, x: u32, y: u32, cells: &Cells) -> Result<()> {
        self.make_room(share_bits(cells, self.arena.rule.lattice()))?;
        self.driver.write(x, y, cells)
    }

    /// Also compiles the kernels that the piles will need as they fall. The device keeps those.
    fn prepare(&mut self, generations: u64) -> Result<()> {
        self.make_room(0)?;
        let lattice = self.arena.rule.lattice();
        let all = (0..=PLANES.ilog2()).map(|power| planes_for(1 << power, lattice));
        for planes in all.filter(|&planes| planes < self.planes()) {
            match self.empty_driver(planes) {
                Err(error) if error.is_refusal() => {}
                driver => driver?.prepare(generations)?,
            }
        }
        self.driver.prepare(generations)
    }

    fn occupied(&self) -> Result<Vec<Region>> {
        self.driver.occupied()
    }

    fn advance(&mut self, limit: u64, budget: Duration) -> Result<u64> {
        let (start, first) = (Instant::now(), self.generation());
        let end = first.saturating_add(limit);
        self.make_room(0)?;
        while self.generation() < end {
            // The driver may stop short of its time, so half of that is enough.
            if self.share_bits > 0 && 2 * self.since_look >= self.between_looks {
                self.look()?;
            }
            let mut time = budget.saturating_sub(start.elapsed());
            if self.share_bits > 0 {
                time = time.min(self.between_looks);
            } else if self.options.sleep {
                self.driver.set_generation(end);
                break;
            }
            let began = Instant::now();
            self.driver.advance(end - self.generation(), time)?;
            self.since_look += began.elapsed();
            if start.elapsed() >= budget {
                break;
            }
        }
        Ok(self.generation() - first)
    }

    fn population(&self) -> Result<u64> {
        self.driver.population()
    }

    fn density(&self, blocks: Region, level: u32) -> Result<Vec<u8>> {
        self.driver.density(blocks, level)
    }

    fn sample(&self, blocks: Region, level: u32) -> Result<Vec<u64>> {
        self.driver.sample(blocks, level)
    }

    fn tile_hashes(&self, tiles: Region) -> Result<Vec<TileHash>> {
        self.driver.tile_hashes(tiles)
    }

    fn resident(&self) -> Option<Resident> {
        self.driver.resident()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::TextureLimits;
    use crate::engine::tests::conformance::Rivals;
    use crate::gpu::testing::gpu;
    use crate::space::{Edges, Size};

    fn rivals(rule: &str, size: Size, edges: Edges, options: Options) -> Rivals<SandpileEngine> {
        let arena = Arena { size, rule: rule.parse().unwrap(), edges };
        Rivals::new([SandpileEngine::new(gpu(), options, arena).unwrap()], 1)
    }

    fn piles(size: Size, grains: u64) -> Cells {
        Cells::from_rows(size, PLANES, |_, row| row.fill(grains)).unwrap()
    }

    #[test]
    fn a_share_has_the_bits_of_the_quotient() {
        for (lattice, k) in [(Lattice::Square, 4), (Lattice::Hex, 6)] {
            for grains in (0..200_u64).chain([(6 << 20) - 1, 6 << 20, (1 << 31) + 3]) {
                let bits = u64::BITS - (grains / k).leading_zeros();
                assert_eq!(share_bits(&piles(Size::new(1, 1), grains), lattice), bits, "{grains}");
            }
        }
    }

    #[test]
    fn the_planes_fall_with_the_piles_and_rise_with_a_write() {
        let mut rivals = rivals("Sandpile", Size::new(9, 9), Edges::Dead, Options::default());
        for _ in 0..2 {
            rivals.write(4, 4, &piles(Size::new(1, 1), 1 << 30));
            let mut planes = vec![rivals.engines[0].planes()];
            while rivals.engines[0].share_bits > 0 {
                rivals.step(1);
                rivals.engines[0].look().unwrap();
                rivals.agree_on_cells();
                planes.push(rivals.engines[0].planes());
            }
            planes.dedup();
            assert_eq!(planes, [32, 18, 10, 6, 4, 3]);
        }
    }

    #[test]
    fn what_is_stable_on_hexagons_topples_on_squares() {
        let size = Size::new(9, 9);
        let mut rivals = rivals("SandpileH", size, Edges::Dead, Options::default());
        rivals.write(0, 0, &piles(size, 5));
        rivals.step(3);
        rivals.set_arena(Arena { rule: "Sandpile".parse().unwrap(), size, edges: Edges::Dead });
        rivals.run(&[1, 20]);
    }

    /// The piles lie on both seams, where two texels meet, and where two slabs do.
    #[test]
    fn high_piles_cross_layers_and_slabs() {
        let limits = TextureLimits { layer: [1, 256], layers: 256, bytes: 1 };
        let options = Options { limits: Some(limits), ..Options::default() };
        for rule in ["Sandpile", "SandpileH"] {
            for edges in [Edges::Wrap, Edges::Dead] {
                let mut rivals = rivals(rule, Size::new(131, 300), edges, options);
                for [x, y] in [[0, 0], [130, 299], [127, 255], [128, 256]] {
                    rivals.write(x, y, &piles(Size::new(1, 1), (1 << 31) - 1));
                }
                rivals.step(9);
                rivals.agree_on_cells();
            }
        }
    }
}
