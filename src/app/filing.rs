//! Choosing a file, and starting the jobs that open, save, export and share.

use std::path::PathBuf;

use super::chooser::{Purpose, Question};
use super::dialogs::{Dialog, MarksPrompt, Unread};
use super::dilemma::Moment;
use super::files::opening::{self, Source};
use super::files::{rule_watch, sharing};
use super::intent::Intent;
use super::jobs::{JobKind, Work};
use super::outcome::Outcome;
use super::questions::findings;
use super::{App, saving};
use crate::archive;
use crate::error::{Error, Result, shown};
use crate::format::zipped::ZipContents;
use crate::progress::Progress;
use crate::rule::find::places;
use crate::scene::request::{Origin, Request};
use crate::view::camera::Camera;
use crate::view::draw::SharedShading;
use crate::view::recorder::Shot;

impl App {
    /// Asks with the system's dialog, or for a typed path where none answers.
    pub(super) fn choose(&mut self, purpose: Purpose) {
        let rule = Some(self.editor.suggestion()).filter(|_| purpose == Purpose::Rule);
        let question = Question::new(purpose, rule.as_deref().or(self.document.path()));
        // A dialog that is asked for while the last one has not answered may never have appeared.
        if self.dialogs.typed_paths_only || self.jobs.is_running(JobKind::FileDialog) {
            self.dialogs.open(Dialog::path(&question));
        } else {
            self.jobs.start(JobKind::FileDialog, question.ask(), Outcome::Chosen);
        }
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) -> Result<()> {
        match purpose {
            Purpose::Folder if !path.is_dir() => {
                return Err(Error::Usage(format!("{} is not a folder.", shown(&path))));
            }
            Purpose::Folder => self.browser.show(Some(&path), None),
            Purpose::View => {
                let (shot, shading) = self.shot(self.board.status.running)?;
                self.jobs.start(
                    JobKind::Share,
                    sharing::save(&self.board, shot, shading, path),
                    Outcome::Written,
                );
            }
            Purpose::Recording => {
                let (shot, shading) = self.shot(true)?;
                let work =
                    sharing::record(&self.board, shot, self.dialogs.share.timing, shading, path);
                self.jobs.start(JobKind::Share, work, Outcome::Written);
            }
            Purpose::Open if archive::has_extension(&path, &places::EXTENSIONS) => {
                self.read_rule(path)
            }
            Purpose::Open if archive::has_extension(&path, &["py"]) => {
                let advice = "is a script, which opening never runs. To run it, choose Run script under File.";
                return Err(Error::Usage(format!("{} {advice}", shown(&path))));
            }
            Purpose::Script => self.run_script(&path)?,
            Purpose::Open if archive::has_extension(&path, &["zip"]) => self.open_zip(path)?,
            Purpose::Open => self.carry_out(Intent::Open(Request::new(Origin::File(path)))),
            Purpose::Save | Purpose::Snapshot => self.save(path, None)?,
            Purpose::Rule => self.save_rule_to(path)?,
            Purpose::Rival => {
                let rule = self.board.status.world.rule.clone();
                let work = opening::open_rival(path, rule, !self.panels.compare.hold_still);
                self.jobs.start(JobKind::ReadRival, work, Outcome::Rival);
            }
            Purpose::Counts => {
                let work = saving::save_counts(
                    self.board.status.counts.clone(),
                    self.board.status.world.room(),
                    path,
                );
                self.jobs.start(JobKind::Save, work, Outcome::Written);
            }
            Purpose::Census => match &self.findings.census {
                Some(census) => {
                    let work = findings::save(census.found.clone(), path);
                    self.jobs.start(JobKind::Save, work, Outcome::Written);
                }
                None => {
                    self.notices.error("The board has changed, so there is no census to export.")
                }
            },
            Purpose::ExportFolder => {
                self.panels.export.folder = path.to_string_lossy().into_owned();
            }
        }
        Ok(())
    }

    pub(super) fn open(&mut self, source: Source) {
        let unread = match &source {
            Source::Request(request) => Some(Unread::Board(Box::new(request.clone()))),
            Source::Empty(_) | Source::Orphan(_) | Source::Copy(_) => None,
        };
        // A file that is slow to read must not take the place of one that was asked for later.
        self.jobs.cancel_all(JobKind::Open);
        let work = opening::open(source, self.board.remote());
        match unread {
            Some(unread) => self.start_reading(JobKind::Open, work, Outcome::Opened, unread),
            None => self.jobs.start(JobKind::Open, work, Outcome::Opened),
        }
    }

    /// The rules of a zip that has no pattern can be chosen from now on. A zip of several patterns
    /// is shown as a folder too.
    fn open_zip(&mut self, path: PathBuf) -> Result<()> {
        // If it cannot be listed, opening it says why.
        let members = archive::list(&path).unwrap_or_default();
        let ZipContents { patterns, tables, .. } = ZipContents::of(&members);
        if patterns.len() > 1 {
            self.browser.show(Some(&path), None);
        }
        if !patterns.is_empty() || tables.is_empty() {
            self.carry_out(Intent::Open(Request::new(Origin::File(path))));
            return Ok(());
        }
        places::look_in(&path)?;
        match tables.len() {
            1 => self.read_rule(path),
            count => self.notices.tell(format!(
                "The zip's {count} rules are now found by name, and listed under Rule table."
            )),
        }
        Ok(())
    }

    /// Starts a job that ends in a question, and not in an error, if a grid's marks are in doubt.
    pub(super) fn start_reading<T: 'static>(
        &mut self,
        kind: JobKind,
        work: impl Work<T>,
        outcome_of: fn(T) -> Outcome,
        unread: Unread,
    ) {
        let work = move |progress: &Progress| match work(progress) {
            Ok(read) => Ok(outcome_of(read)),
            Err(error) => Ok(Outcome::InDoubt(Box::new(MarksPrompt::new(error, unread)?))),
        };
        self.jobs.start(kind, work, std::convert::identity);
    }

    /// Puts the board under the rule in a file.
    pub(super) fn read_rule(&mut self, path: PathBuf) {
        self.jobs.start(JobKind::ReadRule, rule_watch::read(path), Outcome::Rule);
    }

    pub(super) fn save(&mut self, path: PathBuf, moment: Option<Moment>) -> Result<()> {
        let order = saving::SaveOrder {
            occupant: self.document.occupant_of(&path),
            path,
            saved_drawing: self.document.saved_drawing(),
            moment,
            view: self.saved_view(),
            theme: self.preferences.settings.theme.clone(),
            next: self.document.after_saving.take(),
        };
        self.jobs.start(JobKind::Save, saving::save(&self.board, order)?, std::convert::identity);
        Ok(())
    }

    pub(super) fn export(&mut self, may_replace: bool) -> Result<()> {
        const MOST_NAMES: usize = 3;
        let (form, theme) = (&self.panels.export, &self.preferences.settings.theme);
        let export = form.export(&self.board.status.world, theme, self.document.path())?;
        let existing = export.existing().take(MOST_NAMES + 1).filter(|_| !may_replace);
        let mut names: Vec<String> =
            existing.map(|path| shown(path.file_name().unwrap_or_default().as_ref())).collect();
        if let Some(further) = names.get_mut(MOST_NAMES) {
            *further = "and more".into();
        }
        if names.is_empty() {
            let work = saving::export(&self.board, export, form.is_from_seed);
            self.jobs.start(JobKind::Export, work, Outcome::Written);
        } else {
            self.dialogs.open(Dialog::Replace(format!(
                "{} in {}",
                names.join(", "),
                shown(&export.folder)
            )));
        }
        Ok(())
    }

    /// The view at the size that is set for sharing it, and what the window draws with.
    pub(super) fn shot(&self, is_running: bool) -> Result<(Shot, Option<SharedShading>)> {
        if self.jobs.is_running(JobKind::Share) {
            return Err(Error::Usage("The view is still being drawn for another file.".into()));
        }
        let (settings, form, camera) =
            (&self.preferences.settings, &self.dialogs.share, self.canvas.navigator.camera);
        let scale = camera.scale * f64::from(self.context.pixels_per_point()) * form.enlargement();
        let shot = Shot {
            size: form.size(),
            camera: Camera { scale, ..camera },
            lens: self.canvas.navigator.reach.lens.clone(),
            theme: settings.theme.clone(),
            colouring: settings.colouring,
            trails: settings.shows_trails(is_running),
            ramp: settings.ramp,
            grid: settings.grid,
            icons: settings.icons,
            tiled: settings.tiled,
        };
        Ok((shot, self.screen.as_ref().map(|(shading, _)| shading.clone())))
    }
}
