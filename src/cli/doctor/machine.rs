//! What a bug report must say of the machine.

use indicatif::HumanBytes;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::cli::suite::{self, Fact};
use crate::gpu;

pub struct Machine {
    pub facts: Vec<Fact>,
    pub is_software: bool,
}

impl Machine {
    pub fn describe(adapter: &wgpu::Adapter, all: &[wgpu::Adapter]) -> Self {
        let wanted = RefreshKind::nothing()
            .with_cpu(CpuRefreshKind::nothing())
            .with_memory(MemoryRefreshKind::nothing().with_ram());
        let (system, info) = (System::new_with_specifics(wanted).ok(), adapter.get_info());
        let processor = system.as_ref().and_then(|system| system.cpus().first());
        let processor = processor.map(|cpu| cpu.brand().trim().to_owned());
        let memory = system.map(|system| HumanBytes(system.total_memory()).to_string());
        let known = |text: Option<String>| text.unwrap_or_else(|| "unknown".into());
        let listed = all.iter().map(wgpu::Adapter::get_info).enumerate().map(|(index, info)| {
            format!(
                "{index}: {}, {}, {}",
                info.name,
                gpu::kind_name(info.device_type),
                info.backend
            )
        });

        let mut facts = suite::system_facts();
        facts.extend([
            ("Release", "release", known(System::long_os_version().ok())),
            ("Processor", "processor", known(processor)),
            ("Memory", "memory", known(memory)),
            ("Adapter", "adapter", info.name.clone()),
            ("Vendor and device", "ids", format!("{:04x}:{:04x}", info.vendor, info.device)),
        ]);
        facts.extend(suite::adapter_facts(adapter));
        facts.push(("All adapters", "adapters", listed.collect::<Vec<String>>().join("; ")));
        Self { facts, is_software: info.device_type == wgpu::DeviceType::Cpu }
    }
}
