//! Animated GIFs.

use std::borrow::Cow;
use std::io::{self, Read, Write};

use gif::{AnyExtension, DecodeOptions, DecodingError, Encoder, EncodingError, Frame, Repeat};

use super::picture::Picture;
use super::pixels::{Contrast, Legend, StateRows};
use crate::error::Result;
use crate::format::fault::{Fault, Outcome};
use crate::format::options::Options;
use crate::format::patterns::sequel;
use crate::format::reading::draft::Draft;
use crate::format::writing::extract::Extract;
use crate::space::{CellMap, Rect, Size, World, memory};

/// How long a frame shows, in hundredths of a second.
const DELAY: u16 = 10;

/// The application extension that holds the picture's [`Legend`]: its label, and its name.
const APPLICATION: AnyExtension = AnyExtension(0xff);
const LEGEND: &[u8; 11] = b"agarcell1.0";

impl From<DecodingError> for Fault {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::Io(error) if error.kind() != io::ErrorKind::UnexpectedEof => {
                error.into()
            }
            other => Self::new(format!("the GIF is damaged or cut short: {other}")),
        }
    }
}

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
    encoder.write_raw_extension(APPLICATION, &[LEGEND, &picture.legend().to_bytes()])?;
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

pub fn is_one(start: &[u8]) -> bool {
    start.starts_with(b"GIF87a") || start.starts_with(b"GIF89a")
}

/// Reads the first frame.
pub fn read(input: &mut dyn Read, draft: &mut Draft) -> Outcome {
    let mut start = Vec::new();
    input.take(1024).read_to_end(&mut start)?;
    let named = start.windows(LEGEND.len()).position(|name| name == LEGEND);
    // The legend's length comes between.
    let legend = named.and_then(|at| Legend::from_bytes(start.get(at + LEGEND.len() + 1..)?));

    let mut decoder = DecodeOptions::new().read_info(start.as_slice().chain(input))?;
    let frame = decoder.next_frame_info()?.ok_or_else(|| Fault::new("the GIF has no frame"))?;
    let (size, transparent) = (Size::checked(frame.width, frame.height)?, frame.transparent);
    let mut indices: Vec<u8> = memory::zeroed(size.area(), || format!("a frame of {size} pixels"))?;
    decoder.read_into_buffer(&mut indices)?;
    let rows = (0..).zip(indices.chunks(size.width as usize));
    if let Some(mut states) = StateRows::new(legend, size, draft) {
        for (y, row) in rows {
            states.add(y, |x| row[x], draft)?;
        }
    } else {
        let (palette, _) = decoder.palette()?.as_chunks();
        let colour = |&index: &u8| {
            palette.get(usize::from(index)).copied().filter(|_| Some(index) != transparent)
        };
        let mut contrast = Contrast::new(size)?;
        for (y, row) in rows {
            contrast.add(y, row.iter().map(colour).enumerate());
        }
        contrast.finish(legend, draft)?;
    }
    let has_more = decoder.next_frame_info()?.is_some();
    sequel::warn_of_others(draft, has_more.into(), false);
    Ok(())
}
