//! The frames of a run's GIF, which are gathered on the disk so that an interruption loses none.
//!
//! Where a frame depends on its own board alone, it is drawn at once. But an endless board's frames
//! must hold all the places that it visits, and a group's colour follows from the frames before. So
//! there the boards are gathered, each as a snapshot, and drawn at the end.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::journal::{Journal, Mark, part_of};
use crate::error::{Error, Result, shown};
use crate::format::{self, Animation, Format, Options, file};
use crate::progress::Progress;
use crate::space::{Board, CellMap, Header, Point, Rect, World};

/// How far the frames had come when a snapshot was taken.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FramesMark {
    pub file: Mark,
    /// Left, top, right and bottom.
    shown: [i64; 4],
    /// The CRC-32 of the GIF's header, which has its size and colours, if frames are drawn at once.
    look: Option<u32>,
}

pub struct Frames {
    path: PathBuf,
    world: World,
    options: Options,
    journal: Journal,
    /// The part of the board that the frames so far need.
    shown: Rect,
    /// If frames are drawn at once. Its bytes are moved to the journal after each.
    drawn: Option<Animation<Vec<u8>>>,
    look: Option<u32>,
}

impl Frames {
    /// Starts the frames of the GIF at `path`, or carries them on from `mark`.
    pub fn open(
        path: PathBuf,
        board: &Board,
        options: &Options,
        mark: Option<FramesMark>,
    ) -> Result<Self> {
        let (name, world) = (shown(&path), board.header.world.clone());
        let mut shown = options.frame.unwrap_or(board.frame());
        let mut drawn = None;
        if !world.topology.is_endless() && !world.rule.kind().has_groups() {
            drawn = Some(Animation::new(Vec::new(), &name, &world, shown, options)?);
        }
        let start = drawn.as_mut().map(|drawn| std::mem::take(drawn.output()));
        let look = start.as_deref().map(crc32fast::hash);
        if let Some(mark) = mark {
            if mark.look != look {
                return Err(Error::Usage(format!(
                    "cannot resume: the earlier frames of {name} have another --scale or --theme"
                )));
            }
            let [left, top, right, bottom] = mark.shown;
            let earlier = Rect::from_ranges(left..right, top..bottom);
            let earlier = earlier.and_then(|it| it.intersection(Rect::EVERYWHERE));
            shown = options.frame.unwrap_or(world.topology.frame(earlier));
        }
        let mut journal = Journal::open(part_of(&path), mark.map(|mark| mark.file))?;
        if let (Some(start), None) = (start, mark) {
            journal.add(&start)?;
        }
        Ok(Self { path, world, options: options.clone(), journal, shown, drawn, look })
    }

    /// Adds the whole frame, or nothing.
    pub fn add(&mut self, cells: &dyn CellMap) -> Result<()> {
        if let Some(drawn) = &mut self.drawn {
            drawn.frame(cells)?;
            return self.journal.add(&std::mem::take(drawn.output()));
        }
        let mut needed = self.shown;
        if self.world.topology.is_endless()
            && self.options.frame.is_none()
            && let Some(found) = cells.bounding_box()?
        {
            needed = needed.union(found);
            let name = shown(&self.path);
            format::check_scale(&name, Format::Gif, &self.world, needed, &self.options)?;
        }
        let (name, header) = (self.journal.name(), Header::new(self.world.clone()));
        self.journal.add_with_length(|out| {
            format::write(out, &name, Format::Agar, &header, cells, &self.options)
        })?;
        self.shown = needed;
        Ok(())
    }

    /// Puts every frame so far on the disk.
    pub fn sync(&self) -> Result<FramesMark> {
        let Rect { left, top, right, bottom } = self.shown;
        let shown = [left, top, right, bottom];
        Ok(FramesMark { file: self.journal.sync()?, shown, look: self.look })
    }

    /// Writes the GIF, and gives its path.
    pub fn finish(&mut self, progress: &Progress) -> Result<PathBuf> {
        match self.drawn.take() {
            Some(drawn) => self.journal.copy_to(&self.path, &drawn.finish()?)?,
            None => self.draw_boards(progress)?,
        }
        Ok(self.path.clone())
    }

    /// The first cell that the frames show.
    pub fn origin(&self) -> Point {
        self.shown.corner()
    }

    /// The warning for frames that do not show each cell.
    pub fn caveat(&self) -> Option<String> {
        format::shrinking(&self.world, self.shown, &self.options)
    }

    fn draw_boards(&self, progress: &Progress) -> Result<()> {
        let (name, entries) = (shown(&self.path), self.journal.entries()?);
        file::replace(&self.path, |out| {
            let mut animation = Animation::new(out, &name, &self.world, self.shown, &self.options)?;
            for entry in entries {
                progress.check()?;
                let loaded = format::read(self.journal.read(entry)?, &self.journal.name(), None)?;
                animation.frame(&progress.watch(&loaded.board.pattern))?;
            }
            animation.finish().map(drop)
        })
    }

    /// Removes what only resuming would need.
    pub fn tidy(self) {
        self.journal.remove();
    }
}
