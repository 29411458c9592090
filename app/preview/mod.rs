//! What a caller sees: the door menu, screen files, and playing any simulation in step with the board.

pub mod screen_file;

mod door;
mod player;
mod spitfire;
mod target;

pub use player::Player;
pub use target::PreviewTarget;
