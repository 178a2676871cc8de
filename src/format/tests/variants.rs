//! A file as people really save it gives the same board as a clean one.

use std::io::Read;

use super::*;

/// A glider in every text format.
const SAMPLES: [(&str, &str); 10] = [
    ("txt", "3 3\n.X.\n..X\nXXX\n"),
    ("txt", ".X.\n..X\nXXX\n"),
    ("rle", "#N Glider\n#C Café\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n"),
    ("rle", "bo$2bo$3o!\n"),
    ("cells", "!Name: Glider\n!Café\n.O\n..O\nOOO\n"),
    ("life105", "#Life 1.05\n#D Café\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n"),
    ("life106", "#Life 1.06\n1 1\n0 -1\n1 0\n-1 1\n0 1\n1 1\n"),
    ("mc", "[M2] (x)\n#R B3/S23\n#C Café\n.*$..*$***$\n4 0 0 0 1\n"),
    ("mcl", "#MCell 4.00\n#GAME Life\n#RULE 23/3\n#D Café\n#L .A$..A\n#L $3A\n"),
    ("apgcode", "xq4_456\n"),
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn variants(text: &str) -> Vec<Vec<u8>> {
    let each_line = |change: fn(&str) -> String| text.lines().map(change).collect::<String>();
    let marked = format!("\u{feff}{text}");
    let texts = [
        marked.clone(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', "\r\r\n"),
        text.trim_end().into(),
        format!("\n \n\t\n{text}\n\n  \n"),
        format!("{text}\x1a"),
        each_line(|line| format!("    {line}\n")),
        each_line(|line| format!("\t{line} \t\n")),
        each_line(|line| format!("\u{a0}{line}\u{a0}\n")),
    ];
    let encodings = [
        utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        gzip(text.as_bytes()),
        gzip(&utf16(&marked, u16::to_le_bytes)),
        [gzip(&text.as_bytes()[..5]), gzip(&text.as_bytes()[5..])].concat(),
    ];
    texts.map(String::into_bytes).into_iter().chain(encodings).collect()
}

#[test]
fn encodings_line_ends_and_blanks_change_nothing() {
    for (format, text) in SAMPLES {
        let clean = load(text);
        assert_eq!((clean.format, drawing(&clean.board)), (format, GLIDER.into()));
        for variant in variants(text) {
            let loaded = load(&variant);
            assert_eq!((loaded.format, &loaded.board), (format, &clean.board), "{variant:?}");
            assert_eq!(loaded.warnings, [""; 0]);
        }
        let windows_1252 = load(text.chars().map(|c| c as u8).collect::<Vec<u8>>()).board;
        assert_eq!(windows_1252.pattern, clean.board.pattern);
        assert_eq!(windows_1252.header.world, clean.board.header.world);
    }
}

#[test]
fn case_and_titles_change_no_cell() {
    for (format, text) in SAMPLES {
        let mut variants = vec![text.to_uppercase(), format!("My first seed\n\n{text}")];
        // MCell's small letters are prefixes.
        variants.extend((format != "mcl").then(|| text.to_lowercase()));
        for variant in variants {
            assert_eq!((load(&variant).format, drawn(&variant)), (format, GLIDER.into()));
        }
    }
}

#[test]
fn a_pipe_may_deliver_a_byte_at_a_time() {
    struct Trickle<'a>(&'a [u8]);
    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            (&mut self.0).take(1).read(buffer)
        }
    }
    let board = load(SAMPLES[0].1).board;
    for format in
        Format::ALL.into_iter().filter(|&format| ![Format::Gif, Format::Svg].contains(&format))
    {
        let file = save(&board, format, &Options::default());
        for file in [gzip(&file), file] {
            assert_eq!(read(Trickle(&file), "f", None).unwrap().board.pattern, board.pattern);
        }
    }
}

#[test]
fn nothing_is_lost_where_buffers_meet() {
    let text = "\u{feff}!🦠\r\nO\r\n\r\nO\r\r\nO\r\n";
    for padding in (0..20).flat_map(|less| [(1 << 15) - less, (1 << 16) - less]) {
        let padded = text.replacen('!', &format!("!{}", "a".repeat(padding)), 1);
        for file in [utf16(&padded, u16::to_le_bytes), padded.into_bytes()] {
            let board = load(file).board;
            assert_eq!(drawing(&board), "1/./1/1");
            assert!(board.header.notes.comments[0].ends_with("a🦠"));
        }
    }
}

#[test]
fn places_count_lines_and_characters_far_into_a_file() {
    let file = format!("x = 0, y = 0\r\n{}\u{a0}2o%", "bo$\r\n".repeat(400_000));
    assert_eq!(
        refusal(file),
        "f, line 400002, column 4: expected a count, b, o, a state, $ or !, found '%'"
    );
}

#[test]
fn a_damaged_gzip_is_refused_even_past_the_end_of_the_pattern() {
    let file = gzip(format!("o!{}", "ignored\n".repeat(300_000)).as_bytes());
    let mut damaged = file.clone();
    damaged[file.len() - 6] ^= 1;
    assert_refusals(&[(&damaged[..], "cannot read f"), (&file[..file.len() - 3], "cannot read f")]);
}

#[test]
fn other_files_are_refused_by_kind() {
    assert_refusals(&[
        (&b""[..], "found no pattern"),
        (b" \n\n", "found no pattern"),
        (b"#C only a comment\n", "found no pattern"),
        (b"Dear reader,\nthere is no pattern here.\n", "found no pattern"),
        (b"PK\x03\x04....", "the zip is damaged"),
        (&utf16("x = 1, y = 1\no!", u16::to_le_bytes), "UTF-16 with a byte-order mark"),
        (b"\xb7\xd7\xb7\n\xb7\xb7\xd7\n", "save the file as UTF-8"),
        (b"x = 2, y = 1\no\xa0o!", "save the file as UTF-8"),
        (b"GIF89a....", "GIF is damaged"),
        (b"@RULE WireWorld\n", "no @TABLE"),
        (b"\x7fELF\x02\x01\x01\0\0\0", "unknown kind"),
        (&gzip(&gzip(b"o!")), "gzipped twice"),
    ]);
}

#[test]
fn notes_stay_text_in_every_format() {
    let mut board = load("bo$2bo$3o!").board;
    let hostile = ["a\nx = 1, y = 1\r9o!\x1b[2J", "XRLE Gen=9", "Name: other", &"o".repeat(30_000)];
    board.header.notes.name = Some(hostile[0].into());
    board.header.notes.comments = hostile.map(String::from).to_vec();
    for format in [Format::Rle, Format::Cells, Format::Mc] {
        let file = save_text(&board, format);
        assert!(file.lines().all(|line| line.len() < 20_000 && !line.contains(['\x1b', '\r'])));
        let loaded = load(file).board;
        let header = loaded.header.clone();
        assert_eq!((drawing(&loaded), header.clock()), (GLIDER.into(), 0));
        assert_eq!(header.notes.name.unwrap(), "a x = 1, y = 1 9o!\u{fffd}[2J");
        assert_eq!(header.notes.comments[1..3], hostile[1..3]);
        assert_eq!(header.notes.comments[3..].concat(), hostile[3]);
    }
    assert!(!refusal("x = 1, y = 1, rule = \x1b[2J\no!").contains('\x1b'));
}

#[test]
fn gzip_may_have_several_members_and_nothing_after_them() {
    let members = [gzip(b"x = 3, y = 3\nbo$2b"), gzip(b"o$3o!")].concat();
    assert_eq!(drawn(&members), GLIDER);
    assert_refusals(&[([&members[..], &[0; 700]].concat(), "other bytes follow it")]);
}
