//! The `view` of a snapshot.

use serde::{Deserialize, Serialize};

use crate::app::options::settings::Settings;
use crate::space::Lens;
use crate::view::camera::Camera;
use crate::view::theme::Theme;
use crate::view::tones::Colouring;

/// The names of these fields are part of the snapshot format.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedView {
    pub camera: Option<Camera>,
    /// What the camera looks through.
    #[serde(skip_serializing_if = "Lens::is_plain")]
    pub lens: Lens,
    pub theme: Option<Theme>,
    pub colouring: Option<Colouring>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bookmarks: Vec<(Camera, Lens)>,
}

impl SavedView {
    pub fn new(camera: Camera, lens: Lens, settings: &Settings) -> Self {
        Self {
            camera: Some(camera),
            lens,
            theme: Some(settings.theme.clone()),
            colouring: Some(settings.colouring),
            bookmarks: Vec::new(),
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }
}
