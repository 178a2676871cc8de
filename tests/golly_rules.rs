//! Random rules of every family that Golly has, on random boards, against `bgolly`.

#![cfg(unix)]

mod common;

use std::io::Write;
use std::path::Path;

use common::{shell, succeed};
use fastrand::Rng;

const LETTERS: [&str; 9] =
    ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""];
const HEX_LETTERS: [&str; 7] = ["", "", "omp", "omp", "omp", "", ""];

/// What follows B or S, from `least` neighbours up.
fn conditions(rng: &mut Rng, least: usize, letters: &[&str]) -> String {
    let mut text = String::new();
    for (count, letters) in letters.iter().enumerate().skip(least) {
        let chosen: String = letters.chars().filter(|_| rng.bool()).collect();
        if rng.bool() || !chosen.is_empty() {
            text += &format!(
                "{count}{}{chosen}",
                if !chosen.is_empty() && rng.bool() { "-" } else { "" }
            );
        }
    }
    text
}

/// It has no B0, which a soup takes literally and Golly does not.
fn rule(rng: &mut Rng, family: usize, states: u16) -> String {
    let (letters, suffix): (&[&str], _) = match family {
        0 => (&[""; 9], ""),
        1 => (&[""; 7], "H"),
        2 => (&[""; 5], "V"),
        3 | 4 => (&LETTERS, ""),
        5 => (&HEX_LETTERS, "H"),
        _ => {
            let digits: String = (2..[86, 22, 6][family - 6]).map(|_| rng.alphanumeric()).collect();
            return format!("MAPF{digits}A/{states}");
        }
    };
    format!("B{}/S{}/C{states}{suffix}", conditions(rng, 1, letters), conditions(rng, 0, letters))
}

#[test]
fn random_tori_run_as_in_golly() {
    let mut rng = Rng::with_seed(1970);
    for (family, states) in
        (0..9).flat_map(|family| [2, 2, 3 + family as u16 % 3, 37].map(|states| (family, states)))
    {
        let (folder, rule) = (tempfile::tempdir().unwrap(), rule(&mut rng, family, states));
        let algorithm = if states == 2 { "QuickLife" } else { "Generations" };
        let board = format!(
            "--soup 0.4 --seed {} --size {}x{} --edges wrap",
            rng.u32(..),
            rng.u32(5..150),
            rng.u32(5..90)
        );
        succeed(folder.path(), &format!("agar run {board} --rule {rule} --at 0 --format rle"));
        succeed(
            folder.path(),
            "command -v bgolly || { echo 'install Golly: apt install golly' >&2; false; }",
        );
        for generations in [1, 20] {
            succeed(
                folder.path(),
                &format!(
                    "bgolly -a {algorithm} -q -q -m {generations} -i 1 -o golly.rle output0.rle"
                ),
            );
            succeed(
                folder.path(),
                &format!(
                    "echo {rule} >&2; agar verify output0.rle --engines gpu,reference --generations {generations} --against golly.rle >&2"
                ),
            );
        }
    }
}

/// Has agar's engines and Golly's `algorithm` step `start.rle`, and compares every cell.
fn agree(folder: &Path, algorithm: &str, engines: &str) {
    let has_own_table = folder.join("Random.rule").exists();
    let rules = if has_own_table { "./" } else { "/usr/share/golly/Rules/" };
    for generations in [1, 20] {
        let golly = format!(
            "bgolly -a '{algorithm}' -s {rules} -q -q -m {generations} -i 1 -o golly.rle start.rle"
        );
        let verify = format!(
            "agar verify start.rle --engines {engines} --generations {generations} --against golly.rle"
        );
        succeed(
            folder,
            &format!("grep rule start.rle >&2; rm -f golly.rle; {golly} >&2; {verify} >&2"),
        );
    }
}

/// Writes `start.rle`: 30 × 30 cells in any of the `states`, of which about half are 0.
fn start(folder: &Path, rng: &mut Rng, rule: &str, states: u8) {
    let mut cell = || match if rng.bool() { rng.u8(..states) } else { rng.u8(..2) } {
        0 => ".".into(),
        state @ 25.. => format!("p{}", char::from(b'A' + state - 25)),
        state => char::from(b'A' + state - 1).to_string(),
    };
    let rows: Vec<String> = (0..30).map(|_| (0..30).map(|_| cell()).collect()).collect();
    let file = format!("#CXRLE Pos=-15,-15\nx = 30, y = 30, rule = {rule}\n{}!", rows.join("$\n"));
    std::fs::write(folder.join("start.rle"), file).unwrap();
}

/// Golly has had the Super algorithm and HROT since 4.0, and Debian's is older. If this one is, it
/// says what is `skipped`.
fn golly_is_recent(folder: &Path, skipped: &str) -> bool {
    std::fs::write(folder.join("dot.rle"), "x = 1, y = 1, rule = LifeInvestigator\nA!").unwrap();
    let is_recent = shell(folder, "bgolly -a Super -m 1 dot.rle").status.success();
    if !is_recent {
        // The test harness would hide what `eprintln!` says in a test that passes.
        let line = format!("skipped, as this Golly is older than 4.0: {skipped}\n");
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    is_recent
}

#[test]
fn random_rules_run_as_in_golly_on_every_edge() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1858));
    let bounds =
        ["T30+7,31", "T32,30-11", "K30*,33", "K31,30*", "K30*+1,31", "K33,32*+1", "C30,35", "S31"];
    for (index, bounds) in bounds.into_iter().enumerate() {
        for family in [index % 4, 6] {
            let rule = rule(&mut rng, family, 2).replace("/C2", "");
            start(folder.path(), &mut rng, &format!("{}:{bounds}", rule.trim_end_matches("/2")), 2);
            agree(folder.path(), "QuickLife", "cpu,reference");
        }
    }
}

#[test]
fn b0_and_wolframs_rules_run_on_the_plane_as_in_golly() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1983));
    for family in (0..4).cycle().take(12) {
        let with_b0 = rule(&mut rng, family, 2).replace("/C2", "").replacen('B', "B0", 1);
        for rule in [with_b0, format!("W{}", 2 * rng.u8(..128))] {
            start(folder.path(), &mut rng, &rule, 2);
            agree(folder.path(), "QuickLife", "cpu,reference");
        }
    }
}

/// Has agar step `start.rle` to an odd generation and save it, and then Golly and agar go on from that.
fn agree_from_our_file(folder: &Path, algorithm: &str) {
    let said = succeed(folder, "agar run start.rle --at 3 --format rle 2>&1 >/dev/null");
    assert_eq!(said, "");
    let golly = format!("bgolly -a '{algorithm}' -q -q -m 10 -i 1 -o golly.rle output3.rle");
    let verify = "agar verify start.rle --engines cpu --generations 10 --against golly.rle";
    succeed(folder, &format!("grep rule start.rle >&2; rm golly.rle; {golly} >&2; {verify} >&2"));
}

#[test]
fn b0_runs_within_bounds_as_in_golly() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(2002));
    let all_bounds =
        ["T30,31", "P33,30", "T0,31", "P32,0", "T30+7,31", "K30*,33", "K33,32*+1", "C30,35", "S31"];
    for (index, bounds) in all_bounds.into_iter().enumerate() {
        // The background flashes under the first, and stays full under the second.
        let random = rule(&mut rng, index % 4, 2).replace("/C2", "").replacen('B', "B0", 1);
        for rule in ["B0134/S236", "B0123478/S34678", &random] {
            start(folder.path(), &mut rng, &format!("{rule}:{bounds}"), 2);
            agree(folder.path(), "QuickLife", if index < 2 { "cpu,gpu" } else { "cpu,reference" });
            agree_from_our_file(folder.path(), "QuickLife");
        }
    }

    // Golly reads Macrocell only under a background that stays full.
    start(folder.path(), &mut rng, "B0123478/S34678:T30,31", 2);
    let golly = "bgolly -a HashLife -q -q -m 9 -i 1 -o golly.mc ours.mc";
    let verify = "agar verify ours.mc --engines cpu --generations 9 --against golly.mc";
    succeed(folder.path(), &format!("agar convert start.rle ours.mc && {golly} && {verify} >&2"));
}

#[test]
fn b0_with_a_wide_range_or_marks_runs_within_bounds_as_in_golly() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(2003));
    if !golly_is_recent(folder.path(), "B0 within bounds under Larger than Life, and with marks") {
        return;
    }
    for bounds in ["T30,31", "P33,30"] {
        for (rule, algorithm, states) in [
            ("R2,C2,S5-11,B0-3,9-12", "Larger than Life", 2),
            ("R2,C2,S9-11,16-24,B0-8,13-14", "Larger than Life", 2),
            ("B0123478/S34678History", "Super", 7),
        ] {
            start(folder.path(), &mut rng, &format!("{rule}:{bounds}"), states);
            agree(folder.path(), algorithm, "cpu,reference");
            agree_from_our_file(folder.path(), algorithm);
        }
    }
}

#[test]
fn random_tables_run_as_in_golly() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1984));
    for (name, neighbours, symmetries) in [
        (
            "Moore",
            8,
            "none permute rotate4 rotate8 reflect_horizontal rotate4reflect rotate8reflect",
        ),
        ("vonNeumann", 4, "none permute rotate4 reflect_horizontal rotate4reflect"),
        ("hexagonal", 6, "none rotate2 rotate3 rotate6 rotate6reflect"),
        ("oneDimensional", 2, "none permute reflect"),
    ] {
        for symmetry in symmetries.split(' ') {
            let mut table = format!(
                "@RULE Random\n@TABLE\nn_states:4\nneighborhood:{name}\nsymmetries:{symmetry}\n"
            );
            table += "var y={3,1}\nvar x={2,0,1}\n";
            table.extend((0..=neighbours).map(|n| format!("var a{n}={{0,1,2,3}}\n")));
            for _ in 0..12 {
                let mut entries: Vec<String> = (0..=neighbours).map(|n| format!("a{n}")).collect();
                // The last keeps empty space empty.
                for entry in [["x", "0"], ["x", "y"], ["y", "2"], ["y", "1"]] {
                    entries[rng.usize(..=neighbours)] = entry[rng.usize(..2)].into();
                }
                let output = &entries[rng.usize(..=neighbours)];
                table += &format!("{},{output}\n", entries.join(","));
            }
            std::fs::write(folder.path().join("Random.rule"), table).unwrap();
            start(folder.path(), &mut rng, "Random:T30,31", 4);
            agree(folder.path(), "RuleLoader", "cpu,reference");
        }
    }
}

#[test]
fn random_larger_than_life_runs_as_in_golly() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1996));
    let skipped = "Larger than Life in neighbourhoods other than M, N and C";
    let letters = if golly_is_recent(folder.path(), skipped) { "MNC2BD+X*#GHA3L@W" } else { "MNC" };
    for (index, letter) in letters.chars().flat_map(|letter| [letter; 4]).enumerate() {
        let (range, states) = (rng.usize(1..5), [2, 2, 3, 6][index % 4]);
        let area = (2 * range + 1).pow(2);
        let mut digits = |count: usize, from: &str| -> String {
            (0..count).map(|_| rng.choice(from.chars().collect::<Vec<_>>()).unwrap()).collect()
        };
        let listed = match letter {
            '@' => digits(area / 4, "7bdef") + ["", "H", "L", ""][index % 4],
            'W' if states == 6 => digits(area, "1239") + ",0" + &digits(5, "123"),
            'W' => digits(area, "12239") + ["", "L", "H"][index % 4],
            _ => String::new(),
        };
        // Near the counts of the soup, so that it neither dies at once nor freezes.
        let size = match letter {
            '+' | 'X' | '3' | 'A' | '*' | '#' => 3 * range,
            'G' => (range + 1).pow(4) * 2 / 3,
            _ => area / 2,
        };
        let mut limits = || {
            format!("{}..{}", rng.usize(size.div_ceil(4)..=size / 2), rng.usize(size / 2..=size))
        };
        let bounds =
            if letter == 'L' || listed.ends_with('L') || index % 2 == 0 { ":T36,34" } else { "" };
        let middle = index / 2 % 2;
        let rule = format!(
            "R{range},C{states},M{middle},S{},B{},N{letter}{listed}{bounds}",
            limits(),
            limits()
        );
        start(folder.path(), &mut rng, &rule, states);
        agree(folder.path(), "Larger than Life", "cpu,reference");
    }
}

#[test]
fn rules_with_marks_run_as_in_golly() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(2009));
    if !golly_is_recent(folder.path(), "rules with marks other than LifeHistory") {
        start(folder.path(), &mut rng, "LifeHistory", 7);
        return agree(folder.path(), "RuleLoader", "cpu,gpu,reference");
    }
    for (marks, states) in [("History", 7), ("Super", 26), ("Investigator", 21)] {
        for family in [0, 1, 2, 3, 6, 7, 8] {
            let rule = rule(&mut rng, family, 2).replace("/C2", "");
            start(
                folder.path(),
                &mut rng,
                &format!("{}{marks}", rule.trim_end_matches("/2")),
                states,
            );
            agree(folder.path(), "Super", "cpu,reference");
        }
    }
}

#[test]
fn von_neumanns_rules_run_as_in_golly() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1966));
    for (rule, states) in [("JvN29", 29), ("Nobili32", 32), ("Hutton32", 32)] {
        for engines in ["cpu,hash,reference", "cpu", "cpu", "hash"] {
            start(folder.path(), &mut rng, rule, states);
            agree(folder.path(), "JvN", engines);
        }
    }
}
