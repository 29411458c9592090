//! What can be done to a door on any board: finding its files, its settings, installing and testing it.

pub mod configs;
pub mod files;
pub mod install;
pub mod launch;
pub mod one_caller;
pub mod spitfire;
pub mod test;
pub mod upkeep;
