//! What is written reads back as all that the format can hold.

use proptest::prelude::*;

use super::{dense, frame, load, save, save_text, start};
use crate::format::{Format, Options, read};
use crate::rule::strategy::{any_family, life_like, rule};
use crate::rule::{Lattice, Rule};
use crate::space::strategy::{edges, random_cells};
use crate::space::{Arena, Board, Cells, EdgeChoice, Header, Notes, Pattern, Point};
use crate::space::{Region, Size, Topology, World};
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
            let [x, y] = if edges.is_masked() { [None; 2] } else { endless };
            let topology = Topology::from_sides(
                x.is_none().then_some(width),
                y.is_none().then_some(height),
                edges,
            );
            let arena = Arena { size: Size::new(width, height), rule, edges };
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut cut = |side: u32| if rng.bool() { 0 } else { rng.u32(0..=side / 2) };
            let corners = ([cut(width), cut(height)], [width - cut(width), height - cut(height)]);
            let mut cells = Cells::new(arena.size, arena.rule.planes()).unwrap();
            if let Some(kept) = Region::between(corners.0, corners.1).filter(|_| seed % 16 != 0) {
                cells.copy_from(kept.x, kept.y, &random_cells(&arena, seed), kept);
            }
            let corner = Point::new(x.unwrap_or(0), y.unwrap_or(0));
            let pattern =
                Pattern::dense(arena.rule.kind(), corner, cells).unwrap().renumbered().unwrap();
            let world = World::new(arena.rule, topology);
            Board {
                header: Header {
                    world,
                    generation: crate::big::Big::from(generation),
                    notes,
                    view: None,
                },
                pattern,
            }
        })
}

fn is_in_a_dish(board: &Board) -> bool {
    super::edges(board) == EdgeChoice::Dish
}

/// The cells that come back from a format that holds nothing else.
fn cells_through(board: &Board, format: Format, options: &Options) -> Cells {
    let file = save(board, format, options);
    let loaded = read(&file[..], "f", Some(&board.header.world.rule)).unwrap();
    assert_eq!((loaded.format, start(&loaded.board)), (format.extension(), [None; 2]));
    assert_eq!(loaded.warnings, [""; 0]);
    dense(&loaded.board)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn snapshots_keep_everything(mut board in board(any_family()), name in ".*", zoom: i32) {
        board.header.notes.name = Some(name + "\n\0");
        board.header.view = Some(serde_json::json!({ "zoom": zoom, "theme": "agar" }));
        let loaded = load(save(&board, Format::Agar, &Options::default()));
        prop_assert_eq!(loaded.board, board);
    }

    #[test]
    fn gollys_formats_keep_all_but_the_dish(board in board(rule()), tree: bool) {
        let format = if tree { Format::Mc } else { Format::Rle };
        let loaded = load(save(&board, format, &Options::default()));
        let mut expected = board.clone();
        if is_in_a_dish(&board) {
            expected.header.world.topology = EdgeChoice::Dead.around(frame(&board).size().unwrap());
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
        prop_assert_eq!(cells_through(&board, Format::Txt, &options), dense(&board));
    }

    #[test]
    fn npy_keeps_the_cells(board in board(any_family())) {
        let cells = cells_through(&board, Format::Npy, &Options::default());
        prop_assert_eq!(cells, dense(&board));
    }

    #[test]
    fn png_keeps_square_cells_in_any_colours(board in board(rule()), colours: [[u8; 3]; 3]) {
        let rule = &board.header.world.rule;
        let full_palette = rule.states() == 256 && is_in_a_dish(&board);
        prop_assume!(rule.lattice() == Lattice::Square && !full_palette);
        let options = Options { colours: colours.to_vec(), ..Options::default() };
        prop_assert_eq!(cells_through(&board, Format::Png, &options), dense(&board));
    }

    #[test]
    fn gif_shows_each_state_as_its_index(board in board(rule())) {
        let (rule, size) = (&board.header.world.rule, frame(&board).size().unwrap());
        prop_assume!(rule.lattice() == Lattice::Square && !is_in_a_dish(&board));
        let file = save(&board, Format::Gif, &Options { scale: Some(1), ..Options::default() });
        let mut decoder = gif::Decoder::new(&file[..]).unwrap();
        let pixels = &decoder.read_next_frame().unwrap().unwrap().buffer;
        let mut cells = Cells::new(size, rule.planes()).unwrap();
        (0..).zip(pixels.chunks(size.width as usize)).for_each(|(y, row)| cells.pack_row(y, row));
        prop_assert_eq!(cells, dense(&board));
    }

    #[test]
    fn plaintext_keeps_the_pattern_and_its_notes(mut board in board(life_like())) {
        let loaded = load(save(&board, Format::Cells, &Options::default()));
        board.header.world.topology = Topology::Plane;
        prop_assert_eq!(loaded.format, "cells");
        prop_assert_eq!(dense(&loaded.board), dense(&board));
        prop_assert_eq!(loaded.board.header.notes, board.header.notes);
    }
}
