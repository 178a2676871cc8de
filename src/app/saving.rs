//! The jobs that write files: the board, its later generations, and the plot.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::intent::Intent;
use super::jobs::Work;
use super::live_board::LiveBoard;
use super::saved_view::SavedView;
use crate::error::{Error, shown};
use crate::export::{self, Event, Export};
use crate::format::{self, Format, file};
use crate::live::Count;
use crate::progress::Progress;
use crate::universe::explorer::{Explorer, Seed};
use crate::view::theme::Theme;

pub struct Saved {
    pub path: PathBuf,
    /// A picture does not give the board back.
    pub is_picture: bool,
    /// The explorer's number for the board, and the timeline's for the drawing on it.
    pub board: u64,
    pub drawing: u64,
    pub warnings: Vec<String>,
    /// What the user wanted done once the board was safe.
    pub next: Option<Box<Intent>>,
}

/// Saves the board as it is now, in the format that `path` names.
pub fn save(
    live: &LiveBoard,
    path: PathBuf,
    view: SavedView,
    theme: Theme,
    next: Option<Box<Intent>>,
) -> impl Work<Saved> + use<> {
    let copy = live.remote().ask(|explorer: &Explorer| {
        Ok((explorer.board()?, explorer.timeline().drawing_on_show, explorer.number))
    });
    move |progress: &Progress| {
        let format = Format::named_by(&path)?;
        let (mut board, drawing, number) = copy.wait_unless(progress)?;
        board.header.view = Some(view.to_json());
        let world = &board.header.world;
        let mut warnings = format.check(&board.header)?;
        let options = format::Options {
            size_line: true,
            ..theme.export_options(&world.rule, format::fitting_scale(world, board.frame()))
        };
        warnings.extend(format.caveat(&board.header, &board.pattern, &options)?);
        export::save(&path, format, &board.header, &progress.watch(&board.pattern), &options)?;
        let is_picture = matches!(format, Format::Png | Format::Gif);
        Ok(Saved { path, is_picture, board: number, drawing, warnings, next })
    }
}

/// Exports from a copy of the board or of its seed, in pictures of a size that suits it, and gives
/// what to tell the user.
pub fn export(
    live: &LiveBoard,
    mut export: Export,
    is_from_seed: bool,
) -> impl Work<Vec<String>> + use<> {
    const MOST_NAMES: usize = 4;
    let backend = live.status.backend.clone();
    let leaves_drawing_out = is_from_seed && live.status.timeline.drawn_since_start;
    let copy = live.remote().ask(move |explorer: &Explorer| {
        if is_from_seed { explorer.seed() } else { explorer.board().map(Seed::from) }
    });
    move |progress: &Progress| {
        let board = copy.wait_unless(progress)?.board(&backend)?;
        export.options.scale = format::fitting_scale(&board.header.world, board.frame());
        let mut messages = export.check(&board)?;
        if leaves_drawing_out {
            messages.push(
                "They count from the seed, without what you drew later. Data has the other choice."
                    .into(),
            );
        }
        let mut written: Vec<String> = Vec::new();
        export.run(&backend, board, progress, &mut |event| match event {
            Event::Wrote { path, .. } => {
                written.extend(path.file_name().map(|name| shown(Path::new(name))));
            }
            Event::Warning(warning) => messages.push(warning),
            Event::FirstCheckpoint(_) | Event::Interrupted { .. } => {}
        })?;
        let names = if written.len() > MOST_NAMES {
            format!("{} files", written.len())
        } else {
            written.join(", ")
        };
        let folder = shown(&export.folder.canonicalize().unwrap_or(export.folder));
        messages.insert(0, format!("Exported {names} to {folder}"));
        Ok(messages)
    }
}

/// Writes the plot as CSV, and gives what to tell the user.
pub fn save_counts(counts: Arc<Vec<Count>>, path: PathBuf) -> impl Work<Vec<String>> {
    move |_: &Progress| {
        let failed = |source: std::io::Error| Error::Write { file: shown(&path), source };
        file::replace(&path, |out| {
            writeln!(out, "{}", export::STATS_HEADING).map_err(failed)?;
            for count in counts.iter() {
                let row = export::stats_row(
                    &count.generation,
                    &count.population,
                    count.area.map(Into::into),
                );
                writeln!(out, "{row}").map_err(failed)?;
            }
            Ok(())
        })?;
        Ok(vec![format!("Saved {}", shown(&path))])
    }
}
