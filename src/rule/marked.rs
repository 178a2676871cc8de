//! A two-state rule whose cells carry marks: `LifeHistory`, `B36/S23Super`, `LifeInvestigator`.

use std::fmt;

use super::marks::States;
use super::{CellKind, Family, Lattice, Legend, Marks, Moves, Rule, Transition};
use super::{map, print};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Marked {
    pub transition: Transition,
    pub marks: Marks,
}

impl Marked {
    /// For the family's own engines, which are given no other rule.
    #[track_caller]
    pub fn of(rule: &Rule) -> &Self {
        match rule {
            Rule::Marked(marked) => marked,
            other => panic!("{other} has no marks"),
        }
    }

    /// The next state of the middle cell of `block`, which is 3 × 3 cells in reading order.
    pub fn next(&self, block: [u8; 9]) -> u8 {
        let (counted, mask) =
            (self.marks.counted_by(block[4]), self.transition.neighbourhood().mask());
        let (mut alive, mut around) = (0, 0);
        for (state, bit) in block.into_iter().zip((0..9).rev()) {
            alive |= ((counted >> state & 1) as u16) << bit;
            around |= States::from(mask >> bit & 1) << state;
        }
        self.marks.next(block[4], around, self.transition.next(alive))
    }

    /// `plain` is a spelling of the rule without its marks. Golly's Super algorithm has no `W`
    /// rules, and does not mirror a hex table.
    fn spelt(&self, plain: String) -> String {
        let plain = match plain.as_str() {
            "B3/S23" => "Life".into(),
            other if other.starts_with('B') => plain,
            _ => map::encode(self.transition),
        };
        plain + self.marks.name()
    }
}

impl Family for Marked {
    fn family(&self) -> &'static str {
        self.marks.name()
    }

    fn kind(&self) -> CellKind {
        CellKind::Marked(self.marks)
    }

    fn lattice(&self) -> Lattice {
        self.transition.neighbourhood().lattice()
    }

    fn period(&self) -> u64 {
        1
    }

    fn reach(&self) -> u32 {
        1
    }

    fn is_local(&self) -> bool {
        true
    }

    fn is_symmetric(&self) -> bool {
        self.transition.is_symmetric()
    }

    fn moves(&self) -> Moves {
        Moves::Any
    }

    fn fills_empty_space(&self) -> bool {
        self.transition.next(0)
    }

    /// Marks would have no meaning against a background that flashes.
    fn against_background(&self) -> Option<Rule> {
        let [transition] = self.transition.against_background()[..] else { return None };
        Some(Rule::Marked(Self { transition, ..*self }))
    }

    fn legend(&self) -> Option<&Legend> {
        Some(self.marks.legend())
    }

    fn least_side(&self) -> u32 {
        1
    }

    fn cost(&self) -> u32 {
        match self.marks {
            Marks::History => 4,
            Marks::Super | Marks::Investigator => 16,
        }
    }

    fn for_golly(&self) -> Option<String> {
        Some(self.spelt(print::for_golly(&self.transition, 2)))
    }
}

impl fmt::Display for Marked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelt(print::canonical(&self.transition, 2)))
    }
}
