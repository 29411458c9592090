//! What Doorwright remembers about its user rather than about a board.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const MOST_RECENT: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// Newest first.
    pub recent: Vec<PathBuf>,
    pub theme: Theme,
    pub zoom: f32,
    /// The DOSBox to run, if not the one on PATH. A board's own files never name a host program.
    pub dosbox: Option<PathBuf>,
    /// A FOSSIL driver to load before a door.
    pub fossil: Option<PathBuf>,
    /// The program for drawing screens, if not the one that the desktop would choose.
    pub screen_editor: Option<PathBuf>,
    /// What each recent board calls itself.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub board_names: BTreeMap<PathBuf, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    System,
    Dark,
    Light,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            theme: Theme::System,
            zoom: 1.0,
            dosbox: None,
            fossil: None,
            screen_editor: None,
            board_names: BTreeMap::new(),
        }
    }
}

impl Preferences {
    /// `DOORWRIGHT_HOME`, or else `doorwright` in the user's config folder.
    pub fn folder() -> PathBuf {
        let usual = || dirs::config_dir().unwrap_or_else(std::env::temp_dir).join("doorwright");
        std::env::var_os("DOORWRIGHT_HOME").map_or_else(usual, PathBuf::from)
    }

    /// The defaults stand in for a file that is missing or damaged.
    pub fn load(folder: &Path) -> Self {
        let bytes = std::fs::read(folder.join("preferences.toml")).unwrap_or_default();
        toml::from_slice(&bytes).unwrap_or_default()
    }

    pub fn store(&self, folder: &Path) -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let file = tempfile::NamedTempFile::new_in(folder)?;
        std::fs::write(&file, toml::to_string(self).map_err(io::Error::other)?)?;
        Ok(file.persist(folder.join("preferences.toml")).map(drop)?)
    }

    pub fn remember(&mut self, board: &Path) {
        self.recent.retain(|known| known != board);
        // TOML cannot hold a path that is not UTF-8.
        self.recent.splice(..0, board.to_str().map(PathBuf::from));
        self.recent.truncate(MOST_RECENT);
        self.board_names.retain(|folder, _| self.recent.contains(folder));
    }

    /// Does nothing for a board that is not among the recent ones.
    pub fn remember_name(&mut self, board: &Path, name: &str) {
        if self.recent.iter().any(|known| known == board) {
            self.board_names.insert(board.to_owned(), name.to_owned());
        }
    }
}
