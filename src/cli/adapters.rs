//! `agar adapters`

use indicatif::HumanBytes;
use serde_json::{Value, json};

use super::terminal;
use crate::engine::gpu::largest_square;
use crate::error::{Error, Result};
use crate::gpu;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Result<()> {
    let adapters = gpu::adapters(&gpu::instance(None));
    if adapters.is_empty() {
        return Err(Error::NoAdapter);
    }
    let mut objects: Vec<Value> = Vec::new();
    let mut paragraphs: Vec<String> = Vec::new();
    for (index, adapter) in adapters.iter().enumerate() {
        let (info, limits, side) = (adapter.get_info(), adapter.limits(), largest_square(adapter));
        let (kind, driver) =
            (gpu::kind_name(info.device_type), format!("{} {}", info.driver, info.driver_info));
        let (texture, layers) = (limits.max_texture_dimension_2d, limits.max_texture_array_layers);
        objects.push(json!({
            "index": index,
            "name": info.name,
            "kind": kind,
            "backend": info.backend.to_str(),
            "driver": driver.trim(),
            "max_texture_side": texture,
            "max_texture_layers": layers,
            "max_buffer_bytes": limits.max_buffer_size,
            "largest_board_side": side,
        }));
        paragraphs.push(format!(
            "{index}: {}\n   {kind}, {}, {}\n   textures of {texture} × {texture} × {layers} layers, buffers of {}\n   \
             largest square board {side} × {side}, given {} of memory",
            info.name,
            info.backend,
            driver.trim(),
            HumanBytes(limits.max_buffer_size),
            HumanBytes(u64::from(side).pow(2) / 4),
        ));
    }
    terminal::result(if args.json {
        json!({ "adapters": objects }).to_string()
    } else {
        paragraphs.join("\n")
    })
}
