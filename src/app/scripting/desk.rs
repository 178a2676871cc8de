//! The window as the editor's desk. It lives on the script's thread, and sends the window errands.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};

use serde::Deserialize;
use serde_json::{Value, json};

use super::RunningScript;
use crate::app::App;
use crate::app::dialogs::{Dialog, ScriptQuestion};
use crate::editor::{Desk, Renewal, TabList};
use crate::error::{Error, Result, printable};
use crate::live::Remote;
use crate::progress::Progress;
use crate::space::{Board, Point, Rect};
use crate::universe::explorer::Explorer;
use crate::view::camera::Camera;

pub type Errand = Box<dyn FnOnce(&mut App) + Send>;

/// What the window and the script's thread tell each other without waiting.
#[derive(Clone, Default)]
pub struct Signals {
    has_connected: Arc<AtomicBool>,
    is_stop_due: Arc<AtomicBool>,
    has_ended: Arc<AtomicBool>,
}

impl Signals {
    pub fn stop(&self) {
        self.is_stop_due.store(true, Ordering::SeqCst);
    }

    pub fn end(&self) {
        self.has_ended.store(true, Ordering::SeqCst);
    }

    /// Whether agar's package has been heard from.
    pub fn has_connected(&self) -> bool {
        self.has_connected.load(Ordering::SeqCst)
    }

    /// For one command. A stop cancels only one, so that the script can still tidy up.
    pub fn progress(&self) -> Progress {
        self.has_connected.store(true, Ordering::SeqCst);
        let Self { is_stop_due, has_ended, .. } = self.clone();
        Progress::cancelled_when(move || {
            is_stop_due.swap(false, Ordering::SeqCst) || has_ended.load(Ordering::SeqCst)
        })
    }
}

/// What a script asks of the user, and not of the editor.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Request {
    Show {
        text: String,
        is_error: bool,
    },
    Warn {
        text: String,
    },
    Failed {
        traceback: String,
    },
    /// Answers with the button's place and the text, or with nothing if the dialog is closed.
    Ask {
        title: String,
        prompt: String,
        text: Option<String>,
        buttons: Vec<String>,
    },
    /// Answers with the next, in Golly's words. Unless it `is_wanted`, events are the window's again.
    Event {
        is_wanted: bool,
    },
    DoEvent {
        event: String,
    },
    /// Answers with the cell under the pointer.
    Pointer,
    /// Answers with the state that the user draws with, and perhaps changes it.
    Pen {
        state: Option<u8>,
    },
}

pub struct WindowDesk {
    /// The script's.
    number: u64,
    errands: Sender<Errand>,
    context: egui::Context,
    /// For the tab on show.
    remote: Remote,
    /// Whether the window knows that the script changes that tab's board.
    is_change_noted: bool,
    /// What the script has put on the clipboard, which a system may be slow to give back.
    copied: Option<String>,
    pub signals: Signals,
}

impl App {
    /// For an errand, which is only run while its script does.
    fn script(&mut self) -> &mut RunningScript {
        self.scripts.running.as_mut().expect("its errands end with it")
    }
}

impl WindowDesk {
    pub fn new(
        number: u64,
        errands: Sender<Errand>,
        context: &egui::Context,
        remote: Remote,
        signals: Signals,
    ) -> Self {
        let context = context.clone();
        Self { number, errands, context, remote, is_change_noted: false, copied: None, signals }
    }

    /// Has the window run `errand`, and does not wait for that.
    fn post(&self, errand: impl FnOnce(&mut App) + Send + 'static) {
        // Nobody takes errands once the script has ended.
        let _ = self.errands.send(Box::new(errand));
        self.context.request_repaint();
    }

    /// Waits for what `errand` sends, at once or later. `None` if it never will.
    fn await_from<T: Send + 'static>(
        &self,
        errand: impl FnOnce(&mut App, Sender<T>) + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = mpsc::channel();
        self.post(|app: &mut App| errand(app, reply));
        answer.recv().ok()
    }

    fn in_window<T: Send + 'static>(
        &self,
        errand: impl FnOnce(&mut App) -> T + Send + 'static,
    ) -> Result<T> {
        self.await_from(|app: &mut App, reply| drop(reply.send(errand(app))))
            .ok_or(Error::Cancelled)
    }

    /// For an errand that may show another tab.
    fn change_tabs(
        &mut self,
        errand: impl FnOnce(&mut App) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.remote = self.in_window(|app| errand(app).map(|()| app.board.remote().clone()))??;
        self.is_change_noted = false;
        Ok(())
    }

    fn ask(
        &self,
        [title, prompt]: [String; 2],
        text: Option<String>,
        buttons: Vec<String>,
    ) -> Option<(usize, Option<String>)> {
        self.await_from(|app: &mut App, reply| {
            let question = ScriptQuestion { title, prompt, text, buttons, reply };
            app.dialogs.open(Dialog::Script(Box::new(question)));
        })
    }

    pub fn grant(&mut self, request: Request) -> Result<Value> {
        let one_line = |text: &str| format!("{:.400}", printable(text));
        Ok(match request {
            Request::Show { text, is_error } => {
                let message = (one_line(&text), is_error);
                json!(self.in_window(|app: &mut App| app.script().message = message)?)
            }
            Request::Warn { text } => {
                json!(self.in_window(move |app: &mut App| app.notices.tell(one_line(&text)))?)
            }
            Request::Failed { traceback } => {
                json!(self.in_window(|app: &mut App| app.script().traceback = Some(traceback))?)
            }
            Request::Ask { title, prompt, text, buttons } => {
                json!(self.ask([title, prompt], text, buttons))
            }
            Request::Event { is_wanted } => json!(self.in_window(move |app: &mut App| {
                let events = &mut app.script().events;
                events.take_if(|_| !is_wanted);
                is_wanted.then(|| events.get_or_insert_with(VecDeque::new).pop_front()).flatten()
            })?),
            Request::DoEvent { event } => {
                json!(self.in_window(move |app: &mut App| app.do_event(&event))?)
            }
            Request::Pointer => {
                json!(self.in_window(|app| app.canvas.hovered.map(|Point { x, y }| [x, y]))?)
            }
            Request::Pen { state } => json!(self.in_window(move |app: &mut App| {
                let pen = &mut app.tools.options.state;
                std::mem::replace(pen, state.unwrap_or(*pen))
            })?),
        })
    }
}

impl Desk for WindowDesk {
    fn read<T: Send + 'static>(
        &mut self,
        question: impl FnOnce(&Explorer) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.remote.work(|explorer: &mut Explorer| question(explorer)).wait()
    }

    fn change<T: Send + 'static>(
        &mut self,
        change: impl FnOnce(&mut Explorer) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        if !self.is_change_noted {
            self.in_window(|app: &mut App| _ = app.note_changed_tab())?;
            self.is_change_noted = true;
        }
        let (number, has_ended) = (self.number, self.signals.has_ended.clone());
        let work = move |explorer: &mut Explorer| {
            // A script that is killed may leave a command on its way.
            if has_ended.load(Ordering::SeqCst) {
                return Err(Error::Cancelled);
            }
            explorer.begin_script(number);
            change(explorer)
        };
        self.remote.work(work).wait()
    }

    fn note_board(&mut self, number: u64, renewal: Renewal) -> Result<()> {
        self.in_window(move |app: &mut App| app.note_scripts_board(number, renewal))
    }

    fn selection(&mut self) -> Result<Option<Rect>> {
        self.in_window(|app: &mut App| app.tools.selection)
    }

    fn select(&mut self, rect: Option<Rect>) -> Result<()> {
        self.in_window(move |app: &mut App| app.tools.selection = rect)
    }

    fn clipboard(&mut self) -> Result<String> {
        let from_the_system = |app: &mut App, reply: Sender<String>| {
            app.script().awaits_clipboard = Some(reply);
            app.input.request_clipboard(&app.context, false);
        };
        self.copied.clone().or_else(|| self.await_from(from_the_system)).ok_or(Error::Cancelled)
    }

    fn set_clipboard(&mut self, text: String) -> Result<()> {
        self.copied = Some(text.clone());
        self.in_window(|app: &mut App| app.context.copy_text(text))
    }

    fn view(&mut self) -> Result<(Camera, [f64; 2])> {
        self.in_window(|app: &mut App| (app.canvas.navigator.coming_camera(), app.canvas.size))
    }

    fn set_view(&mut self, camera: Camera) -> Result<()> {
        let board = self.read(|explorer: &Explorer| Ok(explorer.number))?;
        self.in_window(move |app: &mut App| app.canvas.navigator.set_camera(board, camera))
    }

    fn tabs(&mut self) -> Result<TabList> {
        self.in_window(|app: &mut App| app.tab_list())
    }

    fn add_tab(&mut self, board: Board) -> Result<()> {
        self.change_tabs(|app: &mut App| app.add_tab(board).map(|()| _ = app.note_changed_tab()))
    }

    fn close_tab(&mut self) -> Result<()> {
        if let Some(name) = self.in_window(App::users_unsaved_drawing)? {
            let prompt = format!("The script closes {name}, and what you drew there is not saved.");
            let buttons = ["Stop the script", "Close the tab"].map(String::from).into();
            let answer = self.ask(["Close this tab?".into(), prompt], None, buttons);
            answer.filter(|&(button, _)| button == 1).ok_or(Error::Cancelled)?;
        }
        self.change_tabs(|app: &mut App| {
            let closed = app.take_tab()?;
            app.script().step.absent.push(closed);
            Ok(())
        })
    }

    fn show_tab(&mut self, place: usize) -> Result<()> {
        self.change_tabs(move |app: &mut App| {
            app.show_tab_at(place);
            Ok(())
        })
    }

    fn move_tab(&mut self, place: usize) -> Result<()> {
        self.in_window(move |app: &mut App| app.tabs.shown = place)
    }

    fn name_tab(&mut self, name: String) -> Result<()> {
        self.in_window(|app: &mut App| app.document.given_name = Some(name))
    }
}
