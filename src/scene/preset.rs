//! The names of the built-in scenes.

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// A 4096 × 4096 soup under Life
    Soup,
    /// Colonies on hexagons that grow, die back and regrow in a round dish
    Bacteria,
    /// The 10 × 10 sample board
    Sample,
    /// Entropy of Life: a soup floods around still islands
    Entropy,
    /// Entropy of Life in which groups part again, so the board stays lively
    EntropyDivorce,
    /// A blinker that marries into a group of 9 at generation 5
    EntropyBlinker,
    /// A glider that crosses its own trail until it marries, at generation 1101
    EntropyGlider,
    /// One tall pile that topples into a fractal
    Sandpile,
    /// Grains on the rim that topple into the identity element of the board's sandpile group
    SandpileIdentity,
}

impl Preset {
    pub const SOUP_DENSITY: f64 = 0.35;

    pub fn title(self) -> &'static str {
        match self {
            Self::Soup => "Soup",
            Self::Bacteria => "Bacteria",
            Self::Sample => "Sample",
            Self::Entropy => "Entropy flood",
            Self::EntropyDivorce => "Entropy with divorce",
            Self::EntropyBlinker => "Entropy blinker",
            Self::EntropyGlider => "Entropy glider",
            Self::Sandpile => "Sandpile",
            Self::SandpileIdentity => "Sandpile identity",
        }
    }

    pub fn is_soup(self) -> bool {
        matches!(self, Self::Soup | Self::Entropy | Self::EntropyDivorce)
    }

    pub fn is_random(self) -> bool {
        self.is_soup() || self == Self::Bacteria
    }
}
