//! All that an engine can be asked about its board.

use super::patches::some_region;
use super::rivals::{Rival, Rivals, board};
use crate::engine::MAX_LEVEL;
use crate::space::{Cells, Region, Size, tile_hash};

impl<E: Rival> Rivals<E> {
    /// Asks every question, in an order that varies, since answers are cached.
    pub fn agree(&mut self) {
        let mut questions: [fn(&mut Self); 11] = [
            |rivals| rivals.agree_on_cells(),
            |rivals| rivals.agree_on_population(),
            Self::agree_on_a_region,
            Self::agree_on_bounding_boxes,
            Self::agree_on_samples,
            Self::agree_on_hashes,
            |rivals| {
                let level = rivals.rng.u32(1..=MAX_LEVEL);
                rivals.agree_on_density(level);
            },
            |rivals| rivals.check_occupied(),
            |rivals| {
                rivals.agree_on("the tally", |e| {
                    e.groups().map(|g| g.tally().unwrap().wait().unwrap())
                })
            },
            Self::agree_on_a_unit,
            Self::agree_on_a_unit,
        ];
        self.rng.shuffle(&mut questions);
        for ask in questions {
            ask(self);
        }
    }

    /// Asks every question now, and after each of `strides`.
    pub fn run(&mut self, strides: &[u64]) {
        self.agree();
        for &generations in strides {
            self.step(generations);
            self.agree();
        }
    }

    #[track_caller]
    pub fn agree_on_population(&self) {
        self.agree_on("the population", |engine| engine.population().unwrap());
    }

    /// Some of the blocks of 2^`level` cells a side, counting `beyond` more past each far edge.
    fn some_blocks(&mut self, level: u32, beyond: u32, most: u32) -> Region {
        let [across, down] =
            self.arena().size.sides().map(|side| side.div_ceil(1 << level) + beyond);
        some_region(&mut self.rng, Size::new(across, down), most)
    }

    pub fn agree_on_a_region(&mut self) {
        let region = self.some_blocks(0, 0, u32::MAX);
        self.agree_on("a region", |engine| engine.read(region).unwrap());
    }

    pub fn agree_on_bounding_boxes(&mut self) {
        for region in [self.arena().size.region(), self.some_blocks(0, 0, u32::MAX)] {
            self.agree_on("a bounding box", |engine| engine.bounding_box_in(region).unwrap());
        }
    }

    pub fn agree_on_density(&mut self, level: u32) {
        let blocks = self.some_blocks(level, 2, u32::MAX);
        self.agree_on("the density", |engine| engine.density(blocks, level).unwrap());
    }

    fn agree_on_samples(&mut self) {
        let level = [0, self.rng.u32(..4), self.rng.u32(..8)][self.rng.usize(..3)];
        let blocks = self.some_blocks(level, 0, 300);
        self.agree_on("samples", |engine| engine.sample(blocks, level).unwrap());
    }

    pub fn agree_on_hashes(&mut self) {
        let size = self.arena().size;
        for tiles in [size.region(), tile_hash::whole_tiles(self.some_blocks(0, 0, 300), size)] {
            self.agree_on("the tiles' hashes", |engine| engine.tile_hashes(tiles).unwrap());
        }
    }

    fn agree_on_a_unit(&mut self) {
        let size = self.arena().size;
        let (x, y) = (self.rng.u32(..size.width), self.rng.u32(..size.height));
        self.agree_on("a unit", |engine| engine.groups().map(|groups| groups.unit(x, y).unwrap()));
    }

    /// Engines may differ here, so each answer is held to the contract.
    pub fn check_occupied(&self) {
        let whole = self.arena().size.region();
        let cells = board(self.reference.as_ref()).silhouette().unwrap();
        for rival in &self.engines {
            let (mut missed, mut covered) = (cells.clone(), Cells::new(whole.size, 1).unwrap());
            let regions = rival.engine().occupied().unwrap();
            for region in &regions {
                assert_eq!(region.union(whole), whole, "occupied: a region is off the board");
                for y in region.y..region.bottom() {
                    missed.fill(region.x..region.right(), y, 0);
                    covered.fill(region.x..region.right(), y, 1);
                }
            }
            let area: u64 = regions.iter().map(|region| region.size.area()).sum();
            assert_eq!(covered.population(), area, "occupied: the regions overlap");
            assert_eq!(missed.bounding_box(), None, "occupied: cells lie outside the regions");
        }
    }
}
