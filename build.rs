//! Gives the Windows program its icon, its version and its manifest.

fn main() -> std::io::Result<()> {
    const ICON: &str = "packaging/agar.ico";
    const MANIFEST: &str = "packaging/agar.manifest";
    println!("cargo::rerun-if-changed={ICON}");
    println!("cargo::rerun-if-changed={MANIFEST}");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return Ok(());
    }
    winresource::WindowsResource::new().set_icon(ICON).set_manifest_file(MANIFEST).compile()
}
