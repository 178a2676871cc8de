//! Between a rule and the text that is edited for it.

use std::fmt;
use std::path::PathBuf;

use crate::rule::program::Mistake;
use crate::rule::{Origin, Program, Rule, RuleTable};

/// What is wrong with the text. A table's mistakes have no column.
#[derive(Clone, Debug)]
pub struct Slip {
    pub line: usize,
    pub column: Option<usize>,
    cause: String,
}

impl Slip {
    pub fn at_the_top(cause: &str) -> Self {
        Self { line: 1, column: None, cause: cause.into() }
    }
}

impl fmt::Display for Slip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = self.column.map(|column| format!(", column {column}")).unwrap_or_default();
        write!(f, "Line {}{column}: {}", self.line, self.cause)
    }
}

/// The file of the user's own that `rule` comes from.
fn own_file(rule: &Rule) -> Option<PathBuf> {
    let (_, origin) = rule.source().filter(|(_, origin)| !origin.is_well_known())?;
    origin.path().map(PathBuf::from)
}

/// The text to edit, and the file that it may be saved over.
///
/// A table keeps only the sections that agar uses, so its file is taken whole, if it still is that table.
pub fn text_of(rule: &Rule) -> (String, Option<PathBuf>) {
    let (source, file) = (rule.source().map_or("", |(text, _)| text), own_file(rule));
    if RuleTable::of(rule).is_none() {
        return (source.into(), file);
    }
    let whole = file.as_ref().and_then(|file| std::fs::read_to_string(file).ok());
    match whole.filter(|whole| read(whole, rule).is_ok_and(|again| again == *rule)) {
        Some(whole) => (whole.replace("\r\n", "\n"), file),
        None => (source.into(), None),
    }
}

/// The rule that `text` gives, in place of an `earlier` one of its family.
pub fn read(text: &str, earlier: &Rule) -> Result<Rule, Slip> {
    let file = own_file(earlier);
    let origin =
        file.clone().map_or(Origin::Carried, |path| Origin::File { path, comes_with_golly: false });
    match Program::of(earlier) {
        Some(program) => Program::read(program.name(), text, origin)
            .map(Rule::Program)
            .map_err(|Mistake { line, column, cause }| Slip { line, column: Some(column), cause }),
        None => RuleTable::read_file(text, origin, file.as_deref())
            .map(Rule::Table)
            .map_err(|(line, cause)| Slip { line: line.max(1), column: None, cause }),
    }
}
