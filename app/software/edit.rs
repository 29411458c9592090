//! What a sysop can do to a list of doors, and why it may be declined.

use doorwright_formats::DosPath;
use doorwright_formats::dos::drop_file::Kind;
use doorwright_formats::spitfire::wiring::LetterMap;

use super::{Access, DoorId, Runner};
use crate::board::{BoardPath, Refusal};

/// In commands, `{node}` stands for the node's number and `{drop_folder}` for the folder of its drop file.
/// The package writes its own placeholders for them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DoorEdit {
    /// Below the other doors of its section.
    Add(NewDoor),
    Title(DoorId, String),
    Access(DoorId, Access),
    Commands {
        door: DoorId,
        commands: Vec<String>,
        /// See [`Remedy::GiveErrorlevel`].
        errorlevel: Option<u8>,
    },
    /// Who runs a DOS door: the board itself, or `door launch`.
    Runner(DoorId, Runner),
    Remove(DoorId),
    /// To the place of the second door, which may be in another section.
    Move(DoorId, DoorId),
    /// To the end of the section with this id.
    MoveToSection(DoorId, String),
    /// Keeps callers out, and remembers the door's rule.
    Close(DoorId),
    Reopen(DoorId),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NewDoor {
    pub title: String,
    pub access: Access,
    /// `None` leaves the choice to the package.
    pub section: Option<String>,
    /// The door's folder, if it is known. `commands` change to it themselves.
    pub folder: Option<DosPath>,
    /// The lines of a batch file that starts the door from any folder. There may be none.
    pub commands: Vec<String>,
    /// The one that the door reads, if that is known.
    pub drop_file: Option<Kind>,
    /// See [`Remedy::GiveErrorlevel`].
    pub errorlevel: Option<u8>,
}

impl NewDoor {
    pub fn new(title: impl Into<String>, access: Access, commands: Vec<String>) -> Self {
        Self {
            title: title.into(),
            access,
            section: None,
            folder: None,
            commands,
            drop_file: None,
            errorlevel: None,
        }
    }
}

/// Which files an edit reaches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Scope {
    /// Change only the list, and leave the batch files and screens that go with it alone.
    pub menu_only: bool,
    /// Leave the callers' screens alone.
    pub keep_screens: bool,
    /// Make the same edit in every other home whose list has the door.
    pub all_nodes: bool,
}

/// Why an edit was not made, and what would let it go ahead.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Declined {
    pub reason: Refusal,
    pub remedy: Remedy,
}

/// Only SPITFIRE, whose doors' commands are apart from its list, has remedies so far.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Remedy {
    /// The edit itself has to change.
    None,
    /// Confirm this map for this home, or change the menu alone.
    ConfirmMap(BoardPath, LetterMap),
    /// Give the door's errorlevel, or change the menu alone.
    GiveErrorlevel,
    MenuOnly,
}

impl<E: Into<Refusal>> From<E> for Declined {
    fn from(reason: E) -> Self {
        Self { reason: reason.into(), remedy: Remedy::None }
    }
}
