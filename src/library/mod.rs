//! Classic patterns, built into the program.

#[cfg(test)]
mod tests;

use crate::error::Result;
use crate::format;
use crate::space::{Board, Notes};

/// A pattern of the library, and what is known about it.
pub struct Entry {
    pub name: &'static str,
    /// "Still life", "Gun" and so on.
    pub kind: &'static str,
    pub discoverer: Option<&'static str>,
    pub description: &'static str,
    rle: &'static str,
}

impl Entry {
    /// The pattern on the endless plane, under its own rule.
    pub fn board(&self) -> Result<Board> {
        let mut board = format::read(self.rle.as_bytes(), self.name, None)?.board;
        board.header.notes = Notes {
            name: Some(self.name.into()),
            author: self.discoverer.map(Into::into),
            comments: vec![self.description.into()],
        };
        Ok(board)
    }
}

/// Every pattern, with those of one kind together.
pub fn patterns() -> &'static [Entry] {
    PATTERNS
}

/// The pattern called `name`. Case, spaces and punctuation do not matter.
pub fn find(name: &str) -> Option<&'static Entry> {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
    }
    PATTERNS.iter().find(|pattern| letters(pattern.name).eq(letters(name)))
}

macro_rules! pattern {
    ($file:literal, $name:literal, $kind:literal, $discoverer:expr, $description:literal) => {
        Entry {
            name: $name,
            kind: $kind,
            discoverer: $discoverer,
            description: $description,
            rle: include_str!(concat!("../../assets/patterns/", $file, ".rle")),
        }
    };
}

#[rustfmt::skip]
const PATTERNS: &[Entry] = &[
    pattern!("block", "Block", "Still life", None,
        "Four cells in a square: what soups leave most of."),
    pattern!("beehive", "Beehive", "Still life", None,
        "A ring of six cells, often found in fours."),
    pattern!("loaf", "Loaf", "Still life", None,
        "Seven cells with one diagonal mirror line."),
    pattern!("boat", "Boat", "Still life", None,
        "Five cells; no other still life has that many."),
    pattern!("tub", "Tub", "Still life", None,
        "Four cells round an empty middle."),
    pattern!("eater", "Eater", "Still life", None,
        "A hook that swallows a glider and mends itself."),
    pattern!("star-wars-cross", "Star Wars cross", "Still life", None,
        "Five cells that hold each other up, as the rule's fortresses do."),
    pattern!("blinker", "Blinker", "Oscillator", Some("John Conway"),
        "A line of three that turns a quarter each generation. Period 2."),
    pattern!("toad", "Toad", "Oscillator", Some("Simon Norton"),
        "Two rows of three that puff out and back. Period 2."),
    pattern!("beacon", "Beacon", "Oscillator", Some("John Conway"),
        "Two blocks whose inner corners flash. Period 2."),
    pattern!("pulsar", "Pulsar", "Oscillator", Some("John Conway"),
        "Large and symmetric, yet common in soups. Period 3."),
    pattern!("octagon-2", "Octagon 2", "Oscillator", Some("Sol Goodman and Arthur Taber"),
        "A ring that breathes in and out. Period 5."),
    pattern!("figure-eight", "Figure eight", "Oscillator", Some("Simon Norton"),
        "Two squares of nine, corner to corner. Period 8."),
    pattern!("koks-galaxy", "Kok's galaxy", "Oscillator", Some("Jan Kok"),
        "Four bars that swirl like spiral arms. Period 8."),
    pattern!("tumbler", "Tumbler", "Oscillator", Some("George Collins"),
        "Turns upside down and back again. Period 14."),
    pattern!("pentadecathlon", "Pentadecathlon", "Oscillator", Some("John Conway"),
        "What a row of ten cells turns into. Period 15."),
    pattern!("queen-bee-shuttle", "Queen bee shuttle", "Oscillator", Some("Bill Gosper"),
        "Goes to and fro between two blocks, which clear away its beehives. Period 30."),
    pattern!("twin-bees-shuttle", "Twin bees shuttle", "Oscillator", Some("Bill Gosper"),
        "A mirrored pair that goes to and fro between blocks. Period 46."),
    pattern!("hex-flip-flop", "Hex flip-flop", "Oscillator", None,
        "In Hexagonal Life, two cells that swap with the pair across them. Period 2."),
    pattern!("hex-period-48", "Hex period 48", "Oscillator", None,
        "In Hexagonal Life, six cells that take 48 generations to come round."),
    pattern!("brians-brain-oscillator", "Brian's Brain oscillator", "Oscillator", None,
        "One of the few things that stay put in Brian's Brain. Period 3."),
    pattern!("glider", "Glider", "Spaceship", Some("Richard Guy"),
        "Five cells that move a cell diagonally every 4 generations."),
    pattern!("lightweight-spaceship", "Lightweight spaceship", "Spaceship", Some("John Conway"),
        "Moves 2 cells along a row every 4 generations."),
    pattern!("middleweight-spaceship", "Middleweight spaceship", "Spaceship", Some("John Conway"),
        "A cell longer than the lightweight, and as fast."),
    pattern!("heavyweight-spaceship", "Heavyweight spaceship", "Spaceship", Some("John Conway"),
        "The longest of its family that flies without an escort."),
    pattern!("loafer", "Loafer", "Spaceship", Some("Josh Ball"),
        "Nudges a loaf along, a cell every 7 generations."),
    pattern!("copperhead", "Copperhead", "Spaceship", Some("zdr"),
        "Small and slow: a cell every 10 generations."),
    pattern!("weekender", "Weekender", "Spaceship", Some("David Eppstein"),
        "Moves 2 cells every 7 generations."),
    pattern!("schick-engine", "Schick engine", "Spaceship", Some("Paul Schick"),
        "Two lightweight spaceships tow a flickering tail, 6 cells every 12 generations."),
    pattern!("hex-glider", "Hex glider", "Spaceship", None,
        "In Hex Gliders, moves 2 cells every 4 generations."),
    pattern!("hex-crawler", "Hex crawler", "Spaceship", None,
        "In B245/S3H, moves 2 cells every 10 generations."),
    pattern!("brians-brain-spaceship", "Brian's Brain spaceship", "Spaceship", None,
        "Two firing cells and two resting ones, moving a cell every generation."),
    pattern!("star-wars-photon", "Star Wars photon", "Spaceship", None,
        "A pair of cells and their fading wake, moving a cell every generation."),
    pattern!("gosper-glider-gun", "Gosper glider gun", "Gun", Some("Bill Gosper"),
        "Fires a glider every 30 generations, which showed that Life can grow for ever."),
    pattern!("simkin-glider-gun", "Simkin glider gun", "Gun", Some("Michael Simkin"),
        "Fires a glider every 120 generations."),
    pattern!("puffer-train", "Puffer train", "Puffer", Some("Bill Gosper"),
        "Two lightweight spaceships escort an engine that leaves a wide, smoking trail."),
    pattern!("blinker-puffer", "Blinker puffer", "Puffer", Some("Robert Wainwright"),
        "Lays a blinker every 8 generations."),
    pattern!("space-rake", "Space rake", "Puffer", None,
        "Flies along a row and sends out a glider every 20 generations."),
    pattern!("eater-2", "Eater 2", "Eater", Some("David Buckingham"),
        "Swallows a glider on any of four lanes side by side, and mends itself."),
    pattern!("eater-3", "Eater 3", "Eater", Some("David Buckingham"),
        "A loaf in a frame, which swallows a glider on either of two lanes."),
    pattern!("eater-5", "Eater 5", "Eater", None,
        "A tub with a tail, and a block: swallows gliders from two directions."),
    pattern!("snark", "Snark", "Reflector", Some("Mike Playle"),
        "Stands still until a glider comes, and turns it through a right angle."),
    pattern!("buckaroo", "Buckaroo", "Reflector", Some("David Buckingham"),
        "A queen bee shuttle that turns a glider through a right angle. Period 30."),
    pattern!("bumper", "Bumper", "Reflector", Some("Tanner Jacobi"),
        "A loaf, an eater and an oscillator turn a glider through a right angle. Period 8."),
    pattern!("bouncer", "Bouncer", "Reflector", Some("Noam Elkies"),
        "Turns a glider through a right angle, with a boat and a figure eight. Period 8."),
    pattern!("r64", "R64", "Conduit", Some("David Buckingham"),
        "Turns a Herschel right in 64 generations. A spare glider flies off."),
    pattern!("fx77", "Fx77", "Conduit", Some("David Buckingham"),
        "Moves a Herschel forward and mirrors it in 77 generations. A spare glider flies off."),
    pattern!("l112", "L112", "Conduit", Some("David Buckingham"),
        "Turns a Herschel left in 112 generations. A spare glider flies off."),
    pattern!("f117", "F117", "Conduit", Some("David Buckingham"),
        "Moves a Herschel 40 cells forward in 117 generations. A spare glider flies off."),
    pattern!("syringe", "Syringe", "Conduit", Some("Tanner Jacobi"),
        "Takes in a glider and makes a Herschel of it."),
    pattern!("nw31", "NW31", "Conduit", None,
        "Takes in a Herschel and makes three gliders of it, one going northwest."),
    pattern!("r-pentomino", "R-pentomino", "Methuselah", Some("John Conway"),
        "Five cells that take 1,103 generations to settle, as 116."),
    pattern!("b-heptomino", "B-heptomino", "Methuselah", None,
        "A common burst that settles at generation 148, as 28 cells."),
    pattern!("herschel", "Herschel", "Methuselah", None,
        "The signal that conduits carry. Left alone, it settles at generation 128, as 24 cells."),
    pattern!("pi-heptomino", "Pi-heptomino", "Methuselah", None,
        "A symmetric burst that settles at generation 173, as 55 cells."),
    pattern!("thunderbird", "Thunderbird", "Methuselah", None,
        "Spreads its wings until generation 243, and leaves 46 cells."),
    pattern!("diehard", "Diehard", "Methuselah", None,
        "Seven cells that leave nothing at all after 130 generations."),
    pattern!("acorn", "Acorn", "Methuselah", Some("Charles Corderman"),
        "Seven cells that grow for 5,206 generations, into 633."),
    pattern!("highlife-replicator", "HighLife replicator", "Replicator", Some("Nathan Thompson"),
        "In HighLife, becomes two copies of itself in 12 generations."),
];
