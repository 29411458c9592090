//! Keeping the callers' door screens in step with the menu.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use doorwright_formats::dos::cp437;
use doorwright_formats::spitfire::door_screen::{self, Correction, DoorScreen, Purpose};
use doorwright_formats::spitfire::menu::{LevelRule, Menu, MenuLine, SecurityLevel};
use rayon::prelude::*;

use super::screen_roles::{answer, door_lists, files, stem};
use super::{CLOSED, SpitfireNode};
use crate::board::{Board, BoardPath, Change, Refusal};

/// Only this much of a file is searched for the doors' titles.
const LARGEST_SCREEN: usize = 16 << 10;

/// The screens that are a node's door menu.
pub fn door_screens(board: &Board, home: &SpitfireNode) -> Vec<(BoardPath, DoorScreen)> {
    let [menus, _] = door_lists(board, home);
    menus
}

/// Remembers whether a screen is the door menu. If it is, it is made to agree with the menu.
pub fn record_answer(board: &Board, path: &BoardPath, is_door_menu: bool) -> Result<Change, Refusal> {
    let description =
        format!("Noted that {} is {}the door menu", path.name(), if is_door_menu { "" } else { "not " });
    let change = board.change_settings(description, |settings| {
        settings.folder_mut(&path.parent()).door_screens.insert(stem(path), is_door_menu);
    })?;
    let board = &board.with(&change)?;
    let shows_it = |home: &Arc<SpitfireNode>| is_door_menu && files(board, home).contains(&path);
    let Some(home) = SpitfireNode::homes(board).into_iter().find(shows_it) else { return Ok(change) };
    let mut screens = door_screens(board, &home);
    screens.retain(|(other, _)| other.parent() == path.parent() && stem(other) == stem(path));
    if screens.iter().all(|(other, _)| other != path) {
        return Err(Refusal::at(
            path,
            "Doorwright finds no list of the doors on this screen, so it cannot redraw it.",
        ));
    }
    // While doors are crossed, the screen may be right and the menu wrong.
    screens.retain(|(path, _)| {
        other_menu(board, &home, path).is_none() && super::crossed(board, &home).is_empty()
    });
    Ok(change
        .and(change_from(board, screens.into_iter().map(|(path, screen)| (path, screen.mend())).collect())))
}

/// The other homes that show their callers this screen too.
fn also_shown_by(board: &Board, home: &SpitfireNode, path: &BoardPath) -> Vec<Arc<SpitfireNode>> {
    let shares =
        |other: &Arc<SpitfireNode>| other.folder != home.folder && files(board, other).contains(&path);
    SpitfireNode::homes(board).into_iter().filter(shares).collect()
}

/// The folder of another node that shows this screen for a different menu. No screen can be right for both.
pub fn other_menu(board: &Board, home: &SpitfireNode, path: &BoardPath) -> Option<BoardPath> {
    let differs = |other: &Arc<SpitfireNode>| listing(&other.menu) != listing(&home.menu);
    also_shown_by(board, home, path).into_iter().find(differs).map(|other| other.folder.clone())
}

/// Redraws the screens of every menu that differs between two boards. A screen that cannot be
/// redrawn cleanly is left as it is, with a warning that names its wrong entries.
pub fn follow(before: &Board, after: &Board) -> Change {
    let (mut change, mut done) = (Change::default(), Vec::new());
    let is_edited = |home: &Arc<SpitfireNode>| before.bytes(&home.menu_path) != after.bytes(&home.menu_path);
    for home in SpitfireNode::homes(before).into_iter().filter(is_edited) {
        let menu_after = |home: &SpitfireNode| {
            after.bytes(&home.menu_path).map(|bytes| Menu::parse(bytes)).unwrap_or_default()
        };
        let menu = menu_after(&home);
        let (mut corrections, mut is_unlisted) = (Vec::new(), true);
        let [screens, unsure] = door_lists(before, &home);
        let waiting = screens.par_iter().filter(|(path, _)| !done.contains(path));
        for (path, correction) in
            waiting.map(|(path, screen)| (path, screen.follow(&menu))).collect::<Vec<_>>()
        {
            let still_needs_it = |other: &Arc<SpitfireNode>| {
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
            let mut others = files(before, &home);
            others.retain(|path| !done.contains(*path) && screens.iter().all(|(known, _)| known != *path));
            for (path, bytes) in others.iter().filter_map(|path| Some((path, before.bytes(path)?))) {
                for remark in door_screen::outdated_sentences(bytes, &home.menu, &menu) {
                    change = change.warn(format!("{}: {remark}", path.name()));
                }
            }
            let outdated = unsure
                .iter()
                .filter(|(path, screen)| !done.contains(path) && !screen.follow(&menu).wrong.is_empty());
            change = outdated.fold(change, |change, (path, _)| change.warn(question(path)));
            others.retain(|path| unsure.iter().all(|(known, _)| known != *path));
            change = change.and(warn_of_unrecognised(before, &home.menu, &others));
        }
        done.extend(files(before, &home).into_iter().cloned());
        let so_far = after.with(&change).unwrap_or_else(|_| after.clone());
        change = change.and(change_from(&so_far, corrections));
    }
    change
}

fn question(path: &BoardPath) -> String {
    format!(
        "{0} lists doors by letter, but Doorwright cannot tell whether it is the door menu, so it has not redrawn \
         it. Answer once on the Screens page, or with: doorwright menu screens BOARD --yes {0} (or --no)",
        path.name()
    )
}

/// A warning about those `files` that seem to be door screens, by their names or the titles in them.
fn warn_of_unrecognised(board: &Board, menu: &Menu, files: &[&BoardPath]) -> Change {
    let has_most_titles = |bytes: &[u8]| {
        let text = cp437::decode(bytes.get(..LARGEST_SCREEN).unwrap_or(bytes)).to_ascii_uppercase();
        let shown = menu.doors().iter().filter(|door| text.contains(&door.title.to_ascii_uppercase()));
        shown.count() > (menu.doors().len() / 2).max(1)
    };
    let is_likely = |path: &&&BoardPath| {
        let (name, bytes) = (path.dos_name(), board.bytes(path).map_or(&[][..], |bytes| bytes));
        answer(board, path).unwrap_or_else(|| {
            (name.contains("DOOR") || has_most_titles(bytes))
                && door_screen::purpose(&name, bytes, menu) != Purpose::SomethingElse
        })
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
    let ([screens, unsure], mut others) = (door_lists(board, home), files(board, home));
    others.retain(|path| screens.iter().chain(&unsure).all(|(known, _)| known != *path));
    let outdated = unsure.iter().filter(|(_, screen)| !screen.mend().wrong.is_empty());
    let warning = warn_of_unrecognised(board, &home.menu, &others);
    let warning = outdated.fold(warning, |warning, (path, _)| warning.warn(question(path)));
    let own = screens.into_iter().filter(|(path, _)| other_menu(board, home, path).is_none());
    change_from(board, own.map(|(path, screen)| (path, screen.mend())).collect()).and(warning)
}

/// One change from the corrections, with each remark made once.
pub fn change_from(board: &Board, corrections: Vec<(BoardPath, Correction)>) -> Change {
    let mut change = keep_entries(board, &corrections);
    let mut remarks = BTreeMap::<String, BTreeSet<String>>::new();
    for (path, correction) in corrections {
        let wrong = correction.wrong.join("; ");
        change = match correction.bytes {
            _ if wrong.is_empty() => change,
            Ok(bytes) => change.redraw(&path, bytes),
            Err(why) => change.warn(format!("{path} was not redrawn. {why} Correct it by hand: {wrong}.")),
        };
        let rip = BoardPath::new(path.as_path().with_extension("RIP")).name();
        let rip = board.find(&path.parent(), &rip).filter(|_| !wrong.is_empty());
        let rip = rip.map(|rip| format!("Doorwright cannot redraw {}, which RIP callers see.", rip.name()));
        for remark in correction.remarks.into_iter().chain(rip) {
            remarks.entry(remark).or_default().insert(path.name());
        }
    }
    remarks.into_iter().fold(change, |change, (remark, names)| {
        change.warn(format!("{}: {remark}", Vec::from_iter(names).join(", ")))
    })
}

/// Stores the entries of the doors that are off each screen, and forgets the others.
fn keep_entries(board: &Board, corrections: &[(BoardPath, Correction)]) -> Change {
    let stored = board.change_settings("", |settings| {
        for (path, correction) in corrections {
            let kept = &mut settings.folder_mut(&path.parent()).kept_entries;
            kept.insert(path.dos_name(), correction.kept.clone());
            kept.retain(|_, entries| !entries.is_empty());
        }
    });
    stored.unwrap_or_else(|why| match corrections.iter().all(|(_, correction)| correction.kept.is_empty()) {
        true => Change::default(),
        false => {
            Change::default().warn(format!("The door's description on the screens cannot be kept. {why}"))
        }
    })
}

/// The screen that a caller gets: one named for that level, or else one without a level that lists the caller's doors.
pub fn for_caller(board: &Board, home: &SpitfireNode, level: SecurityLevel, ansi: bool) -> Option<BoardPath> {
    let is_open = |door: &&MenuLine| door.access.is_some_and(|access| access.admits(level));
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
fn listing(menu: &Menu) -> Vec<(&str, Option<LevelRule>)> {
    menu.doors().iter().map(|door| (door.title.as_str(), door.access)).collect()
}
