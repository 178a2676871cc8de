//! What a pattern is when left alone on the plane: its period, its displacement and its apgcode.

use std::collections::HashMap;
use std::fmt;

use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::format;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::space::{Board, CellMap, Cells, Header, Offset, Pattern, Point, Rect, World};
use crate::universe::Universe;
use crate::universe::edit::symmetry::Orientation;

const MOST_GENERATIONS: u64 = 2048;
const LONGEST_SIDE: u32 = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Identity {
    Dies {
        after: u64,
    },
    Repeats {
        after: u64,
        period: u64,
        moves_by: Offset,
        apgcode: Option<String>,
    },
    /// It had not repeated after this many generations.
    Unknown {
        after: u64,
    },
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (after, period, moves_by) = match self {
            Self::Dies { after } => return write!(f, "Dies out after {after} generations"),
            Self::Unknown { after } => {
                return write!(f, "Has not repeated after {after} generations");
            }
            Self::Repeats { after, period, moves_by, .. } => (after, period, moves_by),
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
        return Err(Error::Usage("Identify knows only Life-like and Generations rules".into()));
    }
    if rule.fills_empty_space() {
        return Err(Error::Usage(
            "under a rule with B0, empty space comes alive, so no pattern stands alone".into(),
        ));
    }
    let board =
        Board::new(World::plane(rule.clone()), &pattern.shifted(-extent.corner().offset()))?;
    let header = Header { generation: (generation % rule.period()).into(), ..board.header };
    let board = Board { header, ..board };
    let mut universe = Universe::for_run(&Backend::reference(), &board, MOST_GENERATIONS)?;
    progress.begin(MOST_GENERATIONS);

    // Each shape so far, in its place in the schedule, with when and where it was.
    let mut seen: HashMap<(Cells, u64), (u64, Point)> = HashMap::new();
    for age in 0..MOST_GENERATIONS {
        let Some(extent) = universe.bounding_box()? else {
            return Ok(Identity::Dies { after: age });
        };
        if extent.width().max(extent.height()) > (2 * LONGEST_SIDE).into() {
            return Ok(Identity::Unknown { after: age });
        }
        let (key, at) = ((universe.read(extent)?, age % rule.period()), extent.corner());
        if let Some(&(after, was_at)) = seen.get(&key) {
            let (period, moves_by) = (age - after, at - was_at);
            let phases =
                seen.iter().filter(|(_, (when, _))| *when >= after).map(|((cells, _), _)| cells);
            let apgcode = apgcode(phases, rule, period, moves_by)?;
            return Ok(Identity::Repeats { after, period, moves_by, apgcode });
        }
        seen.insert(key, (age, at));
        universe.step(1, progress)?;
    }
    Ok(Identity::Unknown { after: MOST_GENERATIONS })
}

/// The shortest spelling, and of those the first in ASCII order, over all phases and orientations.
/// Only plain isotropic rules of two states have one.
fn apgcode<'a>(
    phases: impl Iterator<Item = &'a Cells>,
    rule: &Rule,
    period: u64,
    moves_by: Offset,
) -> Result<Option<String>> {
    if rule.states() > 2 || rule.period() > 1 || rule.to_string().starts_with("MAP") {
        return Ok(None);
    }
    let mut codes: Vec<String> = Vec::new();
    for cells in phases {
        let prefix = match (period, &moves_by) {
            (1, &Offset::ZERO) => format!("xs{}", cells.population()),
            (_, &Offset::ZERO) => format!("xp{period}"),
            _ => format!("xq{period}"),
        };
        let pattern = Pattern::dense(rule.kind(), Point::ORIGIN, cells.clone())?;
        for orientation in Orientation::all(rule.lattice()) {
            let image = orientation.apply(&pattern, rule.lattice())?;
            let cells = image.read(image.extent().expect("a phase has cells"))?;
            codes.push(format!("{prefix}_{}", format::apgcode_strips(&cells)));
        }
    }
    Ok(codes.into_iter().min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn identity(board: Board) -> (String, Option<String>) {
        let found =
            identify(&board.pattern, &board.header.world.rule, 0, &Progress::default()).unwrap();
        match &found {
            Identity::Repeats { apgcode, .. } => (found.to_string(), apgcode.clone()),
            _ => (found.to_string(), None),
        }
    }

    #[test]
    fn famous_objects_get_their_catagolue_names() {
        for (name, description, code) in [
            ("block", "Still life", "xs4_33"),
            ("beehive", "Still life", "xs6_696"),
            ("eater", "Still life", "xs7_178c"),
            ("blinker", "Oscillator of period 2", "xp2_7"),
            ("pentadecathlon", "Oscillator of period 15", "xp15_4r4z4r4"),
            ("pulsar", "Oscillator of period 3", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
            ("glider", "Spaceship of period 4, moving by (1, 1)", "xq4_153"),
        ] {
            let board = crate::library::find(name).unwrap().board().unwrap();
            assert_eq!(identity(board), (description.into(), Some(code.into())));
        }
    }

    #[test]
    fn fates_are_told_with_their_delay() {
        let read = |rle: &str| format::read(rle.as_bytes(), "test", None).unwrap().board;
        assert_eq!(identity(read("x=2,y=2\n2o$o!")).0, "Still life, after 1 generations");
        assert_eq!(identity(read("x=8,y=3\n6bo$2o$bo3b3o!")).0, "Dies out after 130 generations");
        assert_eq!(
            identity(read("x=5,y=5,rule=B2o/S2m34H\n2bo$o$bo$2bo$3b2o!")).0,
            "Spaceship of period 4, moving by (0, 2)"
        );
    }
}
