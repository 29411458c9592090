use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const ICON: &str = "icons/doorwright.res";
const VERSION_AND_MANIFEST: &str = "packaging/windows.rc";

fn main() {
    // These are built into the program, and cargo cannot see that for itself.
    for input in ["sample-data", "sample-boards", "door-kinds", ICON, VERSION_AND_MANIFEST] {
        println!("cargo::rerun-if-changed={input}");
    }
    let target = env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        link(&Path::new(env!("CARGO_MANIFEST_DIR")).join(ICON));
    } else if target.ends_with("windows-gnu") && link_with_windres(&target).is_none() {
        println!("cargo::warning=windres did not run, so the program has no icon or version.");
    }
}

fn link_with_windres(target: &str) -> Option<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR")?);
    let version = env!("CARGO_PKG_VERSION");
    let numbers = version.split('-').next()?.replace('.', ",");
    let script = fs::read_to_string(VERSION_AND_MANIFEST).ok()?;
    fs::write(out.join("version.rc"), script.replace("@VERSION@", version).replace("@NUMBERS@", &numbers))
        .ok()?;

    let processor = target.split('-').next()?;
    let windres =
        if cfg!(windows) { "windres".to_owned() } else { format!("{processor}-w64-mingw32-windres") };
    for (input, object) in
        [(PathBuf::from(ICON), out.join("icon.o")), (out.join("version.rc"), out.join("version.o"))]
    {
        Command::new(&windres).arg(input).arg(&object).status().ok().filter(|status| status.success())?;
        link(&object);
    }
    Some(())
}

fn link(file: &Path) {
    println!("cargo::rustc-link-arg-bins={}", file.display());
}
