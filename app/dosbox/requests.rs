//! The single things that a door asks of DOS, of which a recording is made.

use doorwright_formats::DosPath;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileAction {
    Open,
    /// Also the new name of a file that is renamed.
    Create,
    /// Also the old name of a file that is renamed.
    Delete,
    MakeFolder,
    /// Ask whether it is there.
    Look,
    /// Change to a folder, or list it.
    Enter,
    /// Start a program. Only a failure is a request: the others are in [`Recording::programs`].
    Start,
}

/// One file or folder that a program asked for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileRequest {
    pub action: FileAction,
    /// From the drive's root, in capitals.
    pub path: DosPath,
    /// The current folder at the time.
    pub folder: DosPath,
    pub is_missing: bool,
    /// DOS said "access denied", as it does when a read-only file is to be changed.
    pub is_denied: bool,
    /// What it asked for, if that is no DOS path. `path` then has only the last name right.
    pub misspelt: Option<String>,
    /// Its place in [`Recording::programs`].
    pub program: usize,
}

impl FileRequest {
    pub fn name(&self) -> &str {
        self.path.name()
    }

    /// Whether it opens a file that is there.
    pub fn opens_file(&self) -> bool {
        self.action == FileAction::Open && !self.is_missing
    }

    /// Whether DOS did what was asked.
    pub fn is_granted(&self) -> bool {
        !self.is_missing && !self.is_denied
    }

    /// Such as `not found: C:\SF\DOOR.SYS`.
    pub fn summary(&self) -> String {
        let what = match self.action {
            _ if self.is_missing => "not found",
            _ if self.is_denied => "denied",
            FileAction::Delete => "deleted",
            FileAction::MakeFolder => "made",
            FileAction::Open => "opened",
            FileAction::Create => "wrote",
            FileAction::Look | FileAction::Enter => "found",
            FileAction::Start => "started",
        };
        format!("{what}: {}", self.path)
    }
}

/// A file, and the way in which a program opened it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct OpenedFile {
    pub path: DosPath,
    /// DOS's access in bits 0 and 1, and its sharing in bits 4 to 6.
    pub(super) mode: u8,
}

impl OpenedFile {
    /// Whether SHARE would refuse one of the two while the other is open.
    pub fn shuts_out(&self, other: &Self) -> bool {
        let denies = |holder: u8, asker: u8| match holder >> 4 & 7 {
            1 => true,
            2 => asker & 3 != 0,
            3 => asker & 3 != 1,
            _ => false,
        };
        self.path == other.path && (denies(self.mode, other.mode) || denies(other.mode, self.mode))
    }
}

/// Memory that DOS could not give.
#[derive(Debug, Clone, Copy, Default)]
pub struct RefusedMemory {
    pub asked_kb: u16,
    pub free_kb: u16,
}

/// A program that was started.
#[derive(Debug, Clone)]
pub struct StartedProgram {
    pub path: DosPath,
    /// `None` while it runs.
    pub exit_code: Option<u8>,
    /// DOS's screen when it ended.
    pub screen: String,
}

/// What the door did between two ticks of DOS's clock.
#[derive(Debug, Clone, Copy, Default)]
pub struct Activity(pub(super) u16);

impl Activity {
    pub fn has_unread_key(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn read_keyboard(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn used_disk(self) -> bool {
        self.0 & 4 != 0
    }

    pub fn read_clock(self) -> bool {
        self.0 & 8 != 0
    }

    /// It offered the processor to other programs.
    pub fn yielded(self) -> bool {
        self.0 & 0x20 != 0
    }

    pub(super) fn is_dtr_low(self) -> bool {
        self.0 & 0x40 != 0
    }

    /// It cannot go on without a key from the sysop's keyboard.
    pub fn awaits_sysop(self) -> bool {
        self.0 & 0x80 != 0
    }

    /// The caller has hung up, and the door can tell.
    pub fn has_hung_up(self) -> bool {
        self.0 & 0x100 != 0
    }

    /// It printed ANSI codes through DOS.
    pub fn printed_escape(self) -> bool {
        self.0 & 0x200 != 0
    }
}
