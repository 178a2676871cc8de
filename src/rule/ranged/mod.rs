//! Larger than Life and HROT: rules that count the live cells of a wide neighbourhood.

mod counts;
pub mod shape;
pub mod sums;

use std::fmt;

pub use counts::{Conditions, Counts};
use shape::{Cells, Form, Shape};

use super::{CellKind, Family, Lattice, Legend, Moves, Rule};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ranged {
    pub shape: Shape,
    /// Above 2, a cell that does not survive fades as under a Generations rule.
    pub states: u16,
    /// One, except [against a background](Family::against_background) that flashes. Then the
    /// first makes the odd generations, and the second the even ones.
    turns: Vec<Conditions>,
}

impl Ranged {
    pub fn new(shape: Shape, states: u16, conditions: Conditions) -> Self {
        Self { shape, states, turns: vec![conditions] }
    }

    /// For the family's own engines, which are given no other rule.
    #[track_caller]
    pub fn of(rule: &Rule) -> &Self {
        match rule {
            Rule::Ranged(ranged) => ranged,
            other => panic!("{other} is not Larger than Life"),
        }
    }

    /// The conditions that make generation `generation + 1`.
    pub fn conditions_at(&self, generation: u64) -> &Conditions {
        &self.turns[(generation % self.period()) as usize]
    }

    /// What a neighbour's weight is multiplied by, if it is in `state`.
    pub fn factor(&self, state: u8) -> u8 {
        self.shape.factors().map_or((state == 1).into(), |factors| factors[usize::from(state)])
    }

    fn total_weight(&self) -> i32 {
        self.shape.weights().map(|(_, weight)| weight).sum()
    }
}

impl Family for Ranged {
    fn family(&self) -> &'static str {
        "Larger than Life"
    }

    fn kind(&self) -> CellKind {
        CellKind::States(self.states)
    }

    fn lattice(&self) -> Lattice {
        self.shape.lattice()
    }

    fn period(&self) -> u64 {
        self.turns.len() as u64
    }

    fn reach(&self) -> u32 {
        self.shape.reach()
    }

    fn is_local(&self) -> bool {
        true
    }

    fn is_symmetric(&self) -> bool {
        match self.shape.cells {
            Cells::Form(_) => self.lattice() == Lattice::Square,
            Cells::Custom(..) | Cells::Weighted(..) => false,
        }
    }

    fn moves(&self) -> Moves {
        if self.shape.alternates() { Moves::EvenInAll } else { Moves::Any }
    }

    fn fills_empty_space(&self) -> bool {
        let count = match self.factor(0) {
            0 => 0,
            factor => i32::from(factor) * self.total_weight(),
        };
        self.turns.iter().any(|turn| turn.birth.contains(count))
    }

    fn against_background(&self) -> Option<Rule> {
        if self.states > 2 || self.shape.factors().is_some() {
            return None;
        }
        let Conditions { birth, survival } = self.conditions_at(0);
        let (total, limits) = (self.total_weight(), self.shape.limits());
        let inverted = |turn: &Conditions| Conditions {
            birth: turn.birth.others(limits),
            survival: turn.survival.others(limits),
        };
        let from_full =
            Conditions { birth: survival.mirrored(total), survival: birth.mirrored(total) };
        let turns = if survival.contains(total) {
            vec![inverted(&from_full)]
        } else {
            vec![inverted(self.conditions_at(0)), from_full]
        };
        Some(Rule::Ranged(Self { turns, ..self.clone() }))
    }

    fn legend(&self) -> Option<&Legend> {
        None
    }

    fn least_side(&self) -> u32 {
        1
    }

    fn cost(&self) -> u32 {
        let range = self.shape.range;
        match self.shape.cells {
            Cells::Form(Form::Moore) => 20,
            Cells::Form(_) => 20 + 4 * range,
            Cells::Custom(..) | Cells::Weighted(..) => 20 + 4 * range * range,
        }
    }

    /// Golly before 4.0 reads only MCell's notation, so that is used where it can be.
    fn for_golly(&self) -> Option<String> {
        let Conditions { birth, survival } = self.conditions_at(0);
        let ([[b1, b2]], [[s1, s2]]) = (birth.intervals(), survival.intervals()) else {
            return Some(self.to_string());
        };
        let (shape, states) = (&self.shape, if self.states == 2 { 0 } else { self.states });
        Some(format!("R{},C{states},M0,S{s1}..{s2},B{b1}..{b2},N{shape}", shape.range))
    }
}

impl fmt::Display for Ranged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Conditions { birth, survival }) in self.turns.iter().enumerate() {
            let bar = if index == 0 { "" } else { "|" };
            write!(f, "{bar}R{},C{},S{survival},B{birth}", self.shape.range, self.states)?;
            if self.shape.cells != Cells::Form(Form::Moore) {
                write!(f, ",N{}", self.shape)?;
            }
        }
        Ok(())
    }
}
