//! Asking for a file's name, and handing it to what wanted it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::dialogs::Dialog;
use super::jobs::{Kind, outcome};
use super::{App, Intent};
use crate::error::{Error, shown};
use crate::export;
use crate::format::{Format, file};
use crate::live::{Command, Rival};
use crate::scene::request::{Origin, Request};

pub(super) const DIALOG: &str = "The file dialog";

/// Why a file's name is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save,
    Rival,
    Counts,
    ExportFolder,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern or a snapshot",
            Self::Save => "Save the board",
            Self::Rival => "Compare with a file",
            Self::Counts => "Export the plot as CSV",
            Self::ExportFolder => "Choose a folder for exports",
        }
    }

    pub fn writes(self) -> bool {
        matches!(self, Self::Save | Self::Counts)
    }
}

impl App {
    /// Asks with the system's dialog, or for a typed path where none answers.
    pub(super) fn choose(&mut self, purpose: Purpose) {
        /// Nobody cancels a dialog this fast.
        const NEVER_SHOWN: Duration = Duration::from_millis(700);
        let known = self.document.path.clone().unwrap_or_else(|| "board".into());
        let suggestion = match purpose {
            Purpose::Save => known.with_extension("agar"),
            Purpose::Counts => known.with_extension("csv"),
            Purpose::Open | Purpose::Rival | Purpose::ExportFolder => PathBuf::new(),
        };
        let typed = Dialog::Path {
            purpose,
            text: suggestion.to_string_lossy().into_owned(),
            exists: false,
        };
        // A dialog that is asked for while the last one has not answered may never have appeared.
        if self.typed_paths_only || self.jobs.is_running(DIALOG) {
            return self.dialog = Some(typed);
        }
        let mut dialog = rfd::AsyncFileDialog::new().set_title(purpose.title());
        // Windows takes the extension for a bare name from the filter.
        let extensions = match purpose {
            Purpose::Save => Format::ALL.map(Format::extension).into_iter().rev().collect(),
            Purpose::Counts => vec!["csv"],
            Purpose::Open | Purpose::Rival | Purpose::ExportFolder => Vec::new(),
        };
        for extension in extensions {
            dialog = dialog.add_filter(extension, &[extension]);
        }
        if let Some(name) = suggestion.file_name() {
            dialog = dialog.set_file_name(name.to_string_lossy());
        }
        if let Some(folder) = known.parent().filter(|folder| folder.is_dir()) {
            dialog = dialog.set_directory(folder);
        }
        // macOS wants the dialog made on this thread; any thread may wait for it.
        let answer: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> =
            match purpose {
                Purpose::Open | Purpose::Rival => Box::pin(dialog.pick_file()),
                Purpose::Save | Purpose::Counts => Box::pin(dialog.save_file()),
                Purpose::ExportFolder => Box::pin(dialog.pick_folder()),
            };
        let asked = Instant::now();
        self.jobs.start(DIALOG, Kind::Dialog, move |_| {
            let path = pollster::block_on(answer).map(PathBuf::from);
            let never_shown = asked.elapsed() < NEVER_SHOWN;
            outcome(move |app| match path {
                Some(path) => app.carry_out(Intent::Use(purpose, path)),
                None if never_shown => (app.dialog, app.typed_paths_only) = (Some(typed), true),
                None => app.document.after_saving = None,
            })
        });
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.carry_out(Intent::Open(Request::new(Origin::File(path)))),
            Purpose::Save => self.save_to(path),
            Purpose::ExportFolder => {
                self.panels.export.folder = path.to_string_lossy().into_owned()
            }
            Purpose::Rival => {
                let request = Request {
                    rule: Some(self.status.world.rule.clone()),
                    ..Request::new(Origin::File(path))
                };
                let steps = !self.panels.compare.hold_still;
                self.jobs.start("Opening", Kind::Task, move |_| {
                    let (scene, warnings) = request.scene()?;
                    outcome(move |app| {
                        warnings.into_iter().for_each(|warning| app.notify(warning, false));
                        app.send(Command::Compare(Some(Rival::File {
                            scene: Box::new(scene),
                            steps,
                        })));
                    })
                });
            }
            Purpose::Counts => {
                let counts = self.status.counts.clone();
                self.jobs.start("Saving", Kind::Save, move |_| {
                    let rows = counts.iter().map(|count| {
                        export::stats_row(count.generation, count.population, count.area)
                    });
                    file::replace(&path, |out| {
                        (std::iter::once(export::STATS_HEADING.into()).chain(rows))
                            .try_for_each(|row| writeln!(out, "{row}"))
                            .map_err(|source| Error::Write { file: shown(&path), source })
                    })?;
                    outcome(move |app| app.notify(format!("Saved {}", shown(&path)), false))
                });
            }
        }
    }
}
