//! `agar run --resume`: the board that it goes on from, and the command that asks for it.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::terminal;
use crate::error::{Error, Result, shown};
use crate::scene::read_file;
use crate::scene::request::Request;
use crate::space::Board;

const OPTION: &str = "--resume";

/// The board in `snapshot`. It takes the place of the one that `request` made at the run's start.
pub fn board(snapshot: &Path, request: &Request) -> Result<Board> {
    let board = read_file(snapshot, None)?.board;
    let rule = &board.header.world.rule;
    if request.rule.as_ref().is_some_and(|asked| asked != rule) {
        return Err(Error::Usage(format!(
            "{} comes from a run under {rule}; to start a new run from it, give it as FILE",
            shown(snapshot)
        )));
    }
    Ok(board)
}

/// Prints `lead`, and then this process's own command with the option that resumes from `snapshot`.
pub fn print_command(lead: &str, snapshot: &Path) {
    let words = with_snapshot(std::env::args_os(), snapshot.as_os_str());
    let command = shlex::bytes::try_join(words.iter().map(|word| word.as_encoded_bytes()));
    terminal::line(&[lead.as_bytes(), &command.expect("no argument holds a NUL")].join(&b' '));
}

/// The program, `run`, the option, and then the rest without the option that it may have had.
fn with_snapshot(mut words: impl Iterator<Item = OsString>, snapshot: &OsStr) -> Vec<OsString> {
    let mut command: Vec<OsString> = words.by_ref().take(2).collect();
    command.extend([OPTION.into(), snapshot.into()]);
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
            let words = with_snapshot(given.split(' ').map(OsString::from), "new".as_ref());
            assert_eq!(words.join(" ".as_ref()), *format!("./agar run --resume new {rest}"));
        }
    }
}
