//! What becomes of a file that is already in a door's folder, when an archive brings one of the same name.

use doorwright_formats::DosText;
use doorwright_formats::dos::batch::Batch;
use serde::Serialize;

use crate::board::{Board, BoardPath, Bytes, FileGroup, FileMarks, InstalledFile, digest};

/// How programs and Turbo Pascal's overlays begin, whatever they are called.
const CODE_SIGNS: [&[u8]; 3] = [b"MZ", b"FBOV", b"TPOV"];

/// One of a door's files as installing writes it.
#[derive(Debug, Clone)]
pub struct NewFile {
    pub path: BoardPath,
    pub bytes: Bytes,
    pub marks: FileMarks,
    /// Whether it was made or fitted for this board.
    pub adapted: bool,
    /// The lines that were written to fit it.
    pub fitted_lines: Vec<String>,
}

impl NewFile {
    pub fn record(&self) -> InstalledFile {
        let (path, fitted_lines) = (self.path.clone(), self.fitted_lines.clone());
        InstalledFile { path, digest: digest(&self.bytes), adapted: self.adapted, fitted_lines }
    }
}

/// What is known of the board's version of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// The sysop or players have changed it since it was installed.
    Changed,
    /// It was fitted to this board, in a way that the new one is not.
    Fitted,
    /// The archive's is empty.
    HoldsData,
    /// Doorwright did not install it, and it is no program.
    Unknown,
    /// It was installed, and has been deleted since.
    Deleted,
    /// It was installed, and the new version lacks it.
    Dropped,
    /// The new version lacks it, and DOS would start it in place of the new program.
    Superseded,
    Program,
    Untouched,
    Missing,
    Same,
}

impl Standing {
    /// The board must have read the file.
    pub fn of(board: &Board, path: &BoardPath, new: &[u8]) -> Self {
        let (record, group) = (board.installed(path), FileGroup::by_name(path));
        let Some(old) = board.current(path) else {
            return if record.is_some() && !group.is_machine_code() { Self::Deleted } else { Self::Missing };
        };
        // A save on a running board adds room and detours to a batch file.
        let plain = |bytes: &[u8]| {
            if group == FileGroup::Batch { Batch::parse(bytes).plain_bytes() } else { Vec::new() }
        };
        let is_untouched = |was: &InstalledFile| {
            was.digest == digest(&old) || group == FileGroup::Batch && was.digest == digest(&plain(&old))
        };
        let is_code =
            |bytes: &[u8]| CODE_SIGNS.iter().any(|sign| bytes.starts_with(sign)) && bytes.contains(&0);
        let is_blank = |bytes: &[u8]| bytes.iter().all(|byte| b"\0\r\n \x1A".contains(byte));
        match record {
            _ if *old == new || group == FileGroup::Batch && plain(&old) == new => Self::Same,
            Some(was) if !is_untouched(&was) => Self::Changed,
            _ if is_blank(new) && !is_blank(&old) => Self::HoldsData,
            Some(was) if was.adapted && !group.is_machine_code() && !keeps_fit(&was, new) => Self::Fitted,
            Some(_) => Self::Untouched,
            None if group.is_machine_code() || is_code(&old) && is_code(new) => Self::Program,
            None => Self::Unknown,
        }
    }

    /// Whether the archive has its way unless the sysop says otherwise.
    pub fn gives_way(self) -> bool {
        self >= Self::Superseded
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Changed => "changed by you or by players",
            Self::Fitted => "set up for this board",
            Self::HoldsData => "holds data, and the new one is empty",
            Self::Unknown => "may hold settings or players' data",
            Self::Deleted => "deleted since it was installed",
            Self::Dropped => "not in the new version",
            Self::Superseded => "would start in place of the new program",
            Self::Program => "a program",
            Self::Untouched => "untouched since it was installed",
            Self::Missing => "new",
            Self::Same => "the same",
        }
    }
}

/// Whether `new` has every line that was written to fit the old file. Of a setup program's file none are known.
fn keeps_fit(was: &InstalledFile, new: &[u8]) -> bool {
    let lines: Vec<_> = DosText::parse(new).lines().collect();
    !was.fitted_lines.is_empty() && was.fitted_lines.iter().all(|line| lines.contains(line))
}
