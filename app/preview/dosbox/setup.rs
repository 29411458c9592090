//! Which DOSBox to run. It is the user's setting, never a board's: a board must not name host programs.

use std::path::PathBuf;

use super::DosError;
use crate::board::disk::Preferences;

const NAMES: [&str; 3] = ["dosbox", "dosbox-staging", "dosbox-x"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Setup {
    /// DOSBox's path or name; empty to look on PATH.
    pub program: String,
    /// A FOSSIL driver, as its DOS command or a host file; empty for none.
    pub fossil: String,
}

impl Setup {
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
            "" => NAMES.iter().find_map(|name| which::which(name).ok()).ok_or(DosError::NotFound)?,
            named => which::which(named).map_err(|_| {
                DosError::Refused(format!("DOSBox was named as {named}, but there is no such program."))
            })?,
        };
        std::path::absolute(found).map_err(DosError::during("Finding DOSBox"))
    }
}
