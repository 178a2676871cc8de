//! What a selection is when left alone on the plane, and what lies under the cursor.

use std::fmt;
use std::num::NonZeroUsize;

use super::census::{Census, Entry, Scope, Sightings};
use super::fate::{Fate, Oracle};
use crate::engine::cpu::Threads;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::space::{Board, CellMap, Header, Pattern, Point, Rect, World};
use crate::units;

const LONGEST_SIDE: u32 = 2048;

#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    /// What becomes of it, unless it was not stepped.
    pub fate: Option<Fate>,
    /// What it leaves, or else what is in it now. Empty under a rule that has no census.
    pub parts: Census,
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.fate, self.parts.total()) {
            (Some(fate), _) => fate.fmt(f),
            (None, 0) => write!(f, "These cells have not settled"),
            (None, 1) => write!(f, "One {}", self.parts.entries[0].object.class()),
            (None, total) => write!(f, "A group of {} objects", units::count(total)),
        }
    }
}

pub fn check_size(rect: Rect) -> Result<()> {
    if rect.width().max(rect.height()) <= LONGEST_SIDE.into() {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "the pattern is {rect}; select one of at most {LONGEST_SIDE} cells a side"
    )))
}

/// `generation` sets a schedule's phase.
pub fn identify(
    pattern: &Pattern,
    rule: &Rule,
    generation: u64,
    progress: &Progress,
) -> Result<Identity> {
    let extent =
        pattern.extent().ok_or_else(|| Error::Usage("there are no cells to identify".into()))?;
    check_size(extent)?;
    // `fate` checks this too, but the plane would refuse such a rule first, for another reason.
    Oracle::check(rule)?;
    let world = World::plane(rule.clone());
    if world.stepping_rule().fills_empty_space() {
        return Err(Error::Usage(
            "under a rule with B0, empty space comes alive, so no pattern stands alone".into(),
        ));
    }
    let board = Board::new(world, &pattern.shifted(-extent.aligned(2).corner().offset()))?;
    let board = Board { header: Header { generation: generation.into(), ..board.header }, ..board };
    let fate = Oracle::default().fate(&board, None, progress)?;
    let entry =
        |(object, count)| Entry { object, sightings: Sightings { count, places: Vec::new() } };
    let parts =
        Census { entries: fate.objects.iter().cloned().map(entry).collect(), ..Census::default() };
    Ok(Identity { fate: Some(fate), parts })
}

/// What has a cell nearest to `point` on a board, if anything is within a few cells.
pub fn near(cells: &dyn CellMap, world: &World, point: Point) -> Result<Option<Identity>> {
    const REACH: u32 = 6;
    for reach in 0..=REACH {
        let within = Rect::cell(point).grown(reach);
        if cells.bounding_box_in(within)?.is_some() {
            let threads = Threads::new(Some(NonZeroUsize::MIN));
            let parts =
                Census::take(Scope { cells, world, within }, 1, &threads, &Progress::default())?;
            return Ok(Some(Identity { fate: None, parts }));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Board {
        crate::format::read(text.as_bytes(), "test", None).unwrap().board
    }

    fn told(identity: Identity) -> String {
        let parts =
            identity.parts.entries.iter().map(|entry| format!("; {}", entry.object.title()));
        identity.to_string() + &parts.collect::<String>()
    }

    #[test]
    fn objects_are_named_and_fates_are_told_with_their_delay() {
        for (text, expected) in [
            (
                "x=3,y=3\nbo$2bo$3o!",
                "Spaceship of period 4, going southeast at c/4 diagonal; glider",
            ),
            ("x=5,y=2\n2ob2o$2ob2o!", "A group of 2 objects; block"),
            ("x=2,y=2\n2o$o!", "Still life, after 1 generation; block"),
            ("x=8,y=3\n6bo$2o$bo3b3o!", "Dies out after 130 generations"),
            ("x=3,y=1,rule=B3/S23|B36/S23\n3o!", "Oscillator of period 2"),
        ] {
            let Board { header, pattern } = read(text);
            let found = identify(&pattern, &header.world.rule, 0, &Progress::default());
            assert_eq!(told(found.unwrap()), expected);
        }
    }

    #[test]
    fn what_is_near_a_cell_is_the_whole_object() {
        let board = read("#CXRLE Pos=0,0\nx=0,y=0\n2o$2o2$4o$o2bo2$6b3o30$b2o$2o$bo!");
        let at =
            |x, y| near(&board.pattern, &board.header.world, Point::new(x, y)).unwrap().map(told);
        assert_eq!(at(-2, -2).unwrap(), "One still life; block on table");
        assert_eq!(at(1, 37).unwrap(), "These cells have not settled");
        assert_eq!(at(0, 20), None);
    }
}
