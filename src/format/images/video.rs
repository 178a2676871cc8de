//! Animations of a view as GIF, or as video by the user's ffmpeg.

use std::io::{self, ErrorKind, Seek, Write};
use std::path::Path;
use std::process::Stdio;

use super::screenshot;
use crate::archive::has_extension;
use crate::error::{Error, Result, printable, shown};
use crate::format::file;
use crate::space::Size;

/// A GIF's frames last whole hundredths of a second, and viewers slow down any under two.
const FASTEST_GIF: u16 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Video {
    /// H.264
    Mp4,
    /// VP9
    Webm,
}

impl Video {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Mp4 => "mp4",
            Self::Webm => "webm",
        }
    }

    fn options(self) -> &'static str {
        match self {
            Self::Mp4 => "-c:v libx264 -crf 16 -movflags +faststart",
            Self::Webm => "-c:v libvpx-vp9 -crf 20 -b:v 0",
        }
    }
}

/// Writes as many frames as `next` gives, in the format that `path` ends in.
pub fn record(
    path: &Path,
    size: Size,
    frames_per_second: u16,
    next: impl FnMut() -> Result<Option<Vec<[u8; 4]>>>,
) -> Result<()> {
    let name = shown(path);
    let video =
        [Video::Mp4, Video::Webm].into_iter().find(|it| has_extension(path, &[it.extension()]));
    match video {
        Some(video) => {
            file::replace(path, |out| encode(out, &name, video, size, frames_per_second, next))
        }
        None if !has_extension(path, &["gif"]) => Err(Error::Usage(format!(
            "the name {name} does not tell the format; end it in .gif, .mp4 or .webm"
        ))),
        None if frames_per_second > FASTEST_GIF => Err(Error::Usage(format!(
            "a GIF has at most {FASTEST_GIF} frames a second; mp4 and webm have more"
        ))),
        None => file::replace(path, |out| {
            screenshot::write_gif(out, &name, size, frames_per_second, next)
        }),
    }
}

/// ffmpeg goes back to the start of its file, so it gets one of its own, which is then copied.
fn encode(
    out: &mut dyn Write,
    name: &str,
    video: Video,
    size: Size,
    frames_per_second: u16,
    mut next: impl FnMut() -> Result<Option<Vec<[u8; 4]>>>,
) -> Result<()> {
    let failed = |source: io::Error| Error::Write { file: name.into(), source };
    let folder = tempfile::tempdir().map_err(failed)?;
    let mut complaints = tempfile::tempfile().map_err(failed)?;
    let encoded = folder.path().join("view").with_extension(video.extension());
    let Size { width, height } = size;
    // Players want even sides, and take video of any size for BT.709.
    let arguments = format!(
        "-loglevel error -f rawvideo -pixel_format rgba -video_size {width}x{height} \
         -framerate {frames_per_second} -i - \
         -vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p \
         -colorspace bt709 {}",
        video.options()
    );
    let mut command = crate::subprocess::hidden("ffmpeg");
    command.args(arguments.split_whitespace()).arg(&encoded);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(complaints.try_clone().map_err(failed)?);
    let mut ffmpeg = command.spawn().map_err(|error: io::Error| match error.kind() {
        ErrorKind::NotFound => Error::Device(format!(
            "{} needs ffmpeg, which was not found; install it, or record a GIF",
            video.extension()
        )),
        _ => failed(error),
    })?;
    let mut frames = ffmpeg.stdin.take().expect("it is piped");
    let mut feed = || -> Result<bool> {
        while let Some(pixels) = next()? {
            if frames.write_all(pixels.as_flattened()).is_err() {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let took_all = feed();
    drop(frames);
    let status = ffmpeg.wait().map_err(failed)?;
    if !took_all? || !status.success() {
        let said =
            complaints.rewind().and_then(|()| io::read_to_string(complaints)).map_err(failed)?;
        return Err(failed(io::Error::other(format!(
            "ffmpeg ended with {status}: {:.400}",
            printable(said.trim())
        ))));
    }
    std::fs::File::open(encoded)
        .and_then(|mut file| io::copy(&mut file, out))
        .map(drop)
        .map_err(failed)
}
