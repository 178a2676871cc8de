//! A still life, an oscillator, a spaceship or an engine, whatever its place, phase and orientation.

use serde::{Deserialize, Serialize};

use crate::analysis::plane::{PlainRule, Shape};
use crate::error::Result;
use crate::format;
use crate::rule::Lattice;
use crate::space::{Cells, Offset};

/// How an engine grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Growth {
    Gun,
    /// It moves, and leaves something that does not.
    Puffer,
    /// It moves, and makes only spaceships.
    Rake,
    Other,
}

/// A haul stores all but its shape.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Object {
    pub apgcode: String,
    pub name: Option<String>,
    pub period: u32,
    /// Of what moves, such as `c/4 diagonal`.
    pub speed: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub growth: Option<Growth>,
    /// What an engine makes in a period, and how many.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub emits: Vec<(Object, u64)>,
    /// The phase and the orientation that the apgcode spells; or an engine, as it was found.
    #[serde(skip)]
    pub shape: Shape,
}

impl Object {
    /// From all of its `images`, in every phase and orientation. It has no name yet.
    pub fn new(
        rule: PlainRule,
        images: impl Iterator<Item = Shape>,
        period: u32,
        moves_by: Offset,
    ) -> Result<Self> {
        // The shortest spelling, and of those the first in ASCII order.
        let mut best: Option<(String, Shape)> = None;
        for image in images {
            let code = spell(rule, &image)?;
            if best.as_ref().is_none_or(|(best, _)| (code.len(), &code) < (best.len(), best)) {
                best = Some((code, image));
            }
        }
        let (code, shape) = best.expect("an object has a phase");
        let speed = (moves_by != Offset::ZERO).then(|| speed(moves_by, period, rule.lattice()));
        let apgcode = match (&speed, period) {
            (Some(_), _) => format!("xq{period}_{code}"),
            (None, 1) => format!("xs{}_{code}", shape.cells().len()),
            (None, _) => format!("xp{period}_{code}"),
        };
        Ok(Self { apgcode, name: None, period, speed, growth: None, emits: Vec::new(), shape })
    }

    pub fn class(&self) -> &'static str {
        match (self.growth, &self.speed, self.period) {
            (Some(Growth::Gun), ..) => "gun",
            (Some(Growth::Puffer), ..) => "puffer",
            (Some(Growth::Rake), ..) => "rake",
            (Some(Growth::Other), ..) => "growing pattern",
            (None, Some(_), _) => "spaceship",
            (None, None, 1) => "still life",
            (None, None, _) => "oscillator",
        }
    }

    /// Its class, with its period, its speed and what it makes.
    pub fn summary(&self) -> String {
        let mut text =
            self.speed.as_ref().map_or(String::new(), |speed| format!("{speed} ")) + self.class();
        if self.class() != "still life" {
            text += &format!(", period {}", self.period);
        }
        for (index, (object, count)) in self.emits.iter().enumerate() {
            text += &format!(
                "{} {count} × {}",
                if index == 0 { ", makes" } else { "," },
                object.title()
            );
        }
        text
    }

    /// Its name, or else its apgcode.
    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.apgcode)
    }

    /// Whether its texts are ones that neither a terminal nor a spreadsheet would act on.
    pub fn is_sound(&self) -> bool {
        let is_plain = |text: &String| {
            text.starts_with(|c: char| c.is_alphanumeric() || c == '(')
                && !text.contains(char::is_control)
        };
        [&self.apgcode].into_iter().chain(&self.name).chain(&self.speed).all(is_plain)
            && self.emits.iter().all(|(object, _)| object.is_sound())
    }
}

/// An apgcode without its prefix. Under Generations it has layers: the live cells, the dying
/// ones, and then the bits of how many more generations each of those will be dying for.
fn spell(rule: PlainRule, shape: &Shape) -> Result<String> {
    let layered = |state: u8| match state {
        1 => 1,
        _ => 2 + 4 * u64::from(rule.states - 1 - u16::from(state)),
    };
    let used = shape.cells().iter().fold(1, |used, cell| used | layered(cell.state));
    let mut cells = Cells::new(shape.bounds().size()?, used.ilog2() + 1)?;
    for cell in shape.cells() {
        cells.set(cell.x as u32, cell.y as u32, layered(cell.state));
    }
    let layers = (0..cells.planes()).map(|layer| format::apgcode_strips(&cells, layer));
    Ok(layers.collect::<Vec<_>>().join("_"))
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The least common multiple, or the most that 64 bits hold.
pub fn lcm(a: u64, b: u64) -> u64 {
    (a / gcd(a, b)).saturating_mul(b)
}

/// A speed in lowest terms, the same in every orientation.
pub fn speed(Offset { dx, dy }: Offset, period: impl Into<u64>, lattice: Lattice) -> String {
    let period: u64 = period.into();
    // The move as steps along two neighbouring axes, which meet at 90° or at 60°.
    let mut steps =
        [dx, dy, if lattice == Lattice::Hex { dx - dy } else { i64::MAX }].map(i64::unsigned_abs);
    steps.sort_unstable();
    let common = gcd(gcd(steps[0], steps[1]), period);
    let [short, long, time] = [steps[0], steps[1], period].map(|number| number / common);
    let cells = if long == 1 { String::new() } else { long.to_string() };
    let per = if time == 1 { String::new() } else { format!("/{time}") };
    if short == 0 {
        format!("{cells}c{per} orthogonal")
    } else if short == long {
        format!("{cells}c{per} diagonal")
    } else {
        format!("({long},{short})c{per} oblique")
    }
}
