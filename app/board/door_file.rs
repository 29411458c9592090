//! What a file in a door's folder is for, as far as its name and bytes tell.

use doorwright_formats::door_config::is_drop_file_name;

use super::{BoardPath, FileKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileGroup {
    Config,
    Batch,
    Screen,
    Document,
    /// Programs and data, whether text or binary.
    Other,
}

impl FileGroup {
    /// By the name alone. A file that is named like a config may still be binary.
    pub fn by_name(path: &BoardPath) -> Self {
        let name = path.dos_name();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let hints_at_settings = ["NODE", "CONFIG", "CFG", "SETUP"].iter().any(|word| stem.contains(word));
        let is_node =
            (1..=2).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_digit());
        match extension {
            _ if matches!(FileKind::by_dos_name(&name), Some(FileKind::Batch | FileKind::MainBatch)) => {
                Self::Batch
            }
            _ if is_drop_file_name(&name) => Self::Other,
            "CFG" | "CNF" | "CONF" | "CTL" | "INI" | "PRM" => Self::Config,
            "ANS" | "ASC" => Self::Screen,
            "DOC" | "TXT" | "DIZ" | "NFO" | "FAQ" | "FRM" | "1ST" | "ME" | "NEW" | "NOW" | "MAN" => {
                Self::Document
            }
            _ if stem.starts_with("README") => Self::Document,
            "EXE" | "COM" | "OVR" | "OVL" | "HLP" | "BAK" | "OLD" | "LOG" => Self::Other,
            _ if hints_at_settings || is_node => Self::Config,
            _ => Self::Other,
        }
    }
}

/// Whether an editor can show these bytes as lines. Anything may follow Ctrl-Z.
pub fn is_text(bytes: &[u8]) -> bool {
    let before_end = bytes.split(|&byte| byte == 0x1A).next().unwrap_or_default();
    !before_end.contains(&0) && FileKind::Batch.why_not_text(bytes).is_none()
}
