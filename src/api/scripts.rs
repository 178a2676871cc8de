//! What agar's Python package needs beyond the library. None of it is promised.

use std::path::PathBuf;

use super::{Error, Stopper};
use crate::editor::{Editor, Headless, Reply};
use crate::engine::choice::{EngineKind, EngineOptions};
use crate::error;
use crate::rule::find::places;
pub use crate::rule::find::places::data_folder;

/// The editor of a script that has no window.
pub struct ScriptEditor(Headless);

impl ScriptEditor {
    /// With one tab: the empty plane under Life.
    pub fn new() -> Result<Self, Error> {
        let backend = EngineKind::Auto.open(&EngineOptions::default(), 0);
        backend.and_then(Headless::new).map(Self).map_err(Error)
    }

    /// Obeys a command in JSON. It answers with JSON, bytes and warnings.
    pub fn obey(
        &mut self,
        command: &str,
        bytes: Vec<u8>,
        stopper: &Stopper,
    ) -> Result<(String, Vec<u8>, Vec<String>), Error> {
        let command = serde_json::from_str(command)
            .map_err(|cause| Error(error::Error::Usage(cause.to_string())))?;
        let mut editor = Editor { desk: &mut self.0, progress: &stopper.progress() };
        let Reply { value, bytes, warnings } = editor.obey(command, bytes).map_err(Error)?;
        Ok((value.to_string(), bytes, warnings))
    }
}

/// Where Golly may be installed.
pub fn gollys_folders() -> Vec<PathBuf> {
    places::gollys_folders("")
}

/// Waits for the threads that are inside a graphics driver, which must not outlive the process.
pub fn finish() {
    crate::engine::gpu::finish_compiling();
}
