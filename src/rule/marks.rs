//! The three sets of marks that a two-state rule can carry, and what becomes of each mark.
//!
//! The states' numbers and behaviour are those of Golly's Super algorithm.

use std::sync::LazyLock;

use super::legend::Legend;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marks {
    History,
    Super,
    Investigator,
}

/// A set of states: bit n stands for state n.
pub type States = u32;

const fn set_of(states: &[u8]) -> States {
    let (mut set, mut index) = (0, 0);
    while index < states.len() {
        set |= 1 << states[index];
        index += 1;
    }
    set
}

const ODD: States = 0xaaaa_aaaa;
const WALL: u8 = 6;

// Under Super, the live states whose colour a newborn cell can inherit.
const OTHER_TRAILS: States = set_of(&[9, 11]);
const NO_TRAIL: States = set_of(&[13, 15, 17, 19, 21, 23, 25]);

// Under Investigator, the states that act on their neighbours.
const KILLERS: States = set_of(&[2, 3, 6, 7, 14, 16]);
const EGGS: States = set_of(&[8, 9, 12, 13, 14]);
const CATALYSTS: States = set_of(&[15, 16]);
const ALWAYS_COUNTED: States = set_of(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);

/// Each state's name and colour. The theme colours states 0 and 1.
#[rustfmt::skip]
const SUPER: [(&str, u32); 26] = [
    ("dead", 0), ("alive", 0), ("was alive", 0x3557b0), ("marked, alive", 0xff9ec4),
    ("marked, dead", 0xc8323c), ("alive from the start", 0xf2c230), ("wall", 0x7a7f8a),
    ("trail's end, alive", 0xff4fa3), ("trail's end, dead", 0x7d3ca8),
    ("alive, second trail", 0x58c4ff), ("second trail", 0x4a6c8f),
    ("alive, third trail", 0x2fe0c0), ("third trail", 0x1f7a70),
    ("no trail 1", 0xb8b0ff), ("label that vanishes", 0xf0664a), ("no trail 2", 0xff9a80),
    ("label until touched", 0xb87474), ("no trail 3", 0xff8c1a), ("cycling label 1", 0xc9b07a),
    ("no trail 4", 0x19d3e6), ("cycling label 2", 0x9fa6b0), ("no trail 5", 0xa8d936),
    ("cycling label 3", 0xd9a0b4), ("no trail 6", 0x3ddc5a), ("hidden label", 0x30323c),
    ("no trail 7", 0xe8327d),
];

#[rustfmt::skip]
const INVESTIGATOR: [(&str, u32); 21] = [
    ("dead", 0), ("alive", 0), ("killer, on", 0x19d3e6), ("killer, off", 0xc8323c),
    ("always on", 0xb8b0ff), ("always off", 0x5a5e68), ("blinking killer, on", 0xe84fe0),
    ("blinking killer, off", 0x6a2c80), ("egg, on", 0xf2d530), ("egg, off", 0xa8861c),
    ("blinking, on", 0x3dbc5a), ("blinking, off", 0x1f6a34), ("blinking egg, on", 0xff8c1a),
    ("blinking egg, off", 0x9c5014), ("inverter", 0x3f6cf0), ("catalyst", 0xaab0ba),
    ("killing catalyst", 0x7a7f8a), ("on for births", 0xff9ec4), ("on for survival", 0x9c2f7f),
    ("blinking, on for births", 0x6fb5b5), ("blinking, on for survival", 0x1f7a70),
];

fn legend(states: &[(&str, u32)]) -> Legend {
    let colour = |hex: u32| (hex != 0).then_some([hex >> 16, hex >> 8, hex].map(|part| part as u8));
    Legend {
        names: states.iter().map(|&(name, _)| Some(name.into())).collect(),
        colours: states.iter().map(|&(_, hex)| colour(hex)).collect(),
        icons: Vec::new(),
    }
}

impl Marks {
    pub const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    /// What a rule's string ends in.
    pub fn name(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    pub const fn states(self) -> u16 {
        match self {
            Self::History => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }

    pub fn legend(self) -> &'static Legend {
        static LEGENDS: LazyLock<[Legend; 3]> =
            LazyLock::new(|| [legend(&SUPER[..7]), legend(&SUPER), legend(&INVESTIGATOR)]);
        &LEGENDS[self as usize]
    }

    /// Whether a cell is one of those that are left when the marks are stripped.
    pub fn is_alive(self, state: u8) -> bool {
        match self {
            Self::History | Self::Super => state % 2 == 1,
            Self::Investigator => state == 1,
        }
    }

    /// The nearest state under `other` marks.
    pub fn as_under(self, other: Self, state: u8) -> u8 {
        match (self, other, state) {
            _ if self == other => state,
            (Self::Investigator, ..) | (_, Self::Investigator, _) => self.is_alive(state).into(),
            (.., 0..=WALL) => state,
            (.., 7 | 8) => state - 4,
            (.., 10 | 12) => 2,
            _ => state % 2,
        }
    }

    /// The states that a cell in `state` takes for alive.
    pub fn counted_by(self, state: u8) -> States {
        match self {
            Self::History | Self::Super => ODD,
            Self::Investigator if state == 0 => ALWAYS_COUNTED | set_of(&[17, 19]),
            Self::Investigator => ALWAYS_COUNTED | set_of(&[18, 20]),
        }
    }

    /// The next state of a cell that has the states `around` it. `lives` is what the two-state
    /// rule makes of the cells that it [counts](Self::counted_by).
    pub fn next(self, state: u8, around: States, lives: bool) -> u8 {
        match self {
            Self::History | Self::Super => with_trails(state, around, lives),
            Self::Investigator => with_devices(state, around, lives),
        }
    }
}

/// History is Super's first seven states.
fn with_trails(state: u8, around: States, lives: bool) -> u8 {
    let touches = |states: States| around & states != 0;
    let is_at_wall = touches(1 << WALL);
    if is_at_wall && (state == 7 || state == 8 || state >= 13) {
        return 0;
    }
    if state % 2 == 1 {
        return match state {
            _ if lives && !is_at_wall => state,
            5 => 4,
            13.. => 0,
            _ => state + 1,
        };
    }
    match state {
        WALL => WALL,
        4 | 8 if lives => state - 1,
        _ if lives => inherited(around & ODD),
        14 => 0,
        16 if touches(ODD | 1 << 14) => 14,
        18 if touches(1 << 22) => 22,
        20 if touches(1 << 18) => 18,
        22 if touches(1 << 20) => 20,
        24 if touches(ODD | set_of(&[14, 18])) => 18,
        _ => state,
    }
}

/// The state of a newborn cell, from the states of its `parents`.
fn inherited(parents: States) -> u8 {
    // A marked cell does not dilute a colour that leaves no trail, nor a trail's end one that does.
    for (colours, neutral) in [(NO_TRAIL, 1 << 3), (OTHER_TRAILS, 1 << 7)] {
        let telling: States = parents & !neutral;
        if telling.is_power_of_two() && telling & colours != 0 {
            return telling.ilog2() as u8;
        }
    }
    if parents != 0 && parents & !(NO_TRAIL | 1 << 7) == 0 { 13 } else { 1 }
}

fn with_devices(state: u8, around: States, lives: bool) -> u8 {
    let touches = |states: States| around & states != 0;
    match state {
        0 => (touches(EGGS) || lives && (touches(1 << 1) || !touches(CATALYSTS))).into(),
        1 => (lives && !touches(KILLERS)).into(),
        6 | 10 | 12 | 19 => state + 1,
        7 | 11 | 13 | 20 => state - 1,
        _ => state,
    }
}
