//! The kinds of file that Doorwright knows, and how large each may be.

use doorwright_formats::hints::is_hint_source;

use super::door_kinds::KINDS_FOLDER;
use super::{BoardPath, Settings, settings};

const KB: u64 = 1024;
const MB: u64 = 1024 * KB;

/// How much of an unknown file is read to see whether it is a hint source.
pub(super) const IDENTIFYING_BYTES: usize = 16 * 1024;

/// The screens that Big State Trivia needs.
pub const TRIVIA_SCREENS: [&str; 5] =
    ["BSTITLE.ANS", "BSTITLE.ASC", "BSMENU.ANS", "BSMENU.ASC", "BSHELP.ASC"];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileKind {
    /// SFDOOR.MNU.
    DoorMenu,
    /// SF.BAT.
    MainBatch,
    /// SFNODE.DAT or SFSYSTEM.DAT, which are read and never written or shown: one holds a password.
    SpitfireSettings,
    /// Any other batch file, Super Guppy's extensionless one included.
    Batch,
    /// BSTRIV.CFG, or BSTRIV1.CFG to BSTRIV4.CFG.
    TriviaConfig,
    /// BSDATA.DAT.
    Questions,
    /// UPLOAD.DAT, beside another of Big State Trivia's files.
    Uploads,
    /// BSTRIVIA.ERR.
    TriviaErrors,
    /// BSTRIVIA.USE.
    TriviaInUse,
    /// SUPERG.CFG, or SUPERG1.CFG and so on.
    GuppyConfig,
    /// PCBoard's DOORS.LST or DOORS.DAT.
    DoorList,
    HintSource,
    /// A .HNT file.
    CompiledHints,
    /// levels.asm.
    NibblesLevels,
    /// nibbles.asm.
    NibblesSource,
    /// An .ANS, .ASC, .BBS or .CLR file. Only SPITFIRE's and Big State Trivia's own are read unasked.
    Screen,
    /// `.doorwright/board.toml`.
    Settings,
    /// A kind of door that the sysop described, in `.doorwright/doors/` or the config folder.
    DoorKind,
    /// Any other file that Doorwright keeps in `.doorwright/`. Two writers' added lines are all kept.
    AppData,
    /// A file that was asked for or created by name.
    #[default]
    Other,
}

impl FileKind {
    /// The kind of a file with this path that starts with `bytes`.
    pub fn of(path: &BoardPath, bytes: &[u8]) -> Self {
        let start = bytes.get(..IDENTIFYING_BYTES).unwrap_or(bytes);
        Self::by_name(path).unwrap_or(if is_hint_source(start) { Self::HintSource } else { Self::Other })
    }

    pub fn by_name(path: &BoardPath) -> Option<Self> {
        if let Ok(own) = path.as_path().strip_prefix(settings::OWN_FOLDER) {
            if own.starts_with(KINDS_FOLDER) && path.dos_name().ends_with(".TOML") {
                return Some(Self::DoorKind);
            }
            return Some(if *path == Settings::path() { Self::Settings } else { Self::AppData });
        }
        Self::by_dos_name(&path.dos_name())
    }

    pub(super) fn by_dos_name(name: &str) -> Option<Self> {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let node_of =
            |prefix| stem.strip_prefix(prefix).filter(|node| node.bytes().all(|b| b.is_ascii_digit()));
        Some(match (stem, extension) {
            ("SFDOOR", "MNU") => Self::DoorMenu,
            ("SF", "BAT") => Self::MainBatch,
            ("SFNODE" | "SFSYSTEM", "DAT") => Self::SpitfireSettings,
            (_, "BAT") | ("SUPERG", "") => Self::Batch,
            ("BSTRIV" | "BSTRIV1" | "BSTRIV2" | "BSTRIV3" | "BSTRIV4", "CFG") => Self::TriviaConfig,
            ("BSDATA", "DAT") => Self::Questions,
            ("UPLOAD", "DAT") => Self::Uploads,
            ("BSTRIVIA", "ERR") => Self::TriviaErrors,
            ("BSTRIVIA", "USE") => Self::TriviaInUse,
            (_, "CFG") if node_of("SUPERG").is_some_and(|node| node.len() <= 2) => Self::GuppyConfig,
            ("DOORS", "DAT" | "LST") => Self::DoorList,
            (_, "HNT") => Self::CompiledHints,
            ("LEVELS", "ASM") => Self::NibblesLevels,
            ("NIBBLES", "ASM") => Self::NibblesSource,
            (_, "ANS" | "ASC") => Self::Screen,
            _ if Self::is_display_screen(name) => Self::Screen,
            _ => return None,
        })
    }

    /// Whether a name in capitals is that of a screen that SPITFIRE shows. Lists of downloads end in .BBS too.
    pub fn is_display_screen(name: &str) -> bool {
        (name.ends_with(".BBS") || name.ends_with(".CLR")) && !super::is_download_list(name)
    }

    /// The largest file of this kind that is read, in bytes.
    pub fn size_limit(self) -> u64 {
        match self {
            Self::DoorMenu | Self::TriviaConfig | Self::GuppyConfig | Self::DoorList => 64 * KB,
            Self::MainBatch | Self::Batch | Self::SpitfireSettings | Self::DoorKind => 256 * KB,
            Self::TriviaInUse | Self::NibblesLevels | Self::NibblesSource | Self::Settings => MB,
            Self::HintSource | Self::CompiledHints | Self::Screen | Self::TriviaErrors | Self::Other => {
                8 * MB
            }
            Self::Questions | Self::Uploads | Self::AppData => 128 * MB,
        }
    }

    /// Whether a DOS program reads the file as lines of text.
    pub fn is_dos_text(self) -> bool {
        use FileKind::*;
        matches!(
            self,
            DoorMenu
                | MainBatch
                | Batch
                | TriviaConfig
                | GuppyConfig
                | HintSource
                | NibblesLevels
                | NibblesSource
        )
    }

    /// Why `bytes` cannot be a file of this kind at all.
    pub(super) fn why_not_text(self, bytes: &[u8]) -> Option<String> {
        let reason = if !self.is_dos_text() {
            return None;
        } else if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
            "The file was saved as UTF-16 (\"Unicode\"), which DOS cannot read. Save it again as ANSI or plain text."
        } else if is_binary(bytes) {
            "This should be a text file, but it holds binary data. Doorwright will not change it. Put back a good copy."
        } else {
            return None;
        };
        Some(reason.to_owned())
    }
}

pub(super) fn is_door_file(path: &BoardPath) -> bool {
    matches!(FileKind::by_name(path), Some(FileKind::DoorMenu | FileKind::MainBatch))
}

/// Whether there are both a menu and an SF.BAT among `paths`.
pub(super) fn has_menu_and_batch<'a>(paths: impl Iterator<Item = &'a BoardPath>) -> bool {
    let kinds: Vec<_> = paths.filter_map(FileKind::by_name).collect();
    kinds.contains(&FileKind::DoorMenu) && kinds.contains(&FileKind::MainBatch)
}

fn is_binary(bytes: &[u8]) -> bool {
    // Anything may follow Ctrl-Z, but only once a line of text has come before it.
    let text = bytes.split(|&byte| byte == 0x1A).next().unwrap_or_default();
    let judged = if memchr::memmem::find(text, b"\r\n").is_some() { text } else { bytes };
    let padding = judged.iter().rev().take_while(|&&byte| byte == 0).count();
    let judged = if padding < judged.len() { judged.split_at(judged.len() - padding).0 } else { judged };
    let odd = judged.iter().filter(|&&byte| byte < b' ' && !b"\t\n\r\x0C\x1A\x1B".contains(&byte)).count();
    odd >= 6 && odd * 20 > judged.len()
}
