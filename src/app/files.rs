//! Opening, saving and exporting.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::chooser::Purpose;
use super::jobs::{Kind, outcome};
use super::navigation::Framing;
use super::settings::Settings;
use super::tools::Tool;
use super::{App, Intent};
use crate::error::{Result, printable, shown};
use crate::export::{self, Event, Export, Goal};
use crate::format::{self, Format};
use crate::live::Command;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request};
use crate::scene::scene::{Fill, Scene};
use crate::space::Region;
use crate::view::camera::Camera;
use crate::view::theme::{Stock, Theme};
use crate::view::tones::Colouring;

/// The `view` of a snapshot. The names of these fields are part of that format.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SavedView {
    camera: Option<Camera>,
    theme: Option<Theme>,
    colouring: Option<Colouring>,
}

/// The board on show, as a file.
#[derive(Default)]
pub struct Document {
    /// Where it was loaded from or last saved.
    pub path: Option<PathBuf>,
    /// Whether the user has chosen `path` to save to. Save never replaces a file that was only opened,
    /// unless that is a snapshot, since other formats would lose what agar does not keep.
    may_replace: bool,
    /// The timeline's name for the drawing that is safe on disk; `None` if none of it is.
    saved_drawing: Option<u64>,
    /// The explorer's number for this board.
    board: u64,
    /// What to do once the next save has succeeded.
    pub after_saving: Option<Box<Intent>>,
}

/// What the window does about a board that has just been opened.
pub struct Opening {
    path: Option<PathBuf>,
    preset: Option<Preset>,
    seed: Option<u64>,
    view: SavedView,
    /// The cells of a pattern that was given room to grow.
    pattern: Option<Region>,
    warnings: Vec<String>,
    board: u64,
}

impl Opening {
    pub fn new(scene: &Scene, request: Option<&Request>, mut warnings: Vec<String>) -> Self {
        let view =
            scene.header.view.clone().map(serde_json::from_value).transpose().unwrap_or_else(
                |error| {
                    warnings.push(format!(
                        "The snapshot's camera and theme cannot be used: {}",
                        printable(&error.to_string())
                    ));
                    None
                },
            );
        let roomy = scene.clone().bounded();
        let pattern = match roomy.fill {
            Fill::Cells(cells, at) if scene.header.is_endless() => {
                cells.size().region().shifted_within(at, roomy.header.world.size)
            }
            _ => None,
        };
        Self {
            path: request
                .and_then(Request::file)
                .filter(|path| *path != Path::new("-"))
                .map(PathBuf::from),
            preset: request.and_then(|request| match request.origin {
                Origin::Preset(preset) => Some(preset),
                _ => None,
            }),
            seed: request.and_then(Request::seed_in_use),
            view: view.unwrap_or_default(),
            pattern,
            warnings,
            board: 0,
        }
    }
}

impl App {
    pub(super) fn has_unsaved_drawing(&self) -> bool {
        // The status of the board before this one may still be on show.
        self.status.board == self.document.board
            && self.document.saved_drawing != Some(self.status.timeline.drawing)
    }

    pub(super) fn board_name(&self) -> String {
        let file = self
            .document
            .path
            .as_ref()
            .and_then(|path| path.file_name())
            .map(|name| name.to_string_lossy());
        let name = file.as_deref().or(self.status.name.as_deref()).unwrap_or("Untitled");
        printable(&name.chars().take(80).collect::<String>())
    }

    pub(super) fn saved_view(&self) -> serde_json::Value {
        let (theme, colouring) = (Some(self.settings.theme.clone()), Some(self.settings.colouring));
        serde_json::json!(SavedView {
            camera: Some(self.canvas.navigator.camera),
            theme,
            colouring
        })
    }

    /// Makes a scene on another thread, and shows it. If anything fails, the board on show stays.
    pub(super) fn open(
        &mut self,
        make: impl FnOnce() -> Result<(Scene, Option<Request>, Vec<String>)> + Send + 'static,
        then: impl FnOnce(&mut App) + Send + 'static,
    ) {
        let remote = self.live.remote.clone();
        self.jobs.start("Opening", Kind::Task, move |progress| {
            let (scene, request, warnings) = make()?;
            progress.check()?;
            let opening = Opening::new(&scene, request.as_ref(), warnings);
            remote.send(Command::Run(false));
            let board = remote
                .ask(move |explorer| explorer.open(scene).map(|()| explorer.boards))
                .wait()?;
            outcome(move |app| {
                app.opened(Opening { board, ..opening });
                then(app);
            })
        });
    }

    pub(super) fn open_request(&mut self, request: Request) {
        self.open(
            move || request.scene().map(|(scene, warnings)| (scene, Some(request), warnings)),
            |_| {},
        );
    }

    pub(super) fn restore(&mut self) {
        let Some(path) = self.recovery.orphan().map(PathBuf::from) else { return };
        let make = move || {
            Request::new(Origin::File(path))
                .scene()
                .map(|(scene, warnings)| (scene, None, warnings))
        };
        self.open(make, |app| {
            app.document.saved_drawing = None;
            app.recovery.adopt_orphan();
        });
    }

    pub(super) fn opened(&mut self, opening: Opening) {
        let Opening { path, preset, seed, view, pattern, warnings, board } = opening;
        path.iter().for_each(|path| self.settings.remember(path));
        self.panels.board.last_seed = seed.or(self.panels.board.last_seed);
        let may_replace = path.as_deref().and_then(Format::of_path) == Some(Format::Agar);
        self.document =
            Document { path, may_replace, saved_drawing: Some(0), board, after_saving: None };
        (self.tools.selection, self.other_lattices_rule) = (None, None);
        self.canvas.navigator.frame(
            board,
            match (view.camera, pattern) {
                (Some(camera), _) if camera.scale > 0.0 => Framing::Camera(camera),
                (_, Some(pattern)) => Framing::Region(pattern),
                _ if preset == Some(Preset::Soup) => Framing::Filled,
                _ => Framing::Board,
            },
        );
        if let Some(theme) = view.theme.filter(|theme| !theme.gradient.is_empty()) {
            self.settings.theme = theme;
        }
        self.settings.colouring = view.colouring.unwrap_or(self.settings.colouring);
        preset.into_iter().for_each(|preset| self.stage(preset));
        let waits = matches!(preset, None | Some(Preset::Sample | Preset::EntropyBlinker));
        self.send(Command::Run(!waits));
        warnings.into_iter().for_each(|warning| self.notify(warning, false));
    }

    /// A scene's own theme and speed give way to any that the user has chosen.
    fn stage(&mut self, preset: Preset) {
        const PILING: Option<f64> = Some(6000.0);
        // A large group may go from dim to bright and back in two generations.
        const FLOODING: Option<f64> = Some(5.0);
        let (settings, usual) = (&mut self.settings, Settings::default());
        let (theme, speed) = match preset {
            Preset::Bacteria => (Stock::Petri.theme(), usual.speed),
            Preset::Sandpile | Preset::SandpileIdentity => (usual.theme.clone(), PILING),
            Preset::Entropy => (usual.theme.clone(), FLOODING),
            _ => (usual.theme.clone(), usual.speed),
        };
        if [usual.theme, Stock::Petri.theme()].contains(&settings.theme) {
            settings.theme = theme;
        }
        if [usual.speed, PILING, FLOODING].contains(&settings.speed) {
            settings.speed = speed;
        }
        self.send(Command::Speed(self.settings.speed));
        if preset == Preset::Bacteria {
            self.tools.choose(Tool::Spray);
        }
    }

    pub(super) fn save(&mut self) {
        match self.document.path.clone().filter(|_| self.document.may_replace) {
            Some(path) => self.save_to(path),
            None => self.choose(Purpose::Save),
        }
    }

    pub(super) fn save_to(&mut self, path: PathBuf) {
        let (view, theme, next) =
            (self.saved_view(), self.settings.theme.clone(), self.document.after_saving.take());
        let copy = self.live.remote.ask(|explorer| {
            Ok((explorer.scene()?, explorer.timeline().drawing_on_show, explorer.boards))
        });
        self.jobs.start("Saving", Kind::Save, move |progress| {
            let format = Format::named_by(&path)?;
            let (mut scene, drawing, board) = copy.wait_unless(progress)?;
            scene.header.view = Some(view);
            let (world, warnings) = (&scene.header.world, format.check(&scene.header)?);
            let options = format::Options {
                size_line: true,
                ..theme.export_options(&world.rule, format::fitting_scale(world))
            };
            export::save(&path, format, &scene.header, &progress.watch(&scene), &options)?;
            outcome(move |app| {
                app.notify(format!("Saved {}", shown(&path)), false);
                warnings.into_iter().for_each(|warning| app.notify(warning, false));
                // A picture does not give the board back.
                if !matches!(format, Format::Png | Format::Gif) && board == app.document.board {
                    app.settings.remember(&path);
                    app.document = Document {
                        path: Some(path),
                        may_replace: true,
                        saved_drawing: Some(drawing),
                        board,
                        after_saving: None,
                    };
                    next.into_iter().for_each(|next| app.carry_out(*next));
                } else if next.is_some() {
                    app.notify(
                        "A picture does not keep your drawing, so the board stays open.",
                        false,
                    );
                }
            })
        });
    }

    pub(super) fn export(&mut self) {
        if self.jobs.is_running("Exporting") {
            return self.notify("An export is already running.", false);
        }
        let (form, rule) = (&self.panels.export, &self.status.world.rule);
        let export = form.at.parse().map(|at| Export {
            goal: Goal::At(at),
            folder: form.folder.clone().into(),
            format: form.format.unwrap_or(Format::default_for(rule)),
            options: self
                .settings
                .theme
                .export_options(rule, format::fitting_scale(&self.status.world)),
            input: self.document.path.clone(),
            checkpoint_every: None,
            checkpoint_on_cancel: false,
            stats: None,
        });
        let (backend, scene) =
            (self.status.backend.clone(), self.live.remote.ask(|explorer| explorer.scene()));
        self.jobs.start("Exporting", Kind::Task, move |progress| {
            let (export, scene) = (export?, scene.wait_unless(progress)?);
            let (mut warnings, mut written) = (export.check(&scene.header)?, Vec::new());
            export.run(&backend, scene, progress, &mut |event| match event {
                Event::Wrote { path, .. } => {
                    written.extend(path.file_name().map(|name| shown(name.as_ref())))
                }
                Event::Warning(warning) => warnings.push(warning),
                Event::Interrupted { .. } => {}
            })?;
            let names = if written.len() > 4 {
                format!("{} files", written.len())
            } else {
                written.join(", ")
            };
            let folder = shown(&export.folder.canonicalize().unwrap_or(export.folder));
            warnings.insert(0, format!("Exported {names} to {folder}"));
            outcome(move |app| warnings.into_iter().for_each(|text| app.notify(text, false)))
        });
    }
}
