//! SPITFIRE's own files.

pub mod door_screen;
pub mod menu;
pub mod settings;
pub mod wiring;
