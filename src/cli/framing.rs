//! `agar run --frame`: one rectangle for all the files of a run.

use std::str::FromStr;

use super::{options, viewing};
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::export::{Export, Goal};
use crate::progress::Progress;
use crate::space::{Board, Rect};

#[derive(Clone, Copy)]
pub enum Frame {
    /// What the pattern takes up at all the generations that are written.
    All,
    Fixed(Rect),
}

impl FromStr for Frame {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("all") {
            return Ok(Self::All);
        }
        options::rectangle(text).map(Self::Fixed).map_err(|expected| format!("{expected}, or all"))
    }
}

/// The rectangle for an `export` of `board`. A run that is resumed keeps its own.
pub fn resolve(
    frame: Option<Frame>,
    export: &Export,
    backend: &Backend,
    board: &Board,
) -> Result<Option<Rect>> {
    const LARGEST: u128 = 1 << 34;
    let (topology, refuse) =
        (board.header.world.topology, |cause: String| Err(Error::Usage(cause)));
    if let Some(resumed) = &export.resumed {
        let own = resumed
            .bookmark
            .frame
            .and_then(|[left, top, right, bottom]| Rect::from_ranges(left..right, top..bottom));
        return match (frame, own) {
            (None, None) | (Some(Frame::All), Some(_)) => Ok(own),
            (Some(Frame::Fixed(asked)), Some(own)) if asked == own => Ok(Some(own)),
            _ => refuse("cannot resume: the run had another --frame".into()),
        };
    }
    let rect = match (frame, &export.goal) {
        (None, _) => return Ok(None),
        _ if !export.format.is_a_grid() => {
            return refuse(format!(
                "--frame is for txt, cells, npy, png and gif; {} keeps each position itself",
                export.format.extension()
            ));
        }
        (Some(Frame::Fixed(rect)), _) => rect,
        (Some(Frame::All), Goal::At(stops)) if topology.is_endless() => topology
            .frame(viewing::extent_at_stops(backend, board, stops.all(), &Progress::default())?),
        (Some(Frame::All), Goal::At(_)) => topology.rect(),
        (Some(Frame::All), Goal::Stable { .. }) => return refuse("--frame all needs --at".into()),
    };
    if !topology.rect().holds(rect) {
        return refuse(format!("--frame must lie on the board, which is {topology}"));
    }
    if rect.size().is_err() || rect.area() > LARGEST {
        return refuse(format!(
            "a frame of {rect} cells is too large to spell out; use rle, which keeps each position"
        ));
    }
    Ok(Some(rect))
}
