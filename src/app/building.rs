//! What becomes of a floating selection when the user does something else.

use std::time::Duration;

use super::action::Action;
use super::intent::Intent;
use super::jobs::{JobKind, Work};
use super::outcome::Outcome;
use super::tools::{Target, Tools};
use super::{App, clipboard, gesture};
use crate::editor::clipboard::Copied;
use crate::error::Result;
use crate::live::{Command, Recipe};
use crate::progress::Progress;
use crate::space::Rect;
use crate::universe::edit::Edit;
use crate::universe::explorer::Explorer;
use crate::view::look::can_tile;

/// Whether `intent` leaves the board as it is, or works on what floats.
fn leaves_afloat(intent: &Intent) -> bool {
    use Action::*;
    match intent {
        Intent::Do(TurnRight | TurnLeft | FlipLeftRight | FlipTopBottom | StepInside) => true,
        Intent::Do(Copy | Cut | Clear | Undo | UseTool) => true,
        Intent::Send(Command::CountStates(_)) | Intent::CallOffSaving => true,
        other => other.only_looks(),
    }
}

impl App {
    pub(super) fn use_tools(
        &mut self,
        work: impl FnOnce(&mut Tools, Target<'_>) -> Result<()>,
    ) -> Result<()> {
        let (status, remote) = (&self.board.status, self.board.remote());
        let tiled = self.preferences.settings.tiled && can_tile(status.world.topology);
        work(&mut self.tools, Target { status, remote, tiled })
    }

    /// Puts down what floats, if `intent` is to find it on the board.
    pub(super) fn put_down_for(&mut self, intent: &Intent) -> Result<()> {
        if self.tools.floating.is_none() || leaves_afloat(intent) {
            return Ok(());
        }
        self.use_tools(Tools::put_down)?;
        // Whether there is unsaved drawing may be asked before the next status comes.
        let timeline = self.board.remote().ask(|explorer: &Explorer| Ok(explorer.timeline()));
        match timeline.within(Duration::from_secs(5)) {
            Some(timeline) => self.board.status.timeline = timeline?,
            None => self.document.forget_saving(),
        }
        Ok(())
    }

    /// Drops what floats, and gives the rectangle in which the selection's cells lie on the board.
    fn selections_source(&mut self) -> Result<Rect> {
        if let Some(floating) = self.tools.floating.take() {
            self.tools.selection = Some(floating.source);
        }
        self.tools.selected()
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        if self.tools.floating.is_some() {
            return self.selections_source().map(drop);
        }
        self.revisit(|| Command::Undo);
        Ok(())
    }

    pub(super) fn clear_selection(&mut self) -> Result<()> {
        let source = self.selections_source()?;
        self.board.send(gesture::alone(Edit::Clear(source)));
        Ok(())
    }

    pub(super) fn copy_selection(&mut self, cuts: bool) -> Result<()> {
        let (rect, world) = (self.tools.selected()?, self.board.status.world.clone());
        let copy: Box<dyn Work<String>> = match &self.tools.floating {
            Some(floating) => {
                let cells = floating.cells.clone();
                Box::new(move |progress: &Progress| {
                    Copied::of(&cells, &world, rect)?.text(None, progress)
                })
            }
            None => Box::new(clipboard::copy(self.board.remote(), rect)),
        };
        if cuts {
            let source = self.selections_source()?;
            let work = move |progress: &Progress| Ok((copy(progress)?, source));
            self.jobs.start(JobKind::Cut, work, Outcome::Cut);
        } else {
            self.jobs.start(JobKind::Copy, copy, Outcome::Copied);
        }
        Ok(())
    }

    /// Carries out the recipe for the selection and the state to draw with.
    pub(super) fn make(&mut self, recipe: fn(Rect, u8) -> Recipe) -> Result<()> {
        let recipe = recipe(self.tools.selected()?, self.tools.options.state);
        self.board.send(Command::Make(gesture::next(), recipe));
        Ok(())
    }
}
