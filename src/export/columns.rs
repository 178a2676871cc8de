//! What a row of statistics holds.

use serde::{Deserialize, Serialize};

use crate::analysis::compare::{Unnumbered, difference};
use crate::big::Big;
use crate::error::{Error, Result};
use crate::rule::{Rule, sandpile};
use crate::space::{Axis, Board, CellMap, Rect, each_tile, state_counts};
use crate::universe::Universe;

/// Those that follow the generation, the population and the density, in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct Columns {
    /// Add a column to --stats for the cells in each state
    #[arg(id = "stats_states", long = "stats-states", requires = "stats")]
    pub states: bool,

    /// Add the bounding box's left, top, width and height
    #[arg(long = "stats-box", requires = "stats")]
    pub bounding_box: bool,

    /// Add the cells that differ from the generation before
    #[arg(long = "stats-changed", requires = "stats")]
    pub changed: bool,

    /// Add a sandpile's topplings since the generation before
    #[arg(long = "stats-topplings", requires = "stats")]
    pub topplings: bool,
}

/// The first line of a statistics file, with columns for so many `states`.
pub fn stats_heading(states: usize) -> String {
    let columns: String = (0..states).map(|state| format!(",state_{state}")).collect();
    format!("generation,population,density{columns}")
}

/// Without an `area` the density is left blank.
pub fn stats_row(generation: &Big, population: &Big, area: Option<Big>) -> String {
    let density = area.map(|area: Big| population.share_of(&area).to_string());
    format!("{generation},{population},{}", density.unwrap_or_default())
}

/// The columns that follow a row, from the `counts` of states 1 and up. State 0 has the rest of the
/// `area`, and is left blank without one.
pub fn state_columns(counts: &[u64], area: Option<u64>) -> String {
    let empty = area.map(|area| area.saturating_sub(counts.iter().sum()).to_string());
    let columns = [empty.unwrap_or_default()].into_iter().chain(counts.iter().map(u64::to_string));
    columns.map(|column| format!(",{column}")).collect()
}

impl Columns {
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// Refuses those that `rule` has nothing for.
    pub fn check(self, rule: &Rule) -> Result<()> {
        if self.states && rule.kind().beyond_a_byte().is_some() {
            return Err(Error::Usage(format!("{rule} has no list of states for --stats-states")));
        }
        if self.topplings && !rule.kind().topples() {
            return Err(Error::Usage(format!(
                "--stats-topplings is for a sandpile, and not for {rule}"
            )));
        }
        Ok(())
    }

    /// Whether a row needs the board of the generation before.
    pub fn look_back(self) -> bool {
        self.changed || self.topplings
    }

    pub fn heading(self, rule: &Rule) -> String {
        let named = [
            (self.bounding_box, ",left,top,width,height"),
            (self.changed, ",changed"),
            (self.topplings, ",topplings"),
        ];
        let rest: String =
            named.iter().filter(|(is_on, _)| *is_on).map(|&(_, names)| names).collect();
        stats_heading(if self.states { rule.states().into() } else { 0 }) + &rest
    }

    /// What needs the board `before` is left blank without it.
    pub fn row(self, board: &Universe, before: Option<&Board>) -> Result<String> {
        let (world, area) = (board.world(), board.header().exact_frame(board)?.area());
        let mut row = stats_row(&board.generation(), &board.exact_population()?, Some(area));
        if self.states {
            row += &state_columns(&state_counts(board, world.rule.states())?, world.room());
        }
        if self.bounding_box {
            row += &board.exact_bounds()?.map_or(",,,0,0".into(), |rect| {
                let (corner, [width, height]) =
                    (&rect.first, Axis::BOTH.map(|axis| rect.side(axis)));
                format!(",{},{},{width},{height}", corner.x, corner.y)
            });
        }
        let blank_or =
            |number: Option<Big>| number.map_or(",".into(), |number| format!(",{number}"));
        if self.changed {
            row += &blank_or(before.map(|before| changed(&before.pattern, board)).transpose()?);
        }
        if self.topplings {
            row += &blank_or(before.map(topplings).transpose()?);
        }
        Ok(row)
    }
}

/// A group's number is no part of its cells.
fn changed(before: &dyn CellMap, after: &dyn CellMap) -> Result<Big> {
    let unnumbered = [Unnumbered(before), Unnumbered(after)];
    let sides: [&dyn CellMap; 2] = match before.kind().has_groups() {
        true => [&unnumbered[0], &unnumbered[1]],
        false => [before, after],
    };
    Ok(difference(sides, Rect::EVERYWHERE, 0)?.map_or(Big::ZERO, |found| found.cells))
}

/// The topplings in the step from `board`. A cell topples once for each whole share that it has.
fn topplings(board: &Board) -> Result<Big> {
    let (threshold, mut total) =
        (u64::from(sandpile::threshold(board.header.world.rule.lattice())), 0);
    each_tile(&board.pattern, Rect::EVERYWHERE, |_, cells| {
        cells.each_row(|_, piles| {
            total += u128::from(piles.iter().map(|pile| pile / threshold).sum::<u64>())
        });
        Ok(())
    })?;
    Ok(Big::from_u128(total))
}
