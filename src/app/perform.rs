//! From keys and intents to what they do.

use egui::{Event, ViewportCommand};

use super::action::Action;
use super::chooser::Purpose;
use super::dialogs::Dialog;
use super::jobs::{Kind, outcome};
use super::navigation::Framing;
use super::panels::Tab;
use super::settings::{Appearance, FASTEST, SLOWEST};
use super::tools::Tool;
use super::{App, Intent};
use crate::error::{Error, Result};
use crate::live::Command;
use crate::rule::{Entropy, Lattice, Rule};
use crate::scene::preset::Preset;
use crate::scene::request::{Origin, Request};
use crate::scene::scene::Scene;
use crate::space::{Edges, Soup, World};
use crate::universe::edit::Edit;
use crate::universe::edit::symmetry::Motion;

impl App {
    /// Keys, the clipboard and dropped files. Keys are left to a widget that has the focus.
    pub(super) fn read_input(&mut self) -> Vec<Intent> {
        let context = &self.context;
        let typing = context.text_edit_focused();
        let in_widget =
            context.memory(|memory| memory.focused().is_some()) || context.any_popup_open();
        let (events, dropped) =
            context.input(|input| (input.events.clone(), input.raw.dropped_files.clone()));
        if self.dialog.is_some() {
            return Vec::new();
        }
        self.canvas.navigator.takes_arrows = !in_widget;
        let mut intents: Vec<Intent> = dropped
            .iter()
            .take(1)
            .map(|file| Intent::Use(Purpose::Open, file.path().into()))
            .collect();
        for event in events {
            intents.extend(match event {
                Event::Copy if !typing => Some(Intent::Do(Action::Copy)),
                Event::Cut if !typing => Some(Intent::Do(Action::Cut)),
                Event::Paste(text) if std::mem::take(&mut self.opens_clipboard) => {
                    Some(Intent::OpenText(text))
                }
                Event::Paste(text) if !typing => Some(Intent::PasteText(text)),
                Event::Key { key, pressed: true, modifiers, .. } => Action::for_key(key, modifiers)
                    .filter(|action| match key {
                        egui::Key::Enter | egui::Key::Space | egui::Key::Escape => !in_widget,
                        _ => {
                            !typing
                                || modifiers.command
                                    && action.describe().menu != super::action::Menu::Edit
                        }
                    })
                    .map(Intent::Do),
                _ => None,
            });
        }
        intents
    }

    fn discards_drawing(&self, intent: &Intent) -> bool {
        self.has_unsaved_drawing()
            && match intent {
                Intent::Open(_)
                | Intent::OpenText(_)
                | Intent::Do(Action::NewBoard | Action::Quit) => true,
                Intent::Do(Action::Reset) => self.status.timeline.drawn_since_start,
                _ => false,
            }
    }

    pub(super) fn carry_out(&mut self, intent: Intent) {
        self.context.request_repaint();
        let intent = match intent {
            Intent::Confirmed(intent) => *intent,
            _ if self.discards_drawing(&intent) => {
                return self.dialog = Some(Dialog::Unsaved(Box::new(intent)));
            }
            _ => intent,
        };
        match intent {
            Intent::Do(action) => {
                if let Err(error) = self.perform(action) {
                    self.notify(error.to_string(), !matches!(error, Error::Usage(_)));
                }
            }
            Intent::Send(command) => self.send(command),
            Intent::Edit(edit) => self.edit(edit),
            Intent::Open(request) => self.open_request(request),
            Intent::OpenText(text) | Intent::PasteText(text) if text.is_empty() => {
                self.notify("The clipboard holds no text.", false)
            }
            Intent::OpenText(text) => {
                let origin = Origin::Bytes { name: "the clipboard", bytes: text.as_bytes().into() };
                self.open_request(Request::new(origin));
            }
            Intent::Engine(kind) => {
                let setup = self.setup.clone();
                self.jobs.start("Changing the engine", Kind::Task, move |_| {
                    let backend = kind.open(&setup, u128::MAX)?;
                    outcome(move |app| app.send(Command::Engine(backend)))
                });
            }
            Intent::PasteText(text) => self.paste(text),
            Intent::Hold(cells, rule) => self.hold(cells, &rule),
            Intent::Visit(cell) => self.canvas.navigator.visit(cell),
            Intent::Choose(purpose) => self.choose(purpose),
            Intent::Use(purpose, path) => self.use_path(purpose, path),
            Intent::Restore => self.restore(),
            Intent::SaveThen(next) => {
                self.document.after_saving = Some(Box::new(Intent::Confirmed(next)));
                self.save();
            }
            Intent::Confirmed(intent) => self.carry_out(Intent::Confirmed(intent)),
        }
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        let gesture = self.tools.next_gesture();
        self.send(Command::Edit(gesture, edit));
    }

    /// Whether a menu shows `action` with a tick; `None` if it is not that kind.
    pub(super) fn is_on(&self, action: Action) -> Option<bool> {
        Some(match action {
            Action::PauseWhenSettled => self.settings.pause_when_settled,
            Action::HexMode => self.status.world.rule.lattice() == Lattice::Hex,
            Action::Compare => self.status.comparison.is_some(),
            Action::Follow => self.status.followed.is_some(),
            Action::Grid => self.settings.grid,
            Action::Minimap => self.settings.minimap,
            Action::Tiled => self.settings.tiled,
            Action::Panel => self.settings.panel,
            Action::Light => self.context.theme() == egui::Theme::Light,
            Action::FullScreen => {
                self.context.input(|input| input.viewport().fullscreen == Some(true))
            }
            _ => return Tool::of(action).map(|tool| tool == self.tools.tool),
        })
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        let (world, on) = (self.status.world.clone(), self.is_on(action) == Some(true));
        match action {
            Action::NewBoard => {
                let scene = Scene::soup(
                    World { size: self.panels.board.size(), ..world },
                    Soup { density: 0.0, seed: 0 },
                );
                self.open(move || Ok((scene, None, Vec::new())), |_| {});
            }
            Action::NewSoup => {
                let (form, random) =
                    (&self.panels.board, Request::new(Origin::Preset(Preset::Soup)));
                let (rule, edges) = (Some(self.panels.rule.rule().clone()), Some(world.edges));
                let seed = form.seed()?.unwrap_or(random.seed);
                self.carry_out(Intent::Open(Request {
                    rule,
                    edges,
                    size: Some(form.size()),
                    density: Some(form.density),
                    seed,
                    ..random
                }));
            }
            Action::Open => self.choose(Purpose::Open),
            Action::OpenClipboard | Action::Paste => {
                self.opens_clipboard = action == Action::OpenClipboard;
                self.context.send_viewport_cmd(ViewportCommand::RequestPaste);
            }
            Action::Library => self.dialog = Some(Dialog::Library),
            Action::Save => self.save(),
            Action::SaveAs => self.choose(Purpose::Save),
            Action::Export => self.export(),
            Action::Quit => self.quitting = true,

            Action::Undo => self.send(Command::Undo),
            Action::Redo => self.send(Command::Redo),
            Action::Copy | Action::Cut => self.copy(action == Action::Cut)?,
            Action::Clear => self.edit(Edit::Clear(self.selection()?)),
            Action::SelectAll => self.tools.selection = Some(world.size.region()),
            Action::Deselect => self.tools.let_go(),
            Action::TurnRight => self.transform(Motion::Clockwise)?,
            Action::TurnLeft => self.transform(Motion::Anticlockwise)?,
            Action::FlipLeftRight => self.transform(Motion::FlipLeftRight)?,
            Action::FlipTopBottom => self.transform(Motion::FlipTopBottom)?,
            Action::RandomFill => {
                let soup = Soup { density: self.tools.density, seed: fastrand::u64(..) };
                self.edit(Edit::Soup(
                    self.selection()?,
                    soup,
                    self.tools.symmetry_on(world.rule.lattice()),
                ));
            }
            Action::Identify => self.identify(),

            Action::Draw
            | Action::Pick
            | Action::Select
            | Action::Pan
            | Action::Erase
            | Action::Line
            | Action::Spray => {
                Tool::of(action).into_iter().for_each(|tool| self.tools.choose(tool));
            }
            Action::UseTool => self.canvas.click_at_centre = true,

            Action::RunOrPause => {
                // Set at once, so that a second press within a frame undoes the first.
                self.status.running = !self.status.running && self.status.journey.is_none();
                self.send(Command::Run(self.status.running));
            }
            Action::Step => self.send(Command::Step),
            Action::StepBack => self.send(Command::StepBack),
            Action::Reset => {
                let gesture = self.tools.next_gesture();
                self.send(Command::Reset(gesture));
            }
            Action::GoToGeneration => self.dialog = Some(Dialog::Generation(String::new())),
            Action::Faster => {
                self.settings.speed =
                    self.settings.speed.map(|speed| 2.0 * speed).filter(|&speed| speed <= FASTEST)
            }
            Action::Slower => {
                self.settings.speed =
                    Some(self.settings.speed.map_or(FASTEST, |speed| (speed / 2.0).max(SLOWEST)))
            }
            Action::PauseWhenSettled => self.settings.pause_when_settled = !on,
            Action::HexMode => self.swap_lattice(),
            Action::Verify => self.verify(),
            Action::Compare if on => self.send(Command::Compare(None)),
            Action::Compare => {
                (self.panels.tab, self.settings.panel) = (Tab::Compare, true);
                let intent = self.panels.compare.start(self.canvas.centre_cell(&world))?;
                self.carry_out(intent);
            }

            Action::ZoomIn => self.canvas.navigator.zoom_by(2.0, [0.0; 2]),
            Action::ZoomOut => self.canvas.navigator.zoom_by(0.5, [0.0; 2]),
            Action::FitBoard => self.canvas.navigator.frame(self.status.board, Framing::Board),
            Action::FitPattern => {
                let found = self.live.remote.ask(|explorer| {
                    Ok((
                        explorer.boards,
                        explorer
                            .engine()
                            .bounding_box_in(explorer.engine().world().size.region())?,
                    ))
                });
                self.jobs.start("Finding the pattern", Kind::Task, move |progress| {
                    let (board, found) = found.wait_unless(progress)?;
                    outcome(move |app| {
                        app.canvas
                            .navigator
                            .frame(board, found.map_or(Framing::Board, Framing::Region))
                    })
                });
            }
            Action::GoToCell => self.dialog = Some(Dialog::Cell(String::new())),
            Action::Follow if on => self.send(Command::Follow(None)),
            Action::Follow => {
                let region = self.tools.selection.take().or(self.canvas.visible(&world));
                self.send(Command::Follow(region));
            }
            Action::Grid => self.settings.grid = !on,
            Action::Minimap => self.settings.minimap = !on,
            Action::Tiled if !on && world.edges != Edges::Wrap => {
                return Err(Error::Usage(
                    "Only a torus can be tiled; set the edges to wrap under Board.".into(),
                ));
            }
            Action::Tiled => self.settings.tiled = !on,
            Action::Panel => self.settings.panel = !on,
            Action::Light => {
                self.settings.appearance = if on { Appearance::Dark } else { Appearance::Light }
            }
            Action::FullScreen => self.context.send_viewport_cmd(ViewportCommand::Fullscreen(!on)),
            Action::Help => self.dialog = Some(Dialog::Help),
        }
        Ok(())
    }

    fn swap_lattice(&mut self) {
        let now = self.panels.rule.rule().clone();
        let remembered =
            self.other_lattices_rule.take().filter(|other| other.lattice() != now.lattice());
        let (lattice, life) = match now.lattice() {
            Lattice::Square => (Lattice::Hex, Rule::hex_life()),
            Lattice::Hex => (Lattice::Square, Rule::life()),
        };
        let next = match now {
            // With as many states as now, so that every cell is kept.
            Rule::Life(_) => (remembered.filter(Rule::is_life_family))
                .unwrap_or_else(|| Rule::plain(*life.transition_at(0), now.states())),
            Rule::Sandpile(_) => Rule::Sandpile(lattice),
            Rule::Entropy(entropy) => Rule::Entropy(Entropy { lattice, ..entropy }),
        };
        if self.status.world.edges == Edges::Dish {
            self.notify("The dish holds other cells on this lattice; any outside it are dropped. Undo brings them back.", false);
        }
        self.panels.rule.show(&next);
        self.edit(Edit::Rule(next));
        self.other_lattices_rule = Some(now);
    }
}
