//! The log that `AGAR_LOG` turns on.

use std::io;

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::error::{Error, Result, printable};

/// Sends agar's events, and those of wgpu and the other libraries, to standard error.
pub fn start() -> Result<()> {
    let Some(choice) = std::env::var_os("AGAR_LOG").filter(|choice| !choice.is_empty()) else {
        return Ok(());
    };
    let choice = choice.to_string_lossy();
    let refusal = || {
        Error::Usage(format!(
            "AGAR_LOG is \"{}\"; give a level (error, warn, info, debug or trace), or levels for \
             parts, as in agar=debug,wgpu=warn",
            printable(&choice)
        ))
    };
    // A lone word that is no level would be taken for a part, and log nothing.
    let is_known = |item: &str| item.contains('=') || item.parse::<LevelFilter>().is_ok();
    let targets = choice.parse::<Targets>().ok().filter(|_| choice.split(',').all(is_known));
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_thread_names(true);
    tracing_subscriber::registry().with(targets.ok_or_else(refusal)?).with(lines).init();
    tracing::info!(version = env!("CARGO_PKG_VERSION"), os = std::env::consts::OS, "agar starts");
    Ok(())
}
