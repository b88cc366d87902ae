//! Gives the Windows program its icon and manifest.

fn main() {
    const MANIFEST: &str = "tools/packaging/windows.manifest";
    const ICON: &str = "assets/icon/mojiscope.ico";
    println!("cargo::rerun-if-changed={MANIFEST}");
    println!("cargo::rerun-if-changed={ICON}");
    let is_set = |name| std::env::var_os(name).is_some();
    // Without the window this is a library in someone else's program, which has its own icon.
    if !is_set("CARGO_CFG_WINDOWS") || !is_set("CARGO_FEATURE_GUI") {
        return;
    }
    let mut resources = winresource::WindowsResource::new();
    resources.set("ProductName", "Mojiscope").set("FileDescription", "Mojiscope");
    if let Err(cause) = resources.set_icon(ICON).set_manifest_file(MANIFEST).compile() {
        println!("cargo::warning=no resource compiler ran, so the program has no icon: {cause}");
    }
}
