//! Zips of patterns, rules and scripts.

use super::*;
use crate::rule::Rule;
use crate::scene::read_file;
use crate::testing::zipped;

const BLOCK: &str = "x = 2, y = 2\n2o$2o!";
const UNDER_CORAL: &str = "x = 1, y = 1, rule = Coral\nB!";

fn table(states: u16) -> String {
    format!("@RULE Coral\n@TABLE\nn_states:{states}\nneighborhood:Moore\nsymmetries:none\n")
}

#[test]
fn a_pattern_finds_the_nearest_rule_in_its_zip_and_no_script_is_run() {
    let loaded = load(zipped(&[
        ("__MACOSX/._a.rle", "\0\0"),
        ("a/Coral.rule", &table(3)),
        ("b/Coral.rule", &table(4)),
        ("b/demo/one.rle", UNDER_CORAL),
        ("init.lua", "os.exit()"),
        ("README.txt", "XX\nXX"),
    ]));
    assert_eq!((drawing(&loaded.board), loaded.board.header.world.rule.states()), ("2".into(), 4));
    assert_eq!(loaded.warnings, ["the zip's scripts are not run: \"init.lua\""]);
    // The table goes with the board, as nothing else could find it.
    assert_eq!(load(save_text(&loaded.board, Format::Rle)).board, loaded.board);
}

#[test]
fn a_path_chooses_among_several_patterns() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Main.zip");
    let files = [
        ("a.rle", BLOCK),
        ("main.rle", "x = 1, y = 1\no!"),
        ("../../up\\there.rle", UNDER_CORAL),
        ("Coral.rule", &table(3)),
    ];
    std::fs::write(&path, zipped(&files)).unwrap();
    let open = |inner: &str| read_file(&path.join(inner), None);

    let main = read_file(&path, None).unwrap();
    assert_eq!(drawing(&main.board), "1");
    assert!(main.warnings[0].contains("the zip has 2 more: \"a.rle\""), "{:?}", main.warnings);
    assert_eq!(drawing(&open("a.rle").unwrap().board), "11/11");
    assert_eq!(drawing(&open("up/there.rle").unwrap().board), "2");
    assert!(open("b.rle").unwrap_err().to_string().contains("its patterns are \"a.rle\""));
    assert_eq!(Rule::typed("Coral", Some(&path)).unwrap().states(), 3);
    assert_eq!(path.join("Coral.rule").to_str().unwrap().parse::<Rule>().unwrap().states(), 3);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_zip_with_no_pattern_gives_its_only_rule_or_says_what_it_has() {
    let only = load(zipped(&[("Coral.rule", &table(5)), ("README.txt", "XX")]));
    assert_eq!((only.format, only.board.header.world.rule.states()), ("rule", 5));
    assert_eq!(drawn(zipped(&[("grid.txt", "XX\nXX")])), "11/11");
    assert_refusals(&[
        (zipped(&[("A.rule", ""), ("B.table", "")]), "2 rules: A, B; give it as --rules"),
        (zipped(&[("make.py", "")]), "its scripts are not run"),
        (zipped(&[]), "no pattern and no rule"),
        (zipped(&[("bad.rle", "x = 1, y = 1\n%!")]), "line 2, column 1: in \"bad.rle\": expected"),
    ]);
}

#[test]
fn a_zip_that_is_damaged_or_unpacks_too_far_is_refused() {
    let sound = zipped(&[("a.rle", &format!("{BLOCK}{}", "\nremark".repeat(100)))]);
    let entry = sound.windows(4).position(|four| four == b"PK\x01\x02").unwrap();
    let with = |offset: usize, value: u32| {
        let mut changed = sound.clone();
        changed[entry + offset..][..4].copy_from_slice(&value.to_le_bytes());
        changed
    };
    let (checksum, length) = (16, 24);
    assert_refusals(&[
        (with(length, 1 << 30), "limit of 256 MiB"),
        (with(length, 30), "cannot read f"),
        (with(checksum, 0), "cannot read f"),
        (sound[..entry].to_vec(), "the zip is damaged"),
        (gzip(&sound), "unpack it first"),
        ([&sound[..], &b"PK\x01\x02".repeat(100_000)].concat(), "limit of 100000 files"),
    ]);
}
