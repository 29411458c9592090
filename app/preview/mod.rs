//! What a caller sees: the door menu, screen files, and playing any simulation in step with the board.

pub mod menu;
pub mod screen_file;

mod player;
mod target;

pub use player::Player;
pub use target::PreviewTarget;
