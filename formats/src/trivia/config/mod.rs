//! BSTRIV.CFG, and BSTRIV1.CFG to BSTRIV4.CFG: ten settings and sixteen category names.
//!
//! ```
//! use doorwright_formats::trivia::config::{Setting, TriviaConfig};
//!
//! let mut config = TriviaConfig::parse(b"C:\\SF\\\r\nDOOR.SYS\r\n");
//! config.set(Setting::DropFolder, r"C:\NODE2\")?;
//! assert_eq!(config.get(Setting::DropFolder), r"C:\NODE2\");
//! assert!(config.problems().iter().any(|problem| problem.rule == "trivia-line-count"));
//! # Ok::<(), doorwright_formats::Invalid>(())
//! ```

mod rules;
#[cfg(test)]
mod tests;

use strum::VariantArray;

use crate::config_lines::{self, accept, accept_places, count};
use crate::{Category, DosPath, DosText, Invalid, Problem};

/// Games a day in an unregistered copy.
pub(crate) const UNREGISTERED_GAMES: u32 = 3;
pub const UNREGISTERED_MINUTES: u32 = 10;

const LINES: usize = 26;

/// The line, from 1, that names a category.
pub fn category_line(category: Category) -> usize {
    Setting::VARIANTS.len() + usize::from(category.number())
}

/// One of the first ten lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, strum::FromRepr, VariantArray)]
pub enum Setting {
    /// The folder of the drop file, in capitals.
    DropFolder = 1,
    DropFile,
    /// `N`, which the door uses itself.
    Internal,
    /// The registration key, or 0.
    Key,
    GamesPerDay,
    MinutesPerGame,
    /// The sysop's name, exactly as registered.
    SysopName,
    /// The board's name, exactly as registered.
    BoardName,
    AnsiBulletin,
    AsciiBulletin,
}

impl Setting {
    /// Its line, from 1.
    pub fn line(self) -> usize {
        self as usize
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TriviaConfig {
    text: DosText,
}

impl TriviaConfig {
    pub fn parse(bytes: &[u8]) -> Self {
        Self { text: DosText::parse(bytes) }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.text.to_bytes()
    }

    /// A setting's line exactly as it stands; empty if the file ends before it.
    pub fn get(&self, setting: Setting) -> String {
        self.text.line(setting.line() - 1).unwrap_or_default()
    }

    /// Changes one setting, unless the door would fail on the value.
    pub fn set(&mut self, setting: Setting, value: &str) -> Result<(), Invalid> {
        accept(rules::setting_flaw(setting, value))?;
        self.set_line(setting.line(), value)
    }

    /// A category's name without blanks around it; empty if it is unused.
    pub fn category(&self, category: Category) -> String {
        self.text.line(category_line(category) - 1).unwrap_or_default().trim().to_owned()
    }

    /// All sixteen names, by [`Category::index`].
    pub fn categories(&self) -> [String; 16] {
        std::array::from_fn(|index| Category::new(index + 1).map(|c| self.category(c)).unwrap_or_default())
    }

    /// Names a category, or clears it with an empty name. A line that already says so keeps its bytes.
    pub fn set_category(&mut self, category: Category, name: &str) -> Result<(), Invalid> {
        accept(rules::category_flaw(name))?;
        if self.category(category) == name.trim() {
            return Ok(());
        }
        self.set_line(category_line(category), name.trim())
    }

    /// The path on line 1, 9 or 10, if it is a DOS path.
    pub fn path(&self, setting: Setting) -> Option<DosPath> {
        let is_path = matches!(setting, Setting::DropFolder | Setting::AnsiBulletin | Setting::AsciiBulletin);
        self.get(setting).trim().parse().ok().filter(|_| is_path)
    }

    /// The name of the drop file that this node reads, with its number in place of the `x`.
    pub fn drop_file(&self, node: u8) -> Option<String> {
        let name = self.get(Setting::DropFile).trim().to_ascii_uppercase();
        rules::is_drop_file(&name).then(|| name.replace('X', &node.to_string()))
    }

    /// Whether line 4 holds a key. Only the door can tell whether it is a good one.
    pub fn is_registered(&self) -> bool {
        rules::is_key(&self.get(Setting::Key))
    }

    /// The games a day that the door allows: line 5 counts only with a key.
    pub fn games_per_day(&self) -> u32 {
        self.limit(Setting::GamesPerDay).unwrap_or(UNREGISTERED_GAMES)
    }

    /// The minutes a game that the door allows: line 6 counts only with a key.
    pub fn minutes_per_game(&self) -> u32 {
        self.limit(Setting::MinutesPerGame).unwrap_or(UNREGISTERED_MINUTES)
    }

    pub fn problems(&self) -> Vec<Problem> {
        rules::faults(&self.text).into_iter().map(|fault| fault.problem).collect()
    }

    /// Repairs one of [`problems`](Self::problems) if only one repair makes sense, and names that repair.
    pub fn repair(&mut self, problem: &Problem) -> Option<String> {
        let faults = rules::faults(&self.text);
        config_lines::repair(&mut self.text, faults, problem)
    }

    fn limit(&self, setting: Setting) -> Option<u32> {
        count(&self.get(setting)).filter(|_| self.is_registered())
    }

    fn set_line(&mut self, line: usize, value: &str) -> Result<(), Invalid> {
        accept_places(rules::misplaced(&self.text))?;
        self.text.set_line(line - 1, value)
    }
}
