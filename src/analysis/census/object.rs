//! A still life, an oscillator or a spaceship, whatever its place, phase and orientation.

use crate::analysis::plane::{PlainRule, Shape};
use crate::error::Result;
use crate::format;
use crate::rule::Lattice;
use crate::space::{Cells, Offset};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub apgcode: String,
    pub name: Option<&'static str>,
    pub period: u32,
    /// A spaceship's, such as `c/4 diagonal`.
    pub speed: Option<String>,
    /// The phase and the orientation that the apgcode spells.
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
        Ok(Self { apgcode, name: None, period, speed, shape })
    }

    /// `still life`, `oscillator` or `spaceship`.
    pub fn class(&self) -> &'static str {
        match (&self.speed, self.period) {
            (Some(_), _) => "spaceship",
            (None, 1) => "still life",
            (None, _) => "oscillator",
        }
    }

    /// Its class, with its period or its speed.
    pub fn summary(&self) -> String {
        match (&self.speed, self.period) {
            (Some(speed), period) => format!("{speed} spaceship, period {period}"),
            (None, 1) => self.class().into(),
            (None, period) => format!("oscillator, period {period}"),
        }
    }

    /// Its name, or else its apgcode.
    pub fn title(&self) -> &str {
        self.name.unwrap_or(&self.apgcode)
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
pub fn speed(Offset { dx, dy }: Offset, period: u32, lattice: Lattice) -> String {
    // The move as steps along two neighbouring axes, which meet at 90° or at 60°.
    let mut steps =
        [dx, dy, if lattice == Lattice::Hex { dx - dy } else { i64::MAX }].map(i64::unsigned_abs);
    steps.sort_unstable();
    let common = gcd(gcd(steps[0], steps[1]), period.into());
    let [short, long, time] = [steps[0], steps[1], period.into()].map(|number| number / common);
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
