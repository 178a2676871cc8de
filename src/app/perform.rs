//! What each intent and each action does.

use egui::ViewportCommand;

use super::action::{Action, PASTE_MODES};
use super::canvas::Framing;
use super::chooser::Purpose;
use super::dialogs::{Dialog, NotesForm, Unread};
use super::files::opening::{self, Source};
use super::files::sharing;
use super::intent::Intent;
use super::jobs::JobKind;
use super::options::settings::Appearance;
use super::outcome::Outcome;
use super::panels::{self, Tab};
use super::questions::{checks, findings};
use super::tools::{Tool, Tools};
use super::{App, clipboard, gesture};
use crate::engine::Backend;
use crate::error::{Error, Result};
use crate::live::{Command, Leap, Recipe};
use crate::progress::Progress;
use crate::rule::Marks;
use crate::rule::mutation::Variation;
use crate::scene::request::{Origin, Request};
use crate::space::{Board, World};
use crate::universe::edit::Edit;
use crate::universe::edit::advance::Part;
use crate::universe::edit::symmetry::Motion;
use crate::universe::explorer::Explorer;
use crate::view::look::can_tile;

impl App {
    /// Asks first, if that would discard unsaved drawing.
    pub(super) fn carry_out(&mut self, intent: Intent) {
        self.context.request_repaint();
        if self.scripts.forbids(&intent) {
            return self.notices.tell("A script is running. Escape stops it.");
        }
        if let Err(error) = self.put_down_for(&intent) {
            return self.notices.refuse(&error);
        }
        if matches!(intent, Intent::Do(Action::Quit)) {
            self.end_script();
        }
        if self.document.would_lose_drawing(&intent, &self.board.status) {
            self.dialogs.open(Dialog::Unsaved(Box::new(intent)));
        } else if let Err(error) = self.obey(intent) {
            self.notices.refuse(&error);
        }
    }

    fn obey(&mut self, intent: Intent) -> Result<()> {
        match intent {
            Intent::Do(action) => self.perform(action)?,
            Intent::Send(command) => self.board.send(command),
            Intent::Set(setting) => self.preferences.settings.set(setting),
            Intent::SetTools(options) => self.tools.options = options,
            Intent::Digit(digit) => self.tools.type_digit(digit, &self.board.status.world.rule)?,
            Intent::SetSoupDensity(density) => self.panels.board.density = density,
            Intent::Rule(rule) => self.change_rule(gesture::next(), rule),
            Intent::RuleWithin(gesture, rule) => self.change_rule(gesture, rule),
            Intent::DiscardRuleAndQuit => {
                self.editor.discard();
                self.quit();
            }
            Intent::Open(request) => self.open(Source::Request(request)),
            Intent::Engine(kind) => {
                let work = self.board.open_backend(kind);
                self.jobs.start(JobKind::ChangeEngine, work, Outcome::Engine);
            }
            Intent::CompareWith(_) if self.jobs.is_running(JobKind::OpenRival) => {}
            Intent::CompareWith(kind) => {
                let open = self.board.open_backend(kind);
                let work = move |progress: &Progress| {
                    open(progress).and_then(|backend: Backend| progress.check().map(|()| backend))
                };
                self.jobs.start(JobKind::OpenRival, work, Outcome::RivalEngine);
            }
            Intent::ProposeBounds(edges) => {
                let work = checks::propose_bounds(&self.board, edges);
                self.jobs.start(JobKind::FindPattern, work, Outcome::Proposed);
            }
            Intent::OpenText(text) | Intent::PasteText(text) if text.is_empty() => {
                self.notices.tell("The clipboard holds no text.");
            }
            Intent::OpenText(text) => {
                let origin = Origin::Bytes { name: clipboard::NAME, bytes: text.as_bytes().into() };
                self.open(Source::Request(Request::new(origin)));
            }
            Intent::PasteText(text) => {
                let work = clipboard::paste(text.clone(), None);
                self.start_reading(JobKind::Paste, work, Outcome::Pasted, Unread::Paste(text));
            }
            Intent::PasteGrid(text, alive) => {
                let work = clipboard::paste(text, Some(alive));
                self.jobs.start(JobKind::Paste, work, Outcome::Pasted);
            }
            Intent::CopyText(text) => self.context.copy_text(text),
            Intent::Hold(pattern, rule) => {
                let warnings = self.tools.hold(pattern, &rule, &self.board.status.world)?;
                self.notices.tell_each(warnings);
            }
            Intent::Visit(cell) => self.canvas.navigator.visit(&cell, &self.board.status),
            Intent::Tour(subject) => {
                self.findings.begin_tour(subject);
                self.perform(Action::NextExample)?;
            }
            Intent::Choose(purpose) => self.choose(purpose),
            Intent::Use(purpose, path) => self.use_path(purpose, path)?,
            Intent::ExportOverFiles => self.export(true)?,
            Intent::ShowTab(place) => self.show_tab_at(place),
            Intent::Cancel(job) => self.jobs.cancel(job),
            Intent::RestoreOrphan => {
                if let Some(path) = self.recovery.orphan() {
                    let work = opening::open(Source::Orphan(path.into()), self.board.remote());
                    self.jobs.start(JobKind::Open, work, Outcome::Restored);
                }
            }
            Intent::DiscardOrphan => self.recovery.discard_orphan(),
            Intent::Confirmed(intent) => self.obey(*intent)?,
            Intent::SaveThen(next) => {
                self.document.after_saving = Some(next);
                self.perform(Action::Save)?;
            }
            Intent::SaveOne { board, .. } if board != self.board.status.board => {
                return Err(Error::Usage(
                    "Another board is on show now, so nothing was saved.".into(),
                ));
            }
            Intent::SaveOne { path, moment, .. } => self.save(path, Some(moment))?,
            Intent::StopScript => self.stop_script(),
            Intent::QuitTab => self.quit(),
            Intent::CallOffSaving => self.document.after_saving = None,
        }
        Ok(())
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        let world = self.board.status.world.clone();
        let settings = &mut self.preferences.settings;
        let on = panels::is_on(
            action,
            &self.context,
            &self.board.status,
            settings,
            &self.tools,
            &self.findings,
        ) == Some(true);
        match action {
            Action::NewBoard => {
                let topology = self.panels.board.new_topology();
                self.open(Source::Empty(world.with_topology(topology)));
            }
            Action::NewSoup => {
                let rule = self.panels.rule.rule();
                let soup = self.panels.board.soup(rule, self.tools.options.mix_under(rule))?;
                self.carry_out(Intent::Open(soup));
            }
            Action::Open => self.choose(Purpose::Open),
            Action::OpenClipboard => self.input.request_clipboard(&self.context, true),
            Action::OpenFolder => self.choose(Purpose::Folder),
            Action::NextFile | Action::PreviousFile => {
                let found =
                    self.browser.neighbour(self.document.path(), action == Action::NextFile);
                let path = found.ok_or_else(|| {
                    Error::Usage("There are no more patterns in this folder.".into())
                })?;
                self.use_path(Purpose::Open, path)?;
            }
            Action::Gallery => self.cards.shows_gallery = !self.cards.shows_gallery,
            Action::Library => self.dialogs.open(Dialog::Library),
            Action::Save => match self.document.path_to_replace() {
                Some(path) => self.use_path(Purpose::Save, path)?,
                None => self.choose(Purpose::Save),
            },
            Action::SaveAs => self.choose(Purpose::Save),
            Action::Export if self.jobs.is_running(JobKind::Export) => {
                self.notices.tell("An export is already running.");
            }
            Action::Export => self.export(false)?,
            Action::Share => self.dialogs.open(Dialog::Share),
            Action::CopyView => {
                let (shot, shading) = self.shot(self.board.status.running)?;
                self.jobs.start(
                    JobKind::Share,
                    sharing::copy(&self.board, shot, shading),
                    Outcome::CopiedView,
                );
            }
            Action::RunScript => self.choose(Purpose::Script),
            Action::RunScriptAgain => match self.scripts.last.clone() {
                Some(path) => self.run_script(&path)?,
                None => self.choose(Purpose::Script),
            },
            Action::NewTab => {
                let topology = if world.rule.fills_empty_space() || world.rule.has_chance() {
                    world.topology
                } else {
                    self.panels.board.new_topology()
                };
                self.add_tab(Board::empty(world.with_topology(topology)))?;
            }
            Action::DuplicateTab => {
                let view = self.saved_view().to_json();
                let copy = self.board.remote().ask(move |explorer: &Explorer| {
                    let mut board = explorer.board()?;
                    board.header.view = Some(view);
                    Ok(board)
                });
                let is_unsaved = self.document.has_unsaved_drawing(&self.board.status);
                self.add_tab(Board::empty(World::plane(crate::rule::Rule::life())))?;
                let work = opening::open(Source::Copy(copy), self.board.remote());
                let outcome_of = if is_unsaved { Outcome::Duplicated } else { Outcome::Opened };
                self.jobs.start(JobKind::Open, work, outcome_of);
            }
            Action::NextTab => self.show_tab_at((self.tabs.shown + 1) % self.tabs.count()),
            Action::PreviousTab => {
                self.show_tab_at(self.tabs.shown.checked_sub(1).unwrap_or(self.tabs.count() - 1))
            }
            Action::CloseTab => self.take_tab()?.close(true),
            Action::Quit => {
                self.tabs.ask_afresh();
                self.quit();
            }

            Action::Undo => self.undo()?,
            Action::Redo => self.revisit(|| Command::Redo),
            Action::Copy | Action::Cut => self.copy_selection(action == Action::Cut)?,
            Action::Paste => self.input.request_clipboard(&self.context, false),
            Action::PasteOr | Action::PasteCopy | Action::PasteXor | Action::PasteAnd => {
                self.tools.options.paste = action.paste_mode().expect("it is one");
            }
            Action::NextPasteMode => {
                let now =
                    PASTE_MODES.iter().position(|(_, blend, _)| *blend == self.tools.options.paste);
                let (action, blend, _) =
                    PASTE_MODES[now.map_or(0, |now| (now + 1) % PASTE_MODES.len())];
                self.tools.options.paste = blend;
                self.notices.tell(format!(
                    "{}. {}.",
                    action.describe().label,
                    action.describe().tip
                ));
            }
            Action::Notes => {
                self.dialogs.open(Dialog::Notes(Box::new(NotesForm::new(&self.board.status.notes))))
            }
            Action::Shrink => {
                let work = checks::find_within(&self.board, Some(self.tools.selected()?));
                self.jobs.start(JobKind::FindPattern, work, Outcome::FoundInSelection);
            }
            Action::ClearOutside => {
                self.board.send(gesture::alone(Edit::ClearOutside(self.tools.selected()?)))
            }
            Action::StepInside => self.use_tools(Tools::step_inside)?,
            Action::StepOutside => self
                .board
                .send(gesture::alone(Edit::Advance(self.tools.selected()?, Part::Outside))),
            Action::Clear => self.clear_selection()?,
            Action::Invert => self.make(Recipe::Invert)?,
            Action::Restate => self.make(Recipe::Restate)?,
            Action::TileSelection => self.make(|rect, _| Recipe::Tile(rect))?,
            Action::MakeTorus => self.make(|rect, _| Recipe::Torus(rect))?,
            Action::SelectAll if world.topology.is_endless() => {
                let work = checks::find_pattern(&self.board);
                self.jobs.start(JobKind::FindPattern, work, Outcome::FoundToSelect);
            }
            Action::SelectAll => self.tools.selection = Some(world.topology.rect()),
            Action::Deselect if self.cards.wall.is_some() => self.cards.wall = None,
            Action::Deselect if self.cards.shows_gallery => self.cards.shows_gallery = false,
            Action::Deselect => self.tools.let_go(),
            Action::TurnRight => self.transform(Motion::Clockwise)?,
            Action::TurnLeft => self.transform(Motion::Anticlockwise)?,
            Action::FlipLeftRight => self.transform(Motion::FlipLeftRight)?,
            Action::FlipTopBottom => self.transform(Motion::FlipTopBottom)?,
            Action::RandomFill => self.board.send(self.tools.random_fill(&world)?),

            Action::Draw => self.tools.choose(Tool::Draw),
            Action::Pick => self.tools.choose(Tool::Pick),
            Action::Select => self.tools.choose(Tool::Select),
            Action::Pan => self.tools.choose(Tool::Pan),
            Action::Erase => self.tools.choose(Tool::Erase),
            Action::Line => self.tools.choose(Tool::Line),
            Action::Rectangle => self.tools.choose(Tool::Rectangle),
            Action::Ellipse => self.tools.choose(Tool::Ellipse),
            Action::Fill => self.tools.choose(Tool::Fill),
            Action::Spray => self.tools.choose(Tool::Spray),
            Action::UseTool => self.canvas.click_at_centre(),
            Action::Census if self.jobs.is_running(JobKind::Census) => {}
            Action::Census => {
                self.show_tab(Tab::Census);
                let work = findings::census(&self.board, self.tools.selection);
                self.jobs.start(JobKind::Census, work, Outcome::Counted);
            }
            Action::Identify => {
                let work =
                    findings::identify(&self.board, self.tools.selection, self.canvas.hovered);
                self.jobs.start(JobKind::Identify, work, Outcome::Identified);
            }
            Action::Find if self.jobs.is_running(JobKind::Find) => {}
            Action::Find => {
                let work = findings::find(&self.board, self.tools.selected()?);
                self.show_tab(Tab::Census);
                self.jobs.start(JobKind::Find, work, Outcome::FoundCopies);
            }
            Action::NextExample | Action::PreviousExample => {
                let place = self.findings.next(action == Action::NextExample)?;
                self.board.send(Command::Follow(None));
                self.canvas.fly_to(place, &world);
            }
            Action::MarkAll => self.findings.marks_all = !on,

            Action::RunOrPause => self.board.run_or_pause(),
            Action::Step => self.board.send(Command::Step),
            Action::Stride => self.board.send(Command::StepBy(settings.step_size)),
            Action::BackToRun => {
                let never = || Error::Usage("This board has not been run yet.".into());
                self.board
                    .send(Command::GoTo(self.board.status.run_from.clone().ok_or_else(never)?));
            }
            Action::StepBack => self.board.send(Command::StepBack),
            Action::Reset => self.board.send(Command::Reset(gesture::next())),
            Action::GoToGeneration => self.dialogs.open(Dialog::Generation(String::new())),
            Action::Faster => settings.go_faster(),
            Action::Slower => settings.go_slower(self.board.status.leap),
            Action::Accelerate if on => settings.leap = None,
            Action::Accelerate => {
                settings.leap = Some(Leap::EVER_LONGER);
                if !self.board.status.running {
                    self.board.send(Command::Run(true));
                }
            }
            Action::PauseWhenSettled => settings.pause_when_settled = !on,
            Action::HexMode => {
                let rule = self.panels.rule.swap_lattice();
                self.board.send(gesture::alone(Edit::Rule(rule)));
            }
            Action::Marks => {
                let unfit =
                    || Error::Usage("Only a Life-like rule of two states can have marks.".into());
                let rule =
                    world.rule.with_marks((!on).then_some(Marks::History)).ok_or_else(unfit)?;
                self.board.send(gesture::alone(Edit::Rule(rule)));
            }
            Action::NewRule => self.new_rule(),
            Action::EditRule => self.editor.is_shown = !self.editor.is_shown,
            Action::SaveRule | Action::SaveRuleAs if world.rule.source().is_none() => {
                return Err(Error::Usage(
                    "Only a table or a rule in WGSL has a source to save.".into(),
                ));
            }
            Action::SaveRule | Action::SaveRuleAs => {
                self.save_rule(action == Action::SaveRuleAs)?
            }
            Action::RandomRule => self.vary_rule(Variation::Random)?,
            Action::Mutate => self.vary_rule(Variation::Mutated(1))?,
            Action::Mutants if self.cards.wall.is_some() => self.cards.wall = None,
            Action::Mutants => self.cards.wall = Some(Default::default()),
            Action::Verify if self.jobs.is_running(JobKind::Verify) => {}
            Action::Verify => {
                let work = checks::verify(&self.board, self.panels.compare.generations);
                self.jobs.start(JobKind::Verify, work, Outcome::Verified);
            }
            Action::Compare if on => self.board.send(Command::Compare(None)),
            Action::Compare => {
                self.show_tab(Tab::Compare);
                let centre = self.canvas.centre_cell(&world);
                self.carry_out(self.panels.compare.start(
                    &self.board.status,
                    centre,
                    self.document.path(),
                )?);
            }

            Action::ZoomIn => self.canvas.navigator.zoom_by(2.0, [0.0; 2]),
            Action::ZoomOut => self.canvas.navigator.zoom_by(0.5, [0.0; 2]),
            Action::FitBoard if !world.topology.is_endless() => {
                self.canvas.navigator.frame(self.board.status.board, Framing::Board)
            }
            Action::FitBoard | Action::FitPattern => {
                let work = checks::find_pattern(&self.board);
                self.jobs.start(JobKind::FindPattern, work, Outcome::Found);
            }
            Action::GoToCell => self.dialogs.open(Dialog::Cell(String::new())),
            Action::Follow if on => self.board.send(Command::Follow(None)),
            Action::Follow => {
                let rect = self.tools.selection.take().or(self.canvas.visible(&world));
                self.board.send(Command::Follow(rect));
            }
            Action::Liveliest if self.jobs.is_running(JobKind::Lively) => {}
            Action::Liveliest => self.find_lively_places(),
            Action::Bookmark => self.toggle_bookmark(),
            Action::NextBookmark => self.go_to_next_bookmark()?,
            Action::Icons => settings.icons = !on,
            Action::Grid => settings.grid = !on,
            Action::Legend => settings.legend = !on,
            Action::AutoFit => settings.fit_while_running = !on,
            Action::Browse if self.browser.is_shown => self.browser.is_shown = false,
            Action::Browse => self.browser.show(None, self.document.path()),
            Action::Commands => self.dialogs.open(Dialog::Commands(Default::default())),
            Action::Minimap => settings.minimap = !on,
            Action::Tiled if !on && !can_tile(world.topology) => {
                let advice = "Only a torus can be tiled; set the edges to wrap under Board.";
                return Err(Error::Usage(advice.into()));
            }
            Action::Tiled => settings.tiled = !on,
            Action::Panel => settings.panel = !on,
            Action::Light if on => settings.appearance = Appearance::Dark,
            Action::Light => settings.appearance = Appearance::Light,
            Action::FullScreen => self.context.send_viewport_cmd(ViewportCommand::Fullscreen(!on)),
            Action::Help => self.dialogs.open(Dialog::Help),
        }
        Ok(())
    }

    /// The board on show has been asked about. So is each other tab with unsaved drawing, in turn.
    fn quit(&mut self) {
        let Some(place) = self.tabs.unsaved() else {
            self.quitting = !self.editor.is_unsaved();
            if !self.quitting {
                self.dialogs.open(Dialog::UnsavedRule);
            }
            return;
        };
        self.document.is_given_up = true;
        self.show_tab_at(place);
        self.catch_up();
        self.carry_out(Intent::QuitTab);
    }

    fn transform(&mut self, motion: Motion) -> Result<()> {
        self.use_tools(|tools, target| tools.transform(motion, target))
    }
}
