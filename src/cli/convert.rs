//! `agar convert`

use std::fs::File;
use std::io::BufReader;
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
    let input = if args.input == Path::new("-") { Path::new("/dev/stdin") } else { &args.input };
    let header = &board.header;
    terminal::warnings(dropped.iter().cloned().chain(format.check(header)?));
    let options = format::Options { size_line: true, ..args.picture.options(&header.world.rule) };
    dropped.extend(format.caveat(header, &board.pattern, &options)?);
    if header.view.is_some() && format != Format::Agar {
        dropped.push(format!("{} cannot hold the window's view", format.extension()));
    }
    dropped.extend(beside_the_board(input));
    let is_lossy = format.drops_anything(header) || !dropped.is_empty();
    terminal::warnings(dropped);
    if !to_standard_output {
        if is_lossy && !args.overwrite && input.is_file() && same_file(input, &args.output) {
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

/// Warnings about what a snapshot holds beside its board, which no conversion keeps.
fn beside_the_board(input: &Path) -> Vec<String> {
    let mut warnings: Vec<String> = Vec::new();
    // A pipe cannot be read again.
    if !input.is_file() {
        return warnings;
    }
    if Resumed::read(input).is_ok() {
        warnings.push("only a checkpoint's board is converted; --resume needs the original".into());
    }
    let has_past = |file: File| {
        !format::read_past(BufReader::new(file), "").is_ok_and(|records| records.is_empty())
    };
    if File::open(input).is_ok_and(has_past) {
        warnings.push("the snapshot's starting pattern and edits are dropped".into());
    }
    warnings
}
