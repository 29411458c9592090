//! Keeping titles and commands together: remembering which belong together, and mending crossed doors.

use doorwright_formats::dos::batch::Batch;
use doorwright_formats::spitfire::menu::Menu;
use doorwright_formats::spitfire::wiring::Wiring;

use super::crossed::{CrossedWiring, OwnBlock, commands_by_title};
use super::spitfire_node::confirmed_letters;
use super::{Declined, Remedy, Scope, SpitfireNode, batch_edits, change_folder, screens};
use crate::board::{Board, BoardPath, Change, Refusal, Settings};
use crate::words::count;

/// Makes SF.BAT and the callers' screens follow a menu that was edited elsewhere.
pub fn realign(board: &Board, folder: &BoardPath, scope: Scope) -> Result<Change, Declined> {
    let mut homes = SpitfireNode::homes(board);
    homes.retain(|home| scope.all_nodes && home.folder != *folder);
    homes.insert(0, SpitfireNode::read(board, folder));
    let (mut change, mut mended) = (Change::default(), 0);
    for home in homes {
        let board = &board.with(&change)?;
        let home = SpitfireNode::read(board, &home.folder);
        board.read(&home.menu_path)?;
        if let Some(crossing) = CrossedWiring::find(board, &home) {
            mended += crossing.doors.len();
            change = change.and(rewire(board, &home, &crossing)?);
        }
        if !scope.keep_screens {
            change = change.and(screens::realign(board, &home));
        }
    }
    let description = match mended {
        0 => "Updated the callers' screens to match the menu".to_owned(),
        _ => format!("Gave {} their own commands back", count(mended, "door")),
    };
    let folder = folder.clone();
    Ok(change
        .described(description)
        .with_intent(move |board| realign(board, &folder, scope).map_err(|declined| declined.reason)))
}

fn rewire(board: &Board, home: &SpitfireNode, crossing: &CrossedWiring) -> Result<Change, Declined> {
    if let Some(map) = &crossing.unconfirmed {
        return Err(batch_edits::unconfirmed(home, map));
    }
    if let Some(other) = home.sharing_batch(board).iter().find(|other| other.titles() != home.titles()) {
        let why = format!(
            "This menu lists different doors from {}, but both menus use {}. Make the two menus the same \
             first.",
            home.menu_path, home.batch_path
        );
        return Err(Refusal::at(&other.menu_path, why).into());
    }
    let mut sources = Vec::new();
    for (door, source) in home.menu.doors().iter().zip(&crossing.sources) {
        sources.push(match source {
            OwnBlock::Block(letter) => Some(*letter),
            OwnBlock::Missing => None,
            OwnBlock::Unknown => {
                let why = format!(
                    "Doorwright cannot tell which commands belong to door {}, {}. If you renamed it, give \
                     it its old title until the doors are realigned. If it is new, take it off the menu and \
                     add it again afterwards.",
                    door.letter, door.title
                );
                return Err(Refusal::at(&home.menu_path, why).into());
            }
        });
    }
    let rewired = batch_edits::reorder(board, home, &home.menu, |wiring| wiring.realign(&sources));
    let mut change = rewired.map_err(|declined| Declined { remedy: Remedy::None, ..declined })?;
    for (door, _) in home.menu.doors().iter().zip(&sources).filter(|(_, source)| source.is_none()) {
        change = change.warn(format!("Door {}, {}, has no commands yet.", door.letter, door.title));
    }
    let remembered = remember(&board.with(&change)?, home)?;
    Ok(change.and(remembered))
}

/// Records each door's present commands as its own, for a sysop who knows that the doors are not crossed.
pub fn accept_wiring(board: &Board, folder: &BoardPath) -> Result<Change, Refusal> {
    Ok(remember(board, &SpitfireNode::read(board, folder))?
        .described("Confirmed that each door runs the right commands"))
}

impl SpitfireNode {
    /// What a save has to remember about menus and batch files that were changed as text, or by a fix.
    /// Crossed doors keep what was remembered before, because realigning needs it.
    pub fn remember_commands(board: &Board) -> Change {
        let settings = Settings::path();
        let is_being_removed = board.is_unsaved(&settings) && board.bytes(&settings).is_none();
        let is_edited = |home: &Self| board.is_unsaved(&home.menu_path) || board.is_unsaved(&home.batch_path);
        let mut change = Change::default();
        for home in Self::homes(board).into_iter().filter(|home| is_edited(home) && !is_being_removed) {
            if CrossedWiring::find(board, &home).is_none() {
                // A failure to remember the commands must not stop the save.
                let noted = board.with(&change).and_then(|board| remember(&board, &home));
                change = change.and(noted.unwrap_or_default());
            }
        }
        change
    }
}

/// Records each title's commands as they are on `board`, which may have changed since `home` was read.
pub(super) fn remember(board: &Board, home: &SpitfireNode) -> Result<Change, Refusal> {
    let (Some(menu), Some(batch)) = (board.bytes(&home.menu_path), board.bytes(&home.batch_path)) else {
        return Ok(Change::default());
    };
    let menu = Menu::parse(menu);
    let wiring = Wiring::read(&Batch::parse(batch), &menu, &confirmed_letters(board, &home.batch_path));
    // Damaged settings are reported by the doctor, and need not stop an edit.
    let can_write = board.fault(&Settings::path()).is_none();
    let Some(wiring) = wiring.ok().filter(|wiring| wiring.proposal().is_none() && can_write) else {
        return Ok(Change::default());
    };
    change_folder(board, &home.folder, String::new(), |settings| {
        settings.door_commands = commands_by_title(&menu, &wiring)
    })
}
