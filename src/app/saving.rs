//! The jobs that write files: the board, its later generations, and the plot.

use std::path::{Path, PathBuf};

use super::dilemma::{Dilemma, Moment};
use super::files::document::{Occupant, Saved};
use super::files::saved_view::SavedView;
use super::intent::Intent;
use super::jobs::Work;
use super::live_board::LiveBoard;
use super::outcome::Outcome;
use crate::big::Big;
use crate::error::{Error, Result, shown};
use crate::export::{self, Event, Export};
use crate::format::{self, Format, file};
use crate::live::CountSeries;
use crate::progress::Progress;
use crate::units;
use crate::universe::explorer::{Explorer, Past, Seed, Timeline};
use crate::view::theme::Theme;

/// A save that the user has asked for.
pub struct SaveOrder {
    pub path: PathBuf,
    pub occupant: Occupant,
    /// The timeline's name for the drawing that is on the disk already.
    pub saved_drawing: Option<u64>,
    /// The user's answer, if there has been a [`Dilemma`].
    pub moment: Option<Moment>,
    pub view: SavedView,
    pub theme: Theme,
    /// What the user wants done once the board is safe.
    pub next: Option<Box<Intent>>,
}

/// Where the board stood when the save came to it. The window's status may trail that.
struct Standing {
    board: u64,
    generation: Big,
    timeline: Timeline,
}

impl Standing {
    /// Whether the board at `moment` is the user's design itself, with all that was drawn.
    fn is_design(&self, moment: Moment) -> bool {
        let start = &self.timeline.start;
        let generation = if moment == Moment::Start { start } else { &self.generation };
        match &self.timeline.drawn_on {
            Some([first, last]) => first == generation && last == generation,
            None => generation == start,
        }
    }

    /// The question to ask, if saving just the present board would leave drawing unsaved, or put
    /// another generation in the place of a design.
    fn dilemma(&self, order: &SaveOrder) -> Option<Dilemma> {
        let (is_design, replaces) = (self.is_design(Moment::Present), order.path.exists());
        let is_at_start = self.generation == self.timeline.start;
        let leaves_drawing = !is_design && order.saved_drawing != Some(self.timeline.drawing);
        let may_replace_design = match &order.occupant {
            Occupant::Aftermath => false,
            Occupant::Design(generation) if *generation == self.generation => !is_design,
            Occupant::Design(_) | Occupant::Unknown => !(is_at_start && is_design),
        };
        (leaves_drawing || replaces && may_replace_design).then(|| Dilemma {
            path: order.path.clone(),
            board: self.board,
            generation: self.generation.clone(),
            is_at_start,
            replaces,
            start_has_drawing: self.is_design(Moment::Start),
        })
    }
}

/// Saves the board in the format that the path names: a snapshot with its past, and else one
/// moment of it. It ends in a question where that is the user's to choose.
pub fn save(live: &LiveBoard, order: SaveOrder) -> Result<impl Work<Outcome> + use<>> {
    let format = Format::named_by(&order.path)?;
    let (backend, moment) = (live.status.backend.clone(), order.moment.unwrap_or(Moment::Present));
    let copy = live.remote().ask(move |explorer: &Explorer| {
        let (board, generation) = (explorer.number, explorer.generation());
        let cells: Seed = match moment {
            Moment::Start => explorer.seed()?,
            Moment::Present => explorer.board()?.into(),
        };
        let past: Option<Past> = if format == Format::Agar { explorer.past()? } else { None };
        Ok((cells, past, Standing { board, generation, timeline: explorer.timeline() }))
    });
    Ok(move |progress: &Progress| {
        let (cells, past, standing) = copy.wait_unless(progress)?;
        let mut board = cells.board(&backend)?;
        board.header.view = Some(order.view.to_json());
        let mut warnings = format.check(&board.header)?;
        let is_picture = format.is_a_picture();
        if format != Format::Agar
            && !is_picture
            && order.moment.is_none()
            && let Some(dilemma) = standing.dilemma(&order)
        {
            return Ok(Outcome::Undecided(dilemma, order.next));
        }
        let (SaveOrder { path, theme, next, .. }, world) = (order, &board.header.world);
        let options = format::Options {
            size_line: true,
            past: past.as_ref().map(export::past_records).unwrap_or_default(),
            ..theme.export_options(&world.rule, format::fitting_scale(world, board.frame()))
        };
        warnings.extend(format.caveat(&board.header, &board.pattern, &options)?);
        export::save(&path, format, &board.header, &progress.watch(&board.pattern), &options)?;
        let holds_drawing = format == Format::Agar || standing.is_design(moment);
        Ok(Outcome::Saved(Saved {
            path,
            is_picture,
            board: standing.board,
            generation: board.header.generation,
            drawing: holds_drawing.then_some(standing.timeline.drawing),
            warnings,
            next,
        }))
    })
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
            Event::Period(_) | Event::FirstCheckpoint(_) | Event::Interrupted { .. } => {}
        })?;
        let names = if written.len() > MOST_NAMES {
            format!("{} files", written.len())
        } else {
            written.join(", ")
        };
        let folder = shown(&std::path::absolute(&export.folder).unwrap_or(export.folder));
        messages.insert(0, format!("Exported {names} to {folder}"));
        Ok(messages)
    }
}

/// Writes the plot as CSV, and gives what to tell the user.
pub fn save_counts(
    counts: CountSeries,
    room: Option<u64>,
    path: PathBuf,
) -> impl Work<Vec<String>> {
    move |_: &Progress| {
        let failed = |source: std::io::Error| Error::Write { file: shown(&path), source };
        file::replace(&path, |out| {
            let area = counts.last().and_then(|last| last.area);
            let counted = counts.iter().filter_map(|count| count.states.as_ref());
            let states = counted.map(|states| 1 + states.len()).max().unwrap_or(0);
            writeln!(out, "{}", export::stats_heading(states)).map_err(failed)?;
            for count in counts.iter() {
                let row = export::stats_row(
                    &count.generation,
                    &count.population,
                    count.area.map(Into::into),
                );
                let own = count
                    .states
                    .as_ref()
                    .map(|it| export::state_columns(it, room.filter(|_| count.area == area)));
                let own = own.unwrap_or_default();
                let blanks = ",".repeat(states - own.matches(',').count());
                writeln!(out, "{row}{own}{blanks}").map_err(failed)?;
            }
            Ok(())
        })?;
        let mut messages: Vec<String> = vec![format!("Saved {}", shown(&path))];
        if counts.missing() > 0 {
            let missing = units::brief(counts.missing());
            messages.push(format!("Generations that were not counted have no row: {missing}."));
        }
        Ok(messages)
    }
}
