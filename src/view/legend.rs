//! What the colours of a picture mean.

use super::look::Look;
use super::theme::{Rgb, Theme};
use super::tones::{self, Colouring, FIRST_LIVE_TONE, Ramp};
use crate::rule::entropy::Cell;
use crate::rule::{CellKind, Rule, sandpile};
use crate::space::shade;

/// The picker under Edit shows the rest of a rule's states.
const MOST_STATES: u16 = 12;

/// Whether a picture with this look is of densities on a ramp.
pub fn has_ramp(look: &Look, rule: &Rule) -> bool {
    look.blocks.level > 0
        && look.colouring != Colouring::Heat
        && tones::shows_densities(look.colouring, rule)
}

/// A few colours, each with its meaning. The `ramp` comes with the tone at its low end.
pub fn entries(theme: &Theme, look: &Look, ramp: (Ramp, u8), rule: &Rule) -> Vec<(Rgb, String)> {
    let meanings = match rule.kind() {
        _ if has_ramp(look, rule) => densities(ramp),
        _ if tones::shows_legend(look.colouring, rule) => {
            let name = |state: u8| {
                rule.state_name(state).map_or_else(|| format!("state {state}"), String::from)
            };
            let states = (0..=u8::MAX).take(rule.states().min(MOST_STATES).into());
            states.map(|state| (state, name(state))).collect()
        }
        CellKind::States(_) | CellKind::Marked(_) => states_of(look, rule, rule.states()),
        CellKind::Grains => {
            let threshold = sandpile::threshold(rule.lattice());
            let pile = |grains: u8| {
                (grains, format!("{grains} grain{}", if grains == 1 { "" } else { "s" }))
            };
            (0..threshold as u8).map(pile).chain([(threshold as u8, "toppling".into())]).collect()
        }
        CellKind::Entropy => {
            let tone = |alive: bool, entropy: u8, group: u32| {
                shade::of(rule, Cell { alive, entropy, group }.into(), 50)
            };
            named(&[
                (tone(true, 0, 0), "alive, single"),
                (tone(true, 255, 0), "alive, and ready to marry"),
                (tone(false, 255, 0), "dead, with entropy"),
                (tone(true, 0, 1), "a live group; each has its own hue"),
                (tone(false, 0, 1), "a dead group"),
                (tones::MARRIED, "a flash: just married"),
                (tones::PARTED, "a flash: just divorced"),
            ])
        }
    };
    let palette = theme.palette(look, rule);
    let coloured = |(tone, meaning): (u8, String)| {
        let [r, g, b, _] = palette[usize::from(tone)];
        ([r, g, b], meaning)
    };
    let glows = has_ramp(look, rule) && tones::is_watched(look.colouring, rule);
    let activity = glows.then(|| (theme.accent(), "changing, where most has settled".into()));
    activity.into_iter().chain(meanings.into_iter().map(coloured)).collect()
}

fn densities((ramp, thinnest): (Ramp, u8)) -> Vec<(u8, String)> {
    let [low, high] = ramp.map(|share: u8| f32::from(share) / 2.55);
    vec![
        (u8::MAX, format!("{high:.1}% alive or more, or a lone object")),
        (thinnest.midpoint(u8::MAX), format!("{:.1}% alive", low.midpoint(high))),
        (thinnest, format!("{low:.1}% or less")),
        (0, "empty".into()),
    ]
}

fn named(entries: &[(u8, &str)]) -> Vec<(u8, String)> {
    entries.iter().map(|&(tone, meaning)| (tone, meaning.into())).collect()
}

fn states_of(look: &Look, rule: &Rule, states: u16) -> Vec<(u8, String)> {
    let aged = |age: u8| tones::live_tone(look.colouring, age);
    let mut entries = match look.colouring {
        Colouring::Heat => {
            return named(&[
                (255, "always changing"),
                (128, "changed lately"),
                (48, "still"),
                (0, "empty"),
            ]);
        }
        Colouring::Plain => named(&[(aged(1), "alive")]),
        Colouring::State => named(&[(aged(1), "newborn"), (aged(2), "surviving")]),
        Colouring::Age => named(&[
            (aged(1), "newborn"),
            (aged(10), "10 generations old"),
            (aged(100), "100 or more"),
        ]),
        Colouring::Phase => {
            let phase =
                |index: u8| (FIRST_LIVE_TONE + index, format!("born in phase {}", index + 1));
            (0..tones::phases(rule).min(8) as u8).map(phase).collect()
        }
    };
    if states > 2 {
        entries.push((tones::dying_tone(states, 2), "dying".into()));
    }
    if look.trails {
        entries.push((tones::FRESH_TRAIL, "dead, and was alive just now".into()));
    }
    entries.push((0, "dead".into()));
    entries
}
