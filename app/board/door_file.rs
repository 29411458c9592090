//! What a file in a door's folder is for, as far as its name and bytes tell.

use doorwright_formats::door_config::is_drop_file_name;

use super::{BoardPath, FileKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileGroup {
    Config,
    Batch,
    Screen,
    Document,
    /// An .EXE or .COM file.
    Program,
    /// An overlay, library or driver that a program loads.
    ProgramPart,
    Archive,
    /// Pictures and music.
    Media,
    /// Data, whether text or binary.
    Other,
}

impl FileGroup {
    /// By the name alone. A file that is named like a config may still be binary.
    pub fn by_name(path: &BoardPath) -> Self {
        Self::of(&path.dos_name())
    }

    /// The same for a name, or a DOS path, in capitals.
    pub fn of(name: &str) -> Self {
        let name = name.rsplit('\\').next().unwrap_or(name);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let hints_at_settings = || ["NODE", "CONFIG", "CFG", "SETUP"].iter().any(|word| stem.contains(word));
        let is_node =
            (1..=2).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_digit());
        match extension {
            "EXE" | "COM" => Self::Program,
            "OVR" | "OVL" | "DLL" | "BGI" => Self::ProgramPart,
            "ZIP" | "ARJ" | "LZH" | "LHA" | "ARC" | "RAR" | "ZOO" | "GZ" => Self::Archive,
            "GIF" | "JPG" | "PCX" | "MOD" => Self::Media,
            _ if matches!(FileKind::by_dos_name(name), Some(FileKind::Batch | FileKind::MainBatch)) => {
                Self::Batch
            }
            _ if is_drop_file_name(name) => Self::Other,
            _ if Self::is_config_ending(extension) => Self::Config,
            "ANS" | "ASC" => Self::Screen,
            "DOC" | "TXT" | "DIZ" | "NFO" | "FAQ" | "FRM" | "1ST" | "ME" | "NEW" | "NOW" | "MAN" | "MD"
            | "!!!" => Self::Document,
            _ if stem.starts_with("README") => Self::Document,
            "HLP" | "BAK" | "OLD" | "LOG" => Self::Other,
            _ if is_node || hints_at_settings() => Self::Config,
            _ => Self::Other,
        }
    }

    /// Whether an extension in capitals is enough to show that a file is a config.
    pub fn is_config_ending(extension: &str) -> bool {
        matches!(extension, "CFG" | "CNF" | "CON" | "CONF" | "CTL" | "INI" | "PRM")
    }

    /// Whether DOS starts such a file when its name is typed.
    pub fn can_be_run(self) -> bool {
        matches!(self, Self::Program | Self::Batch)
    }

    pub fn is_machine_code(self) -> bool {
        matches!(self, Self::Program | Self::ProgramPart)
    }

    pub fn is_never_text(self) -> bool {
        self.is_machine_code() || matches!(self, Self::Archive | Self::Media)
    }
}

/// Whether a name in capitals is that of the list that marks a folder as a download area.
pub fn is_download_list(name: &str) -> bool {
    matches!(name, "FILES.BBS" | "SFFILES.BBS")
}

/// Whether an editor can show these bytes as lines. Anything may follow Ctrl-Z.
pub fn is_text(bytes: &[u8]) -> bool {
    let before_end = bytes.split(|&byte| byte == 0x1A).next().unwrap_or_default();
    !before_end.contains(&0) && FileKind::Batch.why_not_text(bytes).is_none()
}
