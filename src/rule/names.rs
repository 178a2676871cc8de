//! The names that rules go by: those of the [catalogue](super::catalogue), and LifeViewer's.

use std::sync::LazyLock;

use super::catalogue::RULES;

pub(super) struct KnownName {
    pub name: &'static str,
    pub spelling: &'static str,
    is_in_catalogue: bool,
    /// The name's [`letters`].
    letters: String,
}

pub(super) static KNOWN: LazyLock<Vec<KnownName>> = LazyLock::new(|| {
    let known = |name: &'static str, spelling: &'static str, is_in_catalogue: bool| KnownName {
        name,
        spelling,
        is_in_catalogue,
        letters: letters(name),
    };
    let lines = include_str!("../../assets/rule-names.txt").lines();
    let listed = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let (name, spelling) = line.split_once(" = ").expect("a test reads every name");
        known(name, spelling, false)
    });
    RULES.iter().map(|named| known(named.name, named.spelling, true)).chain(listed).collect()
});

/// The rule that goes by `name`.
pub fn spelling_of(name: &str) -> Option<&'static str> {
    find(name).map(|known| known.spelling)
}

/// Whether `name` is known, but not from the window's list.
pub fn is_only_lifeviewers(name: &str) -> bool {
    find(name).is_some_and(|known| !known.is_in_catalogue)
}

/// That very name; or the same in another case; or else one with the same [`letters`], if those
/// have only one meaning.
fn find(name: &str) -> Option<&'static KnownName> {
    /// No name is nearly this long.
    const LONGEST: usize = 100;
    if name.len() > LONGEST {
        return None;
    }
    let wanted = letters(name);
    let alike = || KNOWN.iter().filter(|known| known.letters == wanted);
    let same = (alike().find(|known| known.name == name))
        .or_else(|| alike().find(|known| known.name.eq_ignore_ascii_case(name)));
    same.or_else(|| {
        // The catalogue may spell a rule in another way than the list does.
        let first = alike().next()?;
        let agrees = |other: &KnownName| other.spelling == first.spelling;
        (first.is_in_catalogue || alike().all(agrees)).then_some(first)
    })
}

/// `name` in lower case, without apostrophes and what only joins its words. Any other sign is
/// part of the name: `Conway--` is not `Conway`.
fn letters(name: &str) -> String {
    let signs: Vec<char> = name.chars().filter(|c| !" '’".contains(*c)).collect();
    let is_joint = |at: usize| {
        let is_letter = |c: Option<&char>| c.is_some_and(|c| c.is_alphanumeric());
        let is_sign = |c: &&char| "-_&".contains(**c);
        is_sign(&&signs[at])
            && is_letter(signs[..at].iter().rfind(|c| !is_sign(c)))
            && is_letter(signs[at..].iter().find(|c| !is_sign(c)))
    };
    (0..signs.len()).filter(|&at| !is_joint(at)).map(|at| signs[at].to_ascii_lowercase()).collect()
}
