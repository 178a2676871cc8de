//! *Tones* are places in a theme's palette of 256 colours. `shaders/view/tones.wgsl` gives cells theirs.
//!
//! Ages, trails and heat come from comparing each picture with the one before. They belong to the
//! view alone, and are exact only while every generation is pictured.

use serde::{Deserialize, Serialize};

use crate::rule::entropy::Cell;
use crate::rule::{CellKind, Legend, Rule};
use crate::space::shade;

/// 0 is dead; below this, dying cells and trails fade towards it; from here up, cells are alive.
pub const FIRST_LIVE_TONE: u8 = 64;
const LIVE_TONES: f32 = (u8::MAX - FIRST_LIVE_TONE) as f32;
/// Dying states take the upper part of the fade, and leave the rest for their trail.
const LAST_DYING_TONE: u32 = 24;
/// Where a cell has just died.
pub const FRESH_TRAIL: u8 = 30;
/// An Entropy cell that has just joined a group, or left one, changes to its colour from these.
pub const MARRIED: u8 = 255;
pub const PARTED: u8 = 254;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Colouring {
    /// One colour for all that live.
    Plain,
    /// Newborn, surviving, dying or dead.
    State,
    /// From newborn to 100 generations old. From afar, what has not settled glows.
    #[default]
    Age,
    /// The phase of the schedule in which the cell was born.
    Phase,
    /// How much the place has changed lately.
    Heat,
}

pub fn live_tone(colouring: Colouring, age: u8) -> u8 {
    let share = match (colouring, age) {
        (Colouring::Plain, _) => 0.0,
        (Colouring::State, 1) => 0.0,
        (Colouring::State, _) | (_, 0) => 0.45,
        _ => f32::from(age).ln() / 100_f32.ln(),
    };
    FIRST_LIVE_TONE + (share.min(1.0) * LIVE_TONES) as u8
}

pub fn dying_tone(states: u16, state: u8) -> u8 {
    let top = u32::from(FIRST_LIVE_TONE) - 1;
    let steps = u32::from(states).saturating_sub(3).max(1);
    let step = u32::from(state).saturating_sub(2).min(steps);
    (top - step * (top - LAST_DYING_TONE) / steps) as u8
}

/// The tone of the thinnest life from afar, where much is empty. Densities rise from it to 255 along a [`Ramp`].
#[cfg(any(test, feature = "window"))]
pub const THINNEST_TONE: u8 = 51;

/// The [shares](crate::space::Blocks::share) that get the lowest tone and the highest. They differ.
pub type Ramp = [u8; 2];

/// A compromise that shows ash, fresh soup and a stream of gliders.
pub const USUAL_RAMP: Ramp = [1, 140];

/// Whether a picture shows each state in its rule's own colour. Its tones are then the states.
pub fn shows_legend(colouring: Colouring, rule: &Rule) -> bool {
    let is_needed = |legend: &Legend| legend.colours != [None; 2] || !legend.icons.is_empty();
    colouring != Colouring::Heat && rule.legend().is_some_and(is_needed)
}

/// Whether a picture from afar shows densities, and not states or shades.
pub fn shows_densities(colouring: Colouring, rule: &Rule) -> bool {
    rule.kind().beyond_a_byte().is_none() && !shows_legend(colouring, rule)
}

/// Whether such a picture's blocks are watched for activity.
pub fn is_watched(colouring: Colouring, rule: &Rule) -> bool {
    matches!(colouring, Colouring::Age | Colouring::Heat) && shows_densities(colouring, rule)
}

/// Up to four tables of tones.
///
/// | Picture | Tables |
/// | --- | --- |
/// | Cells with states | live cells by age; dying ones by state |
/// | The same with a [legend](shows_legend) | by state |
/// | Grains | by grains; by grains ÷ 128 |
/// | Entropy | lone cells by entropy, dead and alive; groups by name, dead and alive |
pub fn tables(colouring: Colouring, rule: &Rule) -> [[u8; 4]; 256] {
    std::array::from_fn(|index: usize| {
        let index = index as u8;
        let shade = |state: u64| shade::of(rule, state, index.into());
        match rule.kind() {
            _ if shows_legend(colouring, rule) => [index, 0, 0, 0],
            CellKind::States(_) | CellKind::Marked(_) => {
                [live_tone(colouring, index), dying_tone(rule.states(), index), 0, 0]
            }
            CellKind::Grains => [shade(index.into()), shade(128 * u64::from(index)), 0, 0],
            CellKind::Entropy => [(false, 0), (true, 0), (false, 1), (true, 1)]
                .map(|(alive, group)| shade(Cell { alive, entropy: index, group }.into())),
        }
    })
}

/// The phase of the schedule that made `generation`.
pub fn phase_of_birth(rule: &Rule, generation: u64) -> u8 {
    match rule {
        Rule::Life(schedule) => schedule.phase_at(generation.saturating_sub(1)).0 as u8,
        Rule::Sandpile(_)
        | Rule::Entropy(_)
        | Rule::Table(_)
        | Rule::Program(_)
        | Rule::Ranged(_)
        | Rule::Marked(_) => 0,
    }
}

pub fn phases(rule: &Rule) -> usize {
    match rule {
        Rule::Life(schedule) => schedule.phases().len(),
        Rule::Sandpile(_)
        | Rule::Entropy(_)
        | Rule::Table(_)
        | Rule::Program(_)
        | Rule::Ranged(_)
        | Rule::Marked(_) => 1,
    }
}
