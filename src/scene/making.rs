//! Makes the board that a request asks for.

use super::files::{from_loaded, read_file_with};
use super::request::{Origin, Request};
use super::{built_in, framing};
use crate::error::{Error, Result, printable, shown};
use crate::format::{self, Reading};
use crate::rule::Rule;
use crate::space::{B0Reading, Board, Cells, Edges, Pattern, Point, Topology, World};

impl Request {
    /// The board, and warnings about it.
    pub fn board(&self) -> Result<(Board, Vec<String>)> {
        let reading = Reading {
            rule: self.rule.as_ref(),
            alive: self.alive.as_ref(),
            is_reframed: self.size.is_some() || self.edges.is_some() || self.bounds.is_some(),
            path: None,
        };
        let (mut board, mut warnings) = match &self.origin {
            Origin::Empty => (
                Board::empty(World::plane(self.rule.clone().unwrap_or_else(Rule::life))),
                Vec::new(),
            ),
            Origin::Preset(preset) => (built_in::board(*preset, self)?, Vec::new()),
            Origin::Series(series, number) => {
                (series.board(*number, self.rule.clone().unwrap_or_else(Rule::life))?, Vec::new())
            }
            Origin::Pattern(name) => (self.library_pattern(name)?, Vec::new()),
            Origin::Array(cells) => (self.array(cells)?, Vec::new()),
            Origin::Board(board) => {
                (self.under_own_rule(Board::clone(board), "the pattern")?, Vec::new())
            }
            Origin::Bytes { name, bytes } => {
                from_loaded(format::read_with(&bytes[..], name, reading)?, name)?
            }
            Origin::File(path) => from_loaded(read_file_with(path, reading)?, &shown(path))?,
        };
        board.header.world.rule = self.tuned(board.header.world.rule)?;
        let mut framed = self.framed(board.clone(), &mut warnings)?;
        // An empty board has no meaning to keep, so within bounds it is a grid like any other.
        if matches!(self.origin, Origin::Empty) {
            framed.header.world = framed.header.world.with_b0(B0Reading::Literal);
        }
        match self.b0 {
            Some(reading) => framed.header.world = framed.header.world.asking_b0(reading)?,
            None => warnings.extend(framed.header.world.change_of_meaning(&board.header.world)),
        }
        framed.header.world.check()?;
        let is_dish = framed.header.world.arena().is_some_and(|arena| arena.edges.is_masked());
        if is_dish && framed.pattern.as_soup().is_none() {
            let spilt = board.pattern.count()? - framed.pattern.count()?;
            if spilt > 0 {
                warnings.push(format!("{spilt} cells lie outside the dish, and were dropped"));
            }
        }
        Ok((framed, warnings))
    }

    /// With the size and the edges that were asked for.
    fn framed(&self, board: Board, warnings: &mut Vec<String>) -> Result<Board> {
        if let Some(bounds) = self.bounds {
            return framing::within(board, bounds);
        }
        let topology = board.header.world.topology;
        let Some(choice) = self.edges else {
            return match (self.size, board.header.world.arena()) {
                (Some(size), _) => framing::centred_on(board, size),
                // The rule may have changed the dish's shape.
                (None, Some(arena)) if self.rule.is_some() => {
                    framing::with_edges(board, arena.edges)
                }
                (None, _) => Ok(board),
            };
        };
        match (choice.edges(), self.size) {
            (None, None) => framing::released(board),
            (None, Some(size)) => framing::released(framing::centred(board, size, Edges::Dead)?),
            (Some(edges), Some(size)) => framing::centred(board, size, edges),
            (Some(edges), None) if !topology.is_endless() => framing::with_edges(board, edges),
            (Some(edges), None) => {
                let board = framing::with_bounds(board, edges)?;
                warnings.push(format!(
                    "the pattern has no bounds, so --edges {edges} applies to a {} board; --size \
                     chooses another",
                    board.header.world.topology
                ));
                Ok(board)
            }
        }
    }

    fn library_pattern(&self, name: &str) -> Result<Board> {
        let unknown = || {
            Error::Usage(format!(
                "no built-in pattern is named \"{}\"; `agar patterns` lists them",
                printable(name)
            ))
        };
        self.under_own_rule(crate::library::find(name).ok_or_else(unknown)?.board()?, name)
    }

    fn array(&self, cells: &Cells) -> Result<Board> {
        let rule = self.rule.clone().unwrap_or_else(Rule::life);
        rule.check_state(cells.highest_state(), || "the array".into())?;
        let pattern = Pattern::dense(rule.kind(), Point::ORIGIN, cells.clone())?;
        Board::new(World::new(rule, Topology::bounded(cells.size(), Edges::Dead)), &pattern)
    }

    /// Under the rule that was asked for, if any. `name` is for messages.
    fn under_own_rule(&self, mut board: Board, name: &str) -> Result<Board> {
        if let Some(rule) = &self.rule {
            board.header.world.rule = rule.clone();
            let adopted = board.header.world.adopt(&board.pattern)?;
            if adopted.count()? < board.pattern.count()? {
                return Err(Error::Usage(format!("{name} has cells in states that {rule} lacks")));
            }
            board.pattern = adopted;
        }
        Ok(board)
    }
}
