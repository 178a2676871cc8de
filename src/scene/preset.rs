//! The names of the built-in scenes.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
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
    /// WireWorld: clocks that send electrons to diodes, of which every second faces the wrong way
    Wireworld,
    /// Langton's ant, which starts to build a highway after some 10,000 steps
    LangtonsAnt,
    /// A soup under Bosco's rule of range 5, from which bugs swim away
    Bugs,
    /// One cell that grows into the Sierpinski triangle, ever faster and without end
    Sierpinski,
    /// Ulam and Warburton's crystal, which grows from one cell ever faster and without end
    Crystal,
    /// Trees grow and lightning strikes by chance, and fires sweep the forest
    ForestFire,
    /// The Ising model of a magnet, at the temperature where order is lost
    Ising,
    /// Three kinds that each beat another, and chase each other into spirals
    RockPaperScissors,
    /// 14 colours that each eat the one before, until spirals take over
    Cyclic,
    /// Life in two colours, where a newborn cell takes after most of its parents
    TwoSpecies,
    /// Life in four colours
    FourSpecies,
    /// Life in which each cell takes its turn by chance, and grows a labyrinth
    AsyncLife,
    /// Sand that pours from spouts through a funnel, and heaps up
    FallingSand,
    /// Bacteria that spread over the food in a dish, and starve by chance
    HungryBacteria,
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
            Self::Wireworld => "WireWorld",
            Self::LangtonsAnt => "Langton's ant",
            Self::Bugs => "Bugs",
            Self::Sierpinski => "Sierpinski",
            Self::Crystal => "Crystal",
            Self::ForestFire => "Forest fire",
            Self::Ising => "Ising model",
            Self::RockPaperScissors => "Rock, paper, scissors",
            Self::Cyclic => "Cyclic automaton",
            Self::TwoSpecies => "Two species",
            Self::FourSpecies => "Four species",
            Self::AsyncLife => "Asynchronous Life",
            Self::FallingSand => "Falling sand",
            Self::HungryBacteria => "Hungry bacteria",
        }
    }

    /// What is going on, and what to try in the window.
    #[cfg(feature = "window")]
    pub fn story(self) -> [&'static str; 2] {
        match self {
            Self::Soup => [
                "Random cells follow Conway's Life, and settle into still lifes, blinkers and gliders.",
                "Zoom out with the wheel to see them all, or drag to draw.",
            ],
            Self::Bacteria => [
                "Two rules take turns in a petri dish: colonies grow, and then die back to a few spores.",
                "Drag to spray new colonies, or change how long each phase lasts under Rule.",
            ],
            Self::Wireworld => [
                "Each ring is a clock that sends electrons down its wire. Every second diode faces the wrong way, and stops them.",
                "Pick wire under Edit, and join two wires.",
            ],
            Self::LangtonsAnt => [
                "The ant turns right on a clear cell and left on a filled one, and flips it.",
                "Wait for step 10,000, when it starts to build a highway.",
            ],
            Self::Bugs => [
                "Each cell counts 120 neighbours, and round bugs swim out of the soup.",
                "Change the range under Rule, and ask for a new soup.",
            ],
            Self::Sample => [
                "A board that is small enough to check by eye.",
                "Press Space to step it, or export generations 1, 10 and 100.",
            ],
            Self::Entropy => [
                "A cell that is born too often marries its neighbours, in a white flash, and from then on the group lives and dies as one.",
                "Point at a group to see what it will do next, before they all merge.",
            ],
            Self::EntropyDivorce => [
                "Groups marry in a white flash, cool down, and divorce in a red one, so none takes over.",
                "Slow the cooling under Rule, and watch the board flood.",
            ],
            Self::EntropyBlinker => [
                "Each birth warms a cell, until the blinker's ends marry all around them.",
                "Press Space five times.",
            ],
            Self::EntropyGlider => [
                "A glider warms the cells that it passes, and marries them once it has crossed its trail often enough.",
                "Press + to hurry it on to generation 1,101.",
            ],
            Self::Sandpile => [
                "A cell with four grains gives one to each neighbour, and one tall pile spreads into a fractal.",
                "Hold the button down anywhere to pour more.",
            ],
            Self::SandpileIdentity => [
                "Grains poured on the rim topple into the one pile that, added to a recurrent pile, leaves it as it was.",
                "Once it is still, click to start an avalanche.",
            ],
            Self::Sierpinski => [
                "One cell grows into a triangle of triangles, in steps that double twice a second. HashLife makes each part only once.",
                "Let it pass 1e30 generations, and then zoom all the way in to its cells.",
            ],
            Self::Crystal => [
                "A cell is born beside exactly one other, and never dies. The steps double twice a second, without end.",
                "Zoom in on its edge, or see under Data how its population grows.",
            ],
            Self::ForestFire => [
                "Trees grow by chance, lightning strikes by chance, and a fire burns every tree that touches it.",
                "Drag growth under Rule, or press Edit source to see how few lines this takes.",
            ],
            Self::Ising => [
                "Each cell is a tiny magnet that would rather point as its neighbours do, and heat shakes them apart.",
                "Drag the temperature under Rule: below 2.269, one direction wins.",
            ],
            Self::RockPaperScissors => [
                "Paper takes over rock, scissors paper, and rock scissors, and where all three meet a spiral turns.",
                "Draw a line across a spiral, and it grows two more.",
            ],
            Self::Cyclic => [
                "Each colour eats the one before it. Droplets grow out of the noise, and spirals out of the droplets.",
                "Wait for generation 300, or tick diagonals under Rule.",
            ],
            Self::TwoSpecies => [
                "This is Conway's Life, but a newborn cell takes the colour of most of its three parents.",
                "Plot each state under Data, to see who is ahead.",
            ],
            Self::FourSpecies => [
                "A newborn cell takes the colour of most of its parents, or the fourth if all three differ.",
                "Pick a colour under Edit, and draw an invasion.",
            ],
            Self::AsyncLife => [
                "Each cell follows Life only half of the time, and the soup grows into a labyrinth.",
                "Drag the rate under Rule above 0.9, and it melts back into Life.",
            ],
            Self::FallingSand => [
                "Grains fall, and slide down heaps. None is lost until it leaves the board.",
                "Pick wall under Edit, and draw a cup to catch them.",
            ],
            Self::HungryBacteria => [
                "Colonies eat their way across the dish and starve behind their fronts, where food slowly returns.",
                "Drag feeding under Rule: with too little they die out.",
            ],
        }
    }

    /// Whether it is a fractal, which the `hash` engine takes to any size.
    pub fn grows_for_ever(self) -> bool {
        matches!(self, Self::Sierpinski | Self::Crystal)
    }

    pub fn is_soup(self) -> bool {
        matches!(
            self,
            Self::Soup
                | Self::Entropy
                | Self::EntropyDivorce
                | Self::Bugs
                | Self::ForestFire
                | Self::Ising
                | Self::RockPaperScissors
                | Self::Cyclic
                | Self::TwoSpecies
                | Self::FourSpecies
                | Self::AsyncLife
        )
    }

    pub fn is_random(self) -> bool {
        self.is_soup() || matches!(self, Self::Bacteria | Self::HungryBacteria)
    }
}
