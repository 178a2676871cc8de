//! PNG and GIF.

use std::io::Cursor;

use png::{BitDepth, ColorType};

use super::*;
use crate::format::{Animation, fitting_scale};
use crate::space::{Offset, Size};

const DEAD: [u8; 3] = [0, 0, 40];
const ALIVE: [u8; 3] = [250, 250, 0];
const OUTSIDE: [u8; 3] = [90, 0, 0];

fn options(scale: Option<u32>) -> Options {
    Options { scale, colours: vec![DEAD, ALIVE], outside: OUTSIDE, ..Options::default() }
}

/// The colours of a board's PNG, row by row.
fn pixels(board: &Board, scale: Option<u32>) -> Vec<Vec<[u8; 3]>> {
    let mut decoder = png::Decoder::new(Cursor::new(save(board, Format::Png, &options(scale))));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    std::iter::from_fn(|| reader.next_row().unwrap().map(|row| row.data().as_chunks().0.to_vec()))
        .collect()
}

/// A glider on 4 × 3 cells, from the samples for a dead and a live pixel.
fn seed(colour: ColorType, depth: BitDepth, dead: &[u8], alive: &[u8]) -> Vec<u8> {
    let data: Vec<&[u8]> =
        b".1....1.111.".map(|cell| if cell == b'1' { alive } else { dead }).to_vec();
    encoded(colour, depth, &data.concat())
}

fn encoded(colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 4, 3);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette([ALIVE, DEAD].concat());
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

#[test]
fn the_rarer_of_dark_and_light_is_alive() {
    use {BitDepth::*, ColorType::*};
    for file in [
        seed(Grayscale, Eight, &[255], &[0]),
        seed(Grayscale, Sixteen, &[0, 255], &[255, 0]),
        seed(Rgb, Eight, &[0, 0, 0], &[200, 0, 0]),
        seed(Rgba, Eight, &[0, 0, 0, 0], &[0, 0, 0, 255]),
        seed(GrayscaleAlpha, Eight, &[0, 0], &[255, 255]),
        seed(Indexed, Eight, &[1], &[0]),
        encoded(Grayscale, One, &[0b1011_0000, 0b1101_0000, 0b0001_0000]),
        encoded(Grayscale, Eight, &[250, 9, 240, 200, 255, 130, 120, 222, 0, 30, 60, 180]),
    ] {
        assert_eq!(drawn(file), ".1../..1./111.");
    }
    assert_eq!(drawn(seed(Grayscale, Eight, &[7], &[7])), "..../..../....");
    assert_eq!(
        drawn(include_bytes!("../../../tests/files/interlaced.png")),
        ".1../..1./111./..../...1"
    );
    let file = seed(Grayscale, Eight, &[255], &[0]);
    assert_refusals(&[
        (
            &encoded(Grayscale, Eight, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11])[..],
            "raise its contrast",
        ),
        (&file[..file.len() - 20], "cut short"),
        (&[&file[..20], &[9], &file[21..]].concat(), "damaged"),
    ]);
}

#[test]
fn squares_are_scale_pixels_wide() {
    let [top, bottom] = [[ALIVE, ALIVE, DEAD, DEAD], [DEAD; 4]];
    assert_eq!(pixels(&load("X.\n..").board, Some(2)), [top, top, bottom, bottom]);
}

#[test]
fn the_dish_has_an_outside() {
    let board = in_a_dish(load("....\n.X..\n....\n....").board);
    assert_eq!(
        pixels(&board, None)[..2],
        [[OUTSIDE, DEAD, DEAD, OUTSIDE], [DEAD, ALIVE, DEAD, DEAD]]
    );
}

#[test]
fn hex_cells_are_regular_hexagons_in_their_places() {
    let pixels = pixels(&load_as("...\n..X\n...\n...", "B2/S34H").unwrap().board, Some(100));
    assert_eq!((pixels[0].len(), pixels.len()), (450, 376));
    assert_eq!([pixels[0][0], pixels[375][449], pixels[58][200]], [OUTSIDE, OUTSIDE, DEAD]);
    let alive: Vec<[f64; 2]> = (0..376 * 450)
        .filter(|at| pixels[at / 450][at % 450] == ALIVE)
        .map(|at| [(at % 450) as f64 + 0.5, (at / 450) as f64 + 0.5])
        .collect();
    // Cell (2, 1) is at 2 − 1/2, and the picture starts 2 to the left of cell (0, 0).
    let (centre, radius) = ([350.0, 57.7 + 86.6], 57.8);
    assert!(alive.iter().all(|[x, y]| (x - centre[0]).hypot(y - centre[1]) <= radius));
    assert!(alive.len().abs_diff(8660) < 60, "{}", alive.len());
}

#[test]
fn a_huge_board_is_drawn_as_its_density() {
    let full_rows = "8b8o$".repeat(8);
    let file = format!("#CXRLE Pos=-8192,-8\nx=1,y=1,rule=B3/S23:P16384,16\n{full_rows}16383bo!");
    let mut board = load(file).board;
    assert_eq!(fitting_scale(&board.header.world, frame(&board)), None);
    let squares = pixels(&board, None);
    assert_eq!((squares[0].len(), squares.len()), (2048, 2));
    assert_eq!(squares[0][..3], [DEAD, ALIVE, DEAD]);
    assert!((80..120).contains(&squares[1][2047][0]), "a lone cell must be visible");

    board.header.world.rule = "B2/S34H".parse().unwrap();
    let hexagons = pixels(&board, None);
    assert_eq!((hexagons[0].len(), hexagons.len()), (1822, 2));
    assert!(hexagons[0][1][0] > 150 && hexagons[0][9] == DEAD);
}

#[test]
fn cells_any_distance_apart_show_in_their_corners() {
    for far in [1_i64 << 19, 1 << 21, 1_000_000_000_000_000_000] {
        let file = format!("#Life 1.06\n{} {}\n{} {}", -far, -far / 64, far - 1, far / 64 - 1);
        let pixels = pixels(&load(file).board, None);
        assert_eq!((pixels[0].len(), pixels.len()), (2048, 32));
        let shown: Vec<usize> =
            (0..32 * 2048).filter(|at| pixels[at / 2048][at % 2048] != DEAD).collect();
        assert_eq!(shown, [0, 32 * 2048 - 1], "{far}");
    }
    let file = "#Life 1.06\n0 0\n1000000000000000 10000000000000";
    let hexagons = pixels(&load_as(file, "B2/S34H").unwrap().board, None).concat();
    let count = |colour: [u8; 3]| hexagons.iter().filter(|&&pixel| pixel == colour).count();
    assert_eq!(hexagons.len() - count(DEAD) - count(OUTSIDE), 2);
    assert!((1..count(DEAD) / 100).contains(&count(OUTSIDE)));
}

#[test]
fn a_huge_sandpile_shows_the_first_cell_of_each_pixel() {
    let file = "#CXRLE Pos=-8192,-8\nx=1,y=1,rule=B3/S23:P16384,16\n8.A8.A8$16376.A!";
    let pixels = pixels(&load_as(file, "Sandpile").unwrap().board, None).concat();
    let shown: Vec<usize> = (0..pixels.len()).filter(|&at| pixels[at] != DEAD).collect();
    assert_eq!(shown, [1, 2 * 2048 - 1]);
}

#[test]
fn an_animation_shows_its_own_rectangle_of_the_plane() {
    let board = load("#CXRLE Pos=-5000000000,7\nobo!").board;
    let shown = Rect::at(frame(&board).corner() + Offset::new(-1, 0), Size::new(3, 2));
    let mut file = Vec::new();
    let mut animation =
        Animation::new(&mut file, "f", &board.header.world, shown, &options(Some(1))).unwrap();
    animation.frame(&board.pattern).unwrap();
    animation.finish().unwrap();
    let mut decoder = gif::Decoder::new(&file[..]).unwrap();
    assert_eq!(*decoder.read_next_frame().unwrap().unwrap().buffer, [0, 1, 0, 0, 0, 0]);
}

#[test]
fn a_scale_that_is_too_large_says_what_fits() {
    let Board { header, pattern } = load("1000o!").board;
    for (format, scale) in [(Format::Png, 17), (Format::Gif, u32::MAX), (Format::Png, 0)] {
        let error = write(&mut Vec::new(), "f", format, &header, &pattern, &options(Some(scale)));
        assert!(error.unwrap_err().to_string().ends_with("the scale can be from 1 to 16"));
    }
}

#[test]
fn an_animation_has_a_frame_for_each_board() {
    let boards = ["X.........", ".X........"].map(|row| load([row; 40].join("\n")).board);
    let world = &boards[0].header.world;
    let shown = frame(&boards[0]);
    assert_eq!((shown.size().unwrap(), fitting_scale(world, shown)), (Size::new(10, 40), Some(20)));
    let mut file = Vec::new();
    let mut animation = Animation::new(&mut file, "f", world, shown, &options(None)).unwrap();
    for board in &boards {
        animation.frame(&board.pattern).unwrap();
    }
    animation.finish().unwrap();

    let mut decoder = gif::Decoder::new(&file[..]).unwrap();
    assert_eq!((decoder.width(), decoder.height()), (200, 800));
    assert_eq!(decoder.global_palette().unwrap(), [DEAD, ALIVE].concat());
    for expected in [[1, 0], [0, 1]] {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        assert_eq!([frame.buffer[19], frame.buffer[20]], expected);
    }
    assert!(decoder.read_next_frame().unwrap().is_none());
}

#[test]
fn agars_pictures_come_back_at_any_scale_or_say_why_not() {
    for format in [Format::Png, Format::Gif] {
        let states = load("x = 3, y = 2, rule = /2/3:P3,2\nABA$.2A!").board;
        for scale in [None, Some(1), Some(7)] {
            let back = load_as(save(&states, format, &options(scale)), "/2/3").unwrap();
            assert_eq!((back.board, back.warnings), (states.clone(), vec![]));
        }
        for (board, words) in [
            (load("x = 0, y = 0, rule = Life:P9000,20\n4000o$4000o$4000o$4000o!"), "densities"),
            (load_as("X..\n...", "B2/S34H").unwrap(), "hexagons"),
            (load_as("X..\n...", "Sandpile").unwrap(), "colours"),
        ] {
            let Board { header, pattern } = &board.board;
            let caveat = format.caveat(header, pattern, &options(None)).unwrap();
            assert_eq!(caveat.is_some(), words == "densities");
            assert_eq!(format.caveat(header, pattern, &options(Some(1))).unwrap(), None);
            let back = load(save(&board.board, format, &options(None)));
            assert!(back.warnings[0].contains(words), "{:?}", back.warnings);
        }
    }
}
