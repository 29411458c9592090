//! The board packages, a folder each: how they list their doors and start them.

pub mod batch_text;
pub mod spitfire;
