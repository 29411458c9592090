//! Keeping the callers' door screens in step with the menu.

use std::collections::BTreeMap;

use doorwright_formats::dos::cp437;
use doorwright_formats::spitfire::door_screen::{Correction, DoorScreen};
use doorwright_formats::spitfire::menu::{Access, Door, Menu, SecurityLevel};
use rayon::prelude::*;

use super::{CLOSED, SpitfireNode};
use crate::board::{Board, BoardPath, Change, FileKind};

/// Only this much of a file is searched for the doors' titles.
const LARGEST_SCREEN: usize = 16 << 10;

/// A node's door screens. Where no display folder is known, they are looked for in and under its home folder.
pub fn door_screens(board: &Board, home: &SpitfireNode) -> Vec<(BoardPath, DoorScreen)> {
    let read = |path: &BoardPath| DoorScreen::read(&path.dos_name(), board.bytes(path)?, &home.menu);
    files(board, home).into_par_iter().filter_map(|path| Some((path.clone(), read(path)?))).collect()
}

fn files<'a>(board: &'a Board, home: &SpitfireNode) -> Vec<&'a BoardPath> {
    let is_in_place = |path: &BoardPath| match &home.display_folder {
        Some(folder) => path.parent() == *folder,
        None => path.parent() == home.folder || path.parent().parent() == home.folder,
    };
    board
        .files_of(FileKind::Screen)
        .filter(|path| FileKind::is_display_screen(&path.dos_name()) && is_in_place(path))
        .collect()
}

/// The other homes that show their callers this screen too.
fn also_shown_by(board: &Board, home: &SpitfireNode, path: &BoardPath) -> Vec<SpitfireNode> {
    let shares = |other: &SpitfireNode| other.folder != home.folder && files(board, other).contains(&path);
    SpitfireNode::homes(board).into_iter().filter(shares).collect()
}

/// The folder of another node that shows this screen for a different menu. No screen can be right for both.
pub fn other_menu(board: &Board, home: &SpitfireNode, path: &BoardPath) -> Option<BoardPath> {
    let differs = |other: &SpitfireNode| listing(&other.menu) != listing(&home.menu);
    also_shown_by(board, home, path).into_iter().find(differs).map(|other| other.folder)
}

/// Redraws the screens of every menu that differs between two boards. A screen that cannot be
/// redrawn cleanly is left as it is, with a warning that names its wrong entries.
pub fn follow(before: &Board, after: &Board) -> Change {
    let (mut change, mut done) = (Change::default(), Vec::new());
    let is_edited = |home: &SpitfireNode| before.bytes(&home.menu_path) != after.bytes(&home.menu_path);
    for home in SpitfireNode::homes(before).into_iter().filter(is_edited) {
        let menu_after = |home: &SpitfireNode| {
            after.bytes(&home.menu_path).map(|bytes| Menu::parse(bytes)).unwrap_or_default()
        };
        let menu = menu_after(&home);
        let (mut corrections, mut is_unlisted) = (Vec::new(), true);
        let screens = door_screens(before, &home);
        let waiting = screens.par_iter().filter(|(path, _)| !done.contains(path));
        for (path, correction) in
            waiting.map(|(path, screen)| (path, screen.follow(&menu))).collect::<Vec<_>>()
        {
            let still_needs_it = |other: &SpitfireNode| {
                listing(&other.menu) == listing(&home.menu) && listing(&menu_after(other)) != listing(&menu)
            };
            is_unlisted &= correction.wrong.is_empty();
            match also_shown_by(before, &home, path).into_iter().find(still_needs_it) {
                Some(other) if !correction.wrong.is_empty() => {
                    change = change.warn(format!(
                        "{path} was not redrawn, because the node in {} shows the same screen and still \
                         has the old menu. These entries are wrong for this node: {}.",
                        other.folder,
                        correction.wrong.join("; ")
                    ));
                }
                _ => corrections.push((path.clone(), correction)),
            }
        }
        let added = menu.doors().get(home.menu.doors().len()).filter(|door| door.access != Some(CLOSED));
        if let Some(door) = added.filter(|_| is_unlisted && !corrections.is_empty()) {
            change = change.warn(format!("None of the callers' door screens lists {}.", door.title));
        }
        if listing(&menu) != listing(&home.menu) {
            change = change.and(warn_of_unrecognised(before, &home, &screens, &done));
        }
        done.extend(files(before, &home).into_iter().cloned());
        change = change.and(change_from(before, corrections));
    }
    change
}

/// A warning about a node's files that are not among its `screens` or `done` for another node, but seem to be door
/// screens by their names or the titles in them.
fn warn_of_unrecognised(
    board: &Board,
    home: &SpitfireNode,
    screens: &[(BoardPath, DoorScreen)],
    done: &[BoardPath],
) -> Change {
    let (menu, mut files) = (&home.menu, files(board, home));
    files.retain(|path| !done.contains(*path) && screens.iter().all(|(known, _)| known != *path));
    let has_most_titles = |bytes: &[u8]| {
        let text = cp437::decode(bytes.get(..LARGEST_SCREEN).unwrap_or(bytes)).to_ascii_uppercase();
        let shown = menu.doors().iter().filter(|door| text.contains(&door.title.to_ascii_uppercase()));
        shown.count() > (menu.doors().len() / 2).max(1)
    };
    let is_likely = |path: &&&BoardPath| {
        path.dos_name().contains("DOOR") || board.bytes(path).is_some_and(|bytes| has_most_titles(bytes))
    };
    let names: Vec<_> = files.iter().filter(is_likely).map(|path| path.name()).collect();
    if names.is_empty() {
        return Change::default();
    }
    Change::default().warn(format!(
        "Doorwright found no list of doors that it can update in {}. If callers pick doors from there, \
         correct the list by hand.",
        names.join(" or ")
    ))
}

/// Makes a node's screens agree with a menu that was edited elsewhere, going by the titles that they show.
pub fn realign(board: &Board, home: &SpitfireNode) -> Change {
    let screens = door_screens(board, home);
    let warning = warn_of_unrecognised(board, home, &screens, &[]);
    let own = screens.into_iter().filter(|(path, _)| other_menu(board, home, path).is_none());
    change_from(board, own.map(|(path, screen)| (path, screen.mend())).collect()).and(warning)
}

/// One change from the corrections, with each remark made once.
pub fn change_from(board: &Board, corrections: Vec<(BoardPath, Correction)>) -> Change {
    let mut change = Change::default();
    let mut remarks = BTreeMap::<String, Vec<String>>::new();
    for (path, correction) in corrections {
        let wrong = correction.wrong.join("; ");
        change = match correction.bytes {
            _ if wrong.is_empty() => change,
            Ok(bytes) => change.write(&path, bytes),
            Err(why) => change.warn(format!("{path} was not redrawn. {why} Correct it by hand: {wrong}.")),
        };
        let rip = BoardPath::new(path.as_path().with_extension("RIP")).name();
        let rip = board.find(&path.parent(), &rip).filter(|_| !wrong.is_empty());
        let rip = rip.map(|rip| format!("Doorwright cannot redraw {}, which RIP callers see.", rip.name()));
        for remark in correction.remarks.into_iter().chain(rip) {
            remarks.entry(remark).or_default().push(path.name());
        }
    }
    remarks
        .into_iter()
        .fold(change, |change, (remark, names)| change.warn(format!("{}: {remark}", names.join(", "))))
}

/// The screen that a caller gets: one named for that level, or else one without a level that lists the caller's doors.
pub fn for_caller(board: &Board, home: &SpitfireNode, level: SecurityLevel, ansi: bool) -> Option<BoardPath> {
    let is_open = |door: &&Door| door.access.is_some_and(|access| access.admits(level));
    let rank = |(path, screen): (BoardPath, DoorScreen)| {
        let is_coloured = path.dos_name().ends_with(".CLR");
        let missing = home.menu.doors().iter().filter(is_open).filter(|door| !screen.shows(door)).count();
        let shown = home.menu.doors().iter().filter(|door| screen.shows(door)).count();
        let suits = screen.level().is_none_or(|own| own == level) && (ansi || !is_coloured);
        suits.then_some((screen.level().is_none(), !is_coloured, missing, shown, path))
    };
    door_screens(board, home).into_iter().filter_map(rank).min().map(|(.., path)| path)
}

/// The parts of a menu that matter to a screen.
fn listing(menu: &Menu) -> Vec<(&str, Option<Access>)> {
    menu.doors().iter().map(|door| (door.title.as_str(), door.access)).collect()
}
