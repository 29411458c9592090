//! One door of `xtrn.ini`.

use super::Group;
use crate::Invalid;
use crate::dos::drop_file::Kind;

/// A `[prog:SECTION:CODE]` group.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct XtrnProgram {
    /// The code of its menu section.
    pub section: String,
    /// The name by which Synchronet knows it.
    pub code: String,
    /// The title that callers see.
    pub name: String,
    /// The command, with its placeholders.
    pub command: String,
    /// A command that runs afterwards.
    pub clean_up: String,
    /// Where it starts, from the `ctrl` folder.
    pub start_folder: String,
    /// Who sees it.
    pub access: String,
    /// Who may run it.
    pub run_access: String,
    /// Which drop file is written for it.
    pub drop_file: DropFileType,
    /// Its `settings`.
    pub flags: Flags,
}

impl XtrnProgram {
    pub(super) fn read(group: &Group, section: &str, code: &str) -> Self {
        let text = |key: ProgramKey| group.get(key.name()).to_owned();
        Self {
            section: section.to_owned(),
            code: code.to_owned(),
            name: Some(text(ProgramKey::Name)).filter(|name| !name.is_empty()).unwrap_or(code.to_owned()),
            command: text(ProgramKey::Command),
            clean_up: text(ProgramKey::CleanUp),
            start_folder: text(ProgramKey::StartFolder),
            access: text(ProgramKey::Access),
            run_access: text(ProgramKey::RunAccess),
            drop_file: DropFileType(group.number("type").unwrap_or(0)),
            flags: Flags(group.number("settings").unwrap_or(0)),
        }
    }

    /// The value of one of its text keys.
    pub fn text(&self, key: ProgramKey) -> &str {
        match key {
            ProgramKey::Name => &self.name,
            ProgramKey::Command => &self.command,
            ProgramKey::CleanUp => &self.clean_up,
            ProgramKey::StartFolder => &self.start_folder,
            ProgramKey::Access => &self.access,
            ProgramKey::RunAccess => &self.run_access,
        }
    }

    /// Whether Synchronet runs it itself, as JavaScript or a Baja module.
    pub fn is_script(&self) -> bool {
        self.command.starts_with(['?', '*'])
    }
}

/// The keys of a door that hold text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProgramKey {
    Name,
    Access,
    RunAccess,
    Command,
    CleanUp,
    StartFolder,
}

impl ProgramKey {
    pub const ALL: [Self; 6] =
        [Self::Name, Self::Access, Self::RunAccess, Self::Command, Self::CleanUp, Self::StartFolder];

    /// The key as the file spells it.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// The key, what a sysop calls it, and how many characters Synchronet reads of it.
    pub(super) fn facts(self) -> (&'static str, &'static str, usize) {
        match self {
            Self::Name => ("name", "title", 40),
            Self::Access => ("ars", "access rule", 40),
            Self::RunAccess => ("execution_ars", "rule for running it", 40),
            Self::Command => ("cmd", "command", 100),
            Self::CleanUp => ("clean_cmd", "clean-up command", 100),
            Self::StartFolder => ("startup_dir", "start folder", 100),
        }
    }

    /// Refuses a value that Synchronet would not read back whole.
    pub fn check(self, value: &str) -> Result<(), Invalid> {
        let (_, what, limit) = self.facts();
        if value.contains(char::is_control) || value != value.trim_matches(' ') {
            return Err(Invalid::new(format!("The {what} must be one line, without spaces at its ends.")));
        }
        if self == Self::Name && value.is_empty() {
            return Err(Invalid::new("The door needs a title."));
        }
        Invalid::if_longer(value, limit, what, "Synchronet")
    }
}

/// The bits of a door's `settings`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Flags(pub u32);

impl Flags {
    /// Several callers may be in it at once.
    pub const MULTI_USER: Self = Self(0x1);
    /// It uses standard input and output.
    pub const STANDARD_IO: Self = Self(0x4);
    /// No menu lists it: it runs only at logon, logoff and the like.
    pub const EVENT_ONLY: Self = Self(0x20);
    /// The drop file goes to the start folder.
    pub const DROP_IN_START_FOLDER: Self = Self(0x40);
    /// Bytes pass between it and the caller without translation.
    pub const UNTRANSLATED: Self = Self(0x800);
    /// It is a program for the board's own system, not for DOS.
    pub const NATIVE: Self = Self(0x4000);
    /// The drop file's name is in small letters.
    pub const LOWER_CASE: Self = Self(0x2_0000);
    /// A shell runs the command.
    pub const SHELL: Self = Self(0x4_0000);
    /// The board does not echo the caller's keys for it.
    pub const NO_ECHO: Self = Self(0x10_0000);
    /// The drop file goes to the node's temp folder.
    pub const DROP_IN_TEMP_FOLDER: Self = Self(0x100_0000);
    /// It is given a serial port and no FOSSIL.
    pub const UART_ONLY: Self = Self(0x200_0000);
    /// It is given a FOSSIL and no serial port.
    pub const FOSSIL_ONLY: Self = Self(0x400_0000);

    /// Whether these bits are set.
    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 == flag.0
    }

    /// The same with these bits set or cleared.
    pub fn with(self, flag: Self, set: bool) -> Self {
        Self(if set { self.0 | flag.0 } else { self.0 & !flag.0 })
    }
}

/// A door's `type`: which drop file Synchronet writes for it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct DropFileType(pub u32);

/// By type: the name in Synchronet's scripts, and the file.
const DROP_FILES: [(&str, Option<Kind>); 13] = [
    ("XTRN_NONE", None),
    ("XTRN_SBBS", Some(Kind::Xtrn)),
    ("XTRN_WWIV", Some(Kind::Chain)),
    ("XTRN_GAP", Some(Kind::DoorSys)),
    ("XTRN_RBBS", Some(Kind::DorInfo)),
    ("XTRN_WILDCAT", Some(Kind::CallInfo)),
    ("XTRN_PCBOARD", Some(Kind::PcBoard)),
    ("XTRN_SPITFIRE", Some(Kind::SfDoors)),
    ("XTRN_UTI", Some(Kind::DoorSys)),
    ("XTRN_SR", Some(Kind::DoorFile)),
    ("XTRN_RBBS1", Some(Kind::DorInfo)),
    ("XTRN_TRIBBS", Some(Kind::TriBbs)),
    ("XTRN_DOOR32", Some(Kind::Door32)),
];

impl DropFileType {
    /// DOOR.SYS with 52 lines.
    pub const DOOR_SYS: Self = Self(3);
    /// DORINFOn.DEF, with the node's number.
    pub const DORINFO_BY_NODE: Self = Self(4);
    /// DORINFO1.DEF on every node.
    const DORINFO_1: Self = Self(10);

    /// The type that writes a file of this name.
    pub fn of_file_name(name: &str) -> Option<Self> {
        match Kind::of_file_name(name)? {
            Kind::DorInfo if name.eq_ignore_ascii_case(Kind::DorInfo.name()) => Some(Self::DORINFO_1),
            kind => {
                (0..).zip(DROP_FILES).find(|(_, (_, it))| *it == Some(kind)).map(|(number, _)| Self(number))
            }
        }
    }

    pub(super) fn of_script_name(name: &str) -> Option<Self> {
        (0..).zip(DROP_FILES).find(|(_, (known, _))| *known == name).map(|(number, _)| Self(number))
    }

    /// The file's name on a node; `None` if no file is written.
    pub fn file_name(self, node: u8) -> Option<String> {
        let name = DROP_FILES.get(usize::try_from(self.0).ok()?)?.1?.name();
        Some(if self == Self::DORINFO_BY_NODE {
            name.replace('1', &format!("{node:X}"))
        } else {
            name.to_owned()
        })
    }

    /// Whether `%f` names XTRN.DAT, though another file is written.
    pub fn is_misnamed_by_placeholder(self) -> bool {
        matches!(self.0, 7 | 8)
    }
}
