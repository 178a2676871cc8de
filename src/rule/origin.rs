//! Where the text of a table or a program comes from, and what such a rule may be called.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    BuiltIn,
    /// agar has written it from its name, which is in a notation such as Margolus's.
    Notation,
    File {
        path: PathBuf,
        comes_with_golly: bool,
    },
    /// Within a pattern, a snapshot or a zip, or text that had no file.
    Carried,
}

impl Origin {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File { path, .. } => Some(path),
            Self::BuiltIn | Self::Notation | Self::Carried => None,
        }
    }

    /// Whether the rule's name is enough for anyone who has agar and Golly.
    pub fn is_well_known(&self) -> bool {
        match *self {
            Self::BuiltIn | Self::Notation => true,
            Self::File { comes_with_golly, .. } => comes_with_golly,
            Self::Carried => false,
        }
    }
}

fn fits_a_name(c: char) -> bool {
    !c.is_whitespace() && !c.is_control() && !"/\\:|*?\"<>".contains(c)
}

/// Whether a rule's file could have this name: it is one word, and nothing in a path.
pub fn is_name(text: &str) -> bool {
    (1..=250).contains(&text.len()) && !text.starts_with('.') && text.chars().all(fits_a_name)
}

/// The name for a rule that does not state one: that of its `file`, made into one word.
pub fn name_after(file: Option<&Path>) -> String {
    let stem = file.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
    // An RLE's header ends at a ! or a $.
    let name = stem.replace(|c: char| !fits_a_name(c) || "!$".contains(c), "_");
    if is_name(&name) { name } else { "Table".into() }
}

/// Parts `ForestFire/growth=0.02/seed=7` into a name or a path, and the settings after it.
pub fn split_settings(text: &str) -> (&str, Vec<&str>) {
    let is_setting = |part: &str| {
        part.split_once('=').is_some_and(|(name, value)| {
            let is_word = |text: &str| text.chars().all(|c| c.is_alphanumeric() || c == '_');
            let is_a_file =
                value.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
            !name.is_empty()
                && is_word(name.trim())
                && !value.is_empty()
                && !is_a_file
                && !value.contains('=')
        })
    };
    let (mut name, mut settings) = (text, Vec::new());
    while let Some((rest, setting)) = name.rsplit_once('/').filter(|(_, last)| is_setting(last)) {
        name = rest;
        settings.push(setting);
    }
    settings.reverse();
    (name, settings)
}
