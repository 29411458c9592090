//! End-to-end tests: commands through the binary, pages through egui_kittest. One binary, to link once.

#![allow(clippy::unwrap_used)]

mod scratch;
mod window_harness;

mod add_door;
mod bank_commands;
mod board_commands;
mod board_packages;
mod callers_text;
mod config_commands;
mod config_pages;
mod correcting_screens;
mod door_config;
mod door_install;
mod door_life;
mod door_menu_page;
mod door_room;
mod door_screens;
mod fields;
mod folder_boards;
mod frame;
mod hint_commands;
mod hints_page;
mod installed_files;
mod keyboard;
mod lists;
mod live_board;
mod menu_commands;
mod named_categories;
mod nibbles_page;
mod nightly;
mod pictures;
mod preview_commands;
mod preview_pane;
mod question_commands;
mod question_pages;
mod real_doors;
mod released_boards;
mod safety;
mod scores;
mod shared_checks;
mod spitfire;
mod spreadsheet;
mod typed_answers;
mod uploads_page;
mod weeding;
