//! Which DOSBox to run. It is the user's setting, never a board's: a board must not name host programs.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::DosError;
use crate::board::disk::Preferences;

const NAMES: [&str; 3] = ["dosbox", "dosbox-staging", "dosbox-x"];
/// The same three as Flatpaks. Each has a script of this name in Flatpak's `exports/bin`.
const FLATPAKS: [&str; 3] = ["com.dosbox.DOSBox", "io.github.dosbox-staging", "com.dosbox_x.DOSBox-X"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct DosboxSettings {
    /// DOSBox's path or name; empty to look on PATH and in its usual places.
    pub program: String,
    /// A FOSSIL driver, as its DOS command or a host file; empty for Doorwright's own.
    pub fossil: String,
}

impl DosboxSettings {
    /// The user's settings. DOORWRIGHT_DOSBOX names the program where they do not.
    pub fn of(preferences: &Preferences) -> Self {
        let program =
            preferences.dosbox.clone().or_else(|| Some(std::env::var_os("DOORWRIGHT_DOSBOX")?.into()));
        let text = |path: Option<PathBuf>| path.unwrap_or_default().display().to_string();
        Self { program: text(program), fossil: text(preferences.fossil.clone()) }
    }

    /// As [`of`](Self::of) the stored preferences.
    pub fn load() -> Self {
        Self::of(&Preferences::load(&Preferences::folder()))
    }

    /// The program to start, as an absolute path.
    pub fn find(&self) -> Result<PathBuf, DosError> {
        // Windows' "Copy as path" adds the quotes.
        let found = match self.program.trim().trim_matches('"') {
            "" => {
                let on_path = NAMES.iter().find_map(|name| which::which(name).ok());
                let installed = || usual_places().iter().find_map(|place| installed_in(place));
                let flatpak = || FLATPAKS.into_iter().find_map(flatpak);
                on_path.or_else(installed).or_else(flatpak).ok_or(DosError::NotFound)?
            }
            named => which::which(named)
                .ok()
                .or_else(|| program_in(Path::new(named)))
                .or_else(|| flatpak(named))
                .ok_or_else(|| {
                    DosError::Refused(format!(
                        "Doorwright was told to run DOSBox as {named}, but there is no such program."
                    ))
                })?,
        };
        std::path::absolute(found).map_err(DosError::during("Finding DOSBox"))
    }
}

fn flatpak(name: &str) -> Option<PathBuf> {
    let installations = dirs::data_dir().into_iter().chain(["/var/lib".into()]);
    installations.map(|data| data.join("flatpak/exports/bin").join(name)).find(|script| script.is_file())
}

/// The command that starts `program`, which will need to reach `folders` and start in the first of them.
pub(super) fn command_for(program: &Path, folders: &[&Path]) -> Command {
    let Some(name) = FLATPAKS.into_iter().find(|name| program.ends_with(name)) else {
        return Command::new(program);
    };
    // A Flatpak has a /tmp of its own, and sees only what it is given.
    let option = |name: &str, folder: &Path| [name.as_ref(), folder.as_os_str()].join("=".as_ref());
    let mut command = Command::new("flatpak");
    command.args(["run", "--die-with-parent", "--share=network"]);
    command.args(folders.iter().map(|folder| option("--filesystem", folder)));
    command.args(folders.first().map(|folder| option("--cwd", folder))).arg(name);
    command
}

/// Where installers put DOSBox. None of them adds it to PATH, and a Mac's window has no Homebrew on its PATH.
fn usual_places() -> Vec<PathBuf> {
    let variable = |name: &str| std::env::var_os(name).map(PathBuf::from);
    let places = if cfg!(windows) {
        let own = variable("LOCALAPPDATA");
        let root = variable("SystemDrive").map(|drive| PathBuf::from(format!("{}\\", drive.display())));
        let own_programs = own.as_ref().map(|own| own.join("Programs"));
        vec![variable("ProgramFiles(x86)"), variable("ProgramFiles"), own_programs, own, root]
    } else if cfg!(target_os = "macos") {
        let shared = ["/Applications", "/opt/homebrew/bin", "/usr/local/bin"].map(|place| Some(place.into()));
        shared.into_iter().chain([dirs::home_dir().map(|home| home.join("Applications"))]).collect()
    } else {
        Vec::new()
    };
    places.into_iter().flatten().collect()
}

/// The entries of `folder` whose names start with DOSBox, such as `DOSBox-0.74-3` and `dosbox-x.app`.
fn named_dosbox(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let named =
        entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase().starts_with("dosbox"));
    let mut paths: Vec<_> = named.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn installed_in(place: &Path) -> Option<PathBuf> {
    program_in(place).or_else(|| named_dosbox(place).iter().find_map(|folder| program_in(folder)))
}

/// The program in an installed folder or a Mac's application.
fn program_in(folder: &Path) -> Option<PathBuf> {
    let is_program = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        file.is_file() && NAMES.contains(&name.trim_end_matches(".exe"))
    };
    [folder.to_owned(), folder.join("Contents/MacOS")]
        .iter()
        .flat_map(|folder| named_dosbox(folder))
        .find(is_program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dosbox_is_found_where_installers_put_it() {
        for program in ["DOSBox-0.74-3/DOSBox.exe", "DOSBox Staging.app/Contents/MacOS/dosbox", "dosbox-x"] {
            let place = tempfile::tempdir().unwrap();
            for file in [program, "DOSBox-0.74-3/DOSBox 0.74-3 Options.bat", "Other/dosbox.exe"] {
                std::fs::create_dir_all(place.path().join(file).parent().unwrap()).unwrap();
                std::fs::write(place.path().join(file), "").unwrap();
            }
            assert_eq!(installed_in(place.path()), Some(place.path().join(program)));
        }
    }
}
