//! Where the suite writes and looks, and what it writes there.

use fastrand::Rng;

use crate::rule::entropy::Cell;
use crate::rule::{CellKind, sandpile};
use crate::space::strategy::random_cells;
use crate::space::{Arena, Cells, Edges, Region, Size};

/// Live cells from rows of `.` and `o`, with a space between rows.
pub fn drawn(rows: &str) -> Cells {
    let width = rows.split(' ').map(str::len).max().unwrap() as u32;
    let mut cells = Cells::new(Size::new(width, rows.split(' ').count() as u32), 1).unwrap();
    for (y, row) in (0..).zip(rows.split(' ')) {
        row.match_indices('o').for_each(|(x, _)| cells.set(x as u32, y, 1));
    }
    cells
}

/// A region of at most `most` cells a side. It is often at or near an edge, where the last tiles
/// are, or across a multiple of 128.
pub fn some_region(rng: &mut Rng, size: Size, most: u32) -> Region {
    let [(x, width), (y, height)] = size.sides().map(|side| {
        let length = rng.u32(1..=side.min(most));
        let room = side - length;
        let inset = [0, rng.u32(..4), rng.u32(..40)][rng.usize(..3)].min(room);
        let start = match rng.u8(..6) {
            0 | 1 => inset,
            2 | 3 => room - inset,
            4 => (rng.u32(..side) / 128 * 128).saturating_sub(rng.u32(..24)).min(room),
            _ => rng.u32(..=room),
        };
        (start, length)
    });
    Region::new(x, y, width, height)
}

/// Cells of `size` that may be written to `arena`, which holds `board`. They may have fewer planes.
pub fn some_cells(rng: &mut Rng, arena: &Arena, board: &Cells, size: Size) -> Cells {
    match arena.rule.kind() {
        CellKind::States(_) | CellKind::Marked(_) => states(rng, arena, size),
        CellKind::Grains => grains(rng, sandpile::threshold(arena.rule.lattice()).into(), size),
        CellKind::Entropy => groups(rng, board, size),
    }
}

/// A glider, a blinker, a hole or a soup.
fn states(rng: &mut Rng, arena: &Arena, size: Size) -> Cells {
    match rng.u8(..6) {
        0 => drawn(".o ..o ooo"),
        1 => drawn("ooo"),
        2 => Cells::new(Size::new(size.width.max(30), size.height.max(12)), 1).unwrap(),
        _ => random_cells(&Arena { size, edges: Edges::Dead, ..arena.clone() }, rng.u64(..)),
    }
}

/// Piles below some power of two, often all stable or all just short of toppling.
fn grains(rng: &mut Rng, threshold: u64, size: Size) -> Cells {
    let most = u64::from(sandpile::MAX_GRAINS);
    let (planes, piles) = match rng.u8(..6) {
        0 => (3, threshold - 1..threshold),
        1 => (1, 0..1),
        2 => (8, 0..threshold << rng.u8(..4)),
        3 => (32, most - 1..most + 4),
        _ => (32, 0..1 << rng.u8(3..32)),
    };
    Cells::from_rows(size, planes, |_, row| row.fill_with(|| rng.u64(piles.clone()))).unwrap()
}

/// Lone cells in one plane, or cells of old and new groups.
fn groups(rng: &mut Rng, board: &Cells, size: Size) -> Cells {
    let mut lives = vec![None; board.size().area() as usize + 1];
    board.each_row(|_, states| {
        for cell in states.iter().map(|&state| Cell::from(state)) {
            lives[cell.group as usize] = Some(cell.alive);
        }
    });
    let most = rng.usize(..lives.len()) >> rng.u8(..8);
    let planes = if rng.bool() { 1 } else { board.planes() };
    let mut state = || {
        let (group, alive) = (rng.usize(..=most), rng.bool());
        let alive = if group == 0 { alive } else { *lives[group].get_or_insert(alive) };
        Cell { alive, entropy: rng.u8(..4), group: group as u32 }.into()
    };
    Cells::from_rows(size, planes, |_, row| row.fill_with(&mut state)).unwrap()
}
