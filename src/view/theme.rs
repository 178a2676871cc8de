//! Colours, and the palettes that give each tone of a picture its own.

use std::array;
use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};

use super::look::Look;
use super::tones::{Colouring, FIRST_LIVE_TONE, MARRIED, PARTED, shows_legend};
use crate::format;
use crate::rule::{CellKind, Rule, sandpile};
use crate::space::shade::{self, Shade};

pub type Rgb = [u8; 3];
pub type Palette = [[u8; 4]; 256];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Theme {
    /// Dead cells, and the agar of a dish.
    pub background: Rgb,
    /// Beyond the board.
    pub outside: Rgb,
    /// Dying cells and trails, which fade from this to the background.
    pub dying: Rgb,
    /// Live cells, from newborn to old, in even steps.
    pub gradient: Vec<Rgb>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Stock {
    #[default]
    Midnight,
    Petri,
    Ember,
    /// Light
    Paper,
    /// Safe for colour-blind eyes
    Signal,
    Mono,
}

const fn rgb(hex: u32) -> Rgb {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8]
}

const EMBER: Rgb = rgb(0xe0482a);
const FLAME: Rgb = rgb(0xffc94d);

impl Stock {
    pub const ALL: [Self; 6] =
        [Self::Midnight, Self::Petri, Self::Ember, Self::Paper, Self::Signal, Self::Mono];

    pub fn title(self) -> &'static str {
        match self {
            Self::Midnight => "Midnight",
            Self::Petri => "Petri",
            Self::Ember => "Ember",
            Self::Paper => "Paper (light)",
            Self::Signal => "Signal (colour-blind safe)",
            Self::Mono => "Mono",
        }
    }

    pub fn theme(self) -> Theme {
        let (background, outside, dying, gradient): (u32, u32, u32, &[u32]) = match self {
            Self::Midnight => {
                (0x0d1426, 0x06080f, 0x8a2f6b, &[0xf0fff4, 0x72eec2, 0x2fb4dc, 0x5470ec])
            }
            Self::Petri => {
                (0x40200e, 0x0c0a09, 0x94481c, &[0xfffce8, 0xffe38f, 0xc5d957, 0x3f9e5c])
            }
            Self::Ember => {
                (0x170d0e, 0x080506, 0x4f2c70, &[0xfff6d5, 0xffc14d, 0xf2682a, 0xc02c4c])
            }
            Self::Paper => {
                (0xfaf7ef, 0xdedacf, 0xeab79b, &[0xd9480f, 0x8a2d82, 0x27468c, 0x14202e])
            }
            // Masataka Okabe and Kei Ito's colours, in order of lightness.
            Self::Signal => {
                (0x101214, 0x040506, 0x55595e, &[0xf0e442, 0xe69f00, 0x56b4e9, 0x0072b2])
            }
            Self::Mono => (0x141414, 0x050505, 0x484848, &[0xffffff, 0xb4b4b4]),
        };
        let gradient = gradient.iter().copied().map(rgb).collect();
        Theme { background: rgb(background), outside: rgb(outside), dying: rgb(dying), gradient }
    }
}

impl Default for Theme {
    fn default() -> Self {
        Stock::default().theme()
    }
}

pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    array::from_fn(|i| {
        (f32::from(from[i]) + (f32::from(to[i]) - f32::from(from[i])) * share).round() as u8
    })
}

/// The ratio of contrast between two colours, as the Web Content Accessibility Guidelines define it.
#[cfg(test)]
pub fn contrast(colours: [Rgb; 2]) -> f32 {
    let linear = |channel: u8| match f32::from(channel) / 255.0 {
        dark @ ..0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    };
    let [a, b] = colours
        .map(|[r, g, b]| 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05);
    a.max(b) / a.min(b)
}

/// The colour `share` of the way along evenly spaced `stops`.
pub fn along(stops: &[Rgb], share: f32) -> Rgb {
    let Some(last) = stops.len().checked_sub(1) else { return [128; 3] };
    let place = share.clamp(0.0, 1.0) * last as f32;
    mix(stops[place as usize], stops[(place as usize + 1).min(last)], place.fract())
}

impl Theme {
    pub fn is_light(&self) -> bool {
        self.background.iter().map(|&channel| u32::from(channel)).sum::<u32>() > 3 * 128
    }

    /// The colour of cells born in one of a schedule's `phases`.
    pub fn phase(&self, phase: usize, phases: usize) -> Rgb {
        along(&self.gradient, 0.25 + 0.75 * phase as f32 / (phases.max(2) - 1) as f32)
    }

    /// Live cells, where they have one colour.
    pub fn live(&self) -> Rgb {
        along(&self.gradient, if self.is_light() { 0.85 } else { 0.2 })
    }

    /// Dead cells under `rule`, which may have a colour of its own for them.
    pub fn ground(&self, rule: &Rule) -> Rgb {
        rule.legend().and_then(|legend| legend.colours[0]).unwrap_or(self.background)
    }

    /// Most of a settled pile is high, so that takes the calm end of the gradient.
    fn pile(&self, share: f32) -> Rgb {
        mix(along(&self.gradient, share), self.background, 0.3 * share * share)
    }

    fn is_fiery(&self) -> bool {
        let distance = |a: Rgb, b: Rgb| (0..3).map(|i| u32::from(a[i].abs_diff(b[i]))).sum::<u32>();
        [0.0, 0.5, 1.0].iter().any(|&share| distance(self.pile(share), EMBER) < 160)
    }

    /// What stands out from the gradient.
    pub fn accent(&self) -> Rgb {
        rgb(if self.is_fiery() && !self.is_light() { 0x3cf0c0 } else { 0xff7a1f })
    }

    /// The colours of a sandpile's or an Entropy board's shades, in order.
    pub fn shades(&self, rule: &Rule) -> Vec<Rgb> {
        let highest = sandpile::threshold(rule.lattice()) as f32 - 1.0;
        let toppling =
            if self.is_fiery() { [rgb(0x14b887), rgb(0x8cf5ff)] } else { [EMBER, FLAME] };
        let colour = |shade: Shade| match shade {
            Shade::Pile(0) => self.background,
            Shade::Pile(grains) => self.pile(f32::from(grains - 1) / (highest - 1.0)),
            Shade::Toppling(height) => along(&toppling, height.sqrt()),
            Shade::Lone { alive: false, heat } => {
                mix(self.background, EMBER, 0.42 * heat * heat.sqrt())
            }
            Shade::Lone { alive: true, heat } => {
                mix(self.live(), if self.is_light() { EMBER } else { FLAME }, heat)
            }
            Shade::Group { alive, hue } => {
                mix(self.background, self.wheel(hue), if alive { 1.0 } else { 0.36 })
            }
        };
        shade::all(rule).into_iter().map(colour).collect()
    }

    /// The colour of each tone in a picture with this look.
    pub fn palette(&self, look: &Look, rule: &Rule) -> Palette {
        if self.ground(rule) != self.background {
            return Self { background: self.ground(rule), ..self.clone() }.palette(look, rule);
        }
        let shows_legend = shows_legend(look.colouring, rule);
        let shades = if shows_legend { self.state_colours(rule) } else { self.shades(rule) };
        let phases = super::tones::phases(rule);
        let mut heat = vec![self.background];
        heat.extend([0x2c1a6e, 0x9c2f7f, 0xf2682a, 0xffd24d].map(rgb));
        let mut density =
            vec![self.background, mix(self.background, along(&self.gradient, 1.0), 0.66)];
        density.extend(self.gradient.iter().rev());
        // More life is more light on a dark ground, and more ink on a light one.
        if self.is_light() {
            density = vec![self.background, along(&self.gradient, 0.6), along(&self.gradient, 1.0)];
            heat[1..].reverse();
        }
        let first_live = usize::from(FIRST_LIVE_TONE);
        array::from_fn(|tone| {
            let [r, g, b] = match (look.colouring, tone.checked_sub(first_live)) {
                _ if rule.kind().has_groups() && tone == usize::from(MARRIED) => {
                    [if self.is_light() { 0 } else { 255 }; 3]
                }
                _ if rule.kind().has_groups() && tone == usize::from(PARTED) => rgb(0xff2d55),
                _ if !shades.is_empty() => shades[tone.min(shades.len() - 1)],
                (Colouring::Heat, _) => along(&heat, tone as f32 / 255.0),
                _ if look.blocks.level > 0 => along(&density, tone as f32 / 255.0),
                (_, None) => {
                    mix(self.background, self.dying, tone as f32 / (first_live - 1) as f32)
                }
                (Colouring::Plain, Some(_)) => self.live(),
                (Colouring::Phase, Some(phase)) => self.phase(phase, phases),
                (_, Some(live)) => along(&self.gradient, live as f32 / (255 - first_live) as f32),
            };
            [r, g, b, u8::MAX]
        })
    }

    /// The colour of each state, for a cell of which nothing else is known.
    pub fn state_colours(&self, rule: &Rule) -> Vec<Rgb> {
        let others = rule.states() - 2;
        let of_state = |state: u16| match (state, rule.legend()) {
            (0, _) => self.background,
            (1, _) => self.live(),
            (_, None) => {
                mix(self.dying, self.background, 0.7 * f32::from(state - 2) / f32::from(others))
            }
            // A step of the golden ratio round the wheel keeps near states apart.
            (_, Some(_)) => self.wheel(0.618 * f32::from(state)),
        };
        let own = |state: u16| rule.legend()?.colours[usize::from(state)];
        (0..rule.states()).map(|state| own(state).unwrap_or_else(|| of_state(state))).collect()
    }

    /// A bright colour, `hue` turns round the colour wheel.
    fn wheel(&self, hue: f32) -> Rgb {
        let (middle, swing) = if self.is_light() { (120.0, 85.0) } else { (160.0, 68.0) };
        [0.0, 1.0, 2.0].map(|third: f32| (middle + swing * (TAU * (hue - third / 3.0)).cos()) as u8)
    }

    /// For PNG and GIF files, which know a cell's state and nothing of its past.
    pub fn export_options(&self, rule: &Rule, scale: Option<u32>) -> format::Options {
        let colours = match rule.kind() {
            CellKind::States(_) | CellKind::Marked(_) => self.state_colours(rule),
            CellKind::Grains | CellKind::Entropy => self.shades(rule),
        };
        format::Options { scale, colours, outside: self.outside, ..Default::default() }
    }
}
