//! Pictures and animations in full colour, of what a view has drawn. Their pixels are row by row.

use std::io::Write;

use crate::error::Result;
use crate::format::fault::{Fault, Outcome};
use crate::space::Size;

/// `name` is for messages.
pub fn write_png(out: &mut dyn Write, name: &str, size: Size, pixels: &[[u8; 4]]) -> Result<()> {
    let write = || -> Outcome {
        let mut encoder = png::Encoder::new(out, size.width, size.height);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels.as_flattened())?;
        Ok(writer.finish()?)
    };
    write().map_err(|fault: Fault| fault.writing(name))
}

/// Writes a GIF that loops, with as many frames as `next` gives. Each has its own 256 colours.
pub fn write_gif(
    out: &mut dyn Write,
    name: &str,
    size: Size,
    frames_per_second: u16,
    mut next: impl FnMut() -> Result<Option<Vec<[u8; 4]>>>,
) -> Result<()> {
    /// The quantiser learns from every so many pixels.
    const HASTE: i32 = 10;
    let failed = |error: gif::EncodingError| Fault::from(error).writing(name);
    let [width, height] = size.sides().map(|side: u32| side as u16);
    let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    while let Some(mut pixels) = next()? {
        let mut frame =
            gif::Frame::from_rgba_speed(width, height, pixels.as_flattened_mut(), HASTE);
        frame.delay = (100 + frames_per_second / 2) / frames_per_second;
        encoder.write_frame(&frame).map_err(failed)?;
    }
    encoder.into_inner().map(drop).map_err(failed)
}
