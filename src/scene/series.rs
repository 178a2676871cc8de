//! The numbered soups of a search. They are apgsearch's, so a root and a number mean the same there.

use std::fmt;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result, printable};
use crate::rule::{CellKind, Lattice, Rule};
use crate::space::{Board, Pattern, Point, Size, Soup, Source, World};

/// A symmetry or a shape of soup, under Catagolue's name for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    pub name: &'static str,
    /// The only lattice that has it, unless both do.
    lattice: Option<Lattice>,
    plan: Plan,
}

/// How the 256 random cells make a soup. They lie to the lower right of the origin, and their
/// images about it. An *even* axis lies between cells, and an odd one on the first row or column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Plan {
    /// As they are, in rows of this many.
    Plain(i32),
    /// With a half turn.
    Turned { even: [bool; 2] },
    /// With all quarter turns.
    Whirled { even: bool },
    /// With a mirror image above.
    Mirrored { even: bool },
    /// With mirror images above and to the left.
    Crossed { even: [bool; 2] },
    /// One half, mirrored in the diagonal.
    Diagonal,
    /// `Diagonal` in two opposite quarters, and the other half likewise in the other two.
    Saltire { even: bool },
    /// `Diagonal` in all four quarters.
    Star { even: bool },
    /// On hexagons: `Plain` or `Diagonal`, turned by thirds or by sixths.
    Rosette { diagonal: bool, sixths: bool },
}

const fn symmetry(name: &'static str, lattice: Option<Lattice>, plan: Plan) -> Symmetry {
    Symmetry { name, lattice, plan }
}

const SQUARE: Option<Lattice> = Some(Lattice::Square);
const HEX: Option<Lattice> = Some(Lattice::Hex);

impl Symmetry {
    pub const ALL: &[Self] = &[
        symmetry("C1", None, Plan::Plain(16)),
        symmetry("C2_1", None, Plan::Turned { even: [false, false] }),
        symmetry("C2_2", SQUARE, Plan::Turned { even: [true, false] }),
        symmetry("C2_4", None, Plan::Turned { even: [true, true] }),
        symmetry("C4_1", SQUARE, Plan::Whirled { even: false }),
        symmetry("C4_4", SQUARE, Plan::Whirled { even: true }),
        symmetry("D2_+1", SQUARE, Plan::Mirrored { even: false }),
        symmetry("D2_+2", SQUARE, Plan::Mirrored { even: true }),
        symmetry("D2_x", None, Plan::Diagonal),
        symmetry("D4_+1", SQUARE, Plan::Crossed { even: [false, false] }),
        symmetry("D4_+2", SQUARE, Plan::Crossed { even: [true, false] }),
        symmetry("D4_+4", SQUARE, Plan::Crossed { even: [true, true] }),
        symmetry("D4_x1", None, Plan::Saltire { even: false }),
        symmetry("D4_x4", None, Plan::Saltire { even: true }),
        symmetry("D8_1", SQUARE, Plan::Star { even: false }),
        symmetry("D8_4", SQUARE, Plan::Star { even: true }),
        symmetry("C3_1", HEX, Plan::Rosette { diagonal: false, sixths: false }),
        symmetry("C6", HEX, Plan::Rosette { diagonal: false, sixths: true }),
        symmetry("D6_1", HEX, Plan::Rosette { diagonal: true, sixths: false }),
        symmetry("D12", HEX, Plan::Rosette { diagonal: true, sixths: true }),
        symmetry("8x32", None, Plan::Plain(32)),
        symmetry("4x64", None, Plan::Plain(64)),
        symmetry("2x128", None, Plan::Plain(128)),
        symmetry("1x256", None, Plan::Plain(256)),
    ];

    pub fn on(lattice: Lattice) -> impl Iterator<Item = Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(move |each| each.lattice.is_none_or(|only| only == lattice))
    }

    /// Refuses a symmetry that the lattice lacks.
    pub fn check(self, lattice: Lattice) -> Result<()> {
        if Self::on(lattice).any(|each| each == self) {
            return Ok(());
        }
        let names: Vec<&str> = Self::on(lattice).map(|each| each.name).collect();
        Err(Error::Usage(format!(
            "this rule's lattice has no symmetry {self}; it has {}",
            names.join(", ")
        )))
    }
}

impl Default for Symmetry {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl clap::ValueEnum for Symmetry {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.name.into())
    }
}

impl Plan {
    /// Shows `add` the cells that one random cell makes.
    fn images(self, x: i32, y: i32, mut add: impl FnMut(&[[i32; 2]])) {
        let over = |at: i32, even: bool| -at - i32::from(even);
        let is_upper = x >= y;
        match self {
            Self::Plain(_) => add(&[[x, y]]),
            Self::Turned { even } => add(&[[x, y], [over(x, even[0]), over(y, even[1])]]),
            Self::Whirled { even } => {
                let (left, up) = (over(x, even), over(y, even));
                add(&[[x, y], [y, left], [left, up], [up, x]]);
            }
            Self::Mirrored { even } => add(&[[x, y], [x, over(y, even)]]),
            Self::Crossed { even } => {
                let (left, up) = (over(x, even[0]), over(y, even[1]));
                add(&[[x, y], [left, y], [x, up], [left, up]]);
            }
            Self::Diagonal if is_upper => add(&[[x, y], [y, x]]),
            Self::Saltire { even } => {
                let (left, up) = (over(x, even), over(y, even));
                if is_upper {
                    add(&[[x, y], [y, x], [left, up], [up, left]]);
                }
                if x <= y {
                    add(&[[x, up], [y, left], [left, y], [up, x]]);
                }
            }
            Self::Star { even } if is_upper => {
                let (left, up) = (over(x, even), over(y, even));
                add(&[
                    [x, y],
                    [left, y],
                    [x, up],
                    [left, up],
                    [y, x],
                    [up, x],
                    [y, left],
                    [up, left],
                ]);
            }
            Self::Rosette { diagonal, sixths } if is_upper || !diagonal => {
                for [x, y] in [[x, y], [y, x]].into_iter().take(1 + usize::from(diagonal)) {
                    // In all but C6, the centre lies 8 cells along and 8 above the corner.
                    let [x, y] = if sixths && !diagonal { [x, y] } else { [x - 8, y + 8] };
                    // These are thirds of a turn once the soup is mirrored.
                    add(&[[x, y], [y, -x - y], [-x - y, x]]);
                    if sixths {
                        add(&[[-x, -y], [-y, x + y], [x + y, -x]]);
                    }
                }
            }
            Self::Diagonal | Self::Star { .. } | Self::Rosette { .. } => {}
        }
    }
}

/// Soups 0, 1, 2… of one root.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub root: String,
    pub symmetry: Symmetry,
    /// Of the random cells, which the symmetry then repeats.
    pub size: Size,
    pub density: f64,
}

impl Series {
    const USUAL: (Size, f64) = (Size::new(16, 16), 0.5);

    /// apgsearch's, with no symmetry.
    pub fn new(root: String) -> Self {
        Self { root, symmetry: Symmetry::default(), size: Self::USUAL.0, density: Self::USUAL.1 }
    }

    pub fn is_usual(&self) -> bool {
        (self.size, self.density) == Self::USUAL
    }

    /// Refuses soups that cannot be made on `lattice`.
    pub fn check(&self, lattice: Lattice) -> Result<()> {
        const LONGEST_SIDE: u32 = 1024;
        if self.size.width.max(self.size.height) > LONGEST_SIDE {
            return Err(Error::Usage(format!(
                "a soup of a search has at most {LONGEST_SIDE} cells a side"
            )));
        }
        if !self.is_usual() && matches!(self.symmetry.plan, Plan::Plain(17..)) {
            return Err(Error::Usage(format!(
                "{} has a size and a density of its own; use C1",
                self.symmetry
            )));
        }
        self.symmetry.check(lattice)
    }

    /// The live cells of a soup, each once. A usual one's random cells are the SHA-256 of the root and
    /// the number, row by row with each byte's highest bit on the left. Any other is agar's own soup,
    /// whose seed is the first 8 of those bytes, with the highest first.
    pub fn cells(&self, number: u64, lattice: Lattice) -> Result<Vec<[i32; 2]>> {
        let text = format!("{}{number}", self.root);
        let plan = self.symmetry.plan;
        let width = if let Plan::Plain(width) = plan { width } else { 16 };
        // apgsearch transposes these soups, but for the roots that one of its versions made.
        let is_transposed = self.symmetry.name == "C2_2" && !text.starts_with("l_");
        let mut cells: Vec<[i32; 2]> = Vec::with_capacity(256);
        let mut add = |x: i32, y: i32| {
            let (x, y) = if is_transposed { (y, x) } else { (x, y) };
            plan.images(x, y, |images| cells.extend(images));
        };
        let digest = Sha256::digest(text);
        let words = digest.as_chunks::<8>().0;
        if self.is_usual() {
            for (first, bytes) in (0..).step_by(64).zip(words) {
                let mut bits = u64::from_be_bytes(*bytes).reverse_bits();
                while bits != 0 {
                    let place: i32 = first + bits.trailing_zeros() as i32;
                    add(place & (width - 1), place >> width.ilog2());
                    bits &= bits - 1;
                }
            }
        } else {
            let soup =
                Soup::new(self.density, u64::from_be_bytes(words[0])).read(self.size.region())?;
            soup.positions().for_each(|[x, y]| add(x as i32, y as i32));
        }
        // apgsearch steps the mirror image, which on hexagons is another pattern.
        if lattice == Lattice::Hex {
            for [x, _] in &mut cells {
                *x = width - 1 - *x;
            }
        }
        if plan != Plan::Plain(width) {
            cells.sort_unstable();
            cells.dedup();
        }
        Ok(cells)
    }

    /// A soup on the endless plane.
    pub fn board(&self, number: u64, rule: Rule) -> Result<Board> {
        self.check(rule.lattice())?;
        let live = |[x, y]: [i32; 2]| (Point::new(x.into(), y.into()), 1);
        let cells = self.cells(number, rule.lattice())?.into_iter().map(live);
        let mut board =
            Board::new(World::plane(rule), &Pattern::from_cells(CellKind::BINARY, cells)?)?;
        let name = format!("Soup {number} of {} ({})", printable(&self.root), self.symmetry);
        board.header.notes.name = Some(name);
        Ok(board)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sums are of apgsearch's own soups, mirrored on squares.
    #[test]
    fn every_symmetry_gives_apgsearchs_soup() {
        let sum = |&symmetry: &Symmetry| {
            let series = Series { symmetry, ..Series::new("ab".into()) };
            let cells = series.cells(7, symmetry.lattice.unwrap_or(Lattice::Square)).unwrap();
            let [left, top] = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).min().unwrap());
            let weight =
                |[x, y]: [i32; 2]| i64::from(x - left + 1).pow(2) * i64::from(y - top + 1).pow(3);
            cells.into_iter().map(weight).sum::<i64>()
        };
        let known = [
            15453416,
            1116203648,
            1204216803,
            1354373130,
            1365016320,
            1637065287,
            195918592,
            219516858,
            15660020,
            1337835520,
            1459952384,
            1643858469,
            1348527744,
            1613501967,
            1292875456,
            1581327495,
            15337211385,
            48080437288,
            14632680033,
            54191116926,
            8092003,
            4305996,
            3332419,
            2860412,
        ];
        assert_eq!(Symmetry::ALL.iter().map(sum).collect::<Vec<_>>(), known);
    }
}
