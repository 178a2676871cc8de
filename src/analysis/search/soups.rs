//! What a search runs.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::analysis::plane::{CORE, Cell, PlainRule, Shape};
use crate::analysis::runner::Limits;
use crate::error::{Result, printable};
use crate::rule::{Lattice, Rule};
use crate::scene::series::Series;

pub enum Soups {
    Series(Series),
    /// The user's own. `None` is an empty one.
    Patterns(Vec<Option<Shape>>),
}

/// All that a soup's number stands for. Only hauls that agree in it add up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub rule: String,
    pub root: Option<String>,
    pub symmetry: Option<String>,
    pub size: Option<[u32; 2]>,
    pub density: Option<f64>,
    /// In place of those four, a digest of the user's own patterns.
    pub patterns: Option<String>,
}

impl Subject {
    /// The first thing in which the two differ, as in `the rule B3/S23` and `the rule B36/S23`.
    pub fn difference(&self, other: &Self) -> Option<[String; 2]> {
        let parts = |it: &Self| {
            let text = |text: &Option<String>| {
                format!("{:.80}", printable(text.as_deref().unwrap_or_default()))
            };
            let [width, height] = it.size.unwrap_or_default();
            [
                (Some(it.rule.clone()), format!("the rule {:.200}", printable(&it.rule))),
                (
                    it.patterns.clone(),
                    it.patterns.as_ref().map_or("random soups".into(), |code| {
                        format!("the patterns {:.12}", printable(code))
                    }),
                ),
                (it.root.clone(), format!("the root {}", text(&it.root))),
                (it.symmetry.clone(), format!("the symmetry {}", text(&it.symmetry))),
                (None, format!("soups of {width} × {height}")),
                (None, format!("a density of {}", it.density.unwrap_or_default())),
            ]
        };
        let mut pairs = parts(self).into_iter().zip(parts(other));
        pairs.find(|(own, theirs)| own != theirs).map(|(own, theirs)| [own.1, theirs.1])
    }
}

impl Soups {
    pub fn subject(&self, rule: &Rule) -> Subject {
        let (root, symmetry, size, density, patterns) = Default::default();
        let blank = Subject { rule: rule.to_string(), root, symmetry, size, density, patterns };
        match self {
            Self::Series(series) => Subject {
                root: Some(series.root.clone()),
                symmetry: Some(series.symmetry.name.into()),
                size: Some(series.size.sides()),
                density: Some(series.density),
                ..blank
            },
            Self::Patterns(shapes) => {
                let mut digest = Sha256::new();
                for cells in shapes.iter().map(|shape| shape.as_ref().map_or(&[][..], Shape::cells))
                {
                    digest.update((cells.len() as u64).to_le_bytes());
                    let numbers = cells.iter().flat_map(|cell| [cell.x, cell.y, cell.state.into()]);
                    numbers.for_each(|number| digest.update(number.to_le_bytes()));
                }
                let digits = digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
                Subject { patterns: Some(digits), ..blank }
            }
        }
    }

    pub fn cells(&self, number: u64, lattice: Lattice) -> Result<Vec<Cell>> {
        Ok(match self {
            Self::Series(series) => soup_cells(series, number, lattice)?,
            Self::Patterns(shapes) => {
                shapes[number as usize].iter().flat_map(Shape::cells).copied().collect()
            }
        })
    }
}

/// The cells of one soup of a series. A soup of the usual size lies in the middle of a tile.
pub fn soup_cells(series: &Series, number: u64, lattice: Lattice) -> Result<Vec<Cell>> {
    const MIDDLE: i32 = CORE / 2 - 8;
    let cell = |[x, y]: [i32; 2]| Cell { x: x + MIDDLE, y: y + MIDDLE, state: 1 };
    Ok(series.cells(number, lattice)?.into_iter().map(cell).collect())
}

/// For a soup of so many `cells`. Hauls only add up while these stay as they are.
pub fn limits(rule: PlainRule, cells: usize) -> Limits {
    let size = (cells as u64).div_ceil(160).max(1);
    // Life has a kernel of its own, and nearly no soup that goes on for ever.
    let work = size << if rule == PlainRule::life() { 23 } else { 19 };
    Limits { at_least: 0, generations: 200_000, cells: 50_000 * size.div_ceil(8), work }
}
