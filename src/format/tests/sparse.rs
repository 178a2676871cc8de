//! Clusters of cells at any distance cost their cells, and come back in their places.

use proptest::prelude::*;

use super::*;
use crate::error::Result;
use crate::rule::entropy::Cell;
use crate::rule::strategy::{any_family, rule};
use crate::rule::{CellKind, Rule};
use crate::space::strategy::random_cells;
use crate::space::{Arena, Edges, FAR, Header, MAX_SIDE, Offset, Pattern, Size, Topology, World};
use crate::testing::seeded;

fn topology() -> impl Strategy<Value = Topology> {
    let side = || prop::option::weighted(0.3, prop_oneof![1..20_000_u32, Just(MAX_SIDE)]);
    (side(), side(), prop::sample::select(&[Edges::Dead, Edges::Wrap][..]))
        .prop_map(|(width, height, edges)| Topology::from_sides(width, height, edges))
}

/// Small soups that lie on each other, near each other, across the tiles' borders and far apart.
fn board(rules: impl Strategy<Value = Rule>) -> impl Strategy<Value = Board> {
    let coordinate = || prop_oneof![3 => -60..60_i64, 2 => -700..700_i64, 1 => 8150..8200_i64, 1 => -FAR..=FAR, 1 => Just(-FAR), 1 => Just(FAR - 5)];
    let clusters = prop::collection::vec(
        (coordinate(), coordinate(), 1..70_u32, 1..12_u32, any::<u64>()),
        0..8,
    );
    (rules, topology(), clusters).prop_map(|(rule, topology, clusters)| {
        let mut cells = Vec::new();
        for (x, y, width, height, seed) in clusters {
            let arena =
                Arena { size: Size::new(width, height), rule: rule.clone(), edges: Edges::Dead };
            let soup =
                Pattern::dense(rule.kind(), Point::new(x, y), random_cells(&arena, seed)).unwrap();
            let placed = |(cell, state): (Point, u64)| {
                Some((topology.locate(cell)?, with_sound_group(rule.kind(), state)))
            };
            cells.extend(soup.cells().unwrap().into_iter().filter_map(placed));
        }
        let pattern = Pattern::from_cells(rule.kind(), cells).unwrap().renumbered().unwrap();
        Board { header: Header::new(World::new(rule, topology)), pattern }
    })
}

/// Groups of one number from several soups become one, which must be all alive or all dead.
fn with_sound_group(kind: CellKind, state: u64) -> u64 {
    let cell = Cell::from(state);
    if !kind.has_groups() || cell.group == 0 {
        return state;
    }
    Cell { group: 2 * cell.group + u32::from(cell.alive), ..cell }.into()
}

/// The same cells as another engine might hold them: in tiles of its own, with empty space.
struct Tiled<'a> {
    pattern: &'a Pattern,
    tile: Size,
}

impl CellMap for Tiled<'_> {
    fn kind(&self) -> CellKind {
        self.pattern.kind()
    }

    fn read(&self, rect: Rect) -> Result<Cells> {
        self.pattern.read(rect)
    }

    fn occupied(&self, within: Rect) -> Result<Vec<Rect>> {
        let whole_tile = |cell: Point| {
            let corner = Point::from_fn(|axis| {
                cell[axis] - cell[axis].rem_euclid(self.tile.side(axis).into())
            });
            Rect::at(corner, self.tile)
        };
        let mut tiles: Vec<Rect> =
            self.pattern.cells()?.into_iter().map(|(cell, _)| whole_tile(cell)).collect();
        tiles.sort_by_key(|tile| std::cmp::Reverse(tile.corner()));
        tiles.dedup();
        Ok(tiles.into_iter().filter_map(|tile| tile.intersection(within)).collect())
    }
}

fn written(header: &Header, cells: &dyn CellMap, format: Format) -> Vec<u8> {
    let mut file = Vec::new();
    write(&mut file, "f", format, header, cells, &Options::default()).unwrap();
    file
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn snapshots_keep_every_kind_of_cell_in_its_place(board in board(any_family())) {
        let loaded = load(snapshot(&board)).board;
        prop_assert_eq!(listed(&loaded), listed(&board));
        prop_assert_eq!(loaded.header, board.header);
    }

    #[test]
    fn gollys_formats_keep_each_cell_in_its_place(board in board(rule())) {
        for format in [Format::Rle, Format::Mc] {
            let loaded = load(save(&board, format, &Options::default())).board;
            prop_assert_eq!(listed(&loaded), listed(&board));
            prop_assert_eq!(&loaded.header, &board.header);
        }
    }

    #[test]
    fn the_bytes_do_not_depend_on_how_the_cells_are_held(
        board in board(any_family()),
        width in 1..300_u32,
        height in 1..100_u32,
    ) {
        let tiled = Tiled { pattern: &board.pattern, tile: Size::new(width, height) };
        for format in [Format::Agar, Format::Rle, Format::Mc] {
            if format.check(&board.header).is_ok() {
                let expected = save(&board, format, &Options::default());
                prop_assert!(written(&board.header, &tiled, format) == expected, "{format:?}");
            }
        }
    }
}

#[test]
fn the_numbers_that_an_engine_gave_its_groups_do_not_show() {
    let header = Header::new(World::plane("Entropy".parse().unwrap()));
    let numbered = |groups: [u32; 2]| {
        let cells = groups.map(|group| u64::from(Cell { alive: true, entropy: 0, group }));
        let places = [Point::new(900, -5), Point::new(-900, 5)];
        Pattern::from_cells(CellKind::Entropy, places.into_iter().zip(cells)).unwrap()
    };
    for format in [Format::Agar, Format::Npy] {
        assert!(
            written(&header, &numbered([7, 3]), format)
                == written(&header, &numbered([1, 2]), format)
        );
    }
}

#[test]
fn two_gliders_cost_little_however_far_apart() {
    let glider = load("bo$2bo$3o!").board;
    let million = EdgeChoice::Wrap.around(Size::new(MAX_SIDE, MAX_SIDE));
    for (topology, distance) in [
        (million, 1_000_000),
        (Topology::Plane, 1_000_000),
        (Topology::Plane, 1_000_000_000_000_000),
    ] {
        let other = glider.pattern.shifted(Offset::new(distance, distance));
        let cells = [glider.pattern.cells().unwrap(), other.cells().unwrap()].concat();
        let world = World::new(Rule::life(), topology);
        let board =
            Board::new(world, &Pattern::from_cells(CellKind::BINARY, cells).unwrap()).unwrap();
        // A tree has a node or two for each doubling of the distance.
        for (format, most_bytes, most_memory) in
            [(Format::Rle, 200, 1000), (Format::Agar, 200, 1000), (Format::Mc, 2000, 16_000)]
        {
            let file = save(&board, format, &Options::default());
            assert!(file.len() < most_bytes, "{format:?}: {}", file.len());
            let loaded = load(file).board;
            assert!(loaded.pattern.bytes() < most_memory, "{format:?}: {}", loaded.pattern.bytes());
            assert_eq!(loaded, board);
        }
    }
}
