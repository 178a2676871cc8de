//! The real window, under Xvfb, driven with xdotool.

#![cfg(target_os = "linux")]

mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use common::{AGAR, shell, succeed};
use tempfile::TempDir;

/// The middle of the board's part of a 1280 × 720 window.
const CENTRE: [usize; 2] = [482, 343];

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

struct Desktop {
    window: Option<Killed>,
    _server: Killed,
    display: String,
    folder: TempDir,
    /// Where standard error goes, if not to the test's own.
    log: Option<std::path::PathBuf>,
}

#[track_caller]
fn until<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(90), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl Desktop {
    /// With an empty 60 × 40 board in `board.agar`.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-screen",
                "0",
                "1280x800x24",
                "-fbdir",
            ])
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("install Xvfb: apt install xvfb xdotool");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        succeed(
            folder.path(),
            "agar run --soup 0 --seed 1 --size 60x40 --at 0 --format agar; mv output0.agar board.agar",
        );
        Self {
            window: None,
            _server: Killed(server),
            display: format!(":{number}"),
            folder,
            log: None,
        }
    }

    fn run(&self, command: &str) -> String {
        succeed(self.folder.path(), &format!("export DISPLAY={}; {command}", self.display))
    }

    fn open(&mut self) {
        self.open_with(&[], &[]);
    }

    fn open_with(&mut self, arguments: &[&str], environment: &[(&str, &str)]) {
        self.start(&[&["board.agar"], arguments].concat(), environment);
    }

    fn start(&mut self, arguments: &[&str], environment: &[(&str, &str)]) {
        let mut agar = Command::new(AGAR);
        // With no session bus and no programs to fall back on, no system dialog can appear.
        agar.args(arguments)
            .envs(environment.iter().copied())
            .current_dir(self.folder.path())
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY");
        agar.env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env("PATH", "")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        agar.env("XDG_CONFIG_HOME", self.folder.path()).env("XDG_STATE_HOME", self.folder.path());
        if let Some(log) = &self.log {
            agar.stderr(fs::File::create(log).unwrap());
        }
        self.window = Some(Killed(agar.spawn().unwrap()));
        self.run("xdotool windowfocus --sync $(timeout 90 xdotool search --sync --onlyvisible --name 'agar$')");
        until("the first frame", || {
            self.row(CENTRE[1]).iter().any(|&pixel| pixel != [0; 3]).then_some(())
        });
    }

    fn keys(&self, keys: &str) {
        self.run(&format!("xdotool key --delay 40 {keys}"));
    }

    /// In one jump, as the quickest of strokes. Places are pixels from the middle of the board.
    fn drag(&self, button: u8, from: [isize; 2], to: [isize; 2]) {
        let [from, to] = [from, to]
            .map(|[x, y]| format!("{} {}", CENTRE[0] as isize + x, CENTRE[1] as isize + y));
        self.run(&format!(
            "xdotool mousemove {from} mousedown {button} mousemove {to} mouseup {button}"
        ));
    }

    /// Saves through the window, and gives the rows of the file.
    fn board(&self) -> Vec<String> {
        let path = self.folder.path().join("board.agar");
        fs::remove_file(&path).unwrap();
        self.keys("ctrl+s");
        until("the save", || path.exists().then_some(()));
        self.run("agar convert board.agar - --format txt")
            .lines()
            .skip(1)
            .map(String::from)
            .collect()
    }

    /// A row of the screen, from the server's frame buffer in XWD format.
    fn row(&self, y: usize) -> Vec<[u8; 3]> {
        let screen = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let row = &screen[screen.len() - 4 * 1280 * (800 - y)..][..4 * 1280];
        row.chunks(4).map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect()
    }

    /// Presses Enter once a dialog is on show. Any sooner, and that would run the board.
    fn accept_dialog(&self) {
        const IN_ITS_MARGIN: [usize; 2] = [420, 360];
        const ITS_COLOUR: [u8; 3] = [0x15, 0x19, 0x22];
        until("the dialog", || {
            (self.row(IN_ITS_MARGIN[1])[IN_ITS_MARGIN[0]] == ITS_COLOUR).then_some(())
        });
        self.keys("Return");
    }

    /// Draws a line and steps it, and checks both the file and the screen.
    #[track_caller]
    fn draws_and_steps(&self) {
        self.drag(1, [-40, 5], [40, 5]);
        self.keys("space");
        assert_eq!(population(&self.board()), 12);
        until("the cells", || {
            self.row(CENTRE[1] + 3)[CENTRE[0] + 5].iter().any(|&c| c > 128).then_some(())
        });
    }

    fn has_title(&self, title: &str) -> bool {
        let command = format!("DISPLAY={} xdotool getwindowfocus getwindowname", self.display);
        shell(self.folder.path(), &command).stdout == format!("{title}\n").as_bytes()
    }
}

fn population(rows: &[String]) -> usize {
    rows.concat().matches('X').count()
}

#[test]
fn painting_stepping_and_exporting() {
    let mut desktop = Desktop::new();
    desktop.open();
    desktop.drag(1, [-150, 5], [150, 5]);
    let painted = desktop.board();
    assert_eq!(painted[20], format!("{}{}{}", ".".repeat(19), "X".repeat(22), ".".repeat(19)));
    assert_eq!(population(&painted), 22);

    desktop.drag(3, [-150, 5], [-140, 5]);
    assert_eq!(population(&desktop.board()), 20);
    desktop.run("agar run board.agar --at 1,3,10,100 --out expected --engine reference");
    desktop.keys("space space space ctrl+e");
    until("the export", || desktop.folder.path().join("output100.txt").exists().then_some(()));
    for generation in [1, 10, 100] {
        desktop.run(&format!("cmp output{generation}.txt expected/output{generation}.txt"));
    }
    assert_eq!(desktop.board().join("\n") + "\n", desktop.run("cat expected/output3.txt"));

    desktop.keys("ctrl+q");
    let status =
        until("the window to close", || desktop.window.as_mut().unwrap().0.try_wait().unwrap());
    assert!(status.success());
}

#[test]
fn copying_pasting_undoing_stepping_back_and_comparing() {
    let mut desktop = Desktop::new();
    desktop.open();
    desktop.drag(1, [-40, 5], [40, 5]);
    let drawn = desktop.board();
    assert_eq!(population(&drawn), 6);

    desktop.keys("F4");
    desktop.drag(1, [-90, -40], [90, 40]);
    desktop.keys("ctrl+c F5");
    until("the copy", || {
        let command =
            format!("DISPLAY={} timeout 5 xclip -o -selection clipboard", desktop.display);
        shell(desktop.folder.path(), &command).stdout.ends_with(b"6o!\n").then_some(())
    });
    // A click before the pattern is in hand does nothing.
    desktop.keys("ctrl+v");
    let pasted = until("the paste", || {
        desktop.drag(1, [5, -145], [5, -145]);
        Some(desktop.board()).filter(|rows| *rows != drawn)
    });
    assert_eq!((&pasted[10], population(&pasted)), (&drawn[20], 12));

    desktop.keys("space space");
    assert_ne!(desktop.board(), pasted);
    desktop.keys("BackSpace");
    // A click on the timeline's start, as short as a tap.
    desktop.run("xdotool mousemove 186 674 mousedown 1 mouseup 1");
    assert_eq!(desktop.board(), pasted);
    desktop.keys("ctrl+z");
    assert_eq!(desktop.board(), drawn);

    // Each half of the view then shows the same cells about its own middle, and none are between.
    desktop.keys("Escape c space");
    desktop.run("xdotool mousemove 1100 20");
    let is_lit = |pixel: &[u8; 3]| pixel[1] > 128;
    until("two sides alike", || {
        let row = desktop.row(CENTRE[1] + 3);
        let [left, right, between] = [240, 724, 482].map(|middle| {
            row[middle - 60..middle + 60].iter().filter(|pixel| is_lit(pixel)).count()
        });
        (left > 10 && left.abs_diff(right) <= 2 && between == 0).then_some(())
    });
    desktop.keys("space");
    desktop.board();
    assert!(desktop.run("agar info board.agar --json").contains("\"generation\":2,"));
}

#[test]
fn drawing_is_offered_back_after_a_crash() {
    let mut desktop = Desktop::new();
    desktop.open();
    desktop.drag(1, [-40, 5], [40, 5]);
    until("the copy", || {
        shell(desktop.folder.path(), "ls agar/recovery/*.agar").status.success().then_some(())
    });
    desktop.window = None;

    desktop.open();
    desktop.accept_dialog();
    until("the restored board", || desktop.has_title("*Soup - agar").then_some(()));
    // It has no file now, so saving asks for a path, which is typed where no system dialog answers.
    desktop.run("rm board.agar");
    desktop.keys("ctrl+s");
    desktop.accept_dialog();
    until("the save", || desktop.has_title("board.agar - agar").then_some(()));
    assert_eq!(population(&desktop.board()), 6);
    until("the copy to go", || desktop.run("ls agar/recovery").is_empty().then_some(()));
}

#[test]
fn the_window_works_on_opengl_with_compute_shaders_and_without() {
    let gl = ("WGPU_BACKEND", "gl");
    let first = [gl, ("MESA_GL_VERSION_OVERRIDE", "4.3"), ("MESA_GLSL_VERSION_OVERRIDE", "430")];
    let old = [gl, ("MESA_GL_VERSION_OVERRIDE", "2.1"), ("MESA_GLES_VERSION_OVERRIDE", "3.0")];
    for (engine, environment) in [("gpu", &first), ("auto", &old)] {
        let mut desktop = Desktop::new();
        desktop.open_with(&["--engine", engine], environment);
        desktop.draws_and_steps();
    }
    let settings = old.map(|(name, value)| format!("{name}={value}")).join(" ");
    let refused = shell(".".as_ref(), &format!("export {settings}; agar bench --engine gpu"));
    assert_eq!(refused.status.code(), Some(3), "this driver is meant to lack compute shaders");
}

#[test]
fn the_window_comes_back_from_being_hidden_and_from_one_pixel() {
    let mut desktop = Desktop::new();
    desktop.open();
    let id = desktop.run("xdotool getwindowfocus");
    for change in [
        "windowsize W 1 1",
        "windowunmap W",
        "windowmap W",
        "windowsize W 90 2000",
        "windowsize W 1280 720",
    ] {
        desktop.run(&format!(
            "xdotool {} sleep 0.4",
            change.replace('W', &format!("--sync {}", id.trim()))
        ));
    }
    desktop.run(&format!("xdotool windowfocus --sync {id}"));
    until("the panel", || (desktop.row(400)[1279] == [0x15, 0x19, 0x22]).then_some(()));
    desktop.draws_and_steps();
}

#[test]
#[cfg(debug_assertions)]
fn the_window_outlives_the_loss_of_its_device() {
    let mut desktop = Desktop::new();
    desktop.open_with(&["--engine", "gpu"], &[("AGAR_LOSE_DEVICES_AT", "now")]);
    desktop.drag(1, [-40, -95], [40, -95]);
    let (drawn, menu) = (desktop.board(), desktop.row(16)[..200].to_vec());
    desktop.run("touch now; sleep 0.5");
    assert_eq!(desktop.board(), drawn);
    desktop.keys("ctrl+z");
    desktop.draws_and_steps();
    assert_eq!(desktop.row(16)[..200], menu, "the font has been sent again");
}

/// The faults of DirectX 12, planted in Mesa's adapters for Vulkan, which comes first, and OpenGL.
#[cfg(debug_assertions)]
mod with_a_failing_adapter {
    use super::*;

    /// Opens the board, and gives a function that counts the devices opened for a graphics API.
    fn open(
        desktop: &mut Desktop,
        engine: &str,
        faults: &[(&str, &str)],
    ) -> impl Fn(&str) -> usize + use<> {
        desktop.log = Some(desktop.folder.path().join("log"));
        desktop.open_with(&["--engine", engine], &[faults, &[("AGAR_LOG", "info")]].concat());
        let log = desktop.log.clone().unwrap();
        move |api| {
            let log = fs::read_to_string(&log).unwrap();
            let opened = log.lines().filter(|line| line.contains("opened a device"));
            opened.filter(|line| line.contains(&format!("backend={api}"))).count()
        }
    }

    #[test]
    fn the_window_and_its_board_pass_over_one_that_compiles_nothing() {
        for engine in ["cpu", "gpu"] {
            let mut desktop = Desktop::new();
            let faults = [("AGAR_FAULT", "no-compiler"), ("AGAR_FAULT_ON", "vulkan")];
            let devices = open(&mut desktop, engine, &faults);
            desktop.draws_and_steps();
            assert!(devices("gl") > 0);
        }
    }

    #[test]
    fn a_lost_device_is_let_go_in_every_tab_so_that_its_adapter_opens_again() {
        for engine in ["cpu", "gpu"] {
            let mut desktop = Desktop::new();
            let faults = [("AGAR_FAULT", "one-device"), ("AGAR_LOSE_DEVICES_AT", "now")];
            let devices = open(&mut desktop, engine, &faults);
            desktop.keys("ctrl+shift+n space ctrl+Prior");
            until("the first tab", || desktop.has_title("board.agar - agar").then_some(()));
            desktop.drag(1, [-40, -95], [40, -95]);
            let (drawn, before) = (desktop.board(), devices("vulkan"));
            desktop.run("touch now; sleep 0.5");
            assert_eq!(desktop.board(), drawn);
            desktop.keys("ctrl+z space");
            assert_eq!(population(&desktop.board()), 0);
            until("a new device", || (devices("vulkan") > before).then_some(()));
            assert_eq!(devices("gl"), 0, "{engine}");
        }
    }
}

#[test]
fn the_threads_that_step_give_way_to_the_one_that_draws() {
    let mut desktop = Desktop::new();
    // The first to need the threads is the sowing of the soup, before the window is open.
    desktop.start(&["--engine", "cpu", "--threads", "2"], &[]);
    let id = desktop.window.as_ref().unwrap().0.id();
    let niceness = |name: &str| {
        let stats = desktop.run(&format!("grep -hF '({name})' /proc/{id}/task/*/stat"));
        stats.lines().map(|stat| stat.split(' ').nth(18).unwrap().parse::<i32>().unwrap()).min()
    };
    let drawing = niceness("agar").unwrap();
    assert!(niceness("stepper-1").unwrap() > drawing.min(18));
}

#[test]
fn two_gliders_are_aimed_by_keyboard_run_taken_back_and_pictured() {
    let mut desktop = Desktop::new();
    desktop.open();
    // The first is drawn with the pen, from the middle of the board.
    desktop.keys("period shift+Right shift+Down period shift+Down period shift+Left period shift+Left period");
    let glider = desktop.board();
    assert_eq!(population(&glider), 5);
    // The second is a copy of it that is turned to face it, and nudged onto its lane.
    desktop.keys("ctrl+a ctrl+c Escape F5");
    until("the copy", || {
        let command =
            format!("DISPLAY={} timeout 5 xclip -o -selection clipboard", desktop.display);
        shell(desktop.folder.path(), &command).stdout.ends_with(b"3o!\n").then_some(())
    });
    let aimed = until("the paste", || {
        desktop.keys("Escape ctrl+v");
        desktop.run("sleep 1");
        desktop.keys("r r shift+Right shift+Down period");
        Some(desktop.board()).filter(|rows| *rows != glider)
    });
    assert_eq!(population(&aimed), 10);

    desktop.run("agar run board.agar --at 64 --out expected --engine reference");
    desktop.keys("Tab Tab Tab Tab Tab Tab Tab Tab");
    let crashed = desktop.board();
    assert_eq!(crashed.join("\n") + "\n", desktop.run("cat expected/output64.txt"));
    assert_ne!(population(&crashed), 10);
    desktop.keys("Return");
    desktop.run("sleep 0.5");
    desktop.keys("Home");
    assert_eq!(desktop.board(), crashed);
    desktop.keys("ctrl+r");
    assert_eq!(desktop.board(), aimed);

    desktop.keys("ctrl+shift+e");
    desktop.accept_dialog();
    until("the picture", || {
        desktop.keys("Return");
        desktop.folder.path().join("board.png").exists().then_some(())
    });
    let file = BufReader::new(fs::File::open(desktop.folder.path().join("board.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    // Ten cells of about 15 pixels a side, less their grid lines.
    let lit = pixels.chunks(4).filter(|pixel| pixel[1] > 128).count();
    assert!(width == 2 * CENTRE[0] && (1500..2600).contains(&lit), "{width}, {lit}");
}
