//! `agar [FILE]`

#[cfg(feature = "window")]
use std::path::Path;

use super::options::{BoardArgs, EngineArgs};
use crate::error::Result;
#[cfg(feature = "window")]
use crate::{
    app::{Folders, Start, display::shell::Display},
    engine::choice::EngineOptions,
    error::Error,
    priority::giving_way,
    scene::preset::Preset,
    scene::request::{Origin, Request},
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
    may_ask: bool,
    folders: Option<Folders>,
) -> Result<(Display, Start)> {
    let is_welcome = !board.names_a_board();
    let mut request = board.request(Origin::Preset(Preset::Soup), soup_side)?;
    let mut in_doubt = None;
    // The window asks, and reads the file again, which a pipe does not allow.
    let (board, warnings) = match request.board() {
        Err(Error::Marks { .. }) if may_ask && request.file().is_some_and(Path::is_file) => {
            in_doubt = Some(std::mem::replace(&mut request, Request::new(Origin::Empty)));
            request.board()?
        }
        made => made?,
    };
    let display = Display::connect()?;
    let setup = EngineOptions { interactive: true, ..engine.setup.setup() };
    let backend = giving_way(|| engine.engine.open(&setup, u128::MAX))?;
    Ok((
        display,
        Start {
            backend,
            engine_options: setup,
            board,
            request,
            in_doubt,
            warnings,
            folders,
            is_welcome,
        },
    ))
}

#[cfg(feature = "window")]
pub fn main(args: Args) -> Result<()> {
    #[cfg(windows)]
    let has_no_console = super::console::leave_if_unshared();
    let outcome = prepare(&args.board, &args.engine, 4096, true, Folders::of_user())
        .and_then(|(display, start)| display.run(start, &mut |_, _| true));
    #[cfg(windows)]
    if has_no_console && let Err(error) = &outcome {
        super::console::show_instead(error);
    }
    outcome
}

#[cfg(not(feature = "window"))]
pub fn missing() -> crate::error::Error {
    crate::error::Error::NoDisplay("this agar was built without its `window` feature".into())
}

#[cfg(not(feature = "window"))]
pub fn main(_: Args) -> Result<()> {
    Err(missing())
}
