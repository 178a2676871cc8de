//! The circuits of History, Super and Investigator rules. `rule/marks.rs` defines the states.

use super::Budget;
use crate::rule::circuit::{Bit, Block, Circuit, Effort, Formula, Sketch};
use crate::rule::{CENTRE, Family, Marked, Marks, Neighbourhood, StateSet};

/// Under Super, the live states that leave no trail, and pass their colour on.
const NO_TRAIL: [u8; 7] = [13, 15, 17, 19, 21, 23, 25];

pub fn circuit(rule: &Marked, budget: Budget) -> Circuit {
    let sketch = Sketch::new(rule.kind().states(), 1, budget.target);
    let next = sketch.blocks().map(|block| {
        let mut cell = MarkedCell { rule, effort: budget.effort, block, next: block.state(0) };
        match rule.marks {
            Marks::History | Marks::Super => cell.follow_trails(),
            Marks::Investigator => cell.follow_devices(),
        }
        cell.next
    });
    let mirrors = rule.transition.neighbourhood() != Neighbourhood::Hex
        && Formula::of(&rule.transition, budget.target, budget.effort).mirrors;
    Circuit { mirrors, ..Circuit::new(&sketch, next) }
}

struct MarkedCell<'a> {
    rule: &'a Marked,
    effort: Effort,
    block: Block<'a>,
    /// Its state, with the changes so far.
    next: Vec<Bit<'a>>,
}

impl<'a> MarkedCell<'a> {
    /// Whether a neighbour has one of `states`. The cell itself is looked at too, so that rows can
    /// share their work: no state asks for itself.
    fn touches(&self, states: &[u8]) -> Bit<'a> {
        let mask = self.rule.transition.neighbourhood().mask() | CENTRE;
        let places = (0..9).filter(|place| mask >> (8 - place) & 1 == 1);
        let offsets: Vec<[i32; 2]> = places.map(|place| [place % 3 - 1, place / 3 - 1]).collect();
        self.block.any_in(&offsets, StateSet::of(states))
    }

    /// What the rule of two states makes of the cells that have one of `states`.
    fn lives_by(&self, states: &[u8]) -> Bit<'a> {
        let is_counted = |at: [i32; 2]| self.block.is_in(at, StateSet::of(states));
        self.block.decide(&self.rule.transition, self.effort, is_counted)
    }

    /// Where `condition` holds, each state that `to` answers for becomes its answer. No two changes
    /// may meet in one cell. Returns the cells that this one meets.
    fn change(&mut self, condition: Bit<'a>, to: impl Fn(u8) -> Option<u8>) -> Bit<'a> {
        let happens = condition & self.block.own(|state| Some(to(state).is_some()));
        for (plane, bit) in self.next.iter_mut().enumerate() {
            let flips = self.block.own(|state| Some((state ^ to(state)?) >> plane & 1 == 1));
            *bit = *bit ^ happens & flips;
        }
        happens
    }

    /// History is Super's first seven states, so the gates for the others come to nothing.
    fn follow_trails(&mut self) {
        let odd: Vec<u8> = (1..26).step_by(2).collect();
        let (lives, at_wall) = (self.lives_by(&odd), self.touches(&[6]));
        let is_wiped = self.change(at_wall, |state| matches!(state, 7 | 8 | 13..).then_some(0));
        self.change((at_wall | !lives) & !is_wiped, |state| match state {
            _ if state % 2 == 0 => None,
            5 => Some(4),
            13.. => Some(0),
            _ => Some(state + 1),
        });

        let is_born = self.change(lives & !is_wiped, |state| match state {
            _ if state % 2 == 1 || state == 6 => None,
            4 | 8 => Some(state - 1),
            _ => Some(1),
        });
        let inherits = is_born & self.block.own(|state| Some(state != 4 && state != 8));
        let colour = self.inherited_colour();
        for (bit, colour) in self.next.iter_mut().zip(colour).skip(1) {
            *bit = *bit | inherits & colour;
        }

        let is_idle = !lives & !is_wiped;
        self.change(is_idle, |state| (state == 14).then_some(0));
        let stirring = [&odd[..], &[14]].concat();
        let (stirred, by_18) = (self.touches(&stirring), self.touches(&[18]));
        let (by_20, by_22) = (self.touches(&[20]), self.touches(&[22]));
        let labels = [
            (16, stirred, 14),
            (18, by_22, 22),
            (20, by_18, 18),
            (22, by_20, 20),
            (24, stirred | by_18, 18),
        ];
        for (label, is_touched, next) in labels {
            self.change(is_idle & is_touched, |state| (state == label).then_some(next));
        }
    }

    /// The state of a newborn cell, but for its lowest bit.
    fn inherited_colour(&self) -> Vec<Bit<'a>> {
        let no = self.block.constant(false);
        let colours = NO_TRAIL.map(|colour| self.touches(&[colour]));
        let (mut any, mut several) = (no, no);
        for colour in colours {
            several = several | any & colour;
            any = any | colour;
        }
        let (plain, marked, end) = (self.touches(&[1, 5]), self.touches(&[3]), self.touches(&[7]));
        let (second, third) = (self.touches(&[9]), self.touches(&[11]));
        let no_trail = !(plain | second | third);
        let is_pure = no_trail & any & !several & !end;
        let is_mixed = no_trail & (any | end) & !marked & !is_pure;
        let has_one_trail = (second ^ third) & !(plain | marked | any);

        let pure = NO_TRAIL.into_iter().zip(colours.map(|colour| colour & is_pure));
        let others = [(13, is_mixed), (9, has_one_trail & second), (11, has_one_trail & third)];
        let mut planes = vec![no; self.next.len()];
        for (state, is_inherited) in pure.chain(others) {
            for (_, bit) in planes.iter_mut().enumerate().filter(|(at, _)| state >> at & 1 == 1) {
                *bit = *bit | is_inherited;
            }
        }
        planes
    }

    fn follow_devices(&mut self) {
        const ON: [u8; 9] = [1, 2, 4, 6, 8, 10, 12, 15, 16];
        let is_born = self.lives_by(&[&ON[..], &[17, 19]].concat());
        let is_born = is_born & (self.touches(&[1]) | !self.touches(&[15, 16]));
        self.change(is_born | self.touches(&[8, 9, 12, 13, 14]), |state| (state == 0).then_some(1));
        let survives = self.lives_by(&[&ON[..], &[18, 20]].concat());
        let dies = !survives | self.touches(&[2, 3, 6, 7, 14, 16]);
        self.change(dies, |state| (state == 1).then_some(0));
        self.change(self.block.constant(true), |state| match state {
            6 | 10 | 12 | 19 => Some(state + 1),
            7 | 11 | 13 | 20 => Some(state - 1),
            _ => None,
        });
    }
}
