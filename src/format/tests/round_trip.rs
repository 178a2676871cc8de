//! What is written reads back as all that the format can hold.

use proptest::prelude::*;

use super::{load, save, save_text};
use crate::format::{Format, Options, read};
use crate::rule::strategy::{any_family, life_like, rule};
use crate::rule::{Lattice, Rule};
use crate::space::strategy::{edges, random_cells};
use crate::space::{Board, Cells, Edges, Header, Notes, Region, Size, World, groups};
use crate::testing::seeded;

fn notes() -> impl Strategy<Value = Notes> {
    let name = || prop::option::of("[!-~é☃]([ -~]{0,20}[!-~])?");
    let comments = prop::collection::vec("([ -~é☃]{0,90}[!-~])?", 0..4);
    (name(), name(), comments).prop_map(|(name, author, comments)| Notes { name, author, comments })
}

/// Boards with dead margins, some empty, on every kind of axis.
fn board(rules: impl Strategy<Value = Rule>) -> impl Strategy<Value = Board> {
    let side = || prop_oneof![1..10_u32, 1..150_u32, Just(64), Just(128)];
    let place = || {
        let far = 999_999_999_999_999_000_i64;
        prop::option::of(prop_oneof![3 => -300..300_i64, 1 => -far..far])
    };
    let generation = prop_oneof![Just(0), any::<u64>()];
    (rules, edges(), [side(), side()], [place(), place()], generation, notes(), any::<u64>())
        .prop_map(|(rule, edges, [width, height], endless, generation, notes, seed)| {
            let (edges, endless) = match (edges, endless) {
                (Edges::Dish, _) => (Edges::Dish, [None; 2]),
                (_, [Some(_), Some(_)]) => (Edges::Dead, endless),
                other => other,
            };
            let world = World { size: Size::new(width, height), rule, edges };
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut cut = |side: u32| if rng.bool() { 0 } else { rng.u32(0..=side / 2) };
            let corners = ([cut(width), cut(height)], [width - cut(width), height - cut(height)]);
            let mut cells = Cells::new(world.size, world.rule.planes()).unwrap();
            if let Some(kept) = Region::between(corners.0, corners.1).filter(|_| seed % 16 != 0) {
                cells.copy_from(kept.x, kept.y, &random_cells(&world, seed), kept);
            }
            if groups::any(&cells) {
                groups::renumber(&mut cells).unwrap();
            }
            Board { header: Header { world, generation, endless, notes, view: None }, cells }
        })
}

/// `board` cut down to its population on the endless axes.
fn cropped(board: &Board) -> Board {
    let tight = board.cells.bounding_box().unwrap_or(Region::new(0, 0, 1, 1));
    let mut header = board.header.clone();
    let mut region = header.world.size.region();
    if let Some(x) = &mut header.endless[0] {
        *x += i64::from(tight.x);
        (region.x, region.size.width) = (tight.x, tight.size.width);
    }
    if let Some(y) = &mut header.endless[1] {
        *y += i64::from(tight.y);
        (region.y, region.size.height) = (tight.y, tight.size.height);
    }
    header.world.size = region.size;
    Board { header, cells: board.cells.crop(region).unwrap() }
}

/// The cells that come back from a format that holds nothing else.
fn cells_through(board: &Board, format: Format, options: &Options) -> Cells {
    let file = save(board, format, options);
    let loaded = read(&file[..], "f", Some(&board.header.world.rule)).unwrap();
    assert_eq!((loaded.format, loaded.board.header.endless), (format.extension(), [None; 2]));
    assert_eq!(loaded.warnings, [""; 0]);
    loaded.board.cells
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn snapshots_keep_everything(mut board in board(any_family()), name in ".*", zoom: i32) {
        board.header.notes.name = Some(name + "\n\0");
        board.header.view = Some(serde_json::json!({ "zoom": zoom, "theme": "agar" }));
        let loaded = load(save(&board, Format::Agar, &Options::default()));
        prop_assert_eq!(loaded.board, cropped(&board));
    }

    #[test]
    fn gollys_formats_keep_all_but_the_dish(board in board(rule()), tree: bool) {
        let format = if tree { Format::Mc } else { Format::Rle };
        let loaded = load(save(&board, format, &Options::default()));
        let mut expected = cropped(&board);
        if expected.header.world.edges == Edges::Dish {
            expected.header.world.edges = Edges::Dead;
        }
        if tree && board.cells.population() == 0 {
            expected.header.endless = expected.header.endless.map(|axis| axis.map(|_| 0));
        }
        prop_assert_eq!((loaded.format, loaded.warnings), (format.extension(), vec![]));
        prop_assert_eq!(loaded.board, expected);
    }

    #[test]
    fn rle_keeps_its_cells_within_70_columns(board in board(rule())) {
        let file = save_text(&board, Format::Rle);
        let mut body = file.lines().filter(|line| !line.starts_with('#')).skip(1);
        prop_assert!(body.all(|line| line.len() <= 70));
    }

    #[test]
    fn grid_text_keeps_the_cells(board in board(life_like()), size_line: bool) {
        let options = Options { size_line, ..Options::default() };
        prop_assert_eq!(cells_through(&board, Format::Txt, &options), cropped(&board).cells);
    }

    #[test]
    fn npy_keeps_the_cells(board in board(any_family())) {
        let cells = cells_through(&board, Format::Npy, &Options::default());
        prop_assert_eq!(cells, cropped(&board).cells);
    }

    #[test]
    fn png_keeps_square_cells_in_any_colours(board in board(rule()), colours: [[u8; 3]; 3]) {
        let World { rule, edges, .. } = &board.header.world;
        let full_palette = rule.states() == 256 && *edges == Edges::Dish;
        prop_assume!(rule.lattice() == Lattice::Square && !full_palette);
        let options = Options { colours: colours.to_vec(), ..Options::default() };
        prop_assert_eq!(cells_through(&board, Format::Png, &options), cropped(&board).cells);
    }

    #[test]
    fn gif_shows_each_state_as_its_index(board in board(rule())) {
        let World { rule, edges, size } = &board.header.world;
        prop_assume!(rule.lattice() == Lattice::Square && *edges != Edges::Dish);
        let file = save(&board, Format::Gif, &Options { scale: Some(1), ..Options::default() });
        let mut decoder = gif::Decoder::new(&file[..]).unwrap();
        let pixels = &decoder.read_next_frame().unwrap().unwrap().buffer;
        let mut cells = Cells::new(*size, rule.planes()).unwrap();
        (0..).zip(pixels.chunks(size.width as usize)).for_each(|(y, row)| cells.pack_row(y, row));
        prop_assert_eq!(cells, board.cells);
    }

    #[test]
    fn plaintext_keeps_the_pattern_and_its_notes(mut board in board(life_like())) {
        let loaded = load(save(&board, Format::Cells, &Options::default()));
        board.header.endless = [Some(0); 2];
        prop_assert_eq!(loaded.format, "cells");
        prop_assert_eq!(loaded.board.cells, cropped(&board).cells);
        prop_assert_eq!(loaded.board.header.notes, board.header.notes);
    }
}
