//! Turns cells into *tones*, which are places in a theme's palette of 256 colours.
//!
//! Ages, trails and heat come from comparing each picture with the one before. They belong to the
//! view alone, and are exact only while every generation is pictured.

use serde::{Deserialize, Serialize};

use crate::rule::Rule;

/// 0 is dead; below this, dying cells and trails fade towards it; from here up, cells are alive.
pub const FIRST_LIVE_TONE: u8 = 64;
const LIVE_TONES: f32 = (u8::MAX - FIRST_LIVE_TONE) as f32;
/// Dying states take the upper part of the fade, and leave the rest for their trail.
const LAST_DYING_TONE: u32 = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Colouring {
    /// Newborn, surviving, dying or dead.
    State,
    #[default]
    Age,
    /// The phase of the schedule in which the cell was born.
    Phase,
    /// How much the place has changed lately.
    Heat,
}

/// What the view remembers of one cell or block.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    /// The state or the density last seen.
    value: u8,
    /// Generations alive, or 0 if the birth was not seen.
    age: u8,
    phase: u8,
    fade: u8,
    heat: u8,
    tone: u8,
    known: bool,
}

impl Trace {
    /// Notes a tone that owes nothing to the past, and gives it with the one pictured before.
    pub fn shade(&mut self, tone: u8, elapsed: u64) -> [u8; 2] {
        let before = if self.known && elapsed > 0 { self.tone } else { tone };
        self.tone = tone;
        self.known = true;
        [tone, before]
    }
}

/// All that is the same for every sample of one picture.
pub struct Shading {
    colouring: Colouring,
    /// Generations since the last picture, at most 255.
    elapsed: u8,
    phase: u8,
    /// How far a trail fades in that time; all the way if there are no trails.
    fading: u8,
    /// By age for cells, by density for blocks.
    live_tones: [u8; 256],
    dying_tones: [u8; 256],
}

impl Shading {
    pub fn new(
        colouring: Colouring,
        trails: bool,
        rule: &Rule,
        generation: u64,
        elapsed: u64,
        far: bool,
    ) -> Self {
        let elapsed = elapsed.min(255) as u8;
        let live = |share: f32| FIRST_LIVE_TONE + (share.min(1.0) * LIVE_TONES) as u8;
        let live_tones = std::array::from_fn(|value| match (far, colouring, value) {
            (true, _, 0) => 0,
            // Ash covers a few percent of a board and fresh soup half of it; both must show.
            (true, ..) => (28.0 + 227.0 * (value as f32 / 140.0).min(1.0).powf(0.7)) as u8,
            (_, Colouring::State, 1) => live(0.0),
            (_, Colouring::State, _) | (_, _, 0) => live(0.45),
            _ => live((value as f32).ln() / 100_f32.ln()),
        });
        let (top, dying_states) =
            (u32::from(FIRST_LIVE_TONE) - 1, u32::from(rule.states()).saturating_sub(3).max(1));
        let dying_tones = std::array::from_fn(|state| {
            (top - (state as u32).saturating_sub(2).min(dying_states) * (top - LAST_DYING_TONE)
                / dying_states) as u8
        });
        let phase = match rule {
            Rule::Life(schedule) => schedule.phase_at(generation.saturating_sub(1)).0 as u8,
            Rule::Sandpile(_) | Rule::Entropy(_) => 0,
        };
        let fading = if trails { elapsed.saturating_mul(3) } else { u8::MAX };
        Self { colouring, elapsed, phase, fading, live_tones, dying_tones }
    }

    fn warm(&self, trace: &mut Trace, value: u8) {
        if self.elapsed > 0 && trace.known {
            trace.heat = if value == trace.value {
                trace.heat.saturating_sub(1 + trace.heat / 32)
            } else {
                trace.heat.saturating_add(1 + (u8::MAX - trace.heat) / 6)
            };
        }
    }

    /// Notes a cell's state, and gives its tone now and at the last generation pictured.
    pub fn cell(&self, trace: &mut Trace, state: u8) -> [u8; 2] {
        if state == 0 && trace.known && trace.value | trace.tone | trace.heat == 0 {
            return [0, 0];
        }
        self.warm(trace, state);
        match (trace.value, state) {
            (1, 1) if trace.age > 0 => trace.age = trace.age.saturating_add(self.elapsed),
            (1, 1) => {}
            (_, 1) => {
                trace.age = trace.known.into();
                trace.phase = self.phase;
            }
            // An erased cell leaves no trail.
            (1.., 0) if self.elapsed == 0 => trace.fade = 0,
            (1, 0) => trace.fade = (FIRST_LIVE_TONE * 3 / 4).saturating_sub(self.fading),
            (_, 0) => trace.fade = trace.fade.saturating_sub(self.fading),
            _ => trace.fade = self.dying_tones[usize::from(state)],
        }
        let tone = match (self.colouring, state) {
            (Colouring::Heat, 1) => trace.heat.max(48),
            (Colouring::Heat, _) => trace.heat / 4 * 3,
            (Colouring::Phase, 1) => FIRST_LIVE_TONE + trace.phase,
            (_, 1) => self.live_tones[usize::from(trace.age)],
            _ => trace.fade,
        };
        let before = if trace.known && self.elapsed > 0 { trace.tone } else { tone };
        trace.value = state;
        trace.tone = tone;
        trace.known = true;
        [tone, before]
    }

    /// The same for a block's density.
    pub fn block(&self, trace: &mut Trace, density: u8) -> [u8; 2] {
        let mut tone = self.live_tones[usize::from(density)];
        if self.colouring == Colouring::Heat {
            self.warm(trace, density);
            trace.value = density;
            trace.known = true;
            tone = trace.heat.max(tone / 4);
        }
        [tone, tone]
    }
}
