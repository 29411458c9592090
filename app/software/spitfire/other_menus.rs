//! Making the same edit on another menu: another node's, or this one's after it changed on disk.

use doorwright_formats::spitfire::menu::capitalise;

use super::renumber::Renumbering;
use super::{BatchHandling, Declined, DoorEdit, NewDoor, Remedy, Scope, SpitfireNode, edit_home, letter_of};
use crate::board::{Board, Change, Refusal};
use crate::software::DoorId;

/// Adds to `change`, which makes `edit` in `first`, the same for the other homes that `scope` reaches.
/// Homes that run the same SF.BAT have to keep the same letters, so they always follow.
pub(super) fn repeat(
    board: &Board,
    first: &SpitfireNode,
    edit: &DoorEdit,
    scope: Scope,
    mut change: Change,
) -> Result<Change, Declined> {
    let changes_letters =
        !scope.menu_only && matches!(edit, DoorEdit::Add(_) | DoorEdit::Remove(_) | DoorEdit::Move(..));
    let mut edited = vec![SpitfireNode::read(board, &first.folder)];
    for other in SpitfireNode::homes(board).into_iter().filter(|other| other.folder != first.folder) {
        let twin = edited.iter().find(|done| done.batch_path == other.batch_path && done.wiring.is_ok());
        let (translated, part) = match twin {
            Some(twin) if changes_letters && twin.titles() != other.titles() => {
                let why = format!(
                    "This menu lists different doors from {}, but both menus use {}.",
                    twin.menu_path, twin.batch_path
                );
                return Err(Declined {
                    reason: Refusal::at(&other.menu_path, why),
                    remedy: Remedy::MenuOnly,
                });
            }
            Some(_) if changes_letters || scope.all_nodes => {
                (translate(board, first, &other, edit), BatchHandling::Done)
            }
            None if scope.all_nodes => (translate(board, first, &other, edit), BatchHandling::of(scope)),
            _ => continue,
        };
        change = match translated {
            Ok(edit) => {
                let same = edit_home(&board.with(&change)?, &other, &edit, part)?;
                edited.push(other);
                change.and(same)
            }
            Err(why) => change.warn(format!("{} was left alone: {why}.", other.folder)),
        };
    }
    let description = format!("{} on {} nodes", change.description(), edited.len());
    Ok(if edited.len() > 1 { change.described(description) } else { change })
}

/// The edit in terms of the same menu, changed by someone else. It is refused if they changed the same thing.
pub(super) fn update(
    board: &Board,
    was: &SpitfireNode,
    is: &SpitfireNode,
    edit: &DoorEdit,
) -> Result<DoorEdit, String> {
    let updated = translate(board, was, is, edit)?;
    let rule = |home: &SpitfireNode, edit: &DoorEdit| match edit {
        DoorEdit::Access(id, _) | DoorEdit::Close(id) => home.door(id).ok()?.access,
        _ => None,
    };
    match rule(was, edit) == rule(is, &updated) {
        true => Ok(updated),
        false => Err("somebody else also changed who may enter the door".to_owned()),
    }
}

/// The edit in terms of another menu, where the same door may have another letter.
fn translate(
    board: &Board,
    from: &SpitfireNode,
    to: &SpitfireNode,
    edit: &DoorEdit,
) -> Result<DoorEdit, String> {
    board.read(&to.menu_path).map_err(|_| "it has no door menu that can be read".to_owned())?;
    let with_title = |title: &str| {
        let title = title.to_owned();
        to.menu.doors().iter().filter(move |door| door.title.eq_ignore_ascii_case(&title))
    };
    let same = |id: &DoorId| {
        let title = from.door(id).map(|door| door.title.as_str()).unwrap_or_default();
        let twin = with_title(title).min_by_key(|door| DoorId::from(door.letter) != *id);
        twin.map(|door| DoorId::from(door.letter))
            .ok_or_else(|| format!("its menu has no door called {title}"))
    };
    let adapt = |lines: &[String]| match from.batch_path == to.batch_path {
        true => lines.to_vec(),
        false => {
            let renumbering = Renumbering::between(from, to);
            lines.iter().map(|line| renumbering.command(board, line)).collect()
        }
    };
    let commands_of = |home: &SpitfireNode, id: &DoorId| {
        home.wiring.as_ref().ok()?.block(letter_of(id).ok()?).map(|block| block.commands)
    };
    // The errorlevel goes with the letter.
    let level_if = |is_same: bool, level: &Option<u8>| level.filter(|_| is_same);
    Ok(match edit {
        DoorEdit::Add(NewDoor { title, .. })
            if with_title(capitalise(title).trim()).next().is_some() && from.titles() != to.titles() =>
        {
            return Err(format!("its menu already has {title}"));
        }
        DoorEdit::Add(new) => DoorEdit::Add(NewDoor {
            commands: adapt(&new.commands),
            errorlevel: level_if(from.menu.doors().len() == to.menu.doors().len(), &new.errorlevel),
            ..new.clone()
        }),
        DoorEdit::Commands { door, commands, errorlevel } => {
            let there = same(door)?;
            if commands_of(from, door).map(|old| adapt(&old)) != commands_of(to, &there) {
                return Err(format!("its commands for door {there} differ from this node's"));
            }
            let errorlevel = level_if(there == *door, errorlevel);
            DoorEdit::Commands { door: there, commands: adapt(commands), errorlevel }
        }
        DoorEdit::Title(id, title) => DoorEdit::Title(same(id)?, title.clone()),
        DoorEdit::Access(id, access) => DoorEdit::Access(same(id)?, access.clone()),
        DoorEdit::Remove(id) => DoorEdit::Remove(same(id)?),
        DoorEdit::Move(id, place) => DoorEdit::Move(same(id)?, same(place)?),
        DoorEdit::MoveToSection(..) | DoorEdit::Runner(..) => edit.clone(),
        DoorEdit::Close(id) => DoorEdit::Close(same(id)?),
        DoorEdit::Reopen(id) => {
            let there = same(id)?;
            let rule = to.door(&there).ok().and_then(|door| to.rule_when_open(board, door));
            rule.ok_or("the door is not closed there")?;
            DoorEdit::Reopen(there)
        }
    })
}
