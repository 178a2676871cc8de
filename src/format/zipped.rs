//! Golly's zips: patterns, the rules that they need, and scripts, which are never run.

use std::path::{Path, PathBuf};

use super::fault::{Fault, Outcome, quoted};
use crate::archive::{Member, Zip, has_extension};
use crate::rule::find::{self, places};

/// The files that can only be patterns.
const PATTERNS: [&str; 9] = ["agar", "cells", "l", "lif", "life", "mc", "mcl", "npy", "rle"];
/// These are as often a read-me or a picture.
const MAYBE_PATTERNS: [&str; 4] = ["csv", "json", "png", "txt"];
const SCRIPTS: [&str; 3] = ["lua", "pl", "py"];

/// Whether `path` ends in one of these `extensions`, looking through a final `.gz`.
fn is_one_of(path: &Path, extensions: &[&str]) -> bool {
    has_extension(path, extensions)
        || has_extension(path, &["gz"]) && has_extension(&path.with_extension(""), extensions)
}

/// Whether `path` is named as a pattern may be.
#[cfg(feature = "window")]
pub fn may_be_a_pattern(path: &Path) -> bool {
    is_one_of(path, &PATTERNS) || is_one_of(path, &MAYBE_PATTERNS)
}

/// What is in a zip, as far as the names of its files tell.
pub struct ZipContents<'a> {
    pub patterns: Vec<&'a Member>,
    /// The names of its tables.
    pub tables: Vec<String>,
    scripts: Vec<&'a Member>,
}

impl<'a> ZipContents<'a> {
    pub fn of(members: &'a [Member]) -> Self {
        let with = |extensions: &[&str]| -> Vec<&Member> {
            members.iter().filter(|member| is_one_of(&member.path, extensions)).collect()
        };
        let tables = find::names_among(members.iter().map(|member| member.path.as_path()));
        let (mut patterns, scripts) = (with(&PATTERNS), with(&SCRIPTS));
        if patterns.is_empty() && tables.is_empty() && scripts.is_empty() {
            patterns = with(&MAYBE_PATTERNS);
        }
        Self { patterns, tables, scripts }
    }
}

/// The first few of `names`.
fn listed(names: impl ExactSizeIterator<Item = String>) -> String {
    const MOST: usize = 8;
    let more = if names.len() > MOST { ", …" } else { "" };
    names.take(MOST).collect::<Vec<_>>().join(", ") + more
}

fn paths_of(members: &[&Member]) -> String {
    listed(members.iter().map(|member| quoted(&member.path.to_string_lossy())))
}

/// The file to load from `zip`, and warnings about the rest. `path` is the zip's own, and may go
/// on to name a file in it. Else that is the pattern with the zip's name, or the first of those in
/// the fewest folders, or the only table.
pub fn choose<'a>(zip: &'a Zip, path: Option<&Path>) -> Outcome<(&'a Member, Vec<String>)> {
    let ZipContents { patterns, tables, scripts } = ZipContents::of(zip.members());
    let inner = path.and_then(crate::archive::split).map(|(_, inner)| inner);
    if let Some(inner) = inner.filter(|inner| *inner != Path::new("")) {
        let found = zip.members().iter().find(|member| member.path == inner);
        let absent = || match paths_of(&patterns).as_str() {
            "" => Fault::new("the zip has no such file"),
            known => Fault::new(format!("the zip has no such file; its patterns are {known}")),
        };
        return Ok((found.ok_or_else(absent)?, Vec::new()));
    }
    let mut warnings = Vec::new();
    if !scripts.is_empty() {
        warnings.push(format!("the zip's scripts are not run: {}", paths_of(&scripts)));
    }
    let stem = |path: &Path| path.file_stem().map(|stem| stem.to_ascii_lowercase());
    let rank = |it: &&Member| (stem(&it.path) != path.and_then(stem), it.path.iter().count());
    let Some(chosen) = patterns.iter().copied().min_by_key(rank) else {
        return Ok((only_table(zip, &tables, &scripts)?, warnings));
    };
    let others: Vec<&Member> = patterns.into_iter().filter(|it| it.path != chosen.path).collect();
    if let Some(other) = others.first() {
        let zip_name = path.and_then(Path::file_name).unwrap_or("FILE.zip".as_ref());
        warnings.push(format!(
            "only {} is loaded, and the zip has {} more: {}; a path such as {} opens one",
            paths_of(&[chosen]),
            others.len(),
            paths_of(&others),
            quoted(&PathBuf::from(zip_name).join(&other.path).to_string_lossy()),
        ));
    }
    Ok((chosen, warnings))
}

/// The file of the one table in a zip that has no pattern.
fn only_table<'a>(zip: &'a Zip, tables: &[String], scripts: &[&Member]) -> Outcome<&'a Member> {
    let cause = match tables {
        [name] => {
            let is_it = |member: &&Member| places::rule_name(&member.path) == Some(name);
            return Ok(zip.members().iter().find(is_it).expect("the name is a file's"));
        }
        [] if scripts.is_empty() => "the zip has no pattern and no rule".into(),
        [] => format!("the zip has no pattern, and its scripts are not run: {}", paths_of(scripts)),
        _ => format!(
            "the zip has no pattern, but {} rules: {}; give it as --rules, and name one with --rule",
            tables.len(),
            listed(tables.iter().cloned())
        ),
    };
    Err(Fault::new(cause))
}
