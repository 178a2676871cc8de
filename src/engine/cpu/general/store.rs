//! An arena's cells in tiles, of which only those that hold something exist.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::error::Result;
use crate::space::{Arena, Cells, Offset, Region, Size, cut, memory};

/// A tile's column and row.
pub type Key = [u32; 2];

pub struct Store {
    pub arena: Arena,
    /// Its width is whole words.
    tile: Size,
    tiles: HashMap<Key, Cells>,
}

/// The way from `origin`'s top left to `region`'s.
fn offset(region: Region, origin: Region) -> Offset {
    Offset::new(
        i64::from(region.x) - i64::from(origin.x),
        i64::from(region.y) - i64::from(origin.y),
    )
}

/// `part` of `whole`, counted from its top left.
pub fn within(part: Region, whole: Region) -> Region {
    Region { x: part.x - whole.x, y: part.y - whole.y, ..part }
}

fn is_empty(cells: &Cells) -> bool {
    cells.words().iter().all(|&word| word == 0)
}

impl Store {
    pub fn new(arena: Arena, tile: Size) -> Self {
        Self { arena, tile, tiles: HashMap::new() }
    }

    /// The last tiles end with the arena.
    pub fn region(&self, [column, row]: Key) -> Region {
        let whole =
            Region { x: column * self.tile.width, y: row * self.tile.height, size: self.tile };
        whole.intersection(self.arena.size.region()).expect("the tile is in the arena")
    }

    /// `region` cut into the parts of tiles.
    pub fn parts(&self, region: Region) -> impl Iterator<Item = (Key, Region)> + use<> {
        let Size { width, height } = self.tile;
        cut(region.y..region.bottom(), height).flat_map(move |rows| {
            cut(region.x..region.right(), width).map(move |columns| {
                let (x, y) = (columns.start, rows.start);
                ([x / width, y / height], Region::new(x, y, columns.end - x, rows.end - y))
            })
        })
    }

    /// The tiles that exist and reach into `region`, each with its place, in any order.
    pub fn tiles_in(&self, region: Region) -> Vec<(Region, &Cells)> {
        let placed = |(&key, cells)| (self.region(key), cells);
        let count = |length: u32, side: u32| u64::from(length.div_ceil(side));
        let Size { width, height } = region.size;
        if count(width, self.tile.width) * count(height, self.tile.height) > self.tiles.len() as u64
        {
            let all = self.tiles.iter().map(placed);
            return all.filter(|(place, _)| place.intersection(region).is_some()).collect();
        }
        self.parts(region)
            .filter_map(|(key, _)| self.tiles.get_key_value(&key))
            .map(placed)
            .collect()
    }

    /// Where the tiles that exist are, in reading order.
    pub fn occupied(&self) -> Vec<Region> {
        let mut regions: Vec<Region> = self.tiles.keys().map(|&key| self.region(key)).collect();
        regions.sort_unstable_by_key(|region| (region.y, region.x));
        regions
    }

    pub fn read(&self, region: Region) -> Result<Cells> {
        let mut cells = Cells::new(region.size, self.arena.rule.planes())?;
        for (place, tile) in self.tiles_in(region) {
            cells.paste(offset(place, region), tile);
        }
        Ok(cells)
    }

    pub fn write(&mut self, region: Region, cells: &Cells) -> Result<()> {
        for (key, part) in self.parts(region) {
            let cells = cells.crop(within(part, region))?.with_planes(self.arena.rule.planes())?;
            self.make_room(key, &cells)?;
            self.put(key, part, cells);
        }
        Ok(())
    }

    /// Makes the tile that `cells` need, so that [`put`](Self::put) cannot fail.
    pub fn make_room(&mut self, key: Key, cells: &Cells) -> Result<()> {
        if self.tiles.contains_key(&key) || is_empty(cells) {
            return Ok(());
        }
        let tile = Cells::new(self.region(key).size, cells.planes())?;
        let total = (self.tiles.len() as u64 + 1) * tile.bytes();
        memory::claim(tile.bytes(), total, || format!("a {} board", self.arena.size))?;
        self.tiles.insert(key, tile);
        Ok(())
    }

    /// Replaces `part` of a tile with `cells`, for which room has been made.
    pub fn put(&mut self, key: Key, part: Region, cells: Cells) {
        let (place, may_be_emptied) = (self.region(key), is_empty(&cells));
        let Entry::Occupied(mut tile) = self.tiles.entry(key) else { return };
        if part == place {
            tile.insert(cells);
        } else {
            tile.get_mut().paste(offset(part, place), &cells);
        }
        if may_be_emptied && is_empty(tile.get()) {
            tile.remove();
        }
    }
}
