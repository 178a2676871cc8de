//! What the window remembers from one start to the next.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, shown};
use crate::format::file;
use crate::live::Leap;
use crate::view::theme::Theme;
use crate::view::tones::{Colouring, Ramp};

const VERSION: u32 = 1;
pub const SLOWEST: f64 = 1.0;
/// Above this the speed is unlimited.
pub const FASTEST: f64 = 65_536.0;
pub const HISTORY_MEBIBYTES: std::ops::RangeInclusive<u32> = 16..=65_536;

/// Where agar keeps its own files.
#[derive(Clone)]
pub struct Folders {
    pub settings: PathBuf,
    pub recovery: PathBuf,
}

impl Folders {
    /// `None` for a user with no home folder.
    pub fn of_user() -> Option<Self> {
        let base = etcetera::choose_base_strategy().ok()?;
        let state = base.state_dir().unwrap_or_else(|| base.data_dir());
        Some(Self {
            settings: base.config_dir().join("agar"),
            recovery: state.join("agar").join("recovery"),
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Appearance {
    #[default]
    System,
    Light,
    Dark,
}

impl Appearance {
    pub fn preference(self) -> egui::ThemePreference {
        match self {
            Self::System => egui::ThemePreference::System,
            Self::Light => egui::ThemePreference::Light,
            Self::Dark => egui::ThemePreference::Dark,
        }
    }
}

/// The names of these fields are a file format: later releases must go on reading them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub appearance: Appearance,
    pub theme: Theme,
    pub colouring: Colouring,
    /// Until it is, a small seed opens in plain colours, and any other board coloured by age.
    pub is_colouring_chosen: bool,
    pub trails: bool,
    /// Whether cells change colour gradually at slow speeds.
    pub smooth: bool,
    /// A ramp that has been fixed, for one board.
    #[serde(skip)]
    pub ramp: Option<Ramp>,
    pub grid: bool,
    pub icons: bool,
    pub minimap: bool,
    pub legend: bool,
    pub fit_while_running: bool,
    /// Generations.
    pub step_size: u64,
    pub tiled: bool,
    pub panel: bool,
    /// Generations a second; `None` is unlimited.
    pub speed: Option<f64>,
    /// While this is set it replaces `speed`. It lasts for one board.
    #[serde(skip)]
    pub leap: Option<Leap>,
    pub pause_when_settled: bool,
    pub history_mebibytes: u32,
    /// The window's width and height, in points.
    pub window: [u32; 2],
    /// Newest first.
    pub recent: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            appearance: Appearance::default(),
            theme: Theme::default(),
            colouring: Colouring::default(),
            is_colouring_chosen: false,
            trails: true,
            smooth: true,
            ramp: None,
            grid: true,
            icons: true,
            minimap: true,
            legend: false,
            fit_while_running: false,
            step_size: 8,
            tiled: false,
            panel: true,
            speed: Some(32.0),
            leap: None,
            pause_when_settled: false,
            history_mebibytes: 512,
            window: [1280, 720],
            recent: Vec::new(),
        }
    }
}

/// A new value for one of the settings that are more than a switch in a menu.
pub enum Setting {
    Appearance(Appearance),
    Theme(Theme),
    Colouring(Colouring),
    Ramp(Option<Ramp>),
    Trails(bool),
    Smooth(bool),
    Speed(Option<f64>),
    StepSize(u64),
    Leap(Leap),
    HistoryMebibytes(u32),
}

impl Settings {
    pub fn set(&mut self, setting: Setting) {
        match setting {
            Setting::Appearance(appearance) => self.appearance = appearance,
            Setting::Theme(theme) => self.theme = theme,
            Setting::Colouring(colouring) => {
                self.colouring = colouring;
                self.is_colouring_chosen = true;
            }
            Setting::StepSize(generations) => self.step_size = generations,
            Setting::Ramp(ramp) => self.ramp = ramp,
            Setting::Trails(trails) => self.trails = trails,
            Setting::Smooth(smooth) => self.smooth = smooth,
            Setting::Speed(speed) => {
                self.speed = speed;
                self.leap = None;
            }
            Setting::Leap(leap) => self.leap = Some(leap),
            Setting::HistoryMebibytes(mebibytes) => self.history_mebibytes = mebibytes,
        }
    }

    /// On a board that stands still, a trail would be taken for cells.
    pub fn shows_trails(&self, is_running: bool) -> bool {
        self.trails && is_running && self.colouring != Colouring::Plain
    }

    pub fn go_faster(&mut self) {
        let [least, most] = [*Leap::EXPONENTS.start(), *Leap::EXPONENTS.end()];
        match (&mut self.leap, self.speed) {
            (Some(leap), _) if leap.grows => {}
            (Some(leap), _) => leap.exponent = most.min(leap.exponent + 1),
            (None, None) => self.leap = Some(Leap { exponent: least, grows: false }),
            (None, Some(speed)) => self.speed = Some(2.0 * speed).filter(|&speed| speed <= FASTEST),
        }
    }

    /// `reached` is the exponent that a growing leap has come to.
    pub fn go_slower(&mut self, reached: Option<u32>) {
        let Some(leap) = self.leap else {
            self.speed = Some(self.speed.map_or(FASTEST, |speed: f64| (speed / 2.0).max(SLOWEST)));
            return;
        };
        let exponent = reached.filter(|_| leap.grows).unwrap_or(leap.exponent).saturating_sub(1);
        self.leap = Leap::EXPONENTS.contains(&exponent).then_some(Leap { exponent, grows: false });
    }

    pub fn history_bytes(&self) -> u64 {
        u64::from(self.history_mebibytes) << 20
    }

    pub fn remember(&mut self, path: &Path) {
        const MOST_RECENT: usize = 10;
        // JSON has no way to hold a name that is not Unicode.
        let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some())
        else {
            return;
        };
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }

    fn parse(text: &[u8]) -> Result<Self, String> {
        let settings: Self = serde_json::from_slice(text).map_err(|error| error.to_string())?;
        match settings {
            Self { version: 2.., .. } => Err("they are from a newer version of agar".into()),
            Self { speed: Some(speed), .. } if !(SLOWEST..=FASTEST).contains(&speed) => {
                Err(format!("the speed {speed} is out of range"))
            }
            _ => Ok(settings),
        }
    }
}

pub struct SettingsFile {
    /// `None` where settings cannot be kept.
    path: Option<PathBuf>,
    written: Settings,
    changed: Option<Instant>,
}

impl SettingsFile {
    /// Also gives a complaint, if there is a file that cannot be used. That file is left as it is.
    pub fn load(folders: Option<&Folders>) -> (Self, Settings, Option<String>) {
        let mut path = folders.map(|folders| folders.settings.join("settings.json"));
        let read = |path: &PathBuf| match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Settings::default()),
            found => {
                found.map_err(|error| error.to_string()).and_then(|text| Settings::parse(&text))
            }
        };
        let (settings, complaint) = match path.as_ref().map(read).transpose() {
            Ok(settings) => (settings.unwrap_or_default(), None),
            Err(cause) => {
                let name = shown(&path.take().unwrap_or_default());
                let advice = "Defaults apply, and are not saved; mend or delete that file.";
                (
                    Settings::default(),
                    Some(format!("The settings in {name} cannot be used: {cause}. {advice}")),
                )
            }
        };
        (Self { path, written: settings.clone(), changed: None }, settings, complaint)
    }

    /// Writes changed settings after a short while, and says how much of that is left.
    pub fn keep(&mut self, settings: &Settings) -> Result<Option<Duration>> {
        const DELAY: Duration = Duration::from_secs(2);
        if *settings == self.written {
            return Ok(None);
        }
        match DELAY.checked_sub(self.changed.get_or_insert_with(Instant::now).elapsed()) {
            None => self.flush(settings).map(|()| None),
            left => Ok(left),
        }
    }

    /// After one failure it stops trying.
    pub fn flush(&mut self, settings: &Settings) -> Result<()> {
        self.changed = None;
        let unchanged = std::mem::replace(&mut self.written, settings.clone()) == *settings;
        let Some(path) = self.path.take_if(|_| !unchanged) else { return Ok(()) };
        let failed = |source: std::io::Error| Error::Write { file: shown(&path), source };
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(failed)?;
        file::replace(&path, |out| {
            serde_json::to_writer_pretty(out, settings).map_err(|error| failed(error.into()))
        })?;
        self.path = Some(path);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_read_whole() {
        let expected = Settings {
            version: 1,
            appearance: Appearance::Light,
            theme: Theme {
                background: [1, 2, 3],
                outside: [4, 5, 6],
                dying: [7, 8, 9],
                gradient: vec![[10, 11, 12], [13, 14, 15]],
            },
            colouring: Colouring::Heat,
            trails: false,
            smooth: false,
            grid: false,
            minimap: false,
            tiled: true,
            panel: false,
            speed: None,
            leap: None,
            pause_when_settled: true,
            history_mebibytes: 64,
            recent: vec!["/patterns/gun.rle".into()],
            ..Settings::default()
        };
        assert_eq!(
            Settings::parse(include_bytes!("../../../tests/files/settings-v1.json")),
            Ok(expected)
        );
    }

    #[test]
    fn a_file_that_cannot_be_used_is_named_and_left_alone() {
        for (text, cause) in [
            ("{\"grid\": tru", "line 1"),
            ("{\"version\": 2}", "newer"),
            ("{\"speed\": -1}", "speed -1"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("settings.json");
            std::fs::write(&path, text).unwrap();
            let (mut file, settings, complaint) = SettingsFile::load(Some(&Folders {
                settings: folder.path().into(),
                recovery: PathBuf::new(),
            }));
            assert!(
                complaint
                    .as_ref()
                    .is_some_and(|text| text.contains(cause) && text.contains("settings.json")),
                "{complaint:?}"
            );
            file.flush(&Settings { grid: false, ..settings }).unwrap();
            assert_eq!(std::fs::read_to_string(path).unwrap(), text);
        }
    }
}
