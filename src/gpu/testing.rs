//! What tests of shaders share.

use std::sync::LazyLock;

use wgpu::naga;

use super::Gpu;

/// The tests' one device. With no adapter they fail, with a message that says what to install.
pub fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| {
        // The device that was tried counts its passes, and tests begin with one that does not.
        let opened = Gpu::open_first(None).and_then(|tried| Gpu::open(&tried.adapter));
        opened.unwrap_or_else(|error| panic!("{error}"))
    });
    GPU.clone()
}

/// The members of a WGSL struct with their offsets, and its size, as naga lays it out.
pub fn wgsl_layout(source: &str, name: &str) -> (Vec<(String, usize)>, usize) {
    let module = naga::front::wgsl::parse_str(source).unwrap();
    let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &found.1.inner else { panic!("not a struct") };
    (members.iter().map(|m| (m.name.clone().unwrap(), m.offset as usize)).collect(), *span as usize)
}

/// Asserts that a Rust struct has the layout of its namesake in a shader.
macro_rules! assert_layout {
    ($source:expr, $name:ident { $($field:ident),* }) => {
        assert_eq!(
            $crate::gpu::testing::wgsl_layout($source, stringify!($name)),
            (
                vec![$((stringify!($field).to_owned(), std::mem::offset_of!($name, $field))),*],
                size_of::<$name>(),
            ),
        )
    };
}
pub(crate) use assert_layout;
