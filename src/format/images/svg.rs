//! A small pattern as shapes, for print and for the web. It is never read.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write;

use crate::format::fault::{Fault, Outcome};
use crate::format::options::Options;
use crate::format::writing::extract::Extract;
use crate::rule::Lattice;
use crate::rule::entropy::Cell;
use crate::space::{Offset, Point, Rect, shade};

const MOST_CELLS: u128 = 1 << 20;
const USUAL_SCALE: u32 = 12;

pub fn check(frame: Rect) -> Outcome {
    if frame.area() > MOST_CELLS {
        return Err(Fault::new(format!(
            "svg is for up to 1024 × 1024 cells, and this is {frame}; use png"
        )));
    }
    Ok(())
}

/// From a cell's centre to its corners, on the page.
fn corners(lattice: Lattice, cell: Point) -> Vec<[f64; 2]> {
    let [_, row] = lattice.to_plane([0.0, 1.0]);
    match lattice {
        Lattice::Square => vec![[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]],
        Lattice::Hex => {
            let thirds =
                [[0.0, -2.0], [0.5, -1.0], [0.5, 1.0], [0.0, 2.0], [-0.5, 1.0], [-0.5, -1.0]];
            thirds.map(|[x, y]| [x, y * row / 3.0]).into()
        }
        Lattice::Triangle => {
            let tip = if (cell.x + cell.y) & 1 == 0 { row / 2.0 } else { -row / 2.0 };
            vec![[0.0, tip], [1.0, -tip], [-1.0, -tip]]
        }
    }
}

pub fn write(out: &mut dyn Write, board: &Extract<'_>, options: &Options) -> Outcome {
    check(board.rect)?;
    let (rule, cells) = (&board.header.world.rule, board.cells.read(board.rect)?);
    let (lattice, [width, height]) = (rule.lattice(), cells.size().sides().map(f64::from));
    let colour = |shade: u8| {
        let [r, g, b] = options.colours[usize::from(shade).min(options.colours.len() - 1)];
        format!("#{r:02x}{g:02x}{b:02x}")
    };
    let mut paths: BTreeMap<u8, String> = BTreeMap::new();
    for [x, y] in cells.positions() {
        let state = cells.get(x, y);
        let path = paths.entry(shade::of(rule, state, Cell::from(state).group)).or_default();
        let [across, down] = lattice.to_plane([x, y].map(f64::from));
        path.push('M');
        for [dx, dy] in corners(lattice, board.rect.corner() + Offset::new(x.into(), y.into())) {
            let [x, y] = [across + dx, down + dy].map(|at: f64| (1000.0 * at).round() / 1000.0);
            write!(path, "{x} {y} ").expect("a string takes it");
        }
        path.push('z');
    }
    // There is a margin of a cell and a half from the outermost centres.
    let [left, bottom] = lattice.to_plane([0.0, height - 1.0]);
    let (left, top, page) = (left - 1.5, -1.5, [width + 2.0 - left, bottom + 3.0]);
    let [wide, high] =
        page.map(|side: f64| (side * f64::from(options.scale.unwrap_or(USUAL_SCALE))).round());
    let [across, down] = page;
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" viewBox="{left} {top} {across} {down:.3}">"#
    )?;
    writeln!(
        out,
        r#"<rect x="{left}" y="{top}" width="{across}" height="{down:.3}" fill="{}"/>"#,
        colour(0)
    )?;
    for (shade, path) in paths {
        writeln!(
            out,
            r#"<path fill="{}" stroke="{}" stroke-width="0.06" d="{path}"/>"#,
            colour(shade),
            colour(0)
        )?;
    }
    Ok(writeln!(out, "</svg>")?)
}
