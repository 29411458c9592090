//! What a caller sees: the door menu, screen files, and playing any simulation in step with the board.

pub mod screen_file;

mod door;
mod player;
mod spitfire;

pub use player::{PreviewPlayer, ScreenSource};
pub use spitfire::nearest_drawn_level;

use crate::games::{guppy, hints, nibbles, trivia};
use crate::simulation::{PreviewContext, PreviewTarget, Started};

impl PreviewTarget {
    pub fn start(&self, context: &PreviewContext<'_>) -> Started {
        match self {
            Self::Menu { home } => spitfire::start(home, context),
            Self::Door { door, node } => door::start(door, *node, context),
            Self::Trivia { .. } => trivia::simulation::start(self, context),
            Self::Question { folder, question } => {
                trivia::simulation::start_question(folder, question, context)
            }
            Self::Guppy { config, test } => guppy::start(config, *test, context),
            Self::Hints { source, selection, options } => {
                hints::simulation::start(source, *selection, *options, context)
            }
            Self::Nibbles { levels, level } => nibbles::simulation::start(levels.as_ref(), *level, context),
            Self::ScreenFile { path } => screen_file::start(path, context),
        }
    }
}
