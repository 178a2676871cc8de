//! The definition of a sandpile's generation.

use super::{Family, Map};
use crate::space::World;

pub struct Sandpile;

impl Family for Sandpile {
    type State = u32;

    fn step(world: &World, _: u64, grains: &[u32], _: u32, next: &mut [u32]) -> u32 {
        let (map, sides) = (Map::new(world), world.rule.lattice().sides());
        let k = sides.len() as u32;
        next.fill(0);
        for (at, index) in map.cells() {
            let neighbours = sides.iter().filter_map(|&side| map.beside(at, side).ok());
            next[index] =
                grains[index] % k + neighbours.map(|other| grains[other] / k).sum::<u32>();
        }
        world.size.height
    }
}
