//! Translates shaders as the back ends would that the tests cannot run on.
//!
//! This shows that naga can write a shader for each, not that the driver's compiler takes it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::error::Error;

use wgpu::naga::back::{glsl, hlsl, msl};
use wgpu::naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use wgpu::naga::{self, Module, ShaderStage};

/// Each shader's text, and its label.
pub type Sources = HashMap<String, String>;

thread_local!(static RECORDED: RefCell<Option<Sources>> = const { RefCell::new(None) });

/// The shaders that `work` compiles on this thread.
pub fn record(work: impl FnOnce()) -> Sources {
    RECORDED.set(Some(Sources::new()));
    work();
    RECORDED.take().unwrap()
}

pub(super) fn note(label: &str, source: &str) {
    RECORDED.with_borrow_mut(|recorded| {
        if let Some(sources) = recorded {
            sources.insert(source.into(), label.into());
        }
    });
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Target {
    /// Direct3D 12 with the DXC compiler.
    Dxc,
    /// Direct3D 12 with the old one.
    Fxc,
    Metal,
    OpenGl,
    /// 3.1 for compute shaders, and 3.0 for drawing.
    OpenGlEs,
}

impl Target {
    const ALL: &[Self] = &[Self::Dxc, Self::Fxc, Self::Metal, Self::OpenGl, Self::OpenGlEs];
    /// wgpu offers no subgroups there, so `Shape::runs_on` keeps their kernels away.
    const WITHOUT_SUBGROUPS: &[Self] = &[Self::Fxc, Self::OpenGl, Self::OpenGlEs];

    fn write(self, module: &Module, info: &ModuleInfo) -> Result<(), Box<dyn Error>> {
        match self {
            Self::Dxc => to_hlsl(module, info, hlsl::ShaderModel::V6_0),
            Self::Fxc => to_hlsl(module, info, hlsl::ShaderModel::V5_1),
            Self::Metal => to_msl(module, info),
            Self::OpenGl => to_glsl(module, info, [430, 330].map(glsl::Version::Desktop)),
            Self::OpenGlEs => to_glsl(module, info, [310, 300].map(glsl::Version::new_gles)),
        }
    }
}

fn to_hlsl(
    module: &Module,
    info: &ModuleInfo,
    shader_model: hlsl::ShaderModel,
) -> Result<(), Box<dyn Error>> {
    let (options, all) = (hlsl::Options { shader_model, ..Default::default() }, Default::default());
    let written = hlsl::Writer::new(String::new(), &options, &all).write(module, info, None)?;
    Ok(written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?)
}

fn to_msl(module: &Module, info: &ModuleInfo) -> Result<(), Box<dyn Error>> {
    let options = msl::Options { lang_version: (2, 3), ..Default::default() };
    let (_, written) = msl::write_string(module, info, &options, &Default::default())?;
    Ok(written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?)
}

fn to_glsl(
    module: &Module,
    info: &ModuleInfo,
    [for_compute, for_drawing]: [glsl::Version; 2],
) -> Result<(), Box<dyn Error>> {
    for entry in &module.entry_points {
        let version = if entry.stage == ShaderStage::Compute { for_compute } else { for_drawing };
        let options = glsl::Options { version, ..Default::default() };
        let pipeline = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        glsl::Writer::new(String::new(), module, info, &options, &pipeline, Default::default())?
            .write()?;
    }
    Ok(())
}

/// The targets that cannot have `source` because it uses subgroups. Any other fault is an error.
fn translate(source: &str) -> Result<&'static [Target], String> {
    let module = naga::front::wgsl::parse_str(source).map_err(|e| e.emit_to_string(source))?;
    let validate = |more: Capabilities| {
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::default() | more);
        validator.validate(&module).map_err(|error| error.emit_to_string(source))
    };
    let (info, left_out) = match validate(Capabilities::empty()) {
        Ok(info) => (info, &[][..]),
        Err(_) => (validate(Capabilities::SUBGROUP)?, Target::WITHOUT_SUBGROUPS),
    };
    for target in Target::ALL.iter().filter(|target| !left_out.contains(target)) {
        target.write(&module, &info).map_err(|error| format!("{target:?}: {error}"))?;
    }
    Ok(left_out)
}

/// Asserts that every target takes `source`; or if it `needs_subgroups`, that it does need them,
/// and that every target which has them takes it.
#[track_caller]
pub fn assert_translates(label: &str, source: &str, needs_subgroups: bool) {
    let expected = if needs_subgroups { Target::WITHOUT_SUBGROUPS } else { &[] };
    assert_eq!(translate(source), Ok(expected), "{label}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shader_that_one_back_end_cannot_have_is_refused() {
        let shader = |body: &str| {
            format!(
                "@group(0) @binding(0) var<storage, read_write> out: u32;
                 @group(0) @binding(1) var image: texture_multisampled_2d<u32>;
                 @compute @workgroup_size(1) fn main() {{ out = {body}; }}"
            )
        };
        assert_eq!(translate(&shader("1u")), Ok(&[][..]));
        assert_eq!(translate(&shader("subgroupAdd(out)")), Ok(Target::WITHOUT_SUBGROUPS));
        let refusal = translate(&shader("textureNumSamples(image)")).unwrap_err();
        assert!(
            refusal.starts_with("OpenGlEs") && refusal.contains("TEXTURE_SAMPLES"),
            "{refusal}"
        );
    }
}
