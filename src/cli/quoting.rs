//! Commands that agar prints for the user to paste into a shell.

use std::ffi::OsStr;

use crate::error::printable;

/// A POSIX shell's default `IFS` is a space, a tab and a line break.
const LINE_BREAK: &str = r#""${IFS#??}""#;

/// A line that gives a POSIX shell exactly these `words`, and has nothing that a terminal acts on.
pub fn command(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    words.into_iter().map(|word| quoted(word.as_ref())).collect::<Vec<String>>().join(" ")
}

fn quoted(word: &OsStr) -> String {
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

#[cfg(all(test, unix))]
mod tests {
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
