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

pub fn driver(info: &wgpu::AdapterInfo) -> String {
    format!("{} {}", info.driver, info.driver_info).trim().into()
}

pub fn limits(adapter: &wgpu::Adapter) -> String {
    let limits = adapter.limits();
    let (side, layers) = (limits.max_texture_dimension_2d, limits.max_texture_array_layers);
    format!(
        "textures of {side} × {side} × {layers} layers, buffers of {}, workgroups of {}",
        HumanBytes(limits.max_buffer_size),
        limits.max_compute_invocations_per_workgroup,
    )
}

/// The least and the most invocations in a subgroup, where shaders can use them.
fn subgroup_sizes(adapter: &wgpu::Adapter) -> Option<[u32; 2]> {
    let info = adapter.get_info();
    let sizes = [info.subgroup_min_size, info.subgroup_max_size];
    adapter.features().contains(wgpu::Features::SUBGROUP).then_some(sizes)
}

pub fn subgroups(adapter: &wgpu::Adapter) -> String {
    match subgroup_sizes(adapter) {
        None => "none".into(),
        Some([least, most]) if least == most => format!("{least} invocations"),
        Some([least, most]) => format!("{least} to {most} invocations"),
    }
}

pub fn main(args: Args) -> Result<()> {
    gpu::check_room_for_drivers()?;
    let adapters = gpu::adapters();
    if adapters.is_empty() {
        return Err(Error::NoAdapter);
    }
    let mut objects: Vec<Value> = Vec::new();
    let mut paragraphs: Vec<String> = Vec::new();
    for (index, adapter) in adapters.iter().enumerate() {
        let (info, side) = (adapter.get_info(), largest_square(adapter));
        let (kind, driver) = (gpu::kind_name(info.device_type), driver(&info));
        objects.push(json!({
            "index": index,
            "name": info.name,
            "kind": kind,
            "backend": info.backend.to_str(),
            "driver": driver,
            "max_texture_side": adapter.limits().max_texture_dimension_2d,
            "max_texture_layers": adapter.limits().max_texture_array_layers,
            "max_buffer_bytes": adapter.limits().max_buffer_size,
            "subgroup_sizes": subgroup_sizes(adapter),
            "largest_board_side": side,
        }));
        paragraphs.push(format!(
            "{index}: {}\n   {kind}, {}, {driver}\n   {}\n   subgroups: {}\n   \
             largest square board {side} × {side}, given {} of memory",
            info.name,
            info.backend,
            limits(adapter),
            subgroups(adapter),
            HumanBytes(u64::from(side).pow(2) / 4),
        ));
    }
    if args.json {
        return terminal::json(json!({ "adapters": objects }));
    }
    terminal::result(paragraphs.join("\n"))
}
