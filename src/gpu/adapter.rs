//! Finding adapters, and choosing one.

use wgpu::{Adapter, Backend, DeviceType, DownlevelFlags, Instance, InstanceDescriptor};

use crate::error::{Error, Result};

/// Honours `WGPU_BACKEND` and wgpu's other environment variables.
pub fn instance(display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>) -> Instance {
    let descriptor = InstanceDescriptor {
        display,
        flags: wgpu::InstanceFlags::empty(),
        ..InstanceDescriptor::new_without_display_handle()
    };
    Instance::new(descriptor.with_env())
}

/// Whether such an adapter's memory is the machine's own, so that what is free can be asked.
pub fn shares_memory(kind: DeviceType) -> bool {
    matches!(kind, DeviceType::Cpu | DeviceType::IntegratedGpu)
}

pub fn kind_name(kind: DeviceType) -> &'static str {
    match kind {
        DeviceType::DiscreteGpu => "discrete",
        DeviceType::IntegratedGpu => "integrated",
        DeviceType::VirtualGpu => "virtual",
        DeviceType::Cpu => "software",
        DeviceType::Other => "other",
    }
}

/// The adapters that run compute shaders, with the likely fastest first.
pub fn adapters(instance: &Instance) -> Vec<Adapter> {
    let low_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters
        .retain(|a| a.get_downlevel_capabilities().flags.contains(DownlevelFlags::COMPUTE_SHADERS));
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let rank = match info.device_type {
            DeviceType::IntegratedGpu if low_power => 0,
            DeviceType::DiscreteGpu => 1,
            DeviceType::IntegratedGpu => 2,
            DeviceType::VirtualGpu | DeviceType::Other => 3,
            DeviceType::Cpu => 4,
        };
        (rank, info.backend == Backend::Gl)
    });
    for info in adapters.iter().map(Adapter::get_info) {
        let (name, kind) = (info.name, kind_name(info.device_type));
        tracing::debug!(name, kind, backend = %info.backend, "found an adapter");
    }
    adapters
}

/// The adapter that `wanted` or `WGPU_ADAPTER_NAME` names, by number or part of its name,
/// or else the first.
pub fn choose(instance: &Instance, wanted: Option<&str>) -> Result<Adapter> {
    let adapters = adapters(instance);
    let first = adapters.first().ok_or(Error::NoAdapter)?;
    let from_environment = std::env::var("WGPU_ADAPTER_NAME").ok();
    let Some(wanted) = wanted.or(from_environment.as_deref()) else {
        return Ok(first.clone());
    };
    let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    // "4090" is part of a name, but "1" is always a place in the list.
    let index = match wanted.parse::<usize>() {
        Ok(number) if number < adapters.len().max(100) => Some(number),
        _ => names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())),
    };
    index.and_then(|index| adapters.get(index).cloned()).ok_or_else(|| {
        let listed: Vec<String> =
            names.iter().enumerate().map(|(i, name)| format!("{i}: {name}")).collect();
        Error::Usage(format!("no adapter matches \"{wanted}\"; choose from {}", listed.join(", ")))
    })
}
