//! What the text of a rule means: a spelling, a file that the user has, or a name that agar knows.

use std::path::Path;
use std::str::FromStr;

use super::find;
use super::find::places::{Nearby, Reach};
use super::origin::{is_name, split_settings};
use super::parse::NO_SUCH_NAME;
use super::{Origin, Program, Rule, names};
use crate::error::RuleError;

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::typed(text, None)
    }
}

fn refusal(text: &str, cause: String) -> RuleError {
    RuleError { text: text.to_owned(), position: 0, cause }
}

/// Whether `rule` was spelt by a word, such as `Coral` or `LifeHistory`, and not just in a
/// notation such as `b3s23` or `W30`.
fn is_spelt_by_a_word(rule: &Rule, text: &str) -> bool {
    match rule {
        Rule::Life(_) | Rule::Ranged(_) | Rule::Program(_) => names::spelling_of(text).is_some(),
        Rule::Marked(_) | Rule::Sandpile(_) | Rule::Entropy(_) | Rule::Table(_) => true,
    }
}

impl Rule {
    /// The rule that a user has typed for the `pattern` file. It may be the path of a rule's file.
    pub fn typed(text: &str, pattern: Option<&Path>) -> Result<Self, RuleError> {
        let (path, settings) = split_settings(text.trim());
        if find::is_path(path) {
            let rule = find::by_path(Path::new(path)).and_then(|it| it.with_settings(&settings));
            return rule.map_err(|cause| refusal(text, cause));
        }
        Self::named(text, &Nearby::of_path(pattern))
    }

    /// With some of its parameters as a user has written them: `growth=0.02`.
    pub fn with_settings(self, settings: &[&str]) -> Result<Self, String> {
        match Program::of(&self) {
            _ if settings.is_empty() => Ok(self),
            Some(program) => program.with_settings(settings.iter().copied()).map(Self::Program),
            None => Err(format!("only a rule in WGSL has parameters, and {self} is not one")),
        }
    }

    /// The rule that a pattern names. That is never a path.
    ///
    /// A file of the user's wins over any name that agar knows, but not over a notation. The
    /// names that agar takes from LifeViewer give way to the tables of Golly's user too.
    pub fn named(text: &str, nearby: &Nearby) -> Result<Self, RuleError> {
        let (name, settings) = split_settings(text.trim());
        if is_name(name) && !settings.is_empty() {
            let found = find::by_name(name, nearby, Reach::Everywhere);
            let found = found.and_then(|rule| rule.ok_or_else(|| find::missing(name, nearby)));
            return found
                .and_then(|it| it.with_settings(&settings))
                .map_err(|it| refusal(text, it));
        }
        let (name, spelt) = (text.trim(), Self::spelt(text));
        let reach = match &spelt {
            Ok(rule) if !is_spelt_by_a_word(rule, name) => return spelt,
            Ok(_) if names::is_only_lifeviewers(name) => Reach::GollysUserFolder,
            Ok(_) => Reach::AgarsPlaces,
            Err(_) => Reach::Everywhere,
        };
        if is_name(name)
            && let Some(rule) =
                find::by_name(name, nearby, reach).map_err(|cause| refusal(text, cause))?
        {
            return Ok(rule);
        }
        match spelt {
            Err(misspelt) if misspelt.cause == NO_SUCH_NAME => {
                Err(refusal(text, find::missing(name, nearby)))
            }
            spelt => spelt,
        }
    }

    /// Whether a file at `path` that gave this rule's name would get a rule of the user's instead.
    pub fn is_hidden_at(&self, path: Option<&Path>) -> bool {
        let reach = match Program::of(self).map(Program::origin) {
            Some(Origin::Notation) => return false,
            Some(_) => Reach::Everywhere,
            None => Reach::AgarsPlaces,
        };
        let spelling = self.to_string();
        let differs = |(text, origin): (&str, &Origin)| {
            *origin != Origin::BuiltIn && self.source().is_none_or(|(own, _)| own != text)
        };
        match find::by_name(split_settings(&spelling).0, &Nearby::folder_of(path), reach) {
            Ok(Some(found)) => found.source().is_some_and(differs),
            Ok(None) => false,
            // A broken table would keep the file from loading.
            Err(_) => true,
        }
    }

    /// The `usual` spelling, for a file at `path`. But if that is such as `LifeHistory` and a table
    /// there would hide it, a spelling that no table can have.
    pub fn unless_hidden(&self, usual: String, path: Option<&Path>) -> String {
        match (self, usual.strip_prefix("Life")) {
            (Self::Marked(_), Some(marks)) if self.is_hidden_at(path) => format!("B3/S23{marks}"),
            _ => usual,
        }
    }

    /// Parts a rule from a suffix of bounds, as in `B3/S23:T30,20`. A path or a name may have a
    /// colon of its own.
    pub fn split_suffix(text: &str) -> (&str, Option<&str>) {
        let is_whole = |it: &str| {
            find::is_path(split_settings(it.trim()).0) || names::spelling_of(it.trim()).is_some()
        };
        if is_whole(text) {
            return (text, None);
        }
        match text.rsplit_once(':').filter(|(rule, _)| is_whole(rule)).or(text.split_once(':')) {
            Some((rule, suffix)) => (rule, Some(suffix)),
            None => (text, None),
        }
    }
}
