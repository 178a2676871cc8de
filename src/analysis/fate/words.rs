//! A fate in words.

use std::fmt;

use super::{Fate, Kind};
use crate::analysis::census::speed;
use crate::space::Offset;
use crate::units::{count, counted};

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dies => "dies",
            Self::Repeats => "repeats",
            Self::Settles => "settles",
            Self::Grows => "grows",
            Self::Unknown => "unknown",
        }
    }
}

impl Fate {
    fn movement(&self) -> Option<(Offset, u64)> {
        self.displacement.filter(|&by| by != Offset::ZERO).zip(self.period)
    }

    /// Such as `c/4 diagonal`.
    pub fn speed(&self) -> Option<String> {
        self.movement().map(|(by, period)| speed(by, period, self.lattice))
    }

    /// A point of the compass, as the board is drawn.
    pub fn direction(&self) -> Option<String> {
        let (by, _) = self.movement()?;
        let [x, y] = self.lattice.to_plane([by.dx as f64, by.dy as f64]);
        let name = |along: f64, names: [&'static str; 3]| {
            names[usize::from(along >= 0.0) + usize::from(along > 0.0)]
        };
        Some([name(y, ["north", "", "south"]), name(x, ["west", "", "east"])].concat())
    }

    /// A line each, on what the sentence leaves out.
    pub fn details(&self) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        if let Some(cycle) = self.cycle.filter(|cycle| cycle.heat > 0.0) {
            let [least, most] = cycle.populations.map(count);
            let cells = if least == most { least } else { format!("{least} to {most}") };
            lines.push(format!("It has {cells} cells, and a heat of {:.1}", cycle.heat));
        }
        lines.extend(
            self.rules
                .iter()
                .map(|[least, most]| format!("It does the same from {least} to {most}")),
        );
        lines
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lifespan = counted(self.lifespan.unwrap_or(self.generations), "generation");
        let total: u64 = self.objects.iter().map(|&(_, count)| count).sum();
        let what = match (self.kind, &self.objects[..]) {
            (Kind::Dies, _) => return write!(f, "Dies out after {lifespan}"),
            (Kind::Unknown, _) => return write!(f, "Has not settled after {lifespan}"),
            (Kind::Settles, _) => format!("{} that never meet", counted(total, "object")),
            (Kind::Grows, [(engine, 1)]) => engine.class().into(),
            (Kind::Grows, _) => "growing pattern".into(),
            (Kind::Repeats, _) if total > 1 => format!("a group of {}", counted(total, "object")),
            (Kind::Repeats, _) if self.movement().is_some() => "spaceship".into(),
            (Kind::Repeats, _) if self.period == Some(1) => "still life".into(),
            (Kind::Repeats, _) => "oscillator".into(),
        };
        write!(f, "{}{}", what[..1].to_uppercase(), &what[1..])?;
        if let Some(period) = self.period.filter(|&period| period > 1 && self.kind != Kind::Settles)
        {
            write!(f, " of period {}", count(period))?;
        }
        if let Some((speed, direction)) = self.speed().zip(self.direction()) {
            write!(f, ", going {direction} at {speed}")?;
        }
        if self.lifespan > Some(0) { write!(f, ", after {lifespan}") } else { Ok(()) }
    }
}
