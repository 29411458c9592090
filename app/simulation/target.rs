//! Everything that can be previewed. A page names a [`PreviewTarget`], and the preview pane plays it.

use doorwright_formats::Question;
use doorwright_formats::hints::{HintPosition, HotKey};

use crate::board::BoardPath;
use crate::software::DoorId;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PreviewTarget {
    /// The door menu of a SPITFIRE home folder.
    Menu { home: BoardPath },
    /// A door that has no simulation.
    Door { door: DoorId, node: u8 },
    /// Big State Trivia in a folder, on a node's config, or on BSTRIV.CFG for `None`.
    /// It goes straight to the screen that shows what is being edited.
    Trivia { folder: BoardPath, node: Option<u8>, opening: Opening },
    /// One question as the trivia door in a folder would ask it.
    Question { folder: BoardPath, question: Question },
    /// Super Guppy on a config; `test` is its `/TEST`.
    Guppy { config: BoardPath, test: bool },
    /// The hint popup on a source. With a `selection` it is open there.
    Hints { source: BoardPath, selection: Option<HintPosition>, options: PopupOptions },
    /// Nibbles on a levels.asm or the built-in mazes; with a `level`, from 0, it plays that one at once.
    Nibbles { levels: Option<BoardPath>, level: Option<usize> },
    /// An .ANS or .ASC file.
    ScreenFile { path: BoardPath },
}

impl PreviewTarget {
    /// Big State Trivia from its title screen.
    pub fn trivia(folder: BoardPath, node: Option<u8>) -> Self {
        Self::Trivia { folder, node, opening: Opening::Title }
    }
}

/// The screen that a preview goes straight to, so that an edit shows at once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Opening {
    #[default]
    Title,
    Categories,
    AnsiBulletin,
    AsciiBulletin,
}

/// The options of POPHINT's command line that a player can see.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PopupOptions {
    pub hot_key: HotKey,
    pub black_and_white: bool,
}
