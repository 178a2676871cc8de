//! Sandpiles to start from, and whether one on a torus will ever settle.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::rule::sandpile::{MAX_GRAINS, PLANES, threshold};
use crate::rule::{Lattice, Rule};
use crate::scene::scene::{Fill, Scene};
use crate::space::{Board, Cells, Edges, Header, Size, World};

fn lattice_of(world: &World) -> Result<Lattice> {
    match &world.rule {
        Rule::Sandpile(lattice) => Ok(*lattice),
        other => {
            Err(Error::Usage(format!("grains need the rule Sandpile or SandpileH, not {other}")))
        }
    }
}

fn checked(grains: u64) -> Result<u64> {
    match grains <= MAX_GRAINS.into() {
        true => Ok(grains),
        false => Err(Error::Usage(format!(
            "that puts {grains} grains on one cell, and {MAX_GRAINS} (2³¹) is the most"
        ))),
    }
}

/// An odd side that holds all that a pile of `grains` spreads into: about 0.73 √grains on squares,
/// and less on hexagons.
pub fn side_for(grains: u32) -> u32 {
    (grains.isqrt() * 3 / 4 + 8) | 1
}

/// `fill` grains on every cell, and `grains` more on the middle one.
pub fn central(world: World, grains: u32, fill: u32) -> Result<Scene> {
    lattice_of(&world)?;
    let ([x, y], top) =
        (world.size.sides().map(|side| side / 2), checked(u64::from(grains) + u64::from(fill))?);
    let (mut cells, corner) = match fill {
        0 => (Cells::new(Size::new(1, 1), PLANES)?, [x, y]),
        _ => (Cells::from_rows(world.size, PLANES, |_, row| row.fill(fill.into()))?, [0, 0]),
    };
    cells.set(x - corner[0], y - corner[1], top);
    world.clip(&mut cells, corner[0], corner[1]);
    Ok(Scene {
        header: Header::new(world),
        fill: Fill::Cells(Arc::new(cells), corner.map(i64::from)),
    })
}

/// A board that settles into the identity element e of its sandpile group.
///
/// Giving each cell a grain for each neighbour that it lacks undoes one toppling of every cell, so
/// any multiple n of that is equivalent to no grains at all. It settles into e once n is at least
/// the most topplings that e is away from the empty board. With at most k − 1 grains a cell, the
/// parabola across a strip of the board's shorter side s bounds those by 3(s + 1)² / 8.
pub fn towards_identity(world: World) -> Result<Scene> {
    let sides = lattice_of(&world)?.sides();
    if world.edges == Edges::Wrap {
        let cause = "a torus loses no grains, so its sandpiles have no identity element";
        return Err(Error::Usage(format!("{cause}; choose dead edges or the dish")));
    }
    let times = 3 * (u64::from(world.size.width.min(world.size.height)) + 1).pow(2) / 8 + 1;
    checked(times * sides.len() as u64)?;
    let spans: Vec<_> = world.spans().collect();
    let is_inside = |x: u32, y: u32, [dx, dy]: [i32; 2]| {
        let span = spans.get(y.wrapping_add_signed(dy) as usize);
        span.is_some_and(|span| span.contains(&x.wrapping_add_signed(dx)))
    };
    let cells = Cells::from_rows(world.size, PLANES, |y, row| {
        row.fill(0);
        for x in spans[y as usize].clone() {
            row[x as usize] =
                times * sides.iter().filter(|&&to| !is_inside(x, y, to)).count() as u64;
        }
    })?;
    Ok(Board { header: Header::new(world), cells }.into())
}

/// Whether every cell of a torus can topple once, in some order. That brings back the same
/// board, so it topples for ever; and a board that does passes this test once each cell has toppled.
pub fn topples_for_ever(cells: &Cells, lattice: Lattice) -> bool {
    let ([width, height], k) = (cells.size().sides().map(i64::from), threshold(lattice) as u8);
    let mut grains: Vec<u8> = Vec::new();
    cells.each_row(|_, row| grains.extend(row.iter().map(|&pile| pile.min(k.into()) as u8)));
    let mut due: Vec<usize> = (0..grains.len()).filter(|&cell| grains[cell] == k).collect();
    let mut toppled = 0;
    while let Some(cell) = due.pop() {
        toppled += 1;
        for &[dx, dy] in lattice.sides() {
            let x = (cell as i64 % width + i64::from(dx)).rem_euclid(width);
            let y = (cell as i64 / width + i64::from(dy)).rem_euclid(height);
            let other = (y * width + x) as usize;
            grains[other] += 1;
            due.extend((grains[other] == k).then_some(other));
        }
    }
    toppled == grains.len()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::engine::Backend;

    fn settled(scene: Scene) -> Vec<u64> {
        let (world, mut engine) = (&scene.header.world, scene.load(&Backend::reference()).unwrap());
        loop {
            engine.advance(50, Duration::MAX).unwrap();
            let grains = engine.sample(world.size.region(), 0).unwrap();
            if grains.iter().all(|&pile| pile < threshold(world.rule.lattice()).into()) {
                return grains;
            }
        }
    }

    fn scene_of(world: &World, grains: impl Fn(usize) -> u64) -> Scene {
        let width = world.size.width as usize;
        let cells = Cells::from_rows(world.size, PLANES, |y, row| {
            (y as usize * width..).zip(row).for_each(|(cell, pile)| *pile = grains(cell));
        });
        Board { header: Header::new(world.clone()), cells: cells.unwrap() }.into()
    }

    #[test]
    fn the_rim_settles_into_the_identity_as_it_is_usually_computed() {
        for (rule, edges, width, height) in [
            ("Sandpile", Edges::Dead, 24, 24),
            ("Sandpile", Edges::Dead, 90, 7),
            ("Sandpile", Edges::Dish, 21, 21),
            ("SandpileH", Edges::Dead, 15, 40),
            ("SandpileH", Edges::Dish, 20, 20),
        ] {
            let world =
                World { size: Size::new(width, height), rule: rule.parse().unwrap(), edges };
            let double = 2 * u64::from(threshold(world.rule.lattice()) - 1);
            let first = settled(scene_of(&world, |_| double));
            let identity = settled(scene_of(&world, |cell| double - first[cell]));
            assert_eq!(settled(towards_identity(world).unwrap()), identity, "{rule} {edges}");
        }
    }

    #[test]
    fn a_pile_keeps_its_grains_on_the_board_that_is_chosen_for_it() {
        for lattice in [Lattice::Square, Lattice::Hex] {
            for grains in [1, 4, 100, 5000] {
                let (side, rule) = (side_for(grains), Rule::Sandpile(lattice));
                let world = World { size: Size::new(side, side), rule, edges: Edges::Dead };
                let kept: u64 = settled(central(world, grains, 0).unwrap()).iter().sum();
                assert_eq!(kept, u64::from(grains));
            }
        }
    }
}
