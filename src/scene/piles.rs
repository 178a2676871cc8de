//! Sandpiles to start from, and whether one on a torus will ever settle.

use crate::error::{Error, Result};
use crate::rule::sandpile::{MAX_GRAINS, PLANES, threshold};
use crate::rule::{CellKind, Lattice, Rule};
use crate::space::{Arena, Board, CellMap, Cells, Pattern, Point};

fn lattice_of(arena: &Arena) -> Result<Lattice> {
    match &arena.rule {
        Rule::Sandpile(sandpile) => Ok(sandpile.lattice),
        other @ (Rule::Life(_)
        | Rule::Entropy(_)
        | Rule::Table(_)
        | Rule::Program(_)
        | Rule::Ranged(_)
        | Rule::Marked(_)) => {
            Err(Error::Usage(format!("grains need the rule Sandpile or SandpileH, not {other}")))
        }
    }
}

fn checked(grains: u64) -> Result<u64> {
    if grains <= MAX_GRAINS.into() {
        return Ok(grains);
    }
    Err(Error::Usage(format!(
        "that puts {grains} grains on one cell, and {MAX_GRAINS} (2³¹) is the most"
    )))
}

/// Piles on every cell of the arena.
fn filled(arena: Arena, cells: Cells) -> Result<Board> {
    Board::new(arena.into(), &Pattern::dense(CellKind::Grains, Point::ORIGIN, cells)?)
}

/// An odd side that holds all that a pile of `grains` spreads into: about 0.73 √grains on squares,
/// and less on hexagons.
pub fn side_for(grains: u32) -> u32 {
    (grains.isqrt() * 3 / 4 + 8) | 1
}

/// `fill` grains on every cell, and `grains` more on the middle one.
pub fn central(arena: Arena, grains: u32, fill: u32) -> Result<Board> {
    lattice_of(&arena)?;
    let (middle, top) = (arena.topology().middle(), checked(u64::from(grains) + u64::from(fill))?);
    if fill == 0 {
        return Board::new(arena.into(), &Pattern::from_cells(CellKind::Grains, [(middle, top)])?);
    }
    let mut cells = Cells::from_rows(arena.size, PLANES, |_, row| row.fill(fill.into()))?;
    cells.set(middle.x as u32, middle.y as u32, top);
    filled(arena, cells)
}

/// A board that settles into the identity element e of its sandpile group.
///
/// Giving each cell a grain for each neighbour that it lacks undoes one toppling of every cell, so
/// any multiple n of that is equivalent to no grains at all. It settles into e once n is at least
/// the most topplings that e is away from the empty board. With at most k − 1 grains a cell, the
/// parabola across a strip of the board's shorter side s bounds those by 3(s + 1)² / 8.
pub fn towards_identity(arena: Arena) -> Result<Board> {
    let sides = lattice_of(&arena)?.sides();
    if arena.edges.is_closed() {
        let cause = "a torus loses no grains, so its sandpiles have no identity element";
        return Err(Error::Usage(format!("{cause}; choose dead edges or the dish")));
    }
    let times = 3 * (u64::from(arena.size.width.min(arena.size.height)) + 1).pow(2) / 8 + 1;
    checked(times * sides.len() as u64)?;
    let spans: Vec<_> = arena.spans().collect();
    let is_inside = |x: u32, y: u32, [dx, dy]: [i32; 2]| {
        let span = spans.get(y.wrapping_add_signed(dy) as usize);
        span.is_some_and(|span| span.contains(&x.wrapping_add_signed(dx)))
    };
    let cells = Cells::from_rows(arena.size, PLANES, |y, row| {
        row.fill(0);
        for x in spans[y as usize].clone() {
            row[x as usize] =
                times * sides.iter().filter(|&&to| !is_inside(x, y, to)).count() as u64;
        }
    })?;
    filled(arena, cells)
}

/// Whether `board` is a sandpile on a torus, and every cell can topple once, in some order. That brings back the same
/// board, so it topples for ever; and a board that does passes this test once each cell has toppled.
pub fn topples_for_ever(board: &Board) -> Result<bool> {
    let torus = board.header.world.arena().filter(|torus| torus.edges.is_closed());
    let Some(Ok(lattice)) = torus.as_ref().map(lattice_of) else { return Ok(false) };
    let cells = board.pattern.read(board.frame())?;
    let (width, k) = (i64::from(cells.size().width), threshold(lattice) as u8);
    let mut grains: Vec<u8> = Vec::new();
    cells.each_row(|_, row| grains.extend(row.iter().map(|&pile| pile.min(k.into()) as u8)));
    let mut due: Vec<usize> = (0..grains.len()).filter(|&cell| grains[cell] == k).collect();
    let mut toppled = 0;
    while let Some(cell) = due.pop() {
        toppled += 1;
        for &[dx, dy] in lattice.sides() {
            let beside = Point::new(
                cell as i64 % width + i64::from(dx),
                cell as i64 / width + i64::from(dy),
            );
            let Point { x, y } =
                board.header.world.topology.locate(beside).expect("no edge is dead");
            let other = (y * width + x) as usize;
            grains[other] += 1;
            due.extend((grains[other] == k).then_some(other));
        }
    }
    Ok(toppled == grains.len())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::engine::Backend;
    use crate::space::{Blocks, Edges, Size};
    use crate::universe::Universe;

    fn settled(board: Board) -> Vec<u64> {
        let (rule, mut universe) =
            (&board.header.world.rule, Universe::new(Backend::reference(), &board).unwrap());
        loop {
            universe.advance(50, Duration::MAX).unwrap();
            let grains = universe.sample(Blocks::covering(board.frame(), 0).unwrap()).unwrap();
            if grains.iter().all(|&pile| pile < threshold(rule.lattice()).into()) {
                return grains;
            }
        }
    }

    fn board_of(arena: &Arena, grains: impl Fn(usize) -> u64) -> Board {
        let width = arena.size.width as usize;
        let cells = Cells::from_rows(arena.size, PLANES, |y, row| {
            (y as usize * width..).zip(row).for_each(|(cell, pile)| *pile = grains(cell));
        });
        filled(arena.clone(), cells.unwrap()).unwrap()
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
            let arena =
                Arena { size: Size::new(width, height), rule: rule.parse().unwrap(), edges };
            let double = 2 * u64::from(threshold(arena.rule.lattice()) - 1);
            let first = settled(board_of(&arena, |_| double));
            let identity = settled(board_of(&arena, |cell| double - first[cell]));
            assert_eq!(settled(towards_identity(arena).unwrap()), identity, "{rule} {edges}");
        }
    }

    #[test]
    fn a_pile_keeps_its_grains_on_the_board_that_is_chosen_for_it() {
        for lattice in [Lattice::Square, Lattice::Hex] {
            for grains in [1, 4, 100, 5000] {
                let (side, rule) = (side_for(grains), Rule::sandpile(lattice));
                let arena = Arena { size: Size::new(side, side), rule, edges: Edges::Dead };
                let kept: u64 = settled(central(arena, grains, 0).unwrap()).iter().sum();
                assert_eq!(kept, u64::from(grains));
            }
        }
    }
}
