//! The command line: a file for each subcommand.

mod adapters;
mod bench;
mod census;
#[cfg(all(windows, feature = "window"))]
mod console;
mod convert;
mod doctor;
#[cfg(unix)]
mod exhaustion;
mod extras;
mod fate;
mod framing;
mod hauls;
mod info;
mod invocation;
mod logging;
mod merge;
mod objects;
mod options;
mod patterns;
mod quoting;
mod resuming;
mod run;
mod search;
mod series;
mod signals;
mod suite;
mod suite_tables;
mod sweep;
mod terminal;
#[cfg(all(test, feature = "window"))]
mod tests;
mod timing;
mod tune;
mod verify;
mod viewing;
mod window;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, Subcommand};

use crate::engine::gpu::tune::{Tuner, exit_if_tuning};
use crate::error::{Result, printable};

/// A fast, exact explorer for cellular automata on very large boards.
///
/// With no subcommand, opens the window.
#[derive(Parser)]
#[command(name = "agar", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Exit status: 0 done; 1 results differ, or a check failed; 2 bad input or usage; \
    3 the machine could not (no adapter, display, memory or disk); 101 a bug in agar; 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    window: window::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Step a board without a window, and export generations 1, 10 and 100
    Run(run::Args),
    /// Step a board on several engines, and compare every cell
    Verify(verify::Args),
    /// Count and name the objects on a board
    Census(census::Args),
    /// Say what becomes of a pattern: it dies, repeats, settles or grows
    Fate(fate::Args),
    /// Run many small soups, and count what they leave
    Search(search::Args),
    /// Add up the hauls of several searches
    Merge(merge::Args),
    /// Try the rules of a range, and sort them by what they do
    Sweep(sweep::Args),
    /// Time an engine
    Bench(bench::Args),
    /// Check and time this machine's GPU, and print a report for a bug report
    Doctor(doctor::Args),
    /// Change a file's format
    Convert(convert::Args),
    /// Describe a file
    Info(info::Args),
    /// List the GPUs, their limits and the largest board each holds
    Adapters(adapters::Args),
    /// List the built-in patterns
    Patterns(patterns::Args),
    /// Install the desktop entry, icon, manual pages and shell completions
    Extras(extras::Args),
    /// Print a shell's completion script
    Completions(extras::CompletionsArgs),
}

fn dispatch(cli: Cli) -> Result<u8> {
    logging::start()?;
    match cli.command {
        Some(Command::Verify(args)) => return verify::main(args),
        Some(Command::Doctor(args)) => return doctor::main(args),
        Some(Command::Run(args)) => run::main(args),
        Some(Command::Census(args)) => census::main(args),
        Some(Command::Fate(args)) => fate::main(args),
        Some(Command::Search(args)) => search::main(args),
        Some(Command::Merge(args)) => merge::main(args),
        Some(Command::Sweep(args)) => sweep::main(args),
        Some(Command::Bench(args)) => bench::main(args),
        Some(Command::Convert(args)) => convert::main(args),
        Some(Command::Info(args)) => info::main(args),
        Some(Command::Adapters(args)) => adapters::main(args),
        Some(Command::Patterns(args)) => patterns::main(args),
        Some(Command::Extras(args)) => extras::main(args),
        Some(Command::Completions(args)) => extras::completions(args),
        None => window::main(cli.window),
    }?;
    Ok(0)
}

/// clap's complaints quote the arguments as they are, so those go through agar's own printing if
/// an argument has anything that a terminal would act on.
fn parse_or_exit() -> Cli {
    Cli::try_parse_from(invocation::arguments()).unwrap_or_else(|error: clap::Error| {
        let mut words = invocation::arguments().map(|word| word.to_string_lossy().into_owned());
        if !error.use_stderr() || words.all(|word: String| printable(&word) == word) {
            error.exit();
        }
        terminal::message(error.render().to_string().trim_end());
        std::process::exit(error.exit_code())
    })
}

/// Runs the `agar` program, once in a process, and gives its exit status. `arguments` start with
/// its name, and `program` is the file that starts it.
pub fn main(arguments: Vec<OsString>, program: Option<PathBuf>) -> u8 {
    invocation::note(arguments, program);
    #[cfg(unix)]
    exhaustion::end_cleanly_when_out_of_memory();
    Tuner::install();
    crate::unwind::hush();
    let cli = parse_or_exit();
    let status = crate::unwind::as_bug(|| dispatch(cli)).unwrap_or_else(|error| {
        terminal::error(&error);
        error.exit_status()
    });
    exit_if_tuning(status);
    crate::engine::gpu::finish_compiling();
    status
}
