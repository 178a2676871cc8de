//! What a pattern is when left alone on the plane: its period, its displacement and its apgcode.

use std::collections::HashMap;
use std::fmt;

use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::format;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::space::{Board, Cells, Edges, Header, Size, World};
use crate::universe::edit::symmetry::Orientation;
use crate::universe::run::Run;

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
        moves_by: [i64; 2],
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
            (1, [0, 0]) => write!(f, "Still life"),
            (_, [0, 0]) => write!(f, "Oscillator of period {period}"),
            (_, [dx, dy]) => write!(f, "Spaceship of period {period}, moving by ({dx}, {dy})"),
        }?;
        if *after > 0 { write!(f, ", after {after} generations") } else { Ok(()) }
    }
}

pub fn check_size(size: Size) -> Result<()> {
    match size.width.max(size.height) > LONGEST_SIDE {
        true => Err(Error::Usage(format!(
            "the pattern is {size}; select one of at most {LONGEST_SIDE} cells a side"
        ))),
        false => Ok(()),
    }
}

/// `generation` sets a schedule's phase.
pub fn identify(
    cells: &Cells,
    rule: &Rule,
    generation: u64,
    progress: &Progress,
) -> Result<Identity> {
    let extent = cells
        .bounding_box()
        .ok_or_else(|| Error::Usage("there are no cells to identify".into()))?;
    check_size(extent.size)?;
    if !rule.is_life_family() {
        return Err(Error::Usage("Identify knows only Life-like and Generations rules".into()));
    }
    if rule.fills_empty_space() {
        return Err(Error::Usage(
            "under a rule with B0, empty space comes alive, so no pattern stands alone".into(),
        ));
    }
    let world = World { size: extent.size, rule: rule.clone(), edges: Edges::Dead };
    let header = Header {
        generation: generation % rule.period(),
        endless: [Some(0); 2],
        ..Header::new(world)
    };
    let mut run = Run::start(
        &Backend::reference(),
        &Board { header, cells: cells.crop(extent)? }.into(),
        MOST_GENERATIONS,
    )?;
    progress.begin(MOST_GENERATIONS);

    // Each shape so far, in its place in the schedule, with when and where it was.
    let mut seen: HashMap<(Cells, u64), (u64, [i64; 2])> = HashMap::new();
    for age in 0..MOST_GENERATIONS {
        let Some(extent) = run.engine().bounding_box_in(run.header().world.size.region())? else {
            return Ok(Identity::Dies { after: age });
        };
        if extent.size.width.max(extent.size.height) > 2 * LONGEST_SIDE {
            return Ok(Identity::Unknown { after: age });
        }
        let at = [0, 1].map(|axis| run.header().origin()[axis] + i64::from(extent.corner()[axis]));
        let key = (run.engine().read(extent)?, age % rule.period());
        if let Some(&(after, was_at)) = seen.get(&key) {
            let (period, moves_by) = (age - after, [at[0] - was_at[0], at[1] - was_at[1]]);
            let phases =
                seen.iter().filter(|(_, (when, _))| *when >= after).map(|((cells, _), _)| cells);
            let apgcode = apgcode(phases, rule, period, moves_by)?;
            return Ok(Identity::Repeats { after, period, moves_by, apgcode });
        }
        seen.insert(key, (age, at));
        run.step(1, progress)?;
    }
    Ok(Identity::Unknown { after: MOST_GENERATIONS })
}

/// The shortest spelling, and of those the first in ASCII order, over all phases and orientations.
/// Only plain isotropic rules of two states have one.
fn apgcode<'a>(
    phases: impl Iterator<Item = &'a Cells>,
    rule: &Rule,
    period: u64,
    moves_by: [i64; 2],
) -> Result<Option<String>> {
    if rule.states() > 2 || rule.period() > 1 || rule.to_string().starts_with("MAP") {
        return Ok(None);
    }
    let mut codes: Vec<String> = Vec::new();
    for cells in phases {
        let prefix = match (period, moves_by) {
            (1, [0, 0]) => format!("xs{}", cells.population()),
            (_, [0, 0]) => format!("xp{period}"),
            _ => format!("xq{period}"),
        };
        for orientation in Orientation::all(rule.lattice()) {
            codes.push(format!(
                "{prefix}_{}",
                format::apgcode_strips(&orientation.apply(cells, rule.lattice())?)
            ));
        }
    }
    Ok(codes.into_iter().min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn identity(board: Board) -> (String, Option<String>) {
        let found =
            identify(&board.cells, &board.header.world.rule, 0, &Progress::default()).unwrap();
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
