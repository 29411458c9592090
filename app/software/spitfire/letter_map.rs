//! Confirming which errorlevel each door letter has.

use doorwright_formats::spitfire::menu::Letter;
use doorwright_formats::spitfire::wiring::{LetterMap, Wiring};

use super::crossed::CrossedWiring;
use super::{SpitfireNode, change_folder, realign};
use crate::board::{Board, BoardPath, Change, Refusal};

/// Records which errorlevel SPITFIRE exits with for each letter. Letters that are left out keep theirs.
pub fn confirm_map(board: &Board, folder: &BoardPath, map: &LetterMap) -> Result<Change, Refusal> {
    let home = SpitfireNode::read(board, folder);
    let wiring = home.wiring.as_ref().map_err(Refusal::clone)?;
    for (letter, level) in map {
        let twin = map.iter().find(|(other, its)| *other != letter && *its == level);
        let fault = match twin {
            Some((twin, _)) => format!("Doors {letter} and {twin} cannot both have errorlevel {level}."),
            None if *level == 0 => {
                format!("Door {letter} cannot have errorlevel 0. Give it a number from 1 to 255.")
            }
            None if wiring.is_event(*level) => {
                format!("Errorlevel {level} runs a timed event, not door {letter}.")
            }
            None => continue,
        };
        return Err(Refusal::at(&home.batch_path, fault));
    }
    let mut change = record_map(board, &home, map)?;
    if map.iter().any(|(letter, level)| wiring.errorlevel(*letter) != Some(*level)) {
        // Commands that were remembered under another map may be another door's.
        let forgotten = change_folder(&board.with(&change)?, folder, String::new(), |settings| {
            settings.door_commands.clear()
        })?;
        change = change.and(forgotten);
    }
    let confirmed = board.with(&change)?;
    if CrossedWiring::find(&confirmed, &SpitfireNode::read(&confirmed, folder)).is_none() {
        change = change.and(realign::remember(&confirmed, &home)?);
    }
    let change = map_warnings(&home, map).into_iter().fold(change, Change::warn);
    let (folder, map) = (folder.clone(), map.clone());
    Ok(change.with_intent(move |board| confirm_map(board, &folder, &map)))
}

/// The map belongs to an SF.BAT, which several homes may share.
fn record_map(board: &Board, home: &SpitfireNode, map: &LetterMap) -> Result<Change, Refusal> {
    change_folder(
        board,
        &home.batch_path.parent(),
        format!("Confirmed the letter map {}", map_as_text(map)),
        |settings| {
            settings.letters.retain(|_, level| !map.values().any(|taken| taken == level));
            settings.letters.extend(map.iter().map(|(letter, level)| (letter.to_char(), *level)));
        },
    )
}

/// A warning for each letter on which SF.BAT disagrees with a map. The sysop may know better: labels go stale
/// when doors are moved by hand.
fn map_warnings(home: &SpitfireNode, map: &LetterMap) -> Vec<String> {
    let Ok(by_labels) = Wiring::read(&home.batch, &home.menu, &LetterMap::new()) else { return Vec::new() };
    let doubt = |(letter, level): (&Letter, &u8)| {
        let path = &home.batch_path;
        let labelled = by_labels.block(*letter).zip(by_labels.errorlevel(*letter));
        match labelled.filter(|(_, its)| by_labels.proposal().is_none() && its != level) {
            Some((block, its)) => Some(format!(
                "In {path}, the block {} has errorlevel {its}, but this map gives door {letter} errorlevel \
                 {level}. Check the map.",
                block.label
            )),
            None => (home.menu.door(*letter).is_some() && by_labels.block_at(*level).is_none()).then(|| {
                format!(
                    "This map gives door {letter} errorlevel {level}, but {path} has no commands for that \
                     errorlevel."
                )
            }),
        }
    };
    map.iter().filter_map(doubt).collect()
}

/// "A=40 B=41".
pub fn map_as_text(map: &LetterMap) -> String {
    map.iter().map(|(letter, level)| format!("{letter}={level}")).collect::<Vec<_>>().join(" ")
}
