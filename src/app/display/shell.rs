//! The event loop. It draws only when something has asked for a frame.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{ViewportId, ViewportInfo};
use egui_winit::{ActionRequested, accesskit_winit};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::keyboard::NamedKey;
use winit::window::{Window, WindowId};

use super::icon;
use super::pace::{self, Pace};
use super::surface::{Blueprint, Surface};
use crate::app::{App, Start};
use crate::error::{Error, Result};
use crate::gpu::{Gpu, TIME_TO_LET_GO};
use crate::unwind;

/// Called after each frame; returns whether to go on.
pub type Script<'a> = &'a mut dyn FnMut(&mut App, &Gpu) -> bool;

enum Wake {
    At(Instant),
    ScreenReader(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for Wake {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::ScreenReader(event)
    }
}

/// A connection to the display. Making it first means that a machine without one is told at once.
pub struct Display(EventLoop<Wake>);

impl Display {
    pub fn connect() -> Result<Self> {
        // winit's own messages name its source files, and it panics over a missing library.
        let mut builder = EventLoop::with_user_event();
        // That menu's Quit would end the process without asking about unsaved drawing.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
        let connected = unwind::caught(|| builder.build());
        let cause = match connected {
            Ok(Ok(event_loop)) => return Ok(Self(event_loop)),
            Ok(Err(error)) => error.to_string().rsplit(": ").next().unwrap_or_default().trim_end_matches('.').to_owned(),
            Err(_) => "a system library is missing (on Debian: apt install libxkbcommon-x11-0 libxcursor1 libxi6)".into(),
        };
        Err(Error::NoDisplay(cause))
    }

    /// Shows the window until it is closed.
    pub fn run(self, start: Start, script: Script<'_>) -> Result<()> {
        let (context, proxy) = (egui::Context::default(), self.0.create_proxy());
        let waker = proxy.clone();
        context.set_request_repaint_callback(move |request| {
            if let Some(when) = Instant::now().checked_add(request.delay) {
                let _ = waker.send_event(Wake::At(when));
            }
        });
        let adapter = start.engine_options.adapter.clone();
        let app = App::new(&context, start)?;
        let now = Instant::now();
        let mut shell = Shell {
            app,
            context,
            proxy,
            script,
            adapter,
            open: None,
            due: Some(now),
            last_frame: now,
            overdue: None,
            last_loss: None,
            failure: None,
        };
        let ended = self.0.run_app(&mut shell).map_err(|error| Error::NoDisplay(error.to_string()));
        shell.failure.map_or(ended, Err)
    }
}

/// A frame handles all of its clicks before its keys, and a slider misses a click that begins and
/// ends in one frame. So a button that follows a key or another button is left for the next one.
fn split_off_later_input(events: &mut Vec<egui::Event>) -> Vec<egui::Event> {
    use egui::Event::{Copy, Cut, Key, Paste, PointerButton};
    let first = events.iter().position(|event| {
        matches!(event, Key { pressed: true, .. } | Copy | Cut | Paste(_) | PointerButton { .. })
    });
    let click = first.and_then(|first| {
        (first + 1..events.len()).find(|&index| matches!(events[index], PointerButton { .. }))
    });
    events.split_off(click.unwrap_or(events.len()))
}

/// On Windows egui takes Shift+Delete for Cut, as it is in text. On the board it is Clear outside.
fn keep_shift_delete(pressed: &WindowEvent, events: &mut [egui::Event]) {
    if let WindowEvent::KeyboardInput { event: key, .. } = pressed
        && key.state.is_pressed()
        && key.logical_key == NamedKey::Delete
        && let Some(last @ egui::Event::Cut) = events.last_mut()
    {
        *last = egui::Event::Key {
            key: egui::Key::Delete,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: egui::Modifiers::SHIFT,
        };
    }
}

/// The `wanted` size, as far as the screen has room for that and for the window's frame.
fn size_within_screen(event_loop: &ActiveEventLoop, wanted: [u32; 2]) -> LogicalSize<u32> {
    const SMALLEST: [u32; 2] = [320, 240];
    let screen = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let room = screen.map(|screen| screen.size().to_logical::<u32>(screen.scale_factor()));
    let room =
        room.filter(|room| room.width > 0).map_or([4096; 2], |it| [it.width, it.height * 9 / 10]);
    let [width, height] =
        [0, 1].map(|axis: usize| wanted[axis].max(SMALLEST[axis]).min(room[axis]));
    LogicalSize::new(width, height)
}

struct Open {
    surface: Surface,
    pace: Pace,
    input: egui_winit::State,
    info: ViewportInfo,
    title: String,
    window: Arc<Window>,
}

impl Open {
    /// Says where pictures go, and how often.
    fn announce(&self, app: &mut App) {
        app.screen = Some((self.surface.shading(), self.pace.frame_time));
        app.announce_screen();
        if let Some(notice) = self.surface.gpu.notice.take() {
            app.notices.tell(notice);
        }
    }

    /// The window may now be on a display with another rate.
    fn note_move(&mut self, app: &mut App) {
        let frame_time = pace::frame_time(&self.window, &self.surface.gpu);
        if std::mem::replace(&mut self.pace.frame_time, frame_time) != frame_time {
            self.announce(app);
        }
    }

    /// Remembers a size that the user has chosen, for the next start.
    fn note_size(&self, app: &mut App) {
        let size: LogicalSize<u32> =
            self.window.inner_size().to_logical(self.window.scale_factor());
        if size.width > 0 && !self.window.is_maximized() && self.window.fullscreen().is_none() {
            app.preferences.settings.window = size.into();
        }
    }

    /// Whether frames take their time from the board's stepping.
    fn shares_time(&self, app: &App) -> bool {
        let (status, gpu) = (&app.board.status, &self.surface.gpu);
        let is_shared = status.backend.device().is_some_and(|device| device.is(gpu));
        gpu.is_software() || is_shared && (status.running || status.seek.is_some())
    }
}

struct Shell<'a> {
    app: App,
    context: egui::Context,
    proxy: EventLoopProxy<Wake>,
    script: Script<'a>,
    /// The adapter that the user named, which draws as well if it can.
    adapter: Option<String>,
    open: Option<Open>,
    /// When the next frame is wanted.
    due: Option<Instant>,
    last_frame: Instant,
    /// Since when a frame has been asked for, and has not come.
    overdue: Option<Instant>,
    /// When the window's device last failed.
    last_loss: Option<Instant>,
    failure: Option<Error>,
}

impl Shell<'_> {
    fn want_frame(&mut self, when: Instant) {
        self.due = Some(self.due.map_or(when, |due| due.min(when)));
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Open> {
        let title = self.app.title();
        // Screen readers must be told of a window before it is first shown.
        let attributes = Window::default_attributes()
            .with_title(&title)
            .with_inner_size(size_within_screen(event_loop, self.app.preferences.settings.window))
            .with_window_icon(Some(icon::for_window()))
            .with_visible(false);
        // The name by which a desktop finds agar's entry and icon, under X11 as well.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
            attributes, "agar", "agar",
        );
        let window = Arc::new(
            event_loop
                .create_window(attributes)
                .map_err(|error| Error::NoDisplay(error.to_string()))?,
        );
        let display = event_loop.owned_display_handle();
        let surface = Blueprint::new(window.clone(), display, self.adapter.clone()).build()?;
        let (scale, largest) = (
            window.scale_factor() as f32,
            surface.gpu.device.limits().max_texture_dimension_2d as usize,
        );
        let mut input = egui_winit::State::new(
            self.context.clone(),
            ViewportId::ROOT,
            &window,
            Some(scale),
            window.theme(),
            Some(largest),
        );
        input.init_accesskit(event_loop, &window, self.proxy.clone());
        window.set_visible(true);
        let mut info = ViewportInfo::default();
        egui_winit::update_viewport_info(&mut info, &self.context, &window, true);
        let pace = Pace::new(pace::frame_time(&window, &surface.gpu));
        let open = Open { surface, pace, input, info, title, window };
        open.announce(&mut self.app);
        Ok(open)
    }

    /// Returns whether to go on.
    fn frame(&mut self) -> Result<bool> {
        let Some(Open { surface, input, info, title, window, .. }) = &mut self.open else {
            return Ok(true);
        };
        self.app
            .panels
            .frame_rate
            .count(std::mem::replace(&mut self.last_frame, Instant::now()).elapsed());
        egui_winit::update_viewport_info(info, &self.context, window, false);
        let mut raw = input.take_egui_input(window);
        input.egui_input_mut().events = split_off_later_input(&mut raw.events);
        if !input.egui_input().events.is_empty() {
            self.context.request_repaint();
        }
        raw.viewports.insert(ViewportId::ROOT, info.clone());

        let mut layers = Vec::new();
        let mut output = self.context.run_ui(raw, |ui| layers = self.app.frame(ui));
        input.handle_platform_output(window, output.platform_output);
        let commands = output.viewport_output.into_values().flat_map(|viewport| viewport.commands);
        let mut requests = Vec::new();
        egui_winit::process_viewport_commands(&self.context, info, commands, window, &mut requests);
        if requests.iter().any(|request| matches!(request, ActionRequested::Paste)) {
            let text = input.clipboard_text().unwrap_or_default();
            input.egui_input_mut().events.push(egui::Event::Paste(text));
        }
        if std::mem::replace(title, self.app.title()) != *title {
            window.set_title(title);
        }

        let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        let background = self.context.global_style().visuals.panel_fill;
        surface.present(
            background,
            &layers,
            &shapes,
            &mut output.textures_delta,
            output.pixels_per_point,
        )?;
        Ok((self.script)(&mut self.app, &surface.gpu) && !self.app.has_finished())
    }

    /// Draws with a new device from now on. If the last one failed as soon as it was opened, that
    /// may be the board's doing, and the window takes one to itself; if it had one, it takes the
    /// next adapter.
    fn recover(&mut self, error: Error) -> Result<bool> {
        const AT_ONCE: Duration = Duration::from_secs(2);
        let is_again = self.last_loss.is_some_and(|at| at.elapsed() < AT_ONCE);
        let Some(open) = self.open.take() else { return Err(error) };
        let gpu = open.surface.gpu.clone();
        let gives_up_adapter = is_again && !gpu.is_for_window;
        if gives_up_adapter && matches!(error, Error::Bug { .. }) {
            return Err(error);
        }
        let mut blueprint = open.surface.into_blueprint();
        blueprint.may_share = !is_again;
        if gives_up_adapter {
            blueprint.shunned.push(gpu.adapter.get_info());
        }
        let retired = gpu.probe().is_err().then(|| gpu.retire());
        let old_adapter = gpu.full_name();
        drop(gpu);
        self.app.forget_screen();
        if let Some(retired) = retired.filter(|_| !gives_up_adapter) {
            // Each new status drops the pictures of the one before. If no device opens, the
            // blueprint goes on to the next adapter.
            let _ = retired.reopen(TIME_TO_LET_GO, || self.app.work_unseen());
        }
        let Ok(surface) = blueprint.build() else { return Err(error) };
        self.last_loss = Some(Instant::now());
        let text = match surface.gpu.full_name() {
            same if same == old_adapter => format!("{error}. The window is drawn afresh."),
            other => format!("{error}. The window is now drawn by {other}."),
        };
        let open = Open { surface, ..open };
        open.announce(&mut self.app);
        self.open = Some(open);
        self.want_frame(Instant::now());
        match error {
            Error::Bug { .. } => self.app.notices.error(text),
            _ => self.app.notices.tell(text),
        }
        Ok(true)
    }

    fn stop_unless(&mut self, event_loop: &ActiveEventLoop, goes_on: Result<bool>) {
        if !matches!(goes_on, Ok(true)) {
            self.failure = self.failure.take().or(goes_on.err());
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Wake> for Shell<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let opened = self.open(event_loop).map(|open| self.open = Some(open));
            self.stop_unless(event_loop, opened.map(|()| true));
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, wake: Wake) {
        let event = match wake {
            Wake::At(when) => return self.want_frame(when),
            Wake::ScreenReader(event) => event.window_event,
        };
        match (event, &mut self.open) {
            (accesskit_winit::WindowEvent::InitialTreeRequested, _) => {
                self.context.enable_accesskit()
            }
            (accesskit_winit::WindowEvent::AccessibilityDeactivated, _) => {
                self.context.disable_accesskit()
            }
            (accesskit_winit::WindowEvent::ActionRequested(request), Some(open)) => {
                open.input.on_accesskit_action_request(request)
            }
            (_, None) => {}
        }
        self.want_frame(Instant::now());
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        if matches!(event, WindowEvent::Moved(_) | WindowEvent::Resized(_)) {
            open.note_move(&mut self.app);
            open.note_size(&mut self.app);
        }
        match event {
            WindowEvent::RedrawRequested => {
                self.overdue = None;
                let goes_on = unwind::as_bug(|| self.frame()).or_else(|error| self.recover(error));
                self.stop_unless(event_loop, goes_on);
            }
            WindowEvent::CloseRequested => {
                self.app.ask_to_quit();
                if self.app.dialogs.is_open() {
                    open.window.set_minimized(false);
                    open.window.focus_window();
                }
            }
            WindowEvent::Destroyed => event_loop.exit(),
            _ => {
                let repaints = open.input.on_window_event(&open.window, &event).repaint;
                if !self.context.text_edit_focused() {
                    keep_shift_delete(&event, &mut open.input.egui_input_mut().events);
                }
                if repaints {
                    self.want_frame(Instant::now());
                }
            }
        }
    }

    /// The surface and the clipboard must go while the display is still connected, and on macOS
    /// the process may end straight after this.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.app.close();
        self.open = None;
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        // A hidden window may never be let draw, but its saves must still be seen to.
        const HIDDEN: Duration = Duration::from_millis(300);
        if let Some(since) = self.overdue.as_mut().filter(|since| since.elapsed() >= HIDDEN) {
            *since = Instant::now();
            self.app.work_unseen();
        }
        if self.app.has_finished() {
            return event_loop.exit();
        }
        let earliest = open.pace.next(open.shares_time(&self.app));
        let next = self.due.map(|due| due.max(earliest));
        if let Some(next) = next.filter(|&next| next <= Instant::now()) {
            open.pace.begin(next);
            self.due = None;
            self.overdue.get_or_insert_with(Instant::now);
            open.window.request_redraw();
        }
        let wake = self.due.and(next).or(self.overdue.map(|since| since + HIDDEN));
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}
