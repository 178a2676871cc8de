//! `agar convert`

use std::path::{Path, PathBuf};

use super::options::{PictureArgs, WorldArgs};
use super::terminal;
use crate::error::{Error, Result, shown};
use crate::export::{Resumed, same_file, save};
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

    /// Let OUT replace IN although something is dropped
    #[arg(long)]
    overwrite: bool,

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
    let (board, mut dropped) = args.world.request(Origin::File(args.input.clone()))?.board()?;
    let header = &board.header;
    terminal::warnings(dropped.iter().cloned().chain(format.check(header)?));
    let options = format::Options { size_line: true, ..args.picture.options(&header.world.rule) };
    dropped.extend(format.caveat(header, &board.pattern, &options)?);
    if header.view.is_some() && format != Format::Agar {
        dropped.push(format!("{} cannot hold the window's view", format.extension()));
    }
    if args.input.is_file() && Resumed::read(&args.input).is_ok() {
        dropped.push(
            "only the board of a checkpoint is converted; --resume needs the original".into(),
        );
    }
    let is_lossy = format.drops_anything(header) || !dropped.is_empty();
    terminal::warnings(dropped);
    if !to_standard_output {
        if is_lossy && !args.overwrite && is_input(&args.output, &args.input) {
            return Err(Error::Usage(format!(
                "{} is the input, and what the warnings name would be lost; choose another name, \
                 or give --overwrite",
                shown(&args.output)
            )));
        }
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

/// Whether `output` is the file that `input` names, or the one that standard input comes from.
fn is_input(output: &Path, input: &Path) -> bool {
    let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
    output.is_file() && same_file(input, output)
}
