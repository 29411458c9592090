//! Changing SF.BAT to match an edit of the menu.

use doorwright_formats::Invalid;
use doorwright_formats::dos::batch::{Batch, with_call};
use doorwright_formats::spitfire::menu::{Letter, Menu};
use doorwright_formats::spitfire::wiring::{LetterMap, Rewrite, Wiring};

use super::spitfire_node::confirmed_letters;
use super::{
    Declined, DoorEdit, NewDoor, Remedy, SpitfireNode, change_folder, confirm_map, find_batch, lacks_call,
    letter_of,
};
use crate::board::{Board, BoardPath, Change, Refusal};

/// The change to SF.BAT that goes with `edit`. `home` is from before the edit; `board` and `menu` are from after.
pub(super) fn follow(
    board: &Board,
    home: &SpitfireNode,
    edit: &DoorEdit,
    menu: &Menu,
) -> Result<Change, Declined> {
    match edit {
        DoorEdit::Add(NewDoor { commands, errorlevel: None, .. }) if commands.is_empty() => {
            // Until it has commands, its letter must not start the door above it.
            let after = SpitfireNode::read(board, &home.folder);
            let falls = |wiring: &Wiring| {
                menu.doors().last().is_some_and(|door| wiring.starts_another_door(door.letter))
            };
            let guard =
                certain_wiring(&after).is_ok_and(falls).then(|| return_strays(board, &home.folder).ok());
            Ok(warn_of_unchanged_batch(home, edit).and(guard.flatten().unwrap_or_default()))
        }
        DoorEdit::Add(NewDoor { commands, errorlevel, .. }) => {
            let Some(door) = menu.doors().last() else { return Ok(Change::default()) };
            certain_wiring(home)?;
            give_commands(board, home, door.letter, commands, *errorlevel, Wiring::add_block)
        }
        DoorEdit::Commands { door, commands, errorlevel } => {
            give_commands(board, home, letter_of(door)?, commands, *errorlevel, Wiring::set_commands)
        }
        DoorEdit::Remove(id) => match letter_of(id)? {
            letter if !changes_letters(home, edit) && !has_block(home, letter) => Ok(Change::default()),
            letter => reorder(board, home, menu, |wiring| wiring.remove_door(letter)),
        },
        DoorEdit::Move(id, to) if id != to => {
            let (letter, to) = (letter_of(id)?, letter_of(to)?);
            reorder(board, home, menu, |wiring| wiring.move_door(letter, to))
        }
        _ => Ok(Change::default()),
    }
}

/// Sends errorlevels that belong to no door, but would start one, back to the board.
pub fn return_strays(board: &Board, folder: &BoardPath) -> Result<Change, Refusal> {
    let home = SpitfireNode::read(board, folder);
    let wiring = certain_wiring(&home).map_err(|declined| declined.reason)?;
    let rewrite = wiring.return_strays().map_err(|why| Refusal::at(&home.batch_path, why))?;
    Ok(write_batch(board, &home, wiring, &home.menu, rewrite)?
        .described("Sent errorlevels without a door back to the board"))
}

/// What the sysop has to know when SF.BAT does not follow.
pub(super) fn warn_of_unchanged_batch(home: &SpitfireNode, edit: &DoorEdit) -> Change {
    let path = &home.batch_path;
    let next = Letter::from_index(home.menu.doors().len());
    match edit {
        DoorEdit::Add(_) if next.is_some_and(|letter| has_block(home, letter)) => Change::default().warn(
            format!("{path} already has commands for the new door's letter, so the new door will run those."),
        ),
        DoorEdit::Add(_) => Change::default().warn(format!("{path} has no commands for the new door yet.")),
        _ if changes_letters(home, edit) => Change::default().warn(format!(
            "Some doors have new letters, but {path} was not changed. They will run the wrong commands \
             until you realign them."
        )),
        _ => Change::default(),
    }
}

fn changes_letters(home: &SpitfireNode, edit: &DoorEdit) -> bool {
    match edit {
        DoorEdit::Remove(id) => {
            letter_of(id).is_ok_and(|letter| letter.index() + 1 < home.menu.doors().len())
        }
        DoorEdit::Move(id, to) => id != to,
        _ => false,
    }
}

fn has_block(home: &SpitfireNode, letter: Letter) -> bool {
    home.wiring.as_ref().is_ok_and(|wiring| wiring.block(letter).is_some())
}

fn certain_wiring(home: &SpitfireNode) -> Result<&Wiring, Declined> {
    let wiring = home
        .wiring
        .as_ref()
        .map_err(|reason| Declined { reason: reason.clone(), remedy: Remedy::MenuOnly })?;
    match wiring.proposal() {
        None => Ok(wiring),
        Some(map) => Err(unconfirmed(home, map)),
    }
}

pub(super) fn unconfirmed(home: &SpitfireNode, map: &LetterMap) -> Declined {
    let why = "The labels in this file do not show which errorlevel belongs to each door's letter.";
    Declined {
        reason: Refusal::at(&home.batch_path, why),
        remedy: Remedy::ConfirmMap(home.folder.clone(), map.clone()),
    }
}

fn unsafe_to_rewrite(home: &SpitfireNode, why: impl std::fmt::Display) -> Declined {
    let reason =
        Refusal::new(format!("Doorwright cannot safely change {} to match the menu. {why}", home.batch_path));
    Declined { reason, remedy: Remedy::MenuOnly }
}

pub(super) fn reorder(
    board: &Board,
    home: &SpitfireNode,
    menu: &Menu,
    rewrite: impl FnOnce(&Wiring) -> Result<Rewrite, Invalid>,
) -> Result<Change, Declined> {
    let wiring = certain_wiring(home)?;
    let levels = home.menu.doors().iter().filter_map(|door| wiring.errorlevel(door.letter));
    if let Some(level) = levels.into_iter().find(|level| home.trace(board, *level).passes_errorlevel_on) {
        return Err(unsafe_to_rewrite(
            home,
            format!("It passes errorlevel {level} on to another batch file, which tests it again."),
        ));
    }
    let rewrite = rewrite(wiring).map_err(|why| unsafe_to_rewrite(home, why))?;
    Ok(write_batch(board, home, wiring, menu, rewrite)?)
}

type BlockRewrite = fn(&Wiring, Letter, &[String], &doorwright_formats::DosPath) -> Result<Rewrite, Invalid>;

fn give_commands(
    board: &Board,
    home: &SpitfireNode,
    letter: Letter,
    commands: &[String],
    errorlevel: Option<u8>,
    rewrite_block: BlockRewrite,
) -> Result<Change, Declined> {
    let (folder, earlier) = (&home.folder, home);
    let mut home = SpitfireNode::read(board, folder);
    // The pattern may give a new letter an errorlevel that already has a block, which may not be a door's.
    // Then the sysop has to give the errorlevel.
    let is_in_doubt =
        home.wiring.as_ref().is_ok_and(|wiring| wiring.proposal().is_some() || !wiring.is_free(letter));
    let taken = earlier.wiring.as_ref().ok().filter(|_| is_in_doubt && earlier.menu.door(letter).is_none());
    let taken = taken.and_then(|wiring| wiring.errorlevel(letter).zip(wiring.block(letter)));
    if let (Some((level, block)), None) = (&taken, errorlevel) {
        let why = format!(
            "Door {letter} would get errorlevel {level}, the next in this file's pattern, but that \
             errorlevel already runs {}.",
            block.label
        );
        return Err(Declined { reason: Refusal::at(&home.batch_path, why), remedy: Remedy::GiveErrorlevel });
    }
    if let Some(level) = errorlevel {
        check_errorlevel(earlier, letter, level, taken.is_none())?;
        let known =
            earlier.menu.doors().iter().filter_map(|door| {
                Some((door.letter, earlier.wiring.as_ref().ok()?.errorlevel(door.letter)?))
            });
        let map = known.filter(|(other, _)| has_block(earlier, *other)).chain([(letter, level)]).collect();
        home = SpitfireNode::read(&board.with(&confirm_map(board, folder, &map)?)?, folder);
    }
    let wiring = certain_wiring(&home)?;
    if wiring.errorlevel(letter).is_none() {
        let why = format!(
            "The errorlevels in this file follow no pattern, so Doorwright cannot tell which one door \
             {letter} has."
        );
        return Err(Declined { reason: Refusal::at(&home.batch_path, why), remedy: Remedy::GiveErrorlevel });
    }
    let rewrite = rewrite_block(
        wiring,
        letter,
        &with_calls(board, &home, &home.fill(board, commands)),
        &home.dos_folder,
    );
    let remedy = if earlier.menu.door(letter).is_none() { Remedy::MenuOnly } else { Remedy::None };
    let rewrite = rewrite.map_err(|why| Declined { reason: Refusal::at(&home.batch_path, why), remedy })?;
    Ok(write_batch(board, &home, wiring, &home.menu, rewrite)?)
}

/// The commands, with CALL before each that starts a batch file on some node. DOS would not come back without it.
fn with_calls(board: &Board, home: &SpitfireNode, commands: &[String]) -> Vec<String> {
    let (block, find) = (Batch::of_lines(commands), |at: &_, name: &str| find_batch(board, at, name));
    let mut commands = commands.to_vec();
    let nodes = home.sharing_batch(board);
    let mut steps = nodes.iter().flat_map(|own| block.trace(own.node.environment.clone(), &find).steps);
    let Some(line) = steps.find(|step| lacks_call(board, step)).map(|step| step.line) else {
        return commands;
    };
    match commands.get_mut(line - 1) {
        Some(command) => *command = with_call(command),
        None => return commands,
    }
    // The trace stopped at that line, so the lines below it have not been checked yet.
    with_calls(board, home, &commands)
}

fn check_errorlevel(
    home: &SpitfireNode,
    letter: Letter,
    level: u8,
    owns_block: bool,
) -> Result<(), Declined> {
    let wiring = certain_wiring(home)?;
    let owner = home
        .menu
        .doors()
        .iter()
        .find(|door| door.letter != letter && wiring.errorlevel(door.letter) == Some(level));
    let fault = match (owner, wiring.block(letter).and(wiring.errorlevel(letter))) {
        (Some(door), _) => format!("Errorlevel {level} belongs to door {}, {}.", door.letter, door.title),
        (None, Some(own)) if own != level && owns_block => {
            format!("Door {letter} already has a block, at errorlevel {own}.")
        }
        _ => return Ok(()),
    };
    Err(Refusal::at(&home.batch_path, fault).into())
}

/// Writes SF.BAT. If its labels no longer show the letters' errorlevels, those are stored in the settings.
fn write_batch(
    board: &Board,
    home: &SpitfireNode,
    wiring: &Wiring,
    new: &Menu,
    rewrite: Rewrite,
) -> Result<Change, Refusal> {
    let after =
        Wiring::read(&Batch::parse(&rewrite.bytes), new, &confirmed_letters(board, &home.batch_path))?;
    let levels =
        home.menu.doors().iter().filter_map(|door| Some((door.letter, wiring.errorlevel(door.letter)?)));
    // An errorlevel that only the pattern gives, and that no block uses, stays a guess.
    let is_used = |(letter, level): &(Letter, u8)| {
        wiring.block(*letter).is_some() || after.errorlevels().contains(level)
    };
    let levels: LetterMap = levels.filter(is_used).collect();
    let is_told = after.proposal().is_none()
        && levels.iter().all(|(letter, level)| after.errorlevel(*letter) == Some(*level));
    let change = match is_told {
        true => Change::default(),
        false => change_folder(board, &home.batch_path.parent(), String::new(), |settings| {
            settings.letters.extend(levels.iter().map(|(letter, level)| (letter.to_char(), *level)));
        })?,
    };
    let change =
        rewrite.notes.iter().fold(change, |change, note| change.warn(format!("{}: {note}", home.batch_path)));
    Ok(change.write(&home.batch_path, rewrite.bytes))
}
