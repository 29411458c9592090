//! Changing the door menu, with SF.BAT and the callers' screens kept in step.

mod batch_edits;
mod closed_door_rules;
mod crossed;
mod events;
mod letter_map;
mod main_batch;
mod node_finder;
mod nodes;
mod other_menus;
mod realign;
mod renumber;
pub mod screen_roles;
pub mod screens;
mod software;
mod spitfire_node;
#[cfg(test)]
mod tests;

use doorwright_formats::spitfire::menu::{LevelRule, Menu, capitalise};

pub use batch_edits::return_strays;
pub use crossed::{CrossedDoor, crossed};
pub use letter_map::{confirm_map, map_as_text};
pub use realign::{accept_wiring, realign};
pub(crate) use renumber::Renumbering;
pub use software::{Spitfire, letter_of};
pub(crate) use spitfire_node::MENU_BATCHES;
pub use spitfire_node::{CLOSED, SpitfireNode};

use super::batch_text::{batch_path, dos_file, go_to};
use super::{Declined, DoorEdit, NewDoor, Remedy, Scope, find_batch, lacks_call};
use crate::board::settings::FolderSettings;
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::words::count;

/// What an edit of one menu does about SF.BAT.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BatchHandling {
    Follow,
    LeaveAlone,
    /// It has been rewritten for another home that runs it too.
    Done,
}

impl BatchHandling {
    fn of(scope: Scope) -> Self {
        if scope.menu_only { Self::LeaveAlone } else { Self::Follow }
    }
}

/// Makes `edit` to the menu of a home folder, as one change. If the disk changes before it is
/// saved, it is made again, to the door with the same title.
pub fn edit(board: &Board, folder: &BoardPath, edit: &DoorEdit, scope: Scope) -> Result<Change, Declined> {
    let home = SpitfireNode::read(board, folder);
    let change = edit_home(board, &home, edit, BatchHandling::of(scope))?;
    let mut change = other_menus::repeat(board, &home, edit, scope, change)?;
    if !scope.menu_only && !scope.keep_screens {
        let redrawn = screens::follow(board, &board.with(&change)?);
        change = change.and(redrawn);
    }
    let edit = edit.clone();
    Ok(change.with_intent(move |board| {
        let updated = other_menus::update(board, &home, &SpitfireNode::read(board, &home.folder), &edit);
        self::edit(board, &home.folder, &updated.map_err(Refusal::new)?, scope)
            .map_err(|declined| declined.reason)
    }))
}

fn edit_home(
    board: &Board,
    home: &SpitfireNode,
    edit: &DoorEdit,
    part: BatchHandling,
) -> Result<Change, Declined> {
    if board.fault(&home.menu_path).is_some() || !matches!(edit, DoorEdit::Add(_)) {
        board.read(&home.menu_path)?;
    }
    let mut menu = home.menu.clone();
    let description = edit_menu(board, home, edit, &mut menu)?;
    let change = Change::new(description).write(&home.menu_path, menu.to_bytes());
    let change = change.and(closed_door_rules::remember_rules(board, home, edit, &menu)?);
    let is_crossed = !crossed(board, home).is_empty();
    let needs_wiring = matches!(
        edit,
        DoorEdit::Add(_) | DoorEdit::Commands { .. } | DoorEdit::Remove(_) | DoorEdit::Move(..)
    );
    let wired = match part {
        BatchHandling::LeaveAlone if matches!(edit, DoorEdit::Commands { .. }) => {
            let why = "A door's commands are in SF.BAT, so they cannot be changed without changing SF.BAT.";
            return Err(Refusal::new(why).into());
        }
        BatchHandling::LeaveAlone => batch_edits::warn_of_unchanged_batch(home, edit),
        BatchHandling::Follow if is_crossed && needs_wiring => {
            let why = "This menu is out of step with SF.BAT, so the edit would change another door's \
                       commands. Realign the doors first.";
            return Err(Refusal::at(&home.menu_path, why).into());
        }
        BatchHandling::Follow => batch_edits::follow(&board.with(&change)?, home, edit, &menu)?,
        BatchHandling::Done => Change::default(),
    };
    let change = change.and(wired);
    if is_crossed || change.files().all(|(path, bytes)| bytes == board.bytes(path)) {
        return Ok(change);
    }
    // If doors change letter and SF.BAT does not follow, they are crossed. Remember the commands that they
    // had under the old menu, because realigning needs those.
    let mut right = board.with(&change)?;
    if part == BatchHandling::LeaveAlone && matches!(edit, DoorEdit::Remove(_) | DoorEdit::Move(..)) {
        right = right.with(&Change::default().write(&home.menu_path, home.menu.to_bytes()))?;
    }
    Ok(change.and(realign::remember(&right, home)?))
}

/// Edits the menu, and says what was done.
fn edit_menu(
    board: &Board,
    home: &SpitfireNode,
    edit: &DoorEdit,
    menu: &mut Menu,
) -> Result<String, Refusal> {
    Ok(match edit {
        DoorEdit::Add(NewDoor { section: Some(_), .. }) | DoorEdit::MoveToSection(..) => {
            return Err(Refusal::new("SPITFIRE has one door menu, with no sections."));
        }
        DoorEdit::Runner(..) => {
            return Err(Refusal::new("SPITFIRE runs in DOS, and starts its doors itself."));
        }
        DoorEdit::Add(new) => {
            let letter = menu.add(&capitalise(&new.title), new.access.level_rule()?)?;
            format!("Added {} as door {letter}", menu.existing(letter)?.title)
        }
        DoorEdit::Title(id, title) => {
            menu.set_title(letter_of(id)?, &capitalise(title))?;
            format!("Renamed door {id} to {}", menu.existing(letter_of(id)?)?.title)
        }
        DoorEdit::Access(id, access) => {
            let rule = access.level_rule()?;
            menu.set_access(letter_of(id)?, rule)?;
            format!("Changed who may enter {} to {}", home.door(id)?.title, who_may_enter(rule))
        }
        DoorEdit::Commands { door, .. } => format!("Changed the commands of {}", home.door(door)?.title),
        DoorEdit::Remove(id) => {
            let door = home.door(id)?;
            menu.remove(door.letter)?;
            match menu.doors().len() - door.letter.index() {
                0 => format!("Removed {}", door.title),
                below => format!("Removed {}; {} moved up a letter", door.title, count(below, "door")),
            }
        }
        DoorEdit::Move(id, to) => {
            menu.move_door(letter_of(id)?, letter_of(to)?)?;
            format!("Moved {} from {id} to {to}", home.door(id)?.title)
        }
        DoorEdit::Close(id) => {
            menu.set_access(letter_of(id)?, CLOSED)?;
            format!("Closed {} to callers below security {}", home.door(id)?.title, CLOSED.level())
        }
        DoorEdit::Reopen(id) => {
            let door = home.door(id)?;
            let access = home.rule_when_open(board, door).ok_or_else(|| {
                Refusal::new(format!(
                    "Door {id} was not closed with Doorwright. To open it, set who may enter."
                ))
            })?;
            menu.set_access(door.letter, access)?;
            format!("Reopened {} to {}", door.title, who_may_enter(access))
        }
    })
}

/// An SF.BAT that starts SPITFIRE and has no doors or events yet.
pub fn create_batch(board: &Board, folder: &BoardPath) -> Result<Change, Refusal> {
    let home = SpitfireNode::read(board, folder);
    let dos_folder = batch_path(&home.dos_folder.to_string())?;
    let mut lines = vec!["@ECHO OFF".to_owned(), ":LOOP".to_owned()];
    lines.extend(go_to(&dos_folder));
    lines.extend(["SPITFIRE", "GOTO END", "", ":END"].map(str::to_owned));
    let change = Change::new("Created SF.BAT").write(&home.batch_path, dos_file(&lines)?);
    Ok(change.warn(
        "The new SF.BAT has no timed events. To add them, look up their errorlevels in SPITFIRE's manual.",
    ))
}

/// An access rule in words: "20 and up".
fn who_may_enter(rule: LevelRule) -> String {
    super::Access::Level(rule).in_words()
}

pub(crate) fn change_folder(
    board: &Board,
    folder: &BoardPath,
    description: String,
    edit: impl FnOnce(&mut FolderSettings),
) -> Result<Change, Refusal> {
    board.change_settings(description, |settings| edit(settings.folder_mut(folder)))
}
