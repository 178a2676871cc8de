//! The definition of a sandpile's generation.

use super::{Definition, Map, Step};

pub struct Sandpile;

impl Definition for Sandpile {
    type State = u32;

    fn step(Step { arena, .. }: Step, grains: &[u32], _: u32, next: &mut [u32]) -> u32 {
        let (map, sides) = (Map::new(arena), arena.rule.lattice().sides());
        let k = sides.len() as u32;
        next.fill(0);
        for (at, index) in map.cells() {
            let neighbours = sides.iter().filter_map(|&side| map.beside(at, side).ok());
            next[index] =
                grains[index] % k + neighbours.map(|other| grains[other] / k).sum::<u32>();
        }
        arena.size.height
    }
}
