//! Commands that agar prints for the user to paste into a shell.

use std::ffi::OsStr;

use crate::error::printable;

/// A line that gives the system's shell exactly these `words`, and has nothing that a terminal acts on.
pub fn arguments(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let quoted = if cfg!(windows) { for_windows } else { for_posix };
    words.into_iter().map(|word| quoted(word.as_ref())).collect::<Vec<String>>().join(" ")
}

/// The same for words that start with a program.
pub fn command(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let line = arguments(words);
    // Without the call operator, PowerShell takes a program in quotes for a string.
    if cfg!(windows) && line.starts_with(['"', '\'']) { format!("& {line}") } else { line }
}

/// For PowerShell. cmd.exe reads the word alike, unless it has a quote, `$`, `` ` `` or `%`.
fn for_windows(word: &OsStr) -> String {
    // PowerShell takes curly quotes for straight ones.
    const DOUBLE_QUOTES: &str = "\"“”„";
    let text = word.to_string_lossy();
    let is_bare = |c: char| c.is_ascii_alphanumeric() || r"_./\:=+-".contains(c);
    // PowerShell would cut `-a.b` in two.
    let is_split = text.starts_with('-') && !text.starts_with("--") && text.contains(['.', ':']);
    if !text.is_empty() && text.chars().all(is_bare) && !is_split {
        return text.into();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        if printable(&c.to_string()) != c.to_string() {
            quoted += &format!("$([char]::ConvertFromUtf32({}))", u32::from(c));
            continue;
        }
        if "$`".contains(c) || DOUBLE_QUOTES.contains(c) {
            quoted.push('`');
        }
        quoted.push(c);
    }
    // Backslashes before the closing quote would escape it, and so they are doubled.
    let inside = quoted.trim_end_matches('\\');
    format!("{inside}{}\"", "\\".repeat(2 * (quoted.len() - inside.len())))
}

fn for_posix(word: &OsStr) -> String {
    /// A POSIX shell's default `IFS` is a space, a tab and a line break.
    const LINE_BREAK: &str = r#""${IFS#??}""#;
    if let Some(text) = word.to_str().filter(|text: &&str| printable(text) == *text) {
        return shlex::try_quote(text).expect("printable text has no NUL").into();
    }
    // Debian's `sh` lacks `$'…'`, so `printf` spells the bytes. `$(…)` drops final line breaks.
    let bytes = word.as_encoded_bytes();
    let line_breaks = bytes.iter().rev().take_while(|&&byte: &&u8| byte == b'\n').count();
    let mut spelt = String::new();
    for &byte in &bytes[..bytes.len() - line_breaks] {
        if byte.is_ascii_alphanumeric() || b" ._/=,+".contains(&byte) {
            spelt.push(byte.into());
        } else {
            spelt += &format!("\\{byte:03o}");
        }
    }
    format!("\"$(printf '{spelt}')\"{}", LINE_BREAK.repeat(line_breaks))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_has_its_own_quotes() {
        for (word, quoted) in [
            (r"C:\boards\a.rle", r"C:\boards\a.rle"),
            ("--rule=B3/S23", "--rule=B3/S23"),
            ("1,10,100", r#""1,10,100""#),
            ("it's (mine) & more", r#""it's (mine) & more""#),
            ("", r#""""#),
            (r"my out\", r#""my out\\""#),
            ("$home `“", r#""`$home ```“""#),
            ("a\u{1b}", r#""a$([char]::ConvertFromUtf32(27))""#),
        ] {
            assert_eq!(for_windows(OsStr::new(word)), quoted);
        }
    }
}

#[cfg(all(test, unix))]
mod posix_tests {
    use std::os::unix::ffi::OsStrExt;
    use std::process::Command;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(60))]

        #[test]
        fn a_shell_reads_back_any_word(
            word in prop::collection::vec(prop_oneof![1..=255_u8, prop::sample::select(&b"\n\t'\\%-$a1"[..])], 0..8),
        ) {
            let line = command([OsStr::new("printf"), OsStr::new("<%s>"), OsStr::from_bytes(&word)]);
            prop_assert_eq!(&printable(&line), &line);
            let printed = Command::new("sh").args(["-c", &line]).output().unwrap().stdout;
            prop_assert_eq!(printed, [b"<", &word[..], b">"].concat());
        }
    }
}
