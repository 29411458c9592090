//! What every DOS board has: paths, text, batch files and drop files.

pub mod ansi;
pub mod batch;
pub mod cp437;
pub mod drop_file;

mod argument;
pub(crate) mod path;
pub(crate) mod text;

pub use argument::Argument;
