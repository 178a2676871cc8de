//! `agar [FILE]`

use super::options::{BoardArgs, EngineArgs};
use crate::app::shell::Display;
use crate::app::{Folders, Start};
use crate::engine::choice::EngineOptions;
use crate::error::Result;
use crate::priority::giving_way;
use crate::scene::preset::Preset;
use crate::scene::request::Origin;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    board: BoardArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

/// Everything that can be refused before a window appears: the board, the display, the adapter.
pub fn prepare(
    board: &BoardArgs,
    engine: &EngineArgs,
    soup_side: u32,
    folders: Option<Folders>,
) -> Result<(Display, Start)> {
    let request = board.request(Origin::Preset(Preset::Soup), soup_side)?;
    let (scene, warnings) = request.scene()?;
    let display = Display::connect()?;
    let setup = EngineOptions { interactive: true, ..engine.setup.setup() };
    let backend = giving_way(|| engine.engine.open(&setup, u128::MAX))?;
    Ok((display, Start { backend, setup, scene, request, warnings, folders }))
}

pub fn main(args: Args) -> Result<()> {
    let (display, start) = prepare(&args.board, &args.engine, 4096, Folders::of_user())?;
    display.run(start, &mut |_| true)
}
