//! A two-state rule whose cells carry marks: `LifeHistory`, `B36/S23Super`, `LifeInvestigator`.

use std::fmt;

use super::diagram::{Automaton, Diagram};
use super::marks::States;
use super::{CellKind, Family, Lattice, Legend, Marks, Neighbourhood, Rule, Transition};
use super::{map, print};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Marked {
    pub transition: Transition,
    pub marks: Marks,
}

/// A step of a two-state rule's diagram, for engines that step a word of cells at a time.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// The offset of the cell that decides.
    pub cell: [i32; 2],
    /// The values for a dead and a live cell. 0 and 1 are themselves, and n + 2 is choice n's.
    pub values: [usize; 2],
}

/// An offset's bit in a [block](Transition).
fn bit_of([dx, dy]: [i32; 2]) -> u16 {
    1 << (4 - 3 * dy - dx)
}

/// The cell itself, and then its neighbours.
fn inputs(neighbourhood: Neighbourhood) -> Vec<[i32; 2]> {
    let around = Lattice::Square.neighbours().iter().copied();
    [[0, 0]]
        .into_iter()
        .chain(around.filter(|&at| bit_of(at) & neighbourhood.mask() != 0))
        .collect()
}

/// Reads cells that are dead or alive into a block.
struct TwoStates<'a>(&'a Transition, &'a [[i32; 2]]);

impl Automaton for TwoStates<'_> {
    type Memory = u16;

    fn read(&mut self, &block: &u16, input: usize) -> Option<Vec<u16>> {
        Some(vec![block, block | bit_of(self.1[input])])
    }

    fn result(&self, &block: &u16) -> u32 {
        self.0.next(block).into()
    }
}

/// Follows the two-state rule's diagram, and notes the marks on the way.
struct WithMarks(Marks, Diagram);

impl Automaton for WithMarks {
    /// The cell's own state, the marks around it, and the two-state diagram's node.
    type Memory = (u8, States, u32);

    fn read(
        &mut self,
        &(own, around, node): &Self::Memory,
        input: usize,
    ) -> Option<Vec<Self::Memory>> {
        let Self(marks, plain) = self;
        let after = |state: u8| {
            let (own, around) = if input == 0 {
                (state, 0)
            } else {
                (own, marks.simplified(own, around | 1 << state))
            };
            let is_counted = marks.counted_by(own) >> state & 1;
            (own, around, plain.entries[(node + is_counted) as usize])
        };
        Some((0..marks.states() as u8).map(after).collect())
    }

    fn result(&self, &(own, around, lives): &Self::Memory) -> u32 {
        self.0.next(own, around, lives == 1).into()
    }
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

    /// The offsets of a cell's neighbours.
    pub fn neighbours(&self) -> Vec<[i32; 2]> {
        inputs(self.transition.neighbourhood()).split_off(1)
    }

    fn plain_diagram(&self) -> Diagram {
        let inputs = inputs(self.transition.neighbourhood());
        Diagram::of(TwoStates(&self.transition, &inputs), 0, &inputs).expect("it has 512 leaves")
    }

    pub fn diagram(&self) -> Diagram {
        let plain = self.plain_diagram();
        let (start, inputs) = ((0, 0, plain.root), plain.inputs.clone());
        Diagram::of(WithMarks(self.marks, plain), start, &inputs).expect("its memories are few")
    }

    /// The rule without its marks. The last choice gives the result.
    pub fn choices(&self) -> Vec<Choice> {
        let Diagram { inputs, entries, .. } = self.plain_diagram();
        // The root is the last node, and each node comes after those that it leads to.
        let mut depths: Vec<usize> = vec![0; entries.len() / 2];
        let mut choices: Vec<Choice> = Vec::new();
        for (node, pair) in entries.as_chunks::<2>().0.iter().enumerate().rev() {
            let depth = depths[node];
            let mut values = pair.map(|entry| entry as usize);
            if depth + 1 < inputs.len() {
                for value in &mut values {
                    depths[*value / 2] = depth + 1;
                    *value = *value / 2 + 2;
                }
            }
            choices.push(Choice { cell: inputs[depth], values });
        }
        choices.reverse();
        choices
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
            Marks::Super | Marks::Investigator => 200,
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
