//! Files as people have them: from spreadsheets, forums and other programs.

use super::*;
use crate::format::{Reading, read_with};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/files/awkward/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn with_alive(file: impl AsRef<[u8]>, marks: &str) -> Loaded {
    let alive = marks.parse().unwrap();
    read_with(file.as_ref(), "f", Reading { alive: Some(&alive), ..Reading::default() }).unwrap()
}

/// Checks the cells, and that there is a warning with these words, or none if there are no words.
#[track_caller]
fn assert_loads(file: impl AsRef<[u8]>, cells: &str, words: &str) -> Board {
    let Loaded { board, warnings, .. } = load(&file);
    let (file, warnings) = (String::from_utf8_lossy(file.as_ref()), warnings.join("; "));
    assert_eq!(drawing(&board), cells, "{file}");
    assert!(
        warnings.contains(words) && warnings.is_empty() == words.is_empty(),
        "{file}: {warnings}"
    );
    board
}

#[test]
fn the_samples_load() {
    const LIFE: &str = "B3/S23";
    const BLINKER: &str = "...../.111./.....";
    for (name, cells, rule, words) in [
        ("zeroO.cells", GLIDER, LIFE, ""),
        ("float.csv", GLIDER, LIFE, ""),
        ("savetxt.txt", GLIDER, LIFE, ""),
        ("grid-semi.csv", GLIDER, LIFE, ""),
        ("grid-trail.csv", GLIDER, LIFE, ""),
        ("grid-empty.csv", GLIDER, LIFE, ""),
        ("stanford.txt", BLINKER, LIFE, ""),
        ("dash-sized.txt", BLINKER, LIFE, ""),
        ("one-n.txt", ".../111/...", LIFE, ""),
        ("plan9.txt", GLIDER, LIFE, ""),
        ("coords.csv", "11/11", LIFE, "x, y coordinates"),
        ("l106-nohdr.lif", GLIDER, LIFE, "x, y coordinates"),
        ("code-tag.rle", GLIDER, "B36/S23", ""),
        ("oneline.rle", GLIDER, "B36/S23", ""),
        ("fence.txt", GLIDER, LIFE, ""),
        ("hv.rle", GLIDER, "B36/S23", ""),
        ("neg-size.rle", GLIDER, LIFE, ""),
        ("gen-neg.rle", GLIDER, LIFE, "negative, and becomes 0"),
        ("letter-w.rle", GLIDER, LIFE, ""),
        ("dblife2.l", GLIDER, LIFE, ""),
        ("two.rle", GLIDER, LIFE, "has 1 more pattern"),
        ("multi-gen.txt", ".../111/...", LIFE, "has 1 more pattern"),
        ("apg-list.txt", "11/11", LIFE, "has 2 more patterns"),
        ("comment-after.rle", GLIDER, LIFE, ""),
        ("cells-rule.cells", "..111/.1..1/1...1/1..1./111..", "B36/S23", ""),
        ("lv-paste.rle", ".", LIFE, "PASTE is not run"),
        ("conway-minus.rle", "111", "B3/S2-ei3", ""),
        ("hexlife.rle", "111./.111", "B3o/S234-o6H", ""),
    ] {
        let board = assert_loads(sample(name), cells, words);
        assert_eq!(board.header.world.rule, rule.parse().unwrap(), "{name}");
    }
    let notes = load(sample("comment-after.rle")).board.header.notes;
    assert_eq!(
        (notes.comments, notes.author),
        (vec!["found in 1970".into()], Some("A. Person".into()))
    );
    assert_eq!(start(&load(sample("coords.csv")).board), [Some(3), Some(5)]);
}

#[test]
fn marks_that_are_in_doubt_are_named_and_can_be_chosen() {
    for (file, words, alive, cells) in [
        (sample("XO.txt"), "\"X\" and \"O\"", "O", "...../.111./....."),
        (sample("o-star.txt"), "\"o\" and \"*\"", "*", GLIDER),
        (sample("spaces-X.txt"), "blanks in these rows are dead cells", "X", ".11/11./.1."),
        (b" XX\nXX ".into(), "blanks in these rows", "X", ".11/11."),
        (b"2 3\nX X\n X".into(), "blanks in these rows", "X", "1.1/.1."),
        (b"X,O,\nO,X,".into(), "\"X\", \"O\" and empty", "X", "1./.1"),
        (b".-.\n..-".into(), "\".\" and \"-\"", "-", ".1./..1"),
        (b".0X\n..X".into(), "\".\", \"0\" and \"X\"", "0X", ".11/..1"),
        (b"0,2,0\n1,0,2".into(), "\"0\", \"2\" and \"1\"", "1,2", ".1./1.1"),
        (b"0,10,0\n1,0,10".into(), "\"10\"", "10.0", ".1./..1"),
        (b",0,\n0,,0".into(), "\"0\" and empty fields", "0", ".1./1.1"),
        ("□■□\n□□■".into(), "\"□\" and \"■\"", "■", ".1./..1"),
        (b"dad\ndda".into(), "found no pattern", "a", ".1./..1"),
        (b"no;yes\nno;no".into(), "found no pattern", "yes", ".1/.."),
        (b"no yes\nno no".into(), "found no pattern", "yes", ".1/.."),
    ] {
        assert_refusals(&[(&file, words), (&file, "--alive")]);
        assert_eq!(drawing(&with_alive(&file, alive).board), cells, "{words}");
    }
    assert!(with_alive(".X\nX.", "O").warnings[0].contains("names none"));
    assert!(with_alive("x = 1, y = 1\no!", "O").warnings[0].contains("does nothing"));
    assert_loads(".@.\n..@\n@@@", GLIDER, "\"@\" is taken as alive");
    assert_loads("0 255 0\n0 0 255\n255 255 255", GLIDER, "\"255\" is taken as alive");
}

#[test]
fn marks_are_judged_by_the_whole_file() {
    let empty = |mark: &str| format!("{}\n", mark.repeat(1000)).repeat(1200);
    let population = |file: String| load(file).board.pattern.population().unwrap();
    assert_eq!(population(empty(".") + &".0".repeat(500)), 500);
    assert_eq!(population(empty("0") + &".0".repeat(500)), 1_200_500);
    assert_eq!(population(empty("0") + &"10".repeat(500)), 500);
    assert_refusals(&[(empty("X") + &"XO".repeat(500), "line 1201, column 2: cannot tell")]);
}

#[test]
fn a_field_is_a_cell_however_a_spreadsheet_saves_it() {
    let glider = [[0, 1, 0], [0, 0, 1], [1, 1, 1]];
    for marks in [
        ["0", "1"],
        ["", "1"],
        ["", "X"],
        [".", "x"],
        ["0.0", "1.0"],
        ["0,00", "1,00"],
        ["-0", "1.0E+00"],
        ["FALSE", "TRUE"],
    ] {
        for (separator, quote) in [(",", ""), (";", ""), ("\t", ""), (",", "\""), (", ", "")] {
            if marks[1].contains(',') && separator.contains(',') && quote.is_empty() {
                continue;
            }
            let row = |row: [usize; 3]| {
                row.map(|it| format!("{quote}{}{quote}", marks[it])).join(separator)
            };
            let (rows, s) = (glider.map(row).join("\r\n"), separator);
            assert_loads(&rows, GLIDER, "");
            assert_loads(format!("3{s}3{s}\n{rows}\n"), GLIDER, "");
            assert_loads(format!("My glider{s}{s}\n{rows}\n"), GLIDER, "taken as a title");
            if !marks[0].is_empty() {
                let framed = glider.map(|it| format!("{s}{}{s}", row(it))).join("\n");
                assert_loads(format!("{s}{s}{s}{s}\n{framed}\n{s}{s}{s}{s}\n"), GLIDER, "");
            }
        }
    }
    assert_loads("\t\t\n\tX\t\n\t\t\n", ".../.1./...", "");
    assert_loads(",,\n,1\n,,\n", ".../.1./...", "");
    assert_loads("0. 1. 0.\n0. 0. 1.\n1. 1. 1.", GLIDER, "");
    assert_loads(",x,\n,,X\nX,X,x", GLIDER, "");
    assert_loads("0.0\n1.0\n", "./1", "");
    assert_loads("1,,1\n0,,0\n", "1.1/...", "empty fields within the grid");
    assert_loads(",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1", GLIDER, "first column is taken as labels");
    assert_loads("0,1,2\n0,1,0\n0,0,1\n1,1,1", GLIDER, "first row is taken as labels");
    assert_loads(
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,1\n\"3\",1,1,1",
        GLIDER,
        "labels",
    );
    assert_refusals(&[
        ("0,1,0\n0,1\n1,1,1", "line 2, column 1: expected 3 fields in this row, found 2"),
        ("0,1,0\n0,\"1,0\n1,1,1", "line 2, column 1: a quotation mark"),
        ("2,3\n0,1\n0,0\n1,1\n1,1,1", "expected 3 fields"),
        ("#VALUE!,1,0\n0,0,1", "line 1, column 1: cannot tell"),
        ("0,1,0\n0,infinity,1\n1,1,1", "line 2, column 1: cannot tell"),
        ("0,1,0\n0,0,1\n25", "a number follows the grid"),
    ]);
}

#[test]
fn numbers_are_a_size_or_coordinates_only_where_they_cannot_be_cells() {
    assert_loads("10\n01\n11", "1./.1/11", "");
    assert_loads("010 010\n001 001", ".1..1./..1..1", "");
    assert_loads("2 2\n0 1\n1 0", ".1/1.", "");
    assert_loads(format!("2\n10\n{0}\n{0}", "01".repeat(5)), ".1.1.1.1.1/.1.1.1.1.1", "");
    assert_loads("(0, 2)\n(1, 2)\n", "11", "x, y");
    assert_loads("3.0e+00,2.0\n,\n4.0,2.0\n", "11", "x, y");
    assert_loads("NaN,2\n3,2\n4,2\n", "11", "taken as a title");
    assert_loads("0.0 1.0\n1.0 0.0\n", ".1/1.", "");
    assert_loads("row,col\n0,2\n1,2\n", "1/1", "y, x");
    assert_refusals(&[
        (sample("trailer10.txt"), "line 5, column 1: a number follows the grid"),
        (b"2 3\n.O.\n.O.\n\n1000\n".into(), "a number follows the grid"),
        (b".O.\n.O.\n5\n".into(), "a number follows the grid"),
    ]);
}

#[test]
fn wrapping_and_lost_line_breaks_lose_no_rule() {
    let rle = "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!";
    for file in [
        format!("Look:\n[CODE=rle]#C note\n{rle}[/CODE]\nNice, isn't it? 3o$3o!"),
        format!("```rle\n{rle}\n```"),
        format!("<pre><code>{rle}</code></pre>"),
        format!("`{}`", rle.replace('\n', " ")),
        format!("Code: Select all {rle}"),
        "x = 3, y = 3, rule = B36 / S23 b o$2b o$3o !".into(),
        "x = 3, y = 3, rule = High Life, fps = 5 bo$2bo$3o!".into(),
        "```\n!Rule: HighLife (B36/S23)\n.O\n..O\nOOO\n```".into(),
        "# rule = B36/S23\n3 3\n.X.\n..X\nXXX".into(),
    ] {
        let board = assert_loads(&file, GLIDER, "");
        assert_eq!(board.header.world.rule.to_string(), "B36/S23", "{file}");
    }
    assert_refusals(&[
        ("x = 3, y = 3, rul = B36/S23\no!", "column 15: expected x =, y = or rule ="),
        ("!Rule: B9/S\nO", "cannot run the rule"),
    ]);
}

#[test]
fn only_the_first_of_several_patterns_is_loaded() {
    for one in [
        "#N Glider\nx = 3, y = 3\nbo$2bo$\n3o!\n",
        "bo$2bo$\n3o!\n",
        "3 3\n.X.\n..X\nXXX\n",
        ".X.\n..X\nXXX\n\n",
        ".O.\n..O\nOOO\n\n",
        "0,1,0\n0,0,1\n1,1,1\n\n",
        "# Generation\n.X.\n..X\nXXX\n",
        "!Name: Glider\n.O\n..O\nOOO\n",
        "#Life 1.05\n#P 0 0\n.*\n..*\n***\n",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "[code]bo$2bo$3o![/code]\n",
        "```\nbo$2bo$3o!\n```\n",
    ] {
        let first = assert_loads(one.repeat(3), GLIDER, "the file has 2 more patterns");
        assert_eq!(first.pattern, load(one).board.pattern);
    }
    assert_loads(".X.\n..X\n\nXXX", GLIDER, "go on after the gap above line 4");
    assert_loads(".X.\n..X\nXXX\n\nXX\nXX", GLIDER, "1 more pattern");
    assert_loads(".X.\n..X\nXXX\nDrawn by hand", GLIDER, "from line 4 on is taken as a comment");
    assert_loads("OO\nOO\n\nOO\nOO", "11/11/../11/11", "");
}

#[test]
fn other_bounds_get_past_a_pattern_that_is_too_large_for_its_own() {
    let file = sample("clip.rle");
    assert_refusals(&[(&file, "--size or --edges")]);
    let reading = Reading { is_reframed: true, ..Reading::default() };
    let board = read_with(&file[..], "f", reading).unwrap().board;
    assert_eq!((board.pattern.population().unwrap(), edges(&board)), (6, EdgeChoice::Wrap));
}

/// For a longer search: AGAR_MUTATIONS=1000000
#[test]
fn mutated_files_never_panic_and_what_loads_survives_saving() {
    let count = std::env::var("AGAR_MUTATIONS").map_or(3000, |count| count.parse().unwrap());
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/awkward"));
    let mut files: Vec<_> =
        folder.unwrap().map(|it| std::fs::read(it.unwrap().path()).unwrap()).collect();
    files.sort();
    let scaled = Options { scale: Some(2), ..Options::default() };
    files.extend([Format::Png, Format::Gif].map(|it| save(&load(".X\nX.").board, it, &scaled)));
    files.push("\u{feff}.X\r\n□■".encode_utf16().flat_map(u16::to_le_bytes).collect());
    let pieces =
        "\n \n\n \t , ; \" ` ``` [code] [/code] ! # $ = - . 0 1 9 x é \u{a0} \r !Name: #Life rule=";
    let pieces: Vec<&str> = pieces.split(' ').chain([" "]).collect();
    let (mut rng, alive) = (fastrand::Rng::with_seed(count), "X,1".parse().unwrap());
    let mut loaded = 0;
    for _ in 0..count {
        let mut file = rng.choice(&files).unwrap().clone();
        for _ in 0..rng.usize(1..5) {
            let at = rng.usize(..=file.len());
            let other = rng.choice(&files).unwrap();
            let new = match rng.u8(..6) {
                0 => vec![rng.u8(..)],
                1 => other[rng.usize(..other.len())..].to_vec(),
                2 => Vec::new(),
                _ => rng.choice(&pieces).unwrap().as_bytes().to_vec(),
            };
            file.splice(at..file.len().min(at + rng.usize(..3)), new);
        }
        let alive = (rng.u8(..4) == 0).then_some(&alive);
        let reading = Reading { alive, is_reframed: rng.bool(), ..Reading::default() };
        let shown = String::from_utf8_lossy(&file);
        let outcome =
            std::panic::catch_unwind(|| read_with(&file[..], "f", reading).ok().map(drop));
        if outcome.unwrap_or_else(|_| panic!("{shown:?}")).is_some() {
            let board = read_with(&file[..], "f", reading).unwrap().board;
            if board.pattern.population().unwrap() < 10_000 {
                let back = load(save(&board, Format::Rle, &Options::default())).board;
                assert_eq!(listed(&back), listed(&board), "{shown:?}");
                loaded += 1;
            }
        }
    }
    assert!(loaded > count / 10);
}
