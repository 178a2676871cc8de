//! agar and Golly must see the same cells in each other's files, and the same future for them.
//!
//! These tests need `bgolly` and Golly's patterns. `GOLLY_DIR` names the folder that holds
//! `Patterns` and `Rules`, if it is not Debian's. `AGAR_PATTERNS` names another collection, and
//! `AGAR_GENERATIONS` one number of generations for every file.

#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Mutex;

use serde_json::Value;

const INSTALL: &str = "these tests need Golly (on Debian: apt install golly)";
const GENERATIONS: u64 = 100;
/// For tables and Larger than Life, on which Golly is slow.
const FEWER_GENERATIONS: u64 = 24;

/// Files above this many cells are left to the ignored test.
const LARGE: u64 = 100_000_000;
/// Those above this many are stepped as trees.
const VAST: u64 = 4_000_000_000;

fn golly_dir() -> PathBuf {
    std::env::var_os("GOLLY_DIR").map_or("/usr/share/golly".into(), PathBuf::from)
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn agar(args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_agar")).args(args).output().unwrap()
}

fn json(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_default()
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into()
}

/// Has Golly step `file` to `generation` by `stride`, save that as `saved`, and report its population.
fn bgolly(
    file: &Path,
    algorithm: &str,
    [generation, stride]: [u64; 2],
    saved: &Path,
) -> Option<u64> {
    let rules = golly_dir().join("Rules/");
    let output = Command::new("bgolly")
        .args(["-a", algorithm, "-s", text(&rules), "-m", &generation.to_string()])
        .args(["-i", &stride.max(1).to_string(), "-o", text(saved), text(file)])
        .output()
        .expect(INSTALL);
    // Each report is a line such as "1,100: 2,345".
    String::from_utf8_lossy(&output.stdout).replace(',', "").lines().rev().find_map(|line| {
        let (reached, population) = line.split_once(": ")?;
        (reached.parse() == Ok(generation)).then(|| population.trim().parse().ok())?
    })
}

/// Checks that Golly and agar make the same cells of `ours` and `theirs`, `generations` later.
fn agree(ours: &Path, theirs: &Path, generations: u64) -> Result<(), String> {
    let described = agar(&["info", "--json", text(ours)]);
    let info = json(&described);
    let (rule, start) = (info["rule"].as_str().unwrap(), info["generation"].as_u64().unwrap());
    let is_wide = is_larger_than_life(rule);
    let algorithms: &[&str] = match rule {
        _ if is_wide => &["Larger than Life"],
        "JvN29" | "Nobili32" | "Hutton32" => &["JvN"],
        _ if has_marks(rule) => &["Super", "RuleLoader"],
        _ if rule.contains("/C") => &["Generations"],
        // HashLife refuses `B0`.
        _ if is_life_like(rule) => &["HashLife", "QuickLife"],
        _ => &["RuleLoader"],
    };
    // A tree keeps the position, but two of the algorithms cannot save one.
    let folder = tempfile::tempdir().unwrap();
    let run = |algorithm: &&str| {
        let is_flat = is_wide || *algorithm == "QuickLife";
        let saved = folder.path().join(if is_flat { "golly.rle" } else { "golly.mc" });
        let population = bgolly(theirs, algorithm, [start + generations, generations], &saved)?;
        Some((population, saved))
    };
    let (population, saved) = algorithms.iter().find_map(run).ok_or("Golly cannot run it")?;

    // A driver takes longer to start than the reference engine takes on a small board.
    let is_small = !is_wide && area(&info) * (generations + 1) < 50_000_000;
    let (saved, generations) = (text(&saved), &generations.to_string());
    let engine = match area(&info) {
        _ if is_small => "reference",
        ..VAST => "cpu",
        _ => "hash",
    };
    let options = ["--engines", engine, "--generations", generations, "--against", saved];
    let verdict = agar(&[&["verify", "--json", text(ours)], &options[..]].concat());
    let found = json(&verdict)["population"].as_u64().filter(|_| verdict.status.success());
    let found = found.ok_or(said(&verdict))?;
    // Golly counts marks as cells.
    if found != population && !has_marks(rule) {
        return Err(format!("population {found} after {generations}, but {population} in Golly"));
    }
    Ok(())
}

fn is_larger_than_life(rule: &str) -> bool {
    rule.starts_with('R') && rule.contains(',')
}

fn has_marks(rule: &str) -> bool {
    ["History", "Super", "Investigator"].iter().any(|marks| rule.ends_with(marks))
}

fn is_life_like(rule: &str) -> bool {
    let is_wolframs = rule.strip_prefix('W').is_some_and(|number| number.parse::<u8>().is_ok());
    rule.contains("/S") || rule.starts_with("MAP") || is_wolframs
}

/// The cells that a pattern can reach.
fn area(info: &Value) -> u64 {
    ["width", "height"].map(|side| info[side].as_u64().unwrap() + 2 * GENERATIONS).iter().product()
}

fn pattern_files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().expect(INSTALL).map(|entry| entry.unwrap().path());
    let is_pattern = |path: &PathBuf| {
        let extensions = ["rle", "mc", "mcl", "lif", "cells", "gz"];
        path.extension().is_some_and(|found| extensions.iter().any(|known| found == *known))
    };
    let files =
        entries.flat_map(|path| if path.is_dir() { pattern_files(&path) } else { vec![path] });
    files.filter(is_pattern).collect()
}

/// Golly overlooks a `#CXRLE` line that follows other comments. This is a copy with it first.
fn tidied(file: &Path, folder: &Path) -> Option<PathBuf> {
    let text = std::fs::read_to_string(file).ok().filter(|text| !text.starts_with("#CXRLE"))?;
    let line = text.lines().find(|line| line.starts_with("#CXRLE"))?;
    let copy = folder.join("tidied.rle");
    std::fs::write(&copy, format!("{line}\n{text}")).unwrap();
    Some(copy)
}

/// Whether the pattern is above [`LARGE`], found without the time and memory of loading it.
fn is_large(file: &Path) -> bool {
    let capped = r#"ulimit -v 262144; exec "$0" info --json "$1""#;
    let output =
        Command::new("sh").args(["-c", capped, env!("CARGO_BIN_EXE_agar"), text(file)]).output();
    let output = output.unwrap();
    output.status.code() == Some(3) || output.status.success() && area(&json(&output)) > LARGE
}

fn outcome(file: &Path) -> Result<&'static str, String> {
    let described = agar(&["info", "--json", text(file)]);
    if !described.status.success() {
        return Err(said(&described));
    }
    let is_quick = is_life_like(json(&described)["rule"].as_str().unwrap());
    let chosen = std::env::var("AGAR_GENERATIONS").ok().map(|number| number.parse().unwrap());
    let generations = chosen.unwrap_or(if is_quick { GENERATIONS } else { FEWER_GENERATIONS });
    let folder = tempfile::tempdir().unwrap();
    let tidied = tidied(file, folder.path());
    for generations in [0, generations] {
        agree(file, tidied.as_deref().unwrap_or(file), generations)?;
    }
    Ok(if tidied.is_some() { "equal with #CXRLE first" } else { "equal to Golly" })
}

/// Compares the large patterns of the collection, or the others, and counts the outcomes.
fn compare_collection(large: bool) -> BTreeMap<&'static str, usize> {
    let folder = std::env::var_os("AGAR_PATTERNS").map_or(golly_dir().join("Patterns"), Into::into);
    let waiting = Mutex::new(pattern_files(&folder));
    let (counts, faults) = (Mutex::new(BTreeMap::new()), Mutex::new(Vec::new()));
    let next = || waiting.lock().unwrap().pop();
    std::thread::scope(|scope| {
        for _ in 0..if large { 1 } else { 2 } {
            scope.spawn(|| {
                for file in std::iter::from_fn(next).filter(|file| is_large(file) == large) {
                    match outcome(&file) {
                        Ok(outcome) => *counts.lock().unwrap().entry(outcome).or_default() += 1,
                        Err(fault) => faults.lock().unwrap().push(format!("{file:?}: {fault}")),
                    }
                }
            });
        }
    });
    let (counts, faults) = (counts.into_inner().unwrap(), faults.into_inner().unwrap());
    println!("{counts:#?}");
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    counts
}

#[test]
fn gollys_patterns_run_alike() {
    assert!(compare_collection(false)["equal to Golly"] >= 300);
}

#[test]
#[ignore = "takes gigabytes"]
fn gollys_large_patterns_run_alike() {
    assert!(compare_collection(true)["equal to Golly"] > 0);
}

#[test]
fn golly_reads_our_rle_and_macrocell() {
    let folder = tempfile::tempdir().unwrap();
    let long_comment = format!("#C {}\n", "3o$".repeat(10_000));
    let cases = [
        ("", "B3/S23", 2),
        ("#CXRLE Pos=-1001,77 Gen=5000000000\n#N name\n#O author\n", "B36/S23", 2),
        (&long_comment, "B2-a/S12", 2),
        ("", "B3/S23:T45,38", 2),
        ("#CXRLE Pos=-22,-19\n", "B3/S23:P45,39", 2),
        ("#CXRLE Pos=500,-17\n", "B3/S23:T0,35", 2),
        ("", "B2/S34H", 2),
        ("", "B2o/S2m34H", 2),
        ("", "B13/S012V", 2),
        ("#CXRLE Pos=3,-5\n", "B2/S345/C4", 4),
        ("", "B24/S345/C6H:T40,40", 6),
        ("", "B2/S23/C256", 256),
        ("", "B3/S23:T9,9", 1),
        ("", "B3/S23:K40*+1,37", 2),
        ("", "B3/S23:S41", 2),
        ("", "LifeHistory:T40,38-5", 7),
        ("", "WireWorld", 4),
        ("", "Langtons-Ant", 10),
        ("", "W30", 2),
    ];
    let mut rng = fastrand::Rng::with_seed(1970);
    for (above, rule, states) in cases {
        let mut cell =
            || match if rng.bool() { rng.u16(0..states) } else { rng.u16(0..states.min(2)) } {
                0 => ".".to_owned(),
                state => {
                    let letter = char::from(b'A' + ((state - 1) % 24) as u8);
                    let prefix = (state > 24).then(|| char::from(b'o' + ((state - 1) / 24) as u8));
                    prefix.into_iter().chain([letter]).collect()
                }
            };
        let rows: Vec<String> = (0..33).map(|_| (0..37).map(|_| cell()).collect()).collect();
        let soup = folder.path().join("soup");
        let file = format!("{above}x = 37, y = 33, rule = {rule}\n{}!", rows.join("$\n"));
        std::fs::write(&soup, file).unwrap();
        for name in ["ours.rle", "ours.mc", "ours.rle.gz"] {
            let ours = folder.path().join(name);
            let converted = agar(&["convert", text(&soup), text(&ours)]);
            assert_eq!((converted.status.success(), said(&converted)), (true, String::new()));
            for generations in [0, GENERATIONS] {
                assert_eq!(agree(&soup, &ours, generations), Ok(()), "{rule} in {name}");
            }
        }
    }
}
