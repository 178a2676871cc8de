//! The `view` of a snapshot.

use serde::{Deserialize, Serialize};

use super::settings::Settings;
use crate::view::camera::Camera;
use crate::view::theme::Theme;
use crate::view::tones::Colouring;

/// The names of these fields are part of the snapshot format.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedView {
    pub camera: Option<Camera>,
    pub theme: Option<Theme>,
    pub colouring: Option<Colouring>,
}

impl SavedView {
    pub fn new(camera: Camera, settings: &Settings) -> Self {
        Self {
            camera: Some(camera),
            theme: Some(settings.theme.clone()),
            colouring: Some(settings.colouring),
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }
}
