//! `agar extras` and `agar completions`

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, terminal};
use crate::error::{Error, Result, shown};
use crate::format::file;

#[derive(clap::Args)]
pub struct Args {
    /// A folder laid out as /usr/share is, such as ~/.local/share
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The program that the desktop entry starts [default: this one, by its full path]
    #[arg(long, value_name = "PROGRAM")]
    exec: Option<String>,
}

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell that is to read the script
    shell: Shell,
}

fn script(shell: Shell) -> Vec<u8> {
    let mut script: Vec<u8> = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "agar", &mut script);
    script
}

pub fn completions(args: CompletionsArgs) -> Result<()> {
    terminal::result(String::from_utf8_lossy(&script(args.shell)))
}

/// An argument of a desktop entry's `Exec`, which is unescaped twice: as a string, and as a word.
fn quoted(program: &str) -> String {
    let escaped = program.chars().map(|c| match c {
        '\\' => r"\\\\".into(),
        '"' | '`' | '$' => format!(r"\\{c}"),
        '%' => "%%".into(),
        '\n' => r"\n".into(),
        c => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn this_program() -> Result<String> {
    let path = super::invocation::program().and_then(Path::to_str).map(String::from);
    path.ok_or_else(|| Error::Usage("cannot tell where this program is; give --exec".into()))
}

fn put(
    path: &Path,
    write: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>,
) -> Result<()> {
    let failed = |source: std::io::Error| Error::Write { file: shown(path), source };
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(failed)?;
    file::replace(path, |out| write(out).map_err(failed))?;
    terminal::result(shown(path))
}

pub fn main(args: Args) -> Result<()> {
    let program = quoted(&args.exec.map_or_else(this_program, Ok)?);
    let entry =
        include_str!("../../assets/agar.desktop").replace("Exec=agar", &format!("Exec={program}"));
    for (name, content) in [
        ("applications/agar.desktop", entry.as_bytes()),
        ("mime/packages/agar.xml", include_bytes!("../../assets/agar-types.xml")),
        ("icons/hicolor/scalable/apps/agar.svg", include_bytes!("../../assets/agar.svg")),
        ("icons/hicolor/128x128/apps/agar.png", include_bytes!("../../assets/agar.png")),
        ("bash-completion/completions/agar", &script(Shell::Bash)),
        ("fish/vendor_completions.d/agar.fish", &script(Shell::Fish)),
        ("zsh/site-functions/_agar", &script(Shell::Zsh)),
    ] {
        put(&args.folder.join(name), |out| out.write_all(content))?;
    }
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    for command in std::iter::once(&program).chain(program.get_subcommands()) {
        let page = clap_mangen::Man::new(command.clone());
        put(&args.folder.join("man/man1").join(page.get_filename()), |out| page.render(out))?;
    }
    Ok(())
}
