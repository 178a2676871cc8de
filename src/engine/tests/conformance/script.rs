//! Random things that happen to a board.

use super::rivals::{Rival, Rivals, board};
use crate::rule::Rule;
use crate::space::{Arena, Edges, Soup};

#[derive(Clone, Copy, Debug)]
enum Event {
    Step,
    Interrupt,
    Paint,
    /// Writes back what the last patch was before the last step, which no comparison of an
    /// engine's two copies can see.
    Undo,
    /// Goes back to the board and the generation before the last step.
    Restore,
    Soup,
    Rule,
    Edges,
    Generation,
    Prepare,
}

/// Each event, and how likely it is.
const EVENTS: [(Event, usize); 10] = [
    (Event::Step, 12),
    (Event::Interrupt, 4),
    (Event::Paint, 8),
    (Event::Undo, 3),
    (Event::Restore, 1),
    (Event::Soup, 1),
    (Event::Rule, 2),
    (Event::Edges, 2),
    (Event::Generation, 2),
    (Event::Prepare, 1),
];

pub struct Script<'a> {
    pub events: usize,
    /// What a step may be, in generations.
    pub strides: &'a [u64],
    /// What the rule may change to. They are of the board's family and kind of cell.
    pub rules: &'a [Rule],
    /// What the edges may change to.
    pub edges: &'a [Edges],
    /// For tests of sleep: only small patches are written, and between the steps only the cells
    /// and the population are compared.
    pub is_calm: bool,
}

impl Script<'_> {
    /// A failing test shows the events that led to it among its output.
    pub fn run(&self, rivals: &mut Rivals<impl Rival>) {
        let events: Vec<Event> = EVENTS.iter().flat_map(|&(event, n)| vec![event; n]).collect();
        let (mut patch, whole) = (rivals.paint(12), rivals.arena().size.region());
        let mut earlier = (rivals.reference.generation(), board(rivals.reference.as_ref()));
        // The last step shows what the events before it have done.
        for left in (0..self.events).rev() {
            let event = if left == 0 { Event::Step } else { *rivals.rng.choice(&events).unwrap() };
            println!("{event:?} at generation {}", rivals.reference.generation());
            match event {
                Event::Step => {
                    earlier = (rivals.reference.generation(), board(rivals.reference.as_ref()));
                    self.step(rivals);
                }
                Event::Interrupt => {
                    let (limit, slices) = (self.stride(rivals), rivals.rng.u32(1..6));
                    rivals.interrupt(limit, slices);
                    if rivals.rng.bool() {
                        self.compare(rivals);
                    }
                }
                Event::Paint => {
                    let most = if self.is_calm { 12 } else { [2, 12, 300][rivals.rng.usize(..3)] };
                    patch = rivals.paint(most);
                }
                Event::Undo => {
                    // A part of an old board could make a group half alive.
                    let part = if rivals.arena().rule.kind().has_groups() { whole } else { patch };
                    rivals.write(part.x, part.y, &earlier.1.crop(part).unwrap());
                }
                Event::Restore => {
                    rivals.write(0, 0, &earlier.1);
                    rivals.each(|engine| engine.set_generation(earlier.0));
                }
                Event::Soup => {
                    let density = if self.is_calm { 0.002 } else { rivals.rng.f64() };
                    let soup = Soup::new(density, rivals.rng.u64(..));
                    rivals.each(|engine| engine.fill_with_soup(soup).unwrap());
                }
                Event::Rule => {
                    let rule = rivals.rng.choice(self.rules).unwrap().clone();
                    rivals.set_arena(Arena { rule, ..rivals.arena().clone() });
                }
                Event::Edges => {
                    let edges = *rivals.rng.choice(self.edges).unwrap();
                    rivals.set_arena(Arena { edges, ..rivals.arena().clone() });
                }
                Event::Generation => {
                    let start = if rivals.rng.bool() { 0 } else { (1 << 32) - 50 };
                    let generation = start + rivals.rng.u64(..99);
                    rivals.each(|engine| engine.set_generation(generation));
                }
                Event::Prepare => rivals.each(|engine| engine.prepare(1).unwrap()),
            }
        }
        if self.is_calm {
            rivals.check_occupied();
        }
    }

    fn stride(&self, rivals: &mut Rivals<impl Rival>) -> u64 {
        *rivals.rng.choice(self.strides).unwrap()
    }

    fn step(&self, rivals: &mut Rivals<impl Rival>) {
        let generations = self.stride(rivals);
        if rivals.rng.bool() {
            rivals.step(generations);
        } else {
            rivals.step_in_slices(generations);
        }
        self.compare(rivals);
    }

    fn compare(&self, rivals: &mut Rivals<impl Rival>) {
        if self.is_calm {
            rivals.agree_on_cells();
            rivals.agree_on_population();
        } else {
            rivals.agree();
        }
    }
}
