//! Errorlevels that start the wrong door.

use doorwright_formats::Severity;
use doorwright_formats::spitfire::wiring::Wiring;

use crate::board::Board;
use crate::doctor::Finding;
use crate::software::Scope;
use crate::software::spitfire::{self, CrossedDoor, SpitfireNode};
use crate::words::count;

/// One error for all the doors that run another's commands.
pub(super) fn crossed_doors(board: &Board, home: &SpitfireNode) -> Option<Finding> {
    let crossed = spitfire::crossed(board, home);
    let describe = |CrossedDoor { door, runs }: &CrossedDoor| {
        format!("{}, {}, runs {}", door.letter, door.title, runs.as_deref().unwrap_or("no game"))
    };
    let message = format!(
        "The menu and SF.BAT are out of step, so callers get the wrong game from {}: {}. Realign them on \
         the Doors page.",
        count(crossed.len(), "door"),
        crossed.iter().map(describe).collect::<Vec<_>>().join("; ")
    );
    let folder = home.folder.clone();
    let realign = move |board: &Board| {
        spitfire::realign(board, &folder, Scope::default()).map_err(|declined| declined.reason)
    };
    let finding = Finding::new(Severity::Error, "doors-crossed", &home.menu_path, message)
        .at(crossed.first()?.door.line);
    Some(finding.with_fix("Realign the doors", realign).only_when_asked())
}

/// The fix moves commands under any caller who is inside a door, so it is not made unattended.
pub(super) fn stray_errorlevels(home: &SpitfireNode, wiring: &Wiring) -> Vec<Finding> {
    let finding = |problem| {
        let (finding, folder) = (Finding::from_problem(&home.batch_path, problem), home.folder.clone());
        match wiring.proposal() {
            Some(_) => finding,
            None => finding
                .with_fix("Send it back to the board", move |board| spitfire::return_strays(board, &folder))
                .only_when_asked(),
        }
    };
    wiring.stray_problems().iter().map(finding).collect()
}
