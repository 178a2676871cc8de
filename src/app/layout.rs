//! Where the bars, the panel, the board, the notices and the dialog go.

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::browser::Browser;
use super::canvas::Canvas;
use super::cards::Cards;
use super::dialogs::Dialogs;
use super::editor::Editor;
use super::input;
use super::intent::Intent;
use super::jobs::Job;
use super::notices::Notices;
use super::options::settings::Settings;
use super::panels::{Context, Panels, menu, status_bar, transport};
use super::questions::findings::Findings;
use super::tools::Tools;
use crate::error::Result;
use crate::live::{Remote, Status};
use crate::space::Size;
use crate::unwind;
use crate::view::draw::Layer;

const PANEL_WIDTH: f32 = 316.0;
const FOLDER_WIDTH: f32 = 264.0;
const EDITOR_WIDTH: f32 = 500.0;

/// The parts of the window that a frame shows.
pub struct Layout<'a> {
    pub status: &'a Status,
    pub remote: &'a Remote,
    pub settings: &'a Settings,
    pub board_name: &'a str,
    /// The board's own file.
    pub path: Option<&'a std::path::Path>,
    /// The name of each tab, and the place of the one on show.
    pub tabs: (&'a [String], usize),
    /// The name and the message of the script that runs.
    pub script: Option<(&'a str, &'a str)>,
    pub jobs: &'a [Job],
    pub findings: &'a Findings,
    pub browser: &'a mut Browser,
    pub editor: &'a mut Editor,
    pub cards: &'a mut Cards,
    pub tools: &'a mut Tools,
    pub canvas: &'a mut Canvas,
    pub panels: &'a mut Panels,
    pub dialogs: &'a mut Dialogs,
    pub notices: &'a mut Notices,
}

/// Reports a panic in one part of the window, so that the others are still shown.
fn guarded(notices: &mut Notices, part: impl FnOnce()) {
    let outcome: Result<()> = unwind::as_bug(|| {
        part();
        Ok(())
    });
    if let Err(bug) = outcome {
        notices.error(bug.to_string());
    }
}

/// The frame is cleared to the panels' colour, which costs a software driver far less than filling them.
fn bar(x: i8, y: i8) -> Frame {
    Frame::NONE.inner_margin(Margin::symmetric(x, y))
}

impl Layout<'_> {
    /// Returns what to draw under the controls.
    pub fn show(self, ui: &mut Ui, intents: &mut Vec<Intent>) -> Vec<Layer> {
        let Self {
            status,
            remote,
            settings,
            jobs,
            findings,
            tools,
            canvas,
            panels,
            dialogs,
            notices,
            ..
        } = self;
        canvas.takes_arrows = !dialogs.is_open() && !input::is_in_widget(ui.ctx());
        canvas.is_covered = self.cards.shows_gallery || self.cards.wall.is_some();
        panels.follow(status);

        let cx = &mut Context { status, path: self.path, settings, tools, findings, jobs, intents };
        let menus = Panel::top("menu").frame(bar(8, 5));
        menus.show(ui, |ui: &mut Ui| guarded(notices, || menu::ui(ui, cx)));
        let halvings = canvas.navigator.reach.halvings(canvas.navigator.camera);
        Panel::bottom("status").frame(bar(12, 2)).show(ui, |ui: &mut Ui| {
            guarded(notices, || status_bar::ui(ui, cx, canvas.hovered, halvings));
        });
        if settings.panel {
            let side = Panel::right("panel").frame(bar(12, 8)).resizable(false);
            side.exact_size(PANEL_WIDTH)
                .show(ui, |ui: &mut Ui| guarded(notices, || panels.ui(ui, cx)));
        }
        if self.browser.is_shown {
            let side =
                Panel::left("folder").frame(bar(8, 8)).resizable(false).exact_size(FOLDER_WIDTH);
            side.show(ui, |ui: &mut Ui| guarded(notices, || self.browser.ui(ui, cx)));
        }
        if self.editor.is_shown {
            let side = Panel::left("editor").frame(bar(8, 8)).default_size(EDITOR_WIDTH);
            side.size_range(260.0..=(ui.available_width() - 160.0).max(260.0))
                .show(ui, |ui: &mut Ui| guarded(notices, || self.editor.ui(ui, cx)));
        }
        if let (names @ [_, _, ..], shown) = self.tabs {
            let strip = Panel::top("tabs").frame(bar(8, 3));
            strip.show(ui, |ui: &mut Ui| guarded(notices, || menu::tabs(ui, cx, names, shown)));
        }
        guarded(notices, || self.cards.story_bar(ui, cx));
        // A script's bar takes the place of the play controls, so that the view keeps its size.
        Panel::bottom("transport").frame(bar(10, 6)).show(ui, |ui: &mut Ui| {
            guarded(notices, || match self.script {
                Some((name, message)) => transport::script(ui, cx, name, message),
                None => transport::ui(ui, cx),
            });
        });

        let (rule, board) =
            ((panels.rule.rule(), panels.rule.phase()), ui.available_rect_before_wrap());
        guarded(notices, || self.cards.ui(ui, cx, rule, board));

        let mut shown: (Vec<Layer>, Result<()>) = (Vec::new(), Ok(()));
        let board = CentralPanel::no_frame().show(ui, |ui: &mut Ui| {
            guarded(notices, || {
                shown = canvas.ui(ui, status, settings, tools, findings.marks(), remote)
            });
        });
        let (layers, tool_use) = shown;
        if let Err(error) = tool_use {
            notices.refuse(&error);
        }
        notices.ui(ui, board.response.rect);
        let [width, height] = canvas
            .size
            .map(|points: f64| (points * f64::from(ui.pixels_per_point())).round() as u32);
        dialogs.share.follow(Size::new(width.max(1), height.max(1)));
        intents.extend(dialogs.ui(ui, status, &settings.theme, self.board_name));
        layers
    }
}
