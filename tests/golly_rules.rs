//! Random rules of every family that Golly has, on random tori, against `bgolly`.

#![cfg(unix)]

mod common;

use common::succeed;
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

/// Golly only emulates B0, so no rule here has it.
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
