//! A rule that has been read.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::Error;
use crate::editor::files;
use crate::error;
use crate::rule::{self, Origin, Program, RuleTable};

/// A rule of any family. It is read from what `--rule` takes, without bounds, or from the text of
/// a `.wgsl` or `.rule` file. It displays in its canonical spelling.
///
/// ```
/// let rule: agar::Rule = "23/36".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
///
/// let shift: agar::Rule = "const STATES = 5u; fn next() -> u32 { return cell(-1, 0); }".parse()?;
/// assert_eq!(shift.highest_state(), 4);
/// # Ok::<(), agar::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule(pub(super) rule::Rule);

/// The rule that `text` is the source of, if it is a source and not a name, a notation or a path.
pub(super) fn from_source(text: &str) -> Option<error::Result<rule::Rule>> {
    let text = text.trim_start_matches('\u{feff}');
    let has_section = |name: &str| text.lines().any(|line| line.trim_start().starts_with(name));
    let read = if has_section("@TABLE") || has_section("@TREE") {
        let table = RuleTable::read(text, Origin::Carried).map(rule::Rule::Table);
        table.map_err(|(line, cause)| format!("the table, line {line}: {cause}"))
    } else if text.contains('{') && !rule::find::is_path(text.trim()) {
        let program = Program::read("Unnamed", text, Origin::Carried).map(rule::Rule::Program);
        program.map_err(|mistake| format!("the rule, {mistake}"))
    } else {
        return None;
    };
    Some(read.map_err(error::Error::Usage))
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::beside(text, None)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Rule {
    /// A table may lie beside the `pattern` file.
    pub(super) fn beside(text: &str, pattern: Option<&Path>) -> Result<Self, Error> {
        let typed = || Ok(rule::Rule::typed(text, pattern)?);
        from_source(text).unwrap_or_else(typed).map(Self).map_err(Error)
    }

    /// With another value for a parameter of a rule in WGSL.
    pub fn set(&self, name: &str, value: impl fmt::Display) -> Result<Self, Error> {
        let rule = self.0.clone().with_settings(&[&format!("{name}={value}")]);
        rule.map(Self).map_err(|cause| Error(error::Error::Usage(cause)))
    }

    /// With this seed for its chance, if it has any.
    pub fn seed(&self, seed: u64) -> Self {
        let program = Program::of(&self.0).filter(|_| self.0.has_chance());
        program.map_or_else(|| self.clone(), |it| Self(rule::Rule::Program(it.with_seed(seed))))
    }

    /// The highest [`state`](crate::Cell::state) that a cell can be given.
    pub fn highest_state(&self) -> u32 {
        self.0.kind().highest_state()
    }

    /// A snapshot of an empty board, which gives this rule again on any machine, without its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        files::snapshot_of(self.0.clone()).map_err(Error)
    }

    /// The rule of a snapshot or a pattern.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (board, _) = files::read(None, bytes.into()).map_err(Error)?;
        Ok(Self(board.header.world.rule))
    }
}
