//! Remembering the access rule of each closed door, so that it gets the rule back when it reopens.

use doorwright_formats::spitfire::menu::Menu;

use super::{CLOSED, DoorEdit, SpitfireNode, letter_of};
use crate::board::{Board, Change, Refusal};

/// Stores the old rule of each closed door under its title, and forgets the rules of doors that are open.
pub(super) fn remember_rules(
    board: &Board,
    home: &SpitfireNode,
    edit: &DoorEdit,
    menu: &Menu,
) -> Result<Change, Refusal> {
    let old = board
        .settings()
        .folder(&home.folder)
        .map(|settings| settings.closed_doors.clone())
        .unwrap_or_default();
    let mut rules = old.clone();
    match edit {
        DoorEdit::Close(id) if home.door(id)?.access != Some(CLOSED) => {
            let door = home.door(id)?;
            let access = door.access.ok_or_else(|| {
                Refusal::new(
                    "This door has no access rule to go back to when it reopens. Set who may enter first.",
                )
            })?;
            let is_twin = |other: &&_| home.rule_when_open(board, other).is_some_and(|rule| rule != access);
            if let Some(twin) =
                home.menu.doors().iter().filter(|other| other.title == door.title).find(is_twin)
            {
                return Err(Refusal::new(format!(
                    "Door {} has the same title and is closed too. Rename one of them first.",
                    twin.letter
                )));
            }
            rules.insert(door.title.clone(), access.to_string());
        }
        DoorEdit::Title(id, _) => {
            let rule = home.rule_when_open(board, home.door(id)?);
            let title = &menu.existing(letter_of(id)?)?.title;
            rules.extend(rule.map(|rule| (title.clone(), rule.to_string())));
        }
        _ => {}
    }
    rules.retain(|title, _| {
        menu.doors().iter().any(|door| door.title == *title && door.access == Some(CLOSED))
    });
    if rules == old {
        return Ok(Change::default());
    }
    let copies = SpitfireNode::homes(board).into_iter().filter(|other| other.folder != home.folder);
    board.change_settings(String::new(), |settings| {
        // A folder that was copied from this one has been using these rules, so it gets its own copy of them.
        for copy in copies {
            for door in copy.menu.doors().iter().filter(|door| door.access == Some(CLOSED)) {
                if let Some(rule) = old.get(&door.title) {
                    settings
                        .folder_mut(&copy.folder)
                        .closed_doors
                        .entry(door.title.clone())
                        .or_insert_with(|| rule.clone());
                }
            }
        }
        settings.folder_mut(&home.folder).closed_doors = rules;
    })
}
