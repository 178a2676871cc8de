//! Questions about the board that take a while to answer.

use crate::analysis::{patches, verify};
use crate::app::jobs::Work;
use crate::app::live_board::LiveBoard;
use crate::engine::Backend;
use crate::progress::Progress;
use crate::scene::framing;
use crate::space::{BigPoint, BigRect, CellMap, Edges, MAX_SIDE, Rect, Size};
use crate::units;
use crate::universe::explorer::Explorer;

/// The bounding box of the board with this number.
pub struct Found {
    pub board: u64,
    pub bounds: Option<BigRect>,
    /// `bounds` as the window sees them, through its lens.
    pub pattern: Option<Rect>,
}

/// What Verify found.
pub struct Verdict {
    pub text: String,
    /// The first cell that differed.
    pub differs_at: Option<BigPoint>,
}

pub fn find_pattern(live: &LiveBoard) -> impl Work<Found> + use<> {
    find_within(live, None)
}

pub fn find_within(live: &LiveBoard, within: Option<Rect>) -> impl Work<Found> + use<> {
    let found = live.remote().ask(move |explorer: &Explorer| {
        let lens = explorer.lens_for_board();
        let bounds = match within {
            None => explorer.universe().exact_bounds()?,
            Some(rect) => explorer.seen()?.bounding_box_in(rect)?.map(|part: Rect| {
                let part = BigRect::from(part);
                BigRect {
                    first: lens.cell(part.first.clamped()),
                    last: lens.cell(part.last.clamped()),
                }
            }),
        };
        let pattern = bounds.as_ref().map(|bounds: &BigRect| lens.rect(bounds));
        Ok(Found { board: explorer.number, bounds, pattern })
    });
    move |progress: &Progress| found.wait_unless(progress)
}

/// Finds a size that leaves the pattern room to grow.
pub fn propose_bounds(live: &LiveBoard, edges: Edges) -> impl Work<(Size, Edges)> + use<> {
    let topology = live.status.world.topology;
    let find = find_pattern(live);
    move |progress: &Progress| {
        let frame = topology.frame(find(progress)?.pattern);
        let roomy = framing::roomy_size_for(topology, frame);
        if !edges.is_masked() {
            return Ok((roomy, edges));
        }
        // A dish must reach the pattern's corners, which on hexagons are twice as far as its sides.
        let across = (2 * frame.width().max(frame.height())).min(MAX_SIDE.into()) as u32;
        let side = across.next_multiple_of(256).max(roomy.width).max(roomy.height);
        Ok((Size::new(side, side), edges))
    }
}

/// Steps copies of the board on its engine and on the reference.
pub fn verify(live: &LiveBoard, generations: u64) -> impl Work<Verdict> + use<> {
    const PATCHES: u64 = 1000;
    let backend = live.status.backend.clone();
    let copy = live.remote().ask(Explorer::board);
    move |progress: &Progress| {
        let board = copy.wait_unless(progress)?;
        let world = &board.header.world;
        let (verdict, extent) =
            if patches::is_advisable(world, patches::area(world, &board.pattern)?) {
                let seed = fastrand::u64(..);
                let (verdict, coverage) =
                    patches::verify(&backend, &board, generations, PATCHES, seed, progress)?;
                (verdict, format!("{coverage},"))
            } else {
                let backends = [backend, Backend::reference()];
                (
                    verify::engines(&backends, &board, generations, progress)?,
                    "every cell".to_owned(),
                )
            };
        let difference = verdict.difference.map(|(difference, _)| difference);
        let name = verdict.engines[0];
        let text = match (verdict.finding, &difference) {
            (Some(finding), _) => finding.describe([name, "reference"]),
            (None, Some(difference)) => difference.describe([name, "reference"]),
            (None, None) => format!(
                "{name} and reference agree on {extent} for {} generations.",
                units::count(generations)
            ),
        };
        Ok(Verdict { text, differs_at: difference.map(|difference| difference.cell) })
    }
}
