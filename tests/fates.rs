//! `fate`, hauls, `merge`, `sweep`, and what `run` tells of cycles and changes.

#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use common::{AGAR, shell, succeed};
use serde_json::{Value, json};

fn object(folder: &Path, command: &str) -> Value {
    serde_json::from_str(&succeed(folder, command)).unwrap()
}

#[track_caller]
fn refusal(folder: &Path, command: &str) -> String {
    let output = shell(folder, command);
    assert_eq!(output.status.code(), Some(2), "{command}");
    String::from_utf8(output.stderr).unwrap()
}

fn text(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

/// All but the time.
fn results(folder: &Path, command: &str) -> Value {
    let mut found = object(folder, &format!("{command} --json"));
    found["seconds"].take();
    found
}

#[test]
fn each_file_gets_a_line_and_a_bad_one_stops_no_other() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rle"), "x = 3, y = 3\nbo$2bo$3o!").unwrap();
    fs::write(folder.path().join("b.rle"), "x = 1, y = 1\no!").unwrap();
    let output = shell(folder.path(), "agar fate a.rle missing.rle b.rle --json");
    let lines: Vec<Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten().collect();
    let [glider, missing, dot] = &lines[..] else { panic!("{lines:?}") };
    let keys = ["fate", "lifespan", "period", "displacement", "min_rule"];
    assert_eq!(
        json!(keys.map(|key| &glider[key])),
        json!(["repeats", 0, 4, [1, 1], "B3aijn/S2ae3jnr"])
    );
    assert_eq!(json!(keys.map(|key| &dot[key])), json!(["dies", 1, null, null, null]));
    assert!(missing["error"].is_string() && output.status.code() == Some(2));
    assert_eq!(
        object(folder.path(), "agar fate --pattern acorn --within 5e3 --json")["fate"],
        "unknown"
    );
}

#[test]
fn a_census_names_a_gun_and_goes_by_the_live_cells_under_marks() {
    let folder = tempfile::tempdir().unwrap();
    for rule in ["Life", "LifeHistory"] {
        let census = object(
            folder.path(),
            &format!("agar census --pattern gosper-glider-gun --rule {rule} --at 3000 --json"),
        );
        let gun =
            census["objects"].as_array().unwrap().iter().find(|it| it["class"] == "gun").unwrap();
        assert_eq!(
            json!([gun["period"], gun["emits"][0]["name"], census["unsettled"]]),
            json!([30, "glider", 0])
        );
    }
}

#[test]
fn searches_that_are_killed_resumed_split_and_merged_give_one_unbroken_search() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(2015));
    let here = folder.path();
    let searched = |name: &str| {
        let haul: Value =
            serde_json::from_str(&fs::read_to_string(here.join(name)).unwrap_or_default())
                .unwrap_or_default();
        haul["searched"][0]["end"].as_u64().unwrap_or(0)
    };
    let mut endless = Command::new(AGAR);
    endless
        .args("search --root cut --soups 1e9 --threads 1 --haul a.json".split(' '))
        .current_dir(here);
    for _ in 0..2 {
        let (before, mut search) =
            (searched("a.json"), endless.stdout(Stdio::null()).spawn().unwrap());
        while searched("a.json") == before {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert!(refusal(here, "agar search --haul a.json").contains("another search is writing"));
        std::thread::sleep(Duration::from_millis(rng.u64(..200)));
        search.kill().and_then(|()| search.wait()).unwrap();
    }
    let first = searched("a.json") + rng.u64(1..300);
    let [second, end] = [first + rng.u64(1..300), first + 600];
    succeed(here, &format!("agar search --soups {first} --haul a.json"));
    succeed(
        here,
        &format!("agar search --root cut --first {second} --soups {} --haul c.json", end - second),
    );
    let gaps = &object(here, "agar merge c.json a.json --json")["gaps"];
    assert_eq!(*gaps, json!([{ "first": first, "soups": second - first }]));
    succeed(
        here,
        &format!("agar search --root cut --first {first} --soups {} --haul b.json", second - first),
    );

    let whole = results(here, &format!("agar search --root cut --soups {end} --haul whole.json"));
    assert_eq!(results(here, "agar merge c.json a.json b.json --haul sum.json"), whole);
    assert_eq!(text(here, "sum.json"), text(here, "whole.json"));
}

#[test]
fn hauls_that_do_not_add_up_are_refused_and_none_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    for (name, options) in [
        ("a", ""),
        ("b", "--first 5"),
        ("c", "--first 20 --rule B38/S23"),
        ("d", "--first 20 --symmetry C2_4"),
        ("e", "--first 20 --size 8"),
    ] {
        succeed(here, &format!("agar search --root r --soups 10 {options} --haul {name}"));
    }
    let before = text(here, "a");
    fs::write(here.join("cut"), &before[..before.len() / 2]).unwrap();
    fs::write(here.join("newer"), before.replace("\"agar_haul\": 1", "\"agar_haul\": 2")).unwrap();
    fs::write(here.join("formula"), before.replace("\"block\"", "\"=1+1\"")).unwrap();
    for (command, cause) in [
        ("merge a b", "b overlaps a: soups 5 to 9"),
        ("merge a c", "the rule B3/S23, but c has the rule B38/S23"),
        ("merge a d", "the symmetry C2_4"),
        ("merge a e", "soups of 8 × 8"),
        ("merge b --haul a", "has soups that the sum lacks"),
        ("merge a --csv a", "would replace"),
        ("search --root s --haul a", "has the root r, but this search has the root s"),
        ("search --haul cut", "not a whole haul"),
        ("merge newer", "needs a newer agar"),
        ("merge formula", "damaged"),
    ] {
        let said = refusal(here, &format!("agar {command}"));
        assert!(said.contains(cause), "{command}: {said}");
    }
    assert_eq!(text(here, "a"), before);
}

#[test]
fn a_stored_haul_is_carried_on_as_if_it_had_just_been_made() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.json"), include_bytes!("files/haul-version-1.json")).unwrap();
    let whole =
        results(folder.path(), "agar search --root kept --rule B368/S245 --first 60 --soups 30");
    assert_eq!(results(folder.path(), "agar search --first 60 --soups 30 --haul old.json"), whole);
    assert!(whole["objects"].as_array().unwrap().iter().any(|it| it["class"] == "puffer"));
}

#[test]
fn soups_may_be_of_another_size_or_the_users_own() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let said = succeed(here, "agar search --root r --size 24x20 --density 0.3 --first 7 --soups 1");
    let see = said.lines().last().unwrap().split_once("agar ").unwrap().1.replace(" N", " 7");
    succeed(here, &format!("agar run {see} --at 0 --format rle"));
    assert!(text(here, "output0.rle").contains("x = 24, y = 20"));
    let counts = |found: Value| -> Vec<Value> {
        found["objects"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| json!([it["apgcode"], it["count"]]))
            .collect()
    };
    let expected = counts(object(here, "agar fate output0.rle --json"));
    assert_eq!(
        counts(results(
            here,
            "agar search --root r --size 24x20 --density 0.3 --first 7 --soups 1"
        )),
        expected
    );
    assert_eq!(counts(results(here, "agar search output0.rle")), expected);
}

#[test]
fn a_sweep_sorts_a_range_and_its_commands_show_what_it_met() {
    let folder = tempfile::tempdir().unwrap();
    let sweep = "agar sweep --between B3/S23 B23/S238 --root r";
    let found = results(folder.path(), sweep);
    let rules = found["rules"].as_array().unwrap();
    let sorted: Vec<Value> = rules.iter().map(|it| json!([it["rule"], it["behaviour"]])).collect();
    assert_eq!(
        json!(sorted),
        json!([
            ["B3/S23", "freezes"],
            ["B23/S23", "explodes"],
            ["B3/S238", "freezes"],
            ["B23/S238", "explodes"]
        ])
    );
    assert_eq!(results(folder.path(), &format!("{sweep} --threads 1")), found);
    assert_eq!(
        results(folder.path(), &format!("{sweep} --count 3"))["rules"].as_array().unwrap().len(),
        3
    );

    let ship = rules[0]["objects"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["class"] == "spaceship")
        .unwrap();
    let command = ship["command"].as_str().unwrap().replace("agar ", "agar fate --json ");
    assert_eq!(object(folder.path(), &command)["objects"][0]["apgcode"], ship["apgcode"]);
}

#[test]
fn until_stable_stops_at_the_first_generation_of_a_cycle() {
    let folder = tempfile::tempdir().unwrap();
    let run = |board: &str| {
        succeed(folder.path(), &format!("agar run {board} --until-stable --format rle"))
    };
    assert_eq!(
        run("--pattern pi-heptomino"),
        "stable.rle: generation 173, population 55, period 2\n"
    );
    assert_eq!(
        run("--pattern glider --edges wrap --size 37"),
        "stable.rle: generation 0, population 5, period 148\n"
    );
}

#[test]
fn statistics_can_have_the_box_the_changes_and_the_topplings() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rle"), "x = 3, y = 1\n3o!").unwrap();
    succeed(
        folder.path(),
        "agar run a.rle --at 7 --stats s.csv --stats-every 3 --stats-box --stats-changed",
    );
    let rows = "generation,population,density,left,top,width,height,changed\n0,3,1,0,0,3,1,\n3,3,1,1,-1,1,3,4\n6,3,1,0,0,3,1,4\n";
    assert_eq!(text(folder.path(), "s.csv"), rows);
    succeed(folder.path(), "agar run --grains 16 --size 5 --at 4 --stats s.csv --stats-topplings");
    let table = text(folder.path(), "s.csv");
    assert_eq!(
        table.lines().filter_map(|row| row.rsplit(',').next()).collect::<Vec<_>>(),
        ["topplings", "", "4", "4", "1", "0"]
    );
}

#[test]
fn one_frame_holds_every_generation_and_each_output_has_its_origin() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rle"), "x = 3, y = 3\nbo$2bo$3o!").unwrap();
    let origins = |options: &str| {
        let run = object(folder.path(), &format!("agar run a.rle --at 0,8 --json {options}"));
        json!([run["outputs"][0]["origin"], run["outputs"][1]["origin"]])
    };
    assert_eq!(origins(""), json!([[0, 0], [2, 2]]));
    assert_eq!(origins("--frame -1,1,4,2"), json!([[-1, 1], [-1, 1]]));
    assert_eq!(origins("--frame all --format cells"), json!([[0, 0], [0, 0]]));
    assert!(text(folder.path(), "output8.cells").ends_with("..OOO\n"));
    assert!(
        refusal(folder.path(), "agar run a.rle --frame all --format rle")
            .contains("keeps each position")
    );
}
