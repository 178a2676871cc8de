//! agar's icon: a glider in a dish. `assets/agar.png` is `assets/agar.svg` at 128 pixels.

use std::io::Cursor;

use winit::window::Icon;

const PNG: &[u8] = include_bytes!("../../../assets/agar.png");

pub fn for_window() -> Icon {
    let decoded = || {
        let mut reader = png::Decoder::new(Cursor::new(PNG)).read_info().ok()?;
        let mut pixels = vec![0; reader.output_buffer_size()?];
        let frame = reader.next_frame(&mut pixels).ok()?;
        Icon::from_rgba(pixels, frame.width, frame.height).ok()
    };
    decoded().expect("the icon is a PNG with 8-bit RGBA pixels")
}
