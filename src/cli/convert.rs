//! `agar convert`

use std::path::{Path, PathBuf};

use super::options::{PictureArgs, WorldArgs};
use super::terminal;
use crate::error::{Error, Result};
use crate::export::save;
use crate::format::{self, Format, file};
use crate::scene::request::Origin;

#[derive(clap::Args)]
pub struct Args {
    /// A file in any format; - is standard input
    #[arg(value_name = "IN")]
    input: PathBuf,

    /// The file to write, gzipped if its name ends in .gz; - is standard output
    #[arg(value_name = "OUT")]
    output: PathBuf,

    /// What to write [default: by OUT's extension]
    #[arg(long)]
    format: Option<Format>,

    #[command(flatten)]
    world: WorldArgs,

    #[command(flatten)]
    picture: PictureArgs,
}

pub fn main(args: Args) -> Result<()> {
    let to_standard_output = args.output == Path::new("-");
    let format = args.format.map_or_else(|| Format::named_by(&args.output), Ok);
    let format = format.map_err(|error| Error::Usage(format!("{error}, or give --format")))?;
    if !to_standard_output {
        file::check_writable(&args.output)?;
    }
    let (board, warnings) = args.world.request(Origin::File(args.input))?.board()?;
    let header = &board.header;
    terminal::warnings(warnings.into_iter().chain(format.check(header)?));
    let options = format::Options { size_line: true, ..args.picture.options(&header.world.rule) };
    terminal::warnings(format.caveat(header, &board.pattern, &options)?);
    if !to_standard_output {
        return terminal::unless_closed(save(
            &args.output,
            format,
            header,
            &board.pattern,
            &options,
        ));
    }
    let mut out = std::io::stdout().lock();
    terminal::unless_closed(format::write(
        &mut out,
        terminal::STANDARD_OUTPUT,
        format,
        header,
        &board.pattern,
        &options,
    ))
}
