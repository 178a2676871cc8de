//! Animated GIFs.

use std::borrow::Cow;
use std::io::{self, Write};

use gif::{Encoder, EncodingError, Frame, Repeat};

use super::extract::Extract;
use super::fault::{Fault, Outcome};
use super::options::Options;
use super::picture::Picture;
use crate::error::Result;
use crate::space::{CellMap, Rect, World, memory};

/// How long a frame shows, in hundredths of a second.
const DELAY: u16 = 10;

impl From<EncodingError> for Fault {
    fn from(error: EncodingError) -> Self {
        match error {
            EncodingError::Io(error) => error.into(),
            other => io::Error::other(other).into(),
        }
    }
}

/// A GIF that loops, written a frame at a time. Every frame shows the same rectangle.
pub struct Animation<W: Write> {
    name: String,
    picture: Picture,
    encoder: Encoder<W>,
}

impl<W: Write> Animation<W> {
    /// `name` is for messages.
    pub fn new(out: W, name: &str, world: &World, frame: Rect, options: &Options) -> Result<Self> {
        let (picture, encoder) = start(out, world, frame, options).map_err(|f| f.writing(name))?;
        Ok(Self { name: name.to_owned(), picture, encoder })
    }

    pub fn frame(&mut self, cells: &dyn CellMap) -> Result<()> {
        add_frame(&mut self.picture, &mut self.encoder, cells).map_err(|f| f.writing(&self.name))
    }

    /// Every frame so far is in it, whole.
    pub fn output(&mut self) -> &mut W {
        self.encoder.get_mut()
    }

    pub fn finish(self) -> Result<W> {
        end(self.encoder).map_err(|fault| fault.writing(&self.name))
    }
}

/// Writes a GIF of one frame.
pub fn write(out: &mut dyn Write, extract: &Extract, options: &Options) -> Outcome {
    let (mut picture, mut encoder) = start(out, &extract.header.world, extract.rect, options)?;
    add_frame(&mut picture, &mut encoder, extract.cells)?;
    end(encoder).map(drop)
}

fn start<W: Write>(
    out: W,
    world: &World,
    frame: Rect,
    options: &Options,
) -> Outcome<(Picture, Encoder<W>)> {
    let picture = Picture::new(world, frame, options, false)?;
    let [width, height] = picture.size.sides().map(|side| side as u16);
    let mut encoder = Encoder::new(out, width, height, picture.palette.as_flattened())?;
    encoder.set_repeat(Repeat::Infinite)?;
    Ok((picture, encoder))
}

fn add_frame(
    picture: &mut Picture,
    encoder: &mut Encoder<impl Write>,
    cells: &dyn CellMap,
) -> Outcome {
    let size = picture.size;
    let mut pixels = memory::zeroed(size.area(), || format!("a frame of {size} pixels"))?;
    pixels.clear();
    picture.draw(cells, &mut |row| Ok(pixels.write_all(row)?))?;
    let [width, height] = size.sides().map(|side| side as u16);
    let frame =
        Frame { width, height, delay: DELAY, buffer: Cow::Owned(pixels), ..Frame::default() };
    Ok(encoder.write_frame(&frame)?)
}

fn end<W: Write>(encoder: Encoder<W>) -> Outcome<W> {
    let mut out = encoder.into_inner()?;
    out.flush()?;
    Ok(out)
}
