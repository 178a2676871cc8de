//! A [`Tree`] as a [`CellMap`], and any map as a tree.

use super::tree::{Builder, FastMap, LEAF_SIDE, LEAST_LEVEL, Node, QUADRANTS};
use super::{BigRect, Blocks, CellMap, Cells, Point, Rect, TILE, Tree, memory, tiles};
use crate::error::{Error, Result};
use crate::rule::CellKind;

impl Tree {
    /// The cells of `map`, which have at most 256 states, however it holds them.
    pub fn of(map: &dyn CellMap) -> Result<Self> {
        if let Some(tree) = map.tree()? {
            return Ok(tree);
        }
        let (kind, rects) = (map.kind(), tiles(map.occupied(Rect::EVERYWHERE)?, TILE));
        let bits =
            rects.iter().map(|rect: &Rect| rect.area()).sum::<u128>() * u128::from(kind.planes());
        memory::check((bits / 4).try_into().unwrap_or(u64::MAX), || "the pattern's tree".into())?;
        let (mut builder, mut nodes) = (Builder::default(), FastMap::default());
        for rect in rects {
            let rect = rect.aligned(LEAF_SIDE as u32);
            builder.cut_leaves(&map.read(rect)?, rect, &mut nodes)?;
        }
        let about_origin = QUADRANTS.map(|[x, y]| Point::new(x as i64 - 1, y as i64 - 1));
        let mut level = LEAST_LEVEL;
        while nodes.keys().any(|place: &Point| !about_origin.contains(place)) {
            nodes = builder.parents(nodes)?;
            level += 1;
        }
        let children = about_origin.map(|place: Point| nodes.remove(&place).unwrap_or_default());
        Ok(Self::new(kind, Node::branch(children), level))
    }
}

impl CellMap for Tree {
    fn kind(&self) -> CellKind {
        Tree::kind(self)
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        let mut cells = Cells::new(rect.size()?, self.kind().planes())?;
        self.near().read(rect, &mut cells);
        Ok(cells)
    }

    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        self.check_flat(within)?;
        Ok(self.near().occupied(within))
    }

    fn bounding_box_in(&self, within: Rect) -> Result<Option<Rect>> {
        let part = if within.holds(Rect::EVERYWHERE) { self } else { &self.within(within)? };
        part.bounds().map(|bounds: &BigRect| bounds.near().ok_or_else(Error::far)).transpose()
    }

    fn tree(&self) -> Result<Option<Tree>> {
        Ok(Some(self.clone()))
    }

    fn population(&self) -> Result<u64> {
        let too_many = || Error::Vast("has more than 2⁶⁴ − 1 cells".into());
        Tree::population(self).to_u64().ok_or_else(too_many)
    }

    fn density(&self, blocks: Blocks) -> Result<Vec<u8>> {
        let mut shares = vec![0; blocks.size.area() as usize];
        self.live().near().density(blocks, 0, &mut shares);
        Ok(shares)
    }

    fn sample(&self, blocks: Blocks) -> Result<Vec<u64>> {
        let mut samples = vec![0; blocks.size.area() as usize];
        self.near().sample(blocks, &mut samples);
        Ok(samples)
    }
}
