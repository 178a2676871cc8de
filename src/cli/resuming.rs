//! `agar run --resume`: the board that it goes on from, and the command that asks for it.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::{quoting, terminal};
use crate::error::{Error, Result, shown};
use crate::export::{Resumed, fingerprint};
use crate::rule::Rule;
use crate::scene::read_file;
use crate::scene::request::Request;
use crate::space::Board;

const OPTION: &str = "--resume";

/// What a command says about the board that its run began from.
pub struct Beginning<'a> {
    pub request: &'a Request,
    /// Whether the request gives that board again, as a pipe or a file that has gone does not.
    pub can_be_made_again: bool,
    /// Whether the run needs that board itself, as the search for a cycle does.
    pub is_wanted: bool,
    /// Its fingerprint, from `--began-from`.
    pub fingerprint: Option<&'a str>,
}

/// The board in the `resumed` run's snapshot, unless that run had another `beginning`.
/// If the first board is wanted and can be made again, `resumed` is given it.
pub fn board(resumed: &mut Resumed, beginning: &Beginning) -> Result<Board> {
    let name = shown(&resumed.path);
    let refusal = |run: String| {
        Error::Usage(format!(
            "{name} comes from a run {run}; to start a new run from it, give it as FILE"
        ))
    };
    // Unless the first board is wanted, only its world and fingerprint are kept, to save memory.
    let mut start = None;
    if beginning.can_be_made_again && resumed.bookmark.began_from.is_some() {
        let (board, _) = beginning.request.board()?;
        start = Some((fingerprint(&board)?, board.header.world.clone()));
        resumed.beginning = beginning.is_wanted.then_some(board);
    }
    let (made, start_world) = start.unzip();
    let mut board = read_file(&resumed.path, None)?.board;
    let world = &mut board.header.world;
    let asked = beginning.request.rule.clone().unwrap_or_else(|| world.rule.clone());
    if beginning.request.tuned(asked)? != world.rule {
        return Err(refusal(format!("under {}", world.rule)));
    }

    let stated: Vec<&str> = made.as_deref().into_iter().chain(beginning.fingerprint).collect();
    match &resumed.bookmark.began_from {
        Some(own) if !stated.is_empty() => {
            let is_same_world = start_world.as_ref().is_none_or(|start| start == world);
            if !is_same_world || stated.iter().any(|other: &&str| other != own) {
                return Err(refusal("that began from another board".into()));
            }
        }
        _ => terminal::warnings([format!(
            "agar cannot check that the run in {name} began from this command's board"
        )]),
    }

    // A snapshot does not say where its table came from, which decides whether exports carry it.
    let as_first_found = match start_world {
        Some(start) => Some(start.rule),
        None => world.rule.to_string().parse::<Rule>().ok(),
    };
    if let Some(rule) = as_first_found.filter(|rule: &Rule| *rule == world.rule) {
        world.rule = rule;
    }
    Ok(board)
}

/// Prints `lead`, and then this process's own command with the option that resumes from `snapshot`.
/// `pins` are further options, for what the command left to chance or to a file.
pub fn print_command(lead: &str, snapshot: &Path, pins: &[String]) {
    let words = with_snapshot(super::invocation::arguments(), snapshot.as_os_str(), pins);
    terminal::message(format_args!("{lead} {}", quoting::command(words)));
}

/// The program, `run`, the options, and then the rest without the `--resume` that it may have had.
fn with_snapshot(
    mut words: impl Iterator<Item = OsString>,
    snapshot: &OsStr,
    pins: &[String],
) -> Vec<OsString> {
    let mut command: Vec<OsString> = words.by_ref().take(2).collect();
    command.extend([OPTION.into(), snapshot.into()]);
    command.extend(pins.iter().map(OsString::from));
    while let Some(word) = words.next() {
        if word == "--" {
            command.push(word);
            command.extend(words.by_ref());
        } else if word == OPTION {
            words.next();
        } else if !word.to_string_lossy().starts_with(&format!("{OPTION}=")) {
            command.push(word);
        }
    }
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_option_comes_once_and_a_file_of_its_name_stays() {
        for (given, rest) in [
            ("--at 5 a.rle", "--at 5 a.rle"),
            ("--resume old --at 5", "--at 5"),
            ("--at 5 --resume=old -- --resume", "--at 5 -- --resume"),
        ] {
            let given = format!("./agar run {given}");
            let words = with_snapshot(given.split(' ').map(OsString::from), "new".as_ref(), &[]);
            assert_eq!(words.join(" ".as_ref()), *format!("./agar run --resume new {rest}"));
        }
    }
}
