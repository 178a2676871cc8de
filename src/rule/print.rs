//! A transition's canonical string, and the spelling that Golly reads.

use super::{CENTRE, Neighbourhood, Transition, isotropic, map};

/// What follows `B` or `S`, or `None` if the table is not isotropic.
fn conditions(transition: &Transition, alive: bool) -> Option<String> {
    let neighbourhood = transition.neighbourhood();
    let centre = if alive { CENTRE } else { 0 };
    let mut text = String::new();
    for count in 0..=neighbourhood.size() {
        match transition.for_count(alive, count) {
            Some(false) => {}
            Some(true) => text += &count.to_string(),
            None => {
                let (mut on, mut off) = (String::new(), String::new());
                for class in isotropic::classes(neighbourhood, count) {
                    let next = transition.next(class.blocks[0] | centre);
                    if class.blocks.iter().any(|block| transition.next(block | centre) != next) {
                        return None;
                    }
                    if next { &mut on } else { &mut off }.push(class.letter);
                }
                if on.is_empty() {
                    return None;
                }
                let letters = if off.len() + 1 < on.len() { format!("-{off}") } else { on };
                text += &format!("{count}{letters}");
            }
        }
    }
    Some(text)
}

fn birth_and_survival(transition: &Transition) -> Option<(String, String)> {
    conditions(transition, false).zip(conditions(transition, true))
}

/// For a table that has no birth and survival conditions.
fn as_map(transition: &Transition, states: u16) -> String {
    let number = (0..8).fold(0, |number, row| number | u8::from(transition.next(row << 6)) << row);
    if states == 2 && number % 2 == 0 && *transition == Transition::wolfram(number) {
        return format!("W{number}");
    }
    let table = map::encode(map::as_listed(*transition, states));
    if states == 2 { table } else { format!("{table}/{states}") }
}

pub(super) fn canonical(transition: &Transition, states: u16) -> String {
    let suffix = transition.neighbourhood().suffix();
    match birth_and_survival(transition) {
        Some((b, s)) if states == 2 => format!("B{b}/S{s}{suffix}"),
        Some((b, s)) => format!("B{b}/S{s}/C{states}{suffix}"),
        None => as_map(transition, states),
    }
}

pub(super) fn for_golly(transition: &Transition, states: u16) -> String {
    let neighbourhood = transition.neighbourhood();
    // Golly has no o, m and p, but runs the same table as a MAP.
    let has_letters = neighbourhood == Neighbourhood::Moore || transition.is_totalistic();
    match birth_and_survival(transition).filter(|_| has_letters) {
        Some(_) if states == 2 => canonical(transition, states),
        Some((b, s)) => format!("{s}/{b}/{states}{}", neighbourhood.suffix()),
        None => as_map(transition, states),
    }
}
