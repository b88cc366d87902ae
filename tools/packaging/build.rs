//! Lists the legacy fonts, and gives the Windows program its icon and manifest.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    list_legacy_fonts()?;
    // Without the window this is a library in someone else's program, which has its own icon.
    #[cfg(feature = "gui")]
    add_windows_resources();
    Ok(())
}

/// So that a new font is a new file, and no more.
fn list_legacy_fonts() -> io::Result<()> {
    const FOLDER: &str = "assets/legacy-fonts";
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut paths = fs::read_dir(FOLDER)?
        .map(|entry| std::path::absolute(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();
    let included: String = paths.iter().map(|path| format!("include_str!({path:?}),")).collect();
    fs::write(
        Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("legacy_fonts.rs"),
        format!("&[{included}]"),
    )
}

#[cfg(feature = "gui")]
fn add_windows_resources() {
    const MANIFEST: &str = "tools/packaging/windows.manifest";
    const ICON: &str = "assets/icon/mojiscope.ico";
    println!("cargo::rerun-if-changed={MANIFEST}");
    println!("cargo::rerun-if-changed={ICON}");
    if env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    let mut resources = winresource::WindowsResource::new();
    resources.set("ProductName", "Mojiscope").set("FileDescription", "Mojiscope");
    if let Err(cause) = resources.set_icon(ICON).set_manifest_file(MANIFEST).compile() {
        println!("cargo::warning=no resource compiler ran, so the program has no icon: {cause}");
    }
}
