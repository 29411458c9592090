//! SUPERG.CFG, and SUPERG1.CFG, SUPERG2.CFG and so on: four lines for Door Patch and two for the game.
//!
//! ```
//! use doorwright_formats::guppy::{GuppyConfig, Setting};
//!
//! let mut config = GuppyConfig::parse(b"C:\\SG\\PCBOARD.SYS\r\nMy BBS\r\nSample\r\nSysop\r\n");
//! config.set(Setting::BreakTheBank, "250000")?;
//! assert_eq!(config.break_the_bank(), 250_000);
//! # Ok::<(), doorwright_formats::Invalid>(())
//! ```

mod rules;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use crate::config_lines::{self, accept, accept_places, count};
use crate::{DosText, Invalid, Problem};

/// Break the bank when line 5 is blank.
pub const DEFAULT_BANK: u32 = 100_000;
/// The values for line 5 that the door's author advises.
pub(crate) const ADVISED_BANK: RangeInclusive<u32> = 100_000..=1_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, strum::FromRepr, strum::VariantArray)]
pub enum Setting {
    /// The path of PCBOARD.SYS.
    DropFile = 1,
    BoardName,
    SysopFirstName,
    SysopLastName,
    /// The bankroll above which a player posts a high score and starts again. May be blank.
    BreakTheBank,
    /// 1 allows ties; 0 or blank ranks equal faces by suit.
    Ties,
}

impl Setting {
    /// Its line, from 1.
    pub fn line(self) -> usize {
        self as usize
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GuppyConfig {
    text: DosText,
}

impl GuppyConfig {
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

    /// Changes one setting, unless the door would fail on the value. Line 6 needs a valid line 5.
    pub fn set(&mut self, setting: Setting, value: &str) -> Result<(), Invalid> {
        accept_places(rules::misplaced(&self.text))?;
        accept(rules::setting_flaw(setting, value))?;
        accept(match setting {
            Setting::BreakTheBank => rules::pair_flaw(value, &self.get(Setting::Ties)),
            Setting::Ties => rules::pair_flaw(&self.get(Setting::BreakTheBank), value),
            _ => None,
        })?;
        self.text.set_line(setting.line() - 1, value)
    }

    pub fn sysop_name(&self) -> String {
        let [first, last] = [Setting::SysopFirstName, Setting::SysopLastName].map(|name| self.get(name));
        format!("{} {}", first.trim(), last.trim()).trim().to_owned()
    }

    /// Line 5, or the default where that is not a number.
    pub fn break_the_bank(&self) -> u32 {
        count(&self.get(Setting::BreakTheBank)).unwrap_or(DEFAULT_BANK)
    }

    /// Whether equal faces tie. Line 6 counts only under a valid line 5.
    pub fn allows_ties(&self) -> bool {
        self.get(Setting::Ties).trim() == "1" && count(&self.get(Setting::BreakTheBank)).is_some()
    }

    pub fn problems(&self) -> Vec<Problem> {
        rules::faults(&self.text).into_iter().map(|fault| fault.problem).collect()
    }

    /// Repairs one of [`problems`](Self::problems) if only one repair makes sense, and names that repair.
    pub fn repair(&mut self, problem: &Problem) -> Option<String> {
        let faults = rules::faults(&self.text);
        config_lines::repair(&mut self.text, faults, problem)
    }
}
