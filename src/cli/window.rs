//! `agar [FILE]`

use super::options::{BoardArgs, EngineArgs};
use crate::error::Result;
#[cfg(feature = "window")]
use crate::{
    app::{Folders, Start, shell::Display},
    engine::choice::EngineOptions,
    priority::giving_way,
    scene::{preset::Preset, request::Origin},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    board: BoardArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

/// Everything that can be refused before a window appears: the board, the display, the adapter.
#[cfg(feature = "window")]
pub fn prepare(
    board: &BoardArgs,
    engine: &EngineArgs,
    soup_side: u32,
    folders: Option<Folders>,
) -> Result<(Display, Start)> {
    let request = board.request(Origin::Preset(Preset::Soup), soup_side)?;
    let is_welcome = !board.names_a_board();
    let (board, warnings) = request.board()?;
    let display = Display::connect()?;
    let setup = EngineOptions { interactive: true, ..engine.setup.setup() };
    let backend = giving_way(|| engine.engine.open(&setup, u128::MAX))?;
    Ok((
        display,
        Start { backend, engine_options: setup, board, request, warnings, folders, is_welcome },
    ))
}

#[cfg(feature = "window")]
pub fn main(args: Args) -> Result<()> {
    let (display, start) = prepare(&args.board, &args.engine, 4096, Folders::of_user())?;
    #[cfg(windows)]
    close_own_console();
    display.run(start, &mut |_, _| true)
}

/// Windows gives a program that is started by a double click a console of its own. One that it
/// shares with a shell stays, so the command line prints and waits as usual.
#[cfg(all(windows, feature = "window"))]
fn close_own_console() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleProcessList(ids: *mut u32, room: u32) -> u32;
        safe fn FreeConsole() -> i32;
    }
    let mut id: u32 = 0;
    // SAFETY: there is room for one id, and the call writes none if there are more.
    if unsafe { GetConsoleProcessList(&raw mut id, 1) } == 1 {
        FreeConsole();
    }
}

#[cfg(not(feature = "window"))]
pub fn missing() -> crate::error::Error {
    crate::error::Error::NoDisplay("this agar was built without its `window` feature".into())
}

#[cfg(not(feature = "window"))]
pub fn main(_: Args) -> Result<()> {
    Err(missing())
}
