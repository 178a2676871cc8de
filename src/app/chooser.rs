//! Asking for a file's name with the system's dialog.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::{Duration, Instant};

use super::jobs::Work;
use crate::archive;
use crate::format::Format;
use crate::progress::Progress;

/// Why a file's name is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save,
    /// The same, as a snapshot unless the user names another format.
    Snapshot,
    /// For the source of the rule.
    Rule,
    Rival,
    Counts,
    Census,
    ExportFolder,
    /// To browse.
    Folder,
    View,
    Recording,
    /// To run.
    Script,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern or a snapshot",
            Self::Save | Self::Snapshot => "Save the board",
            Self::Rule => "Save the rule",
            Self::Rival => "Compare with a file",
            Self::Counts => "Export the plot as CSV",
            Self::Census => "Export the census as CSV",
            Self::ExportFolder => "Choose a folder for exports",
            Self::Folder => "Browse a folder of patterns",
            Self::View => "Save the view",
            Self::Recording => "Record the view",
            Self::Script => "Run a Python script",
        }
    }

    /// The extensions of what it writes, the usual one first.
    fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Save | Self::Snapshot => {
                Format::ALL.map(Format::extension).into_iter().rev().collect()
            }
            Self::Counts | Self::Census => vec!["csv"],
            Self::Rule => vec!["wgsl", "rule"],
            Self::View => vec!["png"],
            Self::Recording => vec!["gif", "mp4", "webm"],
            Self::Open | Self::Rival | Self::ExportFolder | Self::Folder | Self::Script => {
                Vec::new()
            }
        }
    }

    pub fn writes(self) -> bool {
        !self.extensions().is_empty()
    }

    /// Whether the file is for the board that was on show when it was asked for.
    pub fn is_for_one_board(self) -> bool {
        self.writes() || self == Self::Rival
    }

    pub fn is_folder(self) -> bool {
        matches!(self, Self::ExportFolder | Self::Folder)
    }
}

pub struct Question {
    pub purpose: Purpose,
    /// Empty where there is nothing to suggest.
    pub suggestion: PathBuf,
    pub folder: Option<PathBuf>,
}

pub enum Answer {
    Path(Purpose, PathBuf),
    Cancelled,
    /// The system has no dialog, so the question is still open.
    NeverShown(Question),
}

impl Question {
    /// `document` is the board's own file.
    pub fn new(purpose: Purpose, document: Option<&Path>) -> Self {
        let known = document.unwrap_or(Path::new("board"));
        // Nothing can be written into a zip, so a file from there is suggested beside it.
        let known: &Path = match archive::split(known) {
            Some((zip, _)) => &zip.with_file_name(known.file_name().unwrap_or_default()),
            None => known,
        };
        let usual = match purpose {
            Purpose::Census => Some("census.csv"),
            Purpose::Rule => known.extension().and_then(|own| own.to_str()),
            _ => purpose.extensions().first().copied(),
        };
        let own =
            Format::of_path(known).filter(|own| purpose == Purpose::Save && !own.is_a_picture());
        let suggestion = match own {
            Some(_) => known.into(),
            None => usual.map(|usual: &str| known.with_extension(usual)).unwrap_or_default(),
        };
        let folder = known.parent().filter(|folder| folder.is_dir()).map(PathBuf::from);
        Self { purpose, suggestion, folder }
    }

    /// Shows the system's dialog. macOS wants it made on this thread; any thread may wait for it.
    pub fn ask(self) -> impl Work<Answer> {
        /// Nobody cancels a dialog this fast.
        const NEVER_SHOWN: Duration = Duration::from_millis(700);
        let mut dialog = rfd::AsyncFileDialog::new().set_title(self.purpose.title());
        // Windows takes the extension for a bare name from the filter.
        let mut extensions = self.purpose.extensions();
        extensions.sort_by_key(|&it: &&str| !archive::has_extension(&self.suggestion, &[it]));
        for extension in extensions {
            dialog = dialog.add_filter(extension, &[extension]);
        }
        if let Some(name) = self.suggestion.file_name() {
            dialog = dialog.set_file_name(name.to_string_lossy());
        }
        if let Some(folder) = &self.folder {
            dialog = dialog.set_directory(folder);
        }
        let file: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match self.purpose
        {
            Purpose::Script => Box::pin(dialog.add_filter("Python", &["py"]).pick_file()),
            Purpose::Open | Purpose::Rival => Box::pin(dialog.pick_file()),
            Purpose::Save
            | Purpose::Snapshot
            | Purpose::Counts
            | Purpose::Census
            | Purpose::View
            | Purpose::Rule
            | Purpose::Recording => Box::pin(dialog.save_file()),
            Purpose::ExportFolder | Purpose::Folder => Box::pin(dialog.pick_folder()),
        };
        let asked = Instant::now();
        move |_: &Progress| {
            Ok(match pollster::block_on(file) {
                Some(file) => Answer::Path(self.purpose, file.into()),
                None if asked.elapsed() < NEVER_SHOWN => Answer::NeverShown(self),
                None => Answer::Cancelled,
            })
        }
    }
}
