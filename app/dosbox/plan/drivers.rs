//! The drivers that the copy provides, and whether the real board loads them.

use doorwright_formats::dos::batch::{Command, Step, program_name};
use doorwright_formats::dos::cp437;
use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::dosbox::read_file;
use crate::software::trace_autoexec;

/// How the names of the known FOSSIL drivers begin.
const FOSSILS: [&str; 11] =
    ["BNU", "X00", "ADF", "OPUSCOM", "OPUS!COM", "NETFOSS", "FOSSIL", "WINFOS", "ONEFOS", "RLFOSSIL", "CFOS"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Driver {
    Fossil,
    Share,
}

impl Driver {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fossil => "a FOSSIL driver",
            Self::Share => "SHARE",
        }
    }

    /// For a door that used it, on a board that does not load it.
    pub fn warning(self) -> String {
        format!(
            "The door needs {}. The test provided it, but the board's start-up files do not load it.",
            self.name()
        )
    }

    fn of_program(program: &str) -> Option<Self> {
        match program_name(program).as_str() {
            "SHARE" => Some(Self::Share),
            name => FOSSILS.iter().any(|fossil| name.starts_with(fossil)).then_some(Self::Fossil),
        }
    }
}

/// What CONFIG.SYS, AUTOEXEC.BAT and `steps` load, each with the file that does it. The steps begin in
/// `first_file`.
pub(super) fn loaded<'a>(
    board: &Board,
    steps: impl Iterator<Item = &'a Step>,
    first_file: &str,
) -> Vec<(Driver, String)> {
    let of_step = |step: &Step, own_file: &str| {
        let Command::Run { program, arguments, .. } = &step.command else { return None };
        let unloads = arguments.iter().any(|word| matches!(word.as_str(), "/U" | "/u" | "-U" | "-u"));
        let file = step.file.as_ref().and_then(|file| file.names().last().cloned());
        Some((Driver::of_program(program).filter(|_| !unloads)?, file.unwrap_or(own_file.to_owned())))
    };
    let mut loaded =
        Vec::from_iter(in_config_sys(board).into_iter().map(|driver| (driver, "CONFIG.SYS".to_owned())));
    loaded.extend(trace_autoexec(board).steps.iter().filter_map(|step| of_step(step, "AUTOEXEC.BAT")));
    loaded.extend(steps.filter_map(|step| of_step(step, first_file)));
    loaded.sort_by_key(|(driver, _)| *driver);
    loaded.dedup_by_key(|(driver, _)| *driver);
    loaded
}

fn in_config_sys(board: &Board) -> Vec<Driver> {
    let bytes = r"C:\CONFIG.SYS".parse().ok().and_then(|path| read_file(board, &path)).unwrap_or_default();
    let text = cp437::decode(&bytes).to_ascii_uppercase();
    let loads = |line: &&str| line.starts_with("DEVICE") || line.starts_with("INSTALL");
    let words = text.lines().map(str::trim).filter(loads).flat_map(|line| line.split([' ', '=']));
    words.filter_map(Driver::of_program).collect()
}
