//! Opening a board, and how the window is set up for it.

use std::path::{Path, PathBuf};

use super::saved_view::SavedView;
use crate::app::canvas::Framing;
use crate::app::jobs::Work;
use crate::app::options::settings::Settings;
use crate::app::tools::{Tool, Tools};
use crate::error::{Result, printable};
use crate::export::read_past;
use crate::live::{Answer, Command, Leap, Remote, Rival};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request, Seeding};
use crate::scene::{framing, piles};
use crate::space::{BigRect, Board, CellMap, EdgeChoice, Header, World};
use crate::universe::explorer::Past;
use crate::view::theme::{Stock, Theme};
use crate::view::tones::Colouring;

/// The longest side of a small seed.
const SMALL_SEED: u64 = 128;

/// Where a board comes from.
pub enum Source {
    Request(Request),
    Empty(World),
    /// The board of another tab.
    Copy(Answer<Board>),
    /// The copy that a crashed window left, whose path is not the user's to know.
    Orphan(PathBuf),
}

/// What the window needs to know of a board that has just been opened.
pub struct Opened {
    /// The explorer's number for it.
    pub board: u64,
    pub path: Option<PathBuf>,
    /// Whether that file has a past which the board could not be given.
    pub has_lost_past: bool,
    pub seed: Option<u64>,
    pub warnings: Vec<String>,
    pub preset: Option<Preset>,
    /// The scene, unless it was changed so that its story may be untrue.
    pub story: Option<Preset>,
    /// Whether it is a pattern that one would work on cell by cell.
    is_small_seed: bool,
    pub view: SavedView,
    /// Where the cells are, if they came without bounds.
    pattern: Option<BigRect>,
}

/// Makes a board and hands it to the board's thread. If anything fails, the board on show stays.
pub fn open(source: Source, remote: &Remote) -> impl Work<Opened> + use<> {
    let remote = remote.clone();
    move |progress: &Progress| {
        let orphan = if let Source::Orphan(path) = &source { Some(path.clone()) } else { None };
        let ((board, warnings), request) = match source {
            Source::Request(request) => (request.board()?, Some(request)),
            Source::Empty(world) => ((Board::empty(world), Vec::new()), None),
            Source::Copy(answer) => ((answer.wait_unless(progress)?, Vec::new()), None),
            Source::Orphan(path) => (Request::new(Origin::File(path)).board()?, None),
        };
        let (mut board, mut opened) = prepare(board, request.as_ref(), warnings)?;
        let past = opened.past(orphan.as_deref(), &mut board, request.as_ref());
        progress.check()?;
        remote.send(Command::Run(false));
        Ok(Opened { board: remote.open(board, past).wait()?, ..opened })
    }
}

/// Reads a file to compare the board with, under the board's `rule`.
pub fn open_rival(path: PathBuf, rule: Rule, steps: bool) -> impl Work<(Rival, Vec<String>)> {
    move |_: &Progress| -> Result<(Rival, Vec<String>)> {
        let request = Request {
            rule: Some(rule),
            seeding: Seeding::Never,
            ..Request::new(Origin::File(path))
        };
        let (board, warnings) = request.board()?;
        Ok((Rival::File { board: Box::new(board), steps }, warnings))
    }
}

/// Gives bounds to a board that cannot be stepped without, and notes what the window needs to know.
pub fn prepare(
    mut board: Board,
    request: Option<&Request>,
    mut warnings: Vec<String>,
) -> Result<(Board, Opened)> {
    let mut view = match board.header.view.clone().map(serde_json::from_value) {
        None => SavedView::default(),
        Some(Ok(view)) => view,
        Some(Err(error)) => {
            let cause = printable(&error.to_string());
            warnings.push(format!("The snapshot's camera and theme cannot be used: {cause}"));
            SavedView::default()
        }
    };
    let World { rule, topology, .. } = board.header.world.clone();
    if board.header.world.overflows() {
        board = framing::with_bounds(board, topology.rim().unwrap_or_default())?;
        let cause = if rule.has_chance() {
            "chance, which needs bounds"
        } else {
            "B0, which would fill an endless board at once"
        };
        warnings.push(format!(
            "{rule} has {cause}, so this one has bounds: {}. They can be changed under Board.",
            board.header.world.topology
        ));
    }
    let is_reframed =
        |request: &Request| request.size.is_some() || request.edges == Some(EdgeChoice::Plane);
    if board.header.world.topology != topology || request.is_some_and(is_reframed) {
        // The cells are no longer where the camera was.
        view.camera = None;
    }
    let path = request.and_then(Request::file).filter(|path| *path != Path::new("-"));
    let preset = match request.map(|request: &Request| &request.origin) {
        Some(&Origin::Preset(preset)) => Some(preset),
        _ => None,
    };
    let is_small =
        board.pattern.extent().is_none_or(|it| it.width().max(it.height()) <= SMALL_SEED);
    let is_changed = |request: &Request| request.rule.is_some() || request.density.is_some();
    let opened = Opened {
        story: preset.filter(|_| !request.is_some_and(is_changed)),
        is_small_seed: is_small && preset.is_none_or(|preset| preset == Preset::Sample),
        board: 0,
        path: path.map(PathBuf::from),
        has_lost_past: false,
        seed: request.and_then(|request| request.seed_in_use(&rule)),
        warnings,
        preset,
        view,
        pattern: if topology.is_endless() { part_to_show(&board, preset)? } else { None },
    };
    Ok((board, opened))
}

/// The cells of a board that came without bounds; for a new pile, all that it will spread over.
fn part_to_show(board: &Board, preset: Option<Preset>) -> Result<Option<BigRect>> {
    let Some(extent) = board.pattern.extent() else { return Ok(None) };
    if preset != Some(Preset::Sandpile) || extent.area() > 1 {
        return board.pattern.exact_bounds();
    }
    let grains = board.pattern.read(extent)?.get(0, 0) as u32;
    Ok(Some(extent.grown(piles::side_for(grains) / 2).into()))
}

impl Opened {
    /// The past that the `board` was saved with, in its own file or else in an `orphan`. If it has
    /// one that cannot be used, the board opens with a warning.
    pub fn past(
        &mut self,
        orphan: Option<&Path>,
        board: &mut Board,
        request: Option<&Request>,
    ) -> Option<Past> {
        // A pipe cannot be read again.
        let path = self.path.as_deref().or(orphan).filter(|path: &&Path| path.is_file())?;
        let cause = match read_past(path, &board.header) {
            Ok(Some(_)) if request.is_some_and(|it| it.changes_the_world(&board.header.world)) => {
                "it is of the board under the file's own rule and bounds".into()
            }
            Ok(Some(past)) => {
                // Only the past has a reading of B0 that the present rule makes no use of.
                let Header { world, generation, .. } = &mut board.header;
                if !world.has_background() {
                    *world = world.clone().with_b0(past.b0_at(generation));
                }
                return Some(past);
            }
            Ok(None) => return None,
            Err(error) => error.to_string(),
        };
        self.warnings.push(format!("The snapshot's starting pattern is left out: {cause}"));
        self.has_lost_past = true;
        None
    }

    pub fn framing(&self) -> Framing {
        match (self.view.camera, self.pattern.clone()) {
            (Some(camera), _) if camera.scale > 0.0 => {
                Framing::Camera(camera, self.view.lens.clone())
            }
            _ if self.preset.is_some_and(Preset::grows_for_ever) => Framing::Growing,
            (_, Some(pattern)) => Framing::Pattern(pattern),
            _ if self.story == Some(Preset::Soup) => Framing::CloseUp,
            _ if self.preset == Some(Preset::Soup) => Framing::Filled,
            _ => Framing::Board,
        }
    }

    pub fn runs_at_once(&self) -> bool {
        !matches!(self.preset, None | Some(Preset::Sample | Preset::EntropyBlinker))
    }

    /// Sets the colours, the speed and the tool that suit the board, in place of the `last_scene`'s.
    pub fn stage(&self, last_scene: Option<Preset>, settings: &mut Settings, tools: &mut Tools) {
        tools.selection = None;
        settings.ramp = None;
        if last_scene.is_some_and(|scene: Preset| scene != Preset::Soup) {
            stage_scene(Preset::Soup, settings, tools);
        }
        settings.leap =
            self.preset.is_some_and(Preset::grows_for_ever).then_some(Leap::EVER_LONGER);
        if let Some(path) = &self.path {
            settings.remember(path);
        }
        if let Some(theme) = self.view.theme.clone().filter(|theme| !theme.gradient.is_empty()) {
            settings.theme = theme;
        }
        if !settings.is_colouring_chosen
            && [Colouring::Age, Colouring::Plain].contains(&settings.colouring)
        {
            settings.colouring = if self.is_small_seed { Colouring::Plain } else { Colouring::Age };
        }
        settings.colouring = self.view.colouring.unwrap_or(settings.colouring);
        if let Some(preset) = self.preset {
            stage_scene(preset, settings, tools);
        }
    }
}

/// A scene's own theme, unless the `present` one is the user's choice.
pub fn scene_theme(preset: Preset, present: &Theme) -> Theme {
    if ![Theme::default(), Stock::Petri.theme()].contains(present) {
        return present.clone();
    }
    if preset == Preset::Bacteria { Stock::Petri.theme() } else { Theme::default() }
}

/// A scene's own speed gives way to any that the user has chosen.
fn stage_scene(preset: Preset, settings: &mut Settings, tools: &mut Tools) {
    const PILING: Option<f64> = Some(6000.0);
    /// The groups have all merged within about 60 generations.
    const FLOODING: Option<f64> = Some(2.0);
    /// Slow enough for each marriage and divorce to flash.
    const DIVORCING: Option<f64> = Some(5.0);
    const POURING: Option<f64> = Some(120.0);
    const WALKING: Option<f64> = Some(600.0);
    let usual = Settings::default();
    let speed = match preset {
        Preset::Sandpile | Preset::SandpileIdentity => PILING,
        Preset::LangtonsAnt => WALKING,
        Preset::FallingSand | Preset::Ising => POURING,
        Preset::Entropy => FLOODING,
        Preset::EntropyDivorce => DIVORCING,
        _ => usual.speed,
    };
    settings.theme = scene_theme(preset, &settings.theme);
    if [usual.speed, PILING, FLOODING, DIVORCING, POURING, WALKING].contains(&settings.speed) {
        settings.speed = speed;
    }
    if preset == Preset::Bacteria {
        tools.choose(Tool::Spray);
    } else if tools.tool == Tool::Spray {
        tools.choose(Tool::Draw);
    }
}
