//! The tools, and their options.

use crate::app::action::Action;
use crate::rule::{Lattice, Rule, StateSet};
use crate::universe::edit::Blend;
use crate::universe::edit::symmetry::Symmetry;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Erase,
    Line,
    Rectangle,
    Ellipse,
    Fill,
    Spray,
    Pick,
    Select,
    Pan,
}

impl Tool {
    /// The first four have a button each.
    pub const ALL: [Self; 10] = [
        Self::Pan,
        Self::Draw,
        Self::Erase,
        Self::Select,
        Self::Line,
        Self::Rectangle,
        Self::Ellipse,
        Self::Fill,
        Self::Spray,
        Self::Pick,
    ];

    pub fn action(self) -> Action {
        match self {
            Self::Draw => Action::Draw,
            Self::Erase => Action::Erase,
            Self::Line => Action::Line,
            Self::Rectangle => Action::Rectangle,
            Self::Ellipse => Action::Ellipse,
            Self::Fill => Action::Fill,
            Self::Spray => Action::Spray,
            Self::Pick => Action::Pick,
            Self::Select => Action::Select,
            Self::Pan => Action::Pan,
        }
    }

    pub fn of(action: Action) -> Option<Self> {
        Self::ALL.into_iter().find(|tool| tool.action() == action)
    }

    pub fn has_brush(self) -> bool {
        !matches!(self, Self::Pick | Self::Select | Self::Pan)
    }

    /// Whether it needs two places.
    pub fn is_dragged_out(self) -> bool {
        matches!(self, Self::Select | Self::Line | Self::Rectangle | Self::Ellipse)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ToolOptions {
    diameter: u32,
    spray_diameter: u32,
    /// The state to draw with, where the rule has so many.
    pub state: u8,
    /// What a click pours on each cell of a sandpile.
    pub grains: u32,
    /// The share of cells that the spray and random fills bring to life.
    pub density: f64,
    /// The states that soups and fills are made of.
    pub mix: StateSet,
    pub symmetry: Symmetry,
    /// How a pattern in hand meets the board.
    pub paste: Blend,
}

impl Default for ToolOptions {
    fn default() -> Self {
        Self {
            diameter: 1,
            spray_diameter: 9,
            state: 1,
            grains: 100,
            density: 0.35,
            mix: StateSet::NONE,
            symmetry: Symmetry::C1,
            paste: Blend::Over,
        }
    }
}

impl ToolOptions {
    pub fn diameter(mut self, tool: Tool) -> u32 {
        *self.diameter_mut(tool)
    }

    pub fn diameter_mut(&mut self, tool: Tool) -> &mut u32 {
        if tool == Tool::Spray { &mut self.spray_diameter } else { &mut self.diameter }
    }

    /// Those states of the mix that `rule` has.
    pub fn mix_under(self, rule: &Rule) -> StateSet {
        let is_mixed = rule.has_several_states();
        StateSet::from_fn(rule.states(), |state| is_mixed && self.mix.contains(state))
    }

    /// The chosen symmetry, or none if the lattice lacks it.
    pub fn symmetry_on(self, lattice: Lattice) -> Symmetry {
        if Symmetry::on(lattice).contains(&self.symmetry) { self.symmetry } else { Symmetry::C1 }
    }
}
