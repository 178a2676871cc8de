//! Well-known rules by name.

use super::Rule;

pub struct NamedRule {
    pub name: &'static str,
    pub spelling: &'static str,
    /// A soup of this density shows the rule well.
    pub density: f64,
    pub description: &'static str,
}

impl NamedRule {
    pub fn rule(&self) -> Rule {
        self.spelling.parse().expect("a test parses the catalogue")
    }
}

const fn named(
    name: &'static str,
    spelling: &'static str,
    density: f64,
    description: &'static str,
) -> NamedRule {
    NamedRule { name, spelling, density, description }
}

#[rustfmt::skip]
pub const RULES: &[NamedRule] = &[
    named("Life", "B3/S23", 0.35, "Conway's original: chaos that settles into still lifes, oscillators and gliders."),
    named("HighLife", "B36/S23", 0.35, "Much like Life, with a small pattern that copies itself."),
    named("Day & Night", "B3678/S34678", 0.5, "Live and dead regions behave alike, and boil at their borders."),
    named("Seeds", "B2/S", 0.008, "Every cell dies at once, yet nearly everything explodes."),
    named("Life without Death", "B3/S012345678", 0.01, "Ink blots that shoot out ladders and never fade."),
    named("2x2", "B36/S125", 0.35, "Settles into many small oscillators; blocks of 2 × 2 stay blocks."),
    named("34 Life", "B34/S34", 0.1, "Small oscillators, among patches of chaos that spread."),
    named("Morley", "B368/S245", 0.35, "A long simmer that leaves slow spaceships and puffers."),
    named("DryLife", "B37/S23", 0.2, "Life's objects in a soup that keeps on burning."),
    named("Pedestrian Life", "B38/S23", 0.35, "Close to Life, with natural guns and puffers."),
    named("Diamoeba", "B35678/S5678", 0.48, "Solid diamonds with restless edges."),
    named("Amoeba", "B357/S1358", 0.2, "Chaotic blobs, finely balanced between growing and shrinking."),
    named("Anneal", "B4678/S35678", 0.5, "A twisted majority vote: domains merge and their borders smooth."),
    named("Vote", "B5678/S45678", 0.5, "Each cell follows the majority, and the board freezes into patches."),
    named("Coral", "B3/S45678", 0.3, "Slow growth with the texture of coral."),
    named("Maze", "B3/S12345", 0.02, "Spots grow into a labyrinth."),
    named("Mazectric", "B3/S1234", 0.03, "A labyrinth with longer, straighter corridors."),
    named("Coagulations", "B378/S235678", 0.06, "Spreads for ever, and clots behind its front."),
    named("Walled Cities", "B45678/S2345", 0.22, "Busy towns inside fixed walls."),
    named("Replicator", "B1357/S1357", 0.0002, "Every pattern is replaced by copies of itself."),
    named("Gnarl", "B1/S1", 0.0001, "Single cells burst into knotted squares."),
    named("tlife", "B3/S2-i34q", 0.35, "An isotropic cousin of Life, where the T-tetromino flies."),
    named("Just Friends", "B2-a/S12", 0.15, "Isotropic: two parents give birth unless they touch."),
    named("Brian's Brain", "B2/S/C3", 0.2, "Cells fire, rest and fire again; spaceships everywhere."),
    named("Star Wars", "B2/S345/C4", 0.3, "Fleets of spaceships stream between fixed fortresses."),
    named("Frogs", "B34/S12/C3", 0.2, "Small hopping shapes in a restless pond."),
    named("Bloomerang", "B34678/S234/C24", 0.3, "Soft, curling blooms with long tails."),
    named("Fireworks", "B13/S2/C21", 0.0005, "Bursts that cross and set each other off."),
    named("Lava", "B45678/S12345/C8", 0.17, "A crust with glowing, shifting cracks."),
    named("Hexagonal Life", "B2/S34H", 0.3, "On hexagons: burns down to many small oscillators."),
    named("Hex Gliders", "B2o/S2m34H", 0.4, "Paul Callahan's isotropic hex rule, with a small spaceship."),
    named("Hex Snowflakes", "B1/S123456H", 0.0001, "Each lone cell grows a six-armed crystal."),
    named("Hex Ripples", "B234/S1235/C8H", 0.005, "Six-sided waves spread from a few sparks, with fire behind them."),
    named("Parity", "B13/S13V", 0.0002, "Four neighbours, added modulo 2: nested diamonds."),
    named("Bosco's Rule", "R5,C2,S33-57,B34-45", 0.5, "Kellie Evans's rule of range 5: round bugs swim out of the soup."),
    named("Bugsmovie", "R10,C2,S122-211,B123-170", 0.5, "David Griffeath's bugs, at twice the range."),
    named("Waffle", "R7,C2,S99-199,B75-170", 0.3, "Kellie Evans's rule in which a spot grows into a lattice."),
    named("Majorly", "R7,C2,S112-224,B113-224", 0.5, "A wide majority vote: the borders of domains become smooth curves."),
];

/// The catalogue's entry for `rule`, if it has one.
pub fn entry_for(rule: &Rule) -> Option<&'static NamedRule> {
    let spelling = rule.to_string();
    RULES.iter().find(|named| named.spelling == spelling)
}
