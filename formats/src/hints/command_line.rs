//! The lines of a batch file that load and unload POPHINT.

use std::collections::BTreeSet;

use super::HotKey;
use crate::{DosPath, Invalid};

const LONGEST_DOS_COMMAND: usize = 127;

/// An option of POPHINT that takes no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Switch {
    /// `/B`: black and white.
    BlackAndWhite,
    /// `/C`: write to the screen through the BIOS.
    Bios,
    /// `/E`: use EMS memory.
    Ems,
    /// `/M`: no message while swapping.
    NoSwapMessage,
    /// `/N`: stay in memory, without swapping.
    NoSwapping,
}

impl Switch {
    pub fn flag(self) -> &'static str {
        match self {
            Self::BlackAndWhite => "/B",
            Self::Bios => "/C",
            Self::Ems => "/E",
            Self::NoSwapMessage => "/M",
            Self::NoSwapping => "/N",
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CommandLine {
    /// The DOS path of the compiled hints.
    pub hint_file: String,
    pub switches: BTreeSet<Switch>,
    /// `/H`, left out while it is Alt-H.
    pub hot_key: HotKey,
    /// `/S`: the DOS folder for swap files, left out while empty.
    pub swap_folder: String,
}

impl CommandLine {
    /// The batch line that loads the hints, with the options in the manual's order.
    pub fn load_line(&self) -> Result<String, Invalid> {
        let mut options: Vec<_> = self.switches.iter().map(|switch| switch.flag().to_owned()).collect();
        if self.hot_key != HotKey::default() {
            options.push(format!("/H {}", self.hot_key.code()));
        }
        if !self.swap_folder.trim().is_empty() {
            options.push(format!("/S {}", batch_path(&self.swap_folder)?));
        }
        options.sort();
        self.line(&options)
    }

    /// The batch line that unloads POPHINT and erases its hidden swap files.
    pub fn unload_line(&self) -> Result<String, Invalid> {
        self.line(&["/U".to_owned()])
    }

    fn line(&self, options: &[String]) -> Result<String, Invalid> {
        let line =
            format!("POPHINT {} {}", batch_path(&self.hint_file)?, options.join(" ")).trim_end().to_owned();
        match line.chars().count() {
            ..=LONGEST_DOS_COMMAND => Ok(line),
            length => Err(Invalid::new(format!(
                "The line has {length} characters and DOS takes {LONGEST_DOS_COMMAND}. Use shorter paths."
            ))),
        }
    }
}

fn batch_path(text: &str) -> Result<String, Invalid> {
    let path: DosPath = text.trim().parse()?;
    match path.unopenable_names().next() {
        Some(name) => Err(Invalid::new(format!(
            "DOS cannot open \"{name}\". A name has up to 8 characters, then a dot and 3, and no spaces."
        ))),
        None => Ok(text.trim().replace('%', "%%")),
    }
}
