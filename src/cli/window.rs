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
    let (board, warnings) = request.board()?;
    let display = Display::connect()?;
    let setup = EngineOptions { interactive: true, ..engine.setup.setup() };
    let backend = giving_way(|| engine.engine.open(&setup, u128::MAX))?;
    Ok((display, Start { backend, engine_options: setup, board, request, warnings, folders }))
}

#[cfg(feature = "window")]
pub fn main(args: Args) -> Result<()> {
    let (display, start) = prepare(&args.board, &args.engine, 4096, Folders::of_user())?;
    display.run(start, &mut |_| true)
}

#[cfg(not(feature = "window"))]
pub fn missing() -> crate::error::Error {
    crate::error::Error::NoDisplay("this agar was built without its `window` feature".into())
}

#[cfg(not(feature = "window"))]
pub fn main(_: Args) -> Result<()> {
    Err(missing())
}
