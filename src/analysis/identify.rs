//! What a pattern is when left alone on the plane: the objects that it consists of, or its fate.

use std::collections::HashMap;
use std::fmt;
use std::num::NonZeroUsize;

use super::census::{Census, Scope};
use super::plane::PlainRule;
use crate::engine::Backend;
use crate::engine::cpu::Threads;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::space::{Board, CellMap, Cells, Header, Offset, Pattern, Point, Rect, World};
use crate::units;
use crate::universe::Universe;

const MOST_GENERATIONS: u64 = 2048;
const LONGEST_SIDE: u32 = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// What becomes of it, unless it is all objects already or was not stepped.
    fate: Option<Fate>,
    /// What it repeats as, or else what is in it now. Empty under a rule that has no census.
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

#[derive(Clone, Debug, PartialEq, Eq)]
enum Fate {
    Dies {
        after: u64,
    },
    Repeats {
        after: u64,
        period: u64,
        moves_by: Offset,
    },
    /// It had not repeated after this many generations.
    Unknown {
        after: u64,
    },
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (after, period, moves_by) = match self {
            Self::Dies { after } => return write!(f, "Dies out after {after} generations"),
            Self::Unknown { after } => {
                return write!(f, "Has not repeated after {after} generations");
            }
            Self::Repeats { after, period, moves_by } => (after, period, moves_by),
        };
        match (period, moves_by) {
            (1, &Offset::ZERO) => write!(f, "Still life"),
            (_, &Offset::ZERO) => write!(f, "Oscillator of period {period}"),
            (_, Offset { dx, dy }) => {
                write!(f, "Spaceship of period {period}, moving by ({dx}, {dy})")
            }
        }?;
        if *after > 0 { write!(f, ", after {after} generations") } else { Ok(()) }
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
    if rule.kind().beyond_a_byte().is_some() {
        return Err(Error::Usage("Identify does not know sandpiles or Entropy of Life".into()));
    }
    if rule.has_chance() {
        return Err(Error::Usage("under a rule with chance, no pattern has one fate".into()));
    }
    if rule.fills_empty_space() {
        return Err(Error::Usage(
            "under a rule with B0, empty space comes alive, so no pattern stands alone".into(),
        ));
    }
    let board = Board::new(
        World::plane(rule.clone()),
        &pattern.shifted(-extent.aligned(2).corner().offset()),
    )?;
    let header = Header { generation: (generation % rule.period()).into(), ..board.header };
    let board = Board { header, ..board };
    let parts_of = |cells: &dyn CellMap| match PlainRule::of(rule) {
        Ok(_) => {
            census(Scope { cells, world: &board.header.world, within: Rect::EVERYWHERE }, progress)
        }
        Err(_) => Ok(Census::default()),
    };
    let parts = parts_of(&board.pattern)?;
    if parts.total() > 0 && parts.unsettled.count == 0 {
        return Ok(Identity { fate: None, parts });
    }
    // The reference counts a wide neighbourhood cell by cell.
    let backend =
        if rule.reach() > 1 { Backend::cpu(Default::default()) } else { Backend::reference() };
    let mut universe = Universe::for_run(&backend, &board, MOST_GENERATIONS)?;
    let fate = fate(&mut universe, rule, progress)?;
    let parts = if matches!(fate, Fate::Repeats { .. }) { parts_of(&universe)? } else { parts };
    Ok(Identity { fate: Some(fate), parts })
}

fn census(scope: Scope, progress: &Progress) -> Result<Census> {
    Census::take(scope, 1, &Threads::new(Some(NonZeroUsize::MIN)), progress)
}

/// What has a cell nearest to `point` on a board, if anything is within a few cells.
pub fn near(cells: &dyn CellMap, world: &World, point: Point) -> Result<Option<Identity>> {
    const REACH: u32 = 6;
    for reach in 0..=REACH {
        let within = Rect::cell(point).grown(reach);
        if cells.bounding_box_in(within)?.is_some() {
            let parts = census(Scope { cells, world, within }, &Progress::default())?;
            return Ok(Some(Identity { fate: None, parts }));
        }
    }
    Ok(None)
}

/// Steps `universe` until it repeats, dies, or is given up.
fn fate(universe: &mut Universe, rule: &Rule, progress: &Progress) -> Result<Fate> {
    progress.begin(MOST_GENERATIONS);

    // Each shape so far, in its place in the schedule, with when and where it was.
    let mut seen: HashMap<(Cells, u64), (u64, Point)> = HashMap::new();
    for age in 0..MOST_GENERATIONS {
        let Some(extent) = universe.bounding_box()? else {
            return Ok(Fate::Dies { after: age });
        };
        if extent.width().max(extent.height()) > (2 * LONGEST_SIDE).into() {
            return Ok(Fate::Unknown { after: age });
        }
        let (key, at) = ((universe.read(extent)?, age % rule.period()), extent.corner());
        if let Some(&(after, was_at)) = seen.get(&key) {
            return Ok(Fate::Repeats { after, period: age - after, moves_by: at - was_at });
        }
        seen.insert(key, (age, at));
        universe.step(1, progress)?;
    }
    Ok(Fate::Unknown { after: MOST_GENERATIONS })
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
            ("xq4_153", "One spaceship; glider"),
            ("x=5,y=2\n2ob2o$2ob2o!", "A group of 2 objects; block"),
            ("x=2,y=2\n2o$o!", "Still life, after 1 generations; block"),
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
