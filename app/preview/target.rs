//! Everything that can be previewed. A page names a [`PreviewTarget`], and the preview pane plays it.

use doorwright_formats::Question;
use doorwright_formats::hints::HintPosition;

use crate::board::BoardPath;
use crate::simulation::{PreviewContext, Started};
use crate::software::DoorId;

/// What to preview.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PreviewTarget {
    /// The door menu of a SPITFIRE home folder.
    Menu { home: BoardPath },

    /// A door that has no simulation.
    Door { door: DoorId, node: u8 },

    /// Big State Trivia in a folder, on a node's config, or on BSTRIV.CFG for `None`.
    /// It goes straight to the screen that shows what is being edited.
    Trivia { folder: BoardPath, node: Option<u8>, opening: crate::games::trivia::simulation::Opening },

    /// One question as the trivia door in a folder would ask it.
    Question { folder: BoardPath, question: Question },

    /// Super Guppy on a config; `test` is its `/TEST`.
    Guppy { config: BoardPath, test: bool },

    /// The hint popup on a source. With a `selection` it is open there.
    Hints {
        source: BoardPath,
        selection: Option<HintPosition>,
        options: crate::games::hints::simulation::Options,
    },

    /// Nibbles on a levels.asm or the built-in mazes; with a `level`, from 0, it plays that one at once.
    Nibbles { levels: Option<BoardPath>, level: Option<usize> },

    /// An .ANS or .ASC file.
    ScreenFile { path: BoardPath },
}

impl PreviewTarget {
    /// Big State Trivia from its title screen.
    pub fn trivia(folder: BoardPath, node: Option<u8>) -> Self {
        Self::Trivia { folder, node, opening: crate::games::trivia::simulation::Opening::Title }
    }

    /// Starts this preview target's simulation.
    pub fn start(&self, context: &PreviewContext<'_>) -> Started {
        match self {
            Self::Menu { home } => super::spitfire::start(home, context),

            Self::Door { door, node } => super::door::start(door, *node, context),

            Self::Trivia { .. } => crate::games::trivia::simulation::start(self, context),

            Self::Question { folder, question } => {
                crate::games::trivia::simulation::start_question(folder, question, context)
            }

            Self::Guppy { config, test } => crate::games::guppy::start(config, *test, context),

            Self::Hints { source, selection, options } => {
                crate::games::hints::simulation::start(source, *selection, *options, context)
            }

            Self::Nibbles { levels, level } => {
                crate::games::nibbles::simulation::start(levels.as_ref(), *level, context)
            }

            Self::ScreenFile { path } => super::screen_file::start(path, context),
        }
    }
}
