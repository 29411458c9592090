//! Which of a node's display screens are its door menu: by the evidence, or because the sysop has said so.

use std::collections::BTreeMap;

use doorwright_formats::spitfire::door_screen::DoorScreen;
use rayon::prelude::*;

use super::SpitfireNode;
use crate::board::{Board, BoardPath, FileKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ScreenRole {
    /// It is redrawn with every edit.
    DoorMenu,
    /// It lists doors by letter. It is left alone until the sysop says what it is.
    Unsure,
    Other,
}

/// A node's .BBS and .CLR files. Where no display folder is known, they are looked for in and under its home.
pub(super) fn files<'a>(board: &'a Board, home: &SpitfireNode) -> Vec<&'a BoardPath> {
    let is_in_place = |path: &BoardPath| match &home.node.display_folder {
        Some(folder) => path.parent() == *folder,
        None => path.parent() == home.folder || path.parent().parent() == home.folder,
    };
    board
        .files_of(FileKind::Screen)
        .filter(|path| FileKind::is_display_screen(&path.dos_name()) && is_in_place(path))
        .collect()
}

/// The name without .BBS or .CLR. The two are one screen, with and without colour.
pub(super) fn stem(path: &BoardPath) -> String {
    path.dos_name().split('.').next().unwrap_or_default().to_owned()
}

/// Whether the sysop has said that it is the door menu.
pub fn answer(board: &Board, path: &BoardPath) -> Option<bool> {
    board.settings().folder(&path.parent())?.door_screens.get(&stem(path)).copied()
}

/// The screens that list a node's doors: those that are its door menu, and those that may be.
pub fn door_lists(board: &Board, home: &SpitfireNode) -> [Vec<(BoardPath, DoorScreen)>; 2] {
    let read = |path: &BoardPath| {
        let (name, bytes) = (path.dos_name(), board.bytes(path)?);
        let screen = match answer(board, path) {
            Some(true) => DoorScreen::read_confirmed(&name, bytes, &home.menu),
            Some(false) => None,
            None => DoorScreen::read(&name, bytes, &home.menu),
        };
        let kept = board.settings().folder(&path.parent()).and_then(|folder| folder.kept_entries.get(&name));
        Some((path.clone(), screen?.remembering(kept.cloned().unwrap_or_default())))
    };
    let all: Vec<_> = files(board, home).into_par_iter().filter_map(read).collect();
    // The heading of the coloured one is often a drawing, so the plain one speaks for both.
    let both = |path: &BoardPath| (path.parent(), stem(path));
    let certain: Vec<_> =
        all.iter().filter(|(_, screen)| screen.is_certain()).map(|(path, _)| both(path)).collect();
    let (menus, unsure) = all.into_iter().partition(|(path, _)| certain.contains(&both(path)));
    [menus, unsure]
}

/// Every display screen of the board.
pub fn roles(board: &Board) -> BTreeMap<BoardPath, ScreenRole> {
    let mut roles = BTreeMap::new();
    for home in SpitfireNode::homes(board) {
        for path in files(board, &home) {
            roles.entry(path.clone()).or_insert(ScreenRole::Other);
        }
        let [menus, unsure] = door_lists(board, &home);
        roles.extend(unsure.into_iter().map(|(path, _)| (path, ScreenRole::Unsure)));
        roles.extend(menus.into_iter().map(|(path, _)| (path, ScreenRole::DoorMenu)));
    }
    roles
}
