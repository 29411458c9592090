//! What else on the board uses the files that a repair edits.

use doorwright_formats::dos::batch::Command;

use super::{Repair, StartingPoint};
use crate::board::{Board, BoardPath};
use crate::doors::files::DoorFiles;
use crate::doors::test::{Depth, TestedDoor, Tester, Verdict};
use crate::dosbox::DosError;
use crate::software::{DoorId, Start, existing_path};

/// Why `repair`, which is made on the tester's board, must not be offered. It calls every other door and node
/// that uses one of its files.
pub(super) fn harm(
    after: Tester<'_>,
    start: &StartingPoint,
    repair: &Repair,
) -> Result<Option<String>, DosError> {
    let (before, files) = (Tester { board: &start.board, ..after }, repair.files());
    if files.is_empty() {
        return Ok(None);
    }
    let in_short = |start: &Start| format!("{} on node {}", start.title, start.node.number);
    for node in before.board.nodes().iter() {
        let others = |board: &Board| board.software().other_starts(board, node);
        for ((_, old), (_, new)) in others(before.board).iter().zip(&others(after.board)) {
            if commands(old) != commands(new) {
                let other = in_short(old);
                return Ok(Some(format!("That would also change {other}, which cannot be tested.")));
            }
        }
    }
    for (door, node) in every_other(before.board, start) {
        let Ok(old) = before.board.start_on(&door.name, node) else { continue };
        let Ok(new) = after.board.start_on(&door.name, node) else {
            return Ok(Some(format!("That would break {}.", in_short(&old))));
        };
        let is_same_door = door.name == start.door.name && door.title == start.door.title;
        let is_changed = commands(&old) != commands(&new);
        if !is_changed && !files.iter().any(|file| uses(before.board, &old, file, is_same_door)) {
            continue;
        }
        let runs: Vec<_> = new.programs(after.board).collect();
        if !is_same_door && old.programs(before.board).any(|one| one.is_some() && !runs.contains(&one)) {
            return Ok(Some(format!("That would make {} run another program.", in_short(&old))));
        }
        let harm = match after.judge(&door, node, Depth::Call)?.verdict {
            Verdict::Works => continue,
            _ if before.judge(&door, node, Depth::Call)?.diagnosis().is_some() => continue,
            Verdict::Fails(_) => format!("That would break {}.", in_short(&old)),
            Verdict::Untested(_) => format!("That could break {}, which cannot be tested.", in_short(&old)),
        };
        return Ok(Some(harm));
    }
    Ok(None)
}

/// Every door on every node, but for the one that is being mended.
fn every_other(board: &Board, start: &StartingPoint) -> Vec<(TestedDoor, u8)> {
    let mut doors = crate::doors::test::doors_to_test(board, &[], None).unwrap_or_default();
    if doors.iter().all(|door| door.name != start.door.name) {
        let own = crate::doors::test::doors_to_test(board, std::slice::from_ref(&start.door.name), None);
        doors.extend(own.unwrap_or_default());
    }
    let calls = doors.iter().flat_map(|door| door.nodes.iter().map(|node| (door.clone(), *node)));
    calls.filter(|(door, node)| door.name != start.door.name || *node != start.node).collect()
}

fn commands(start: &Start) -> Vec<&Command> {
    start.trace.steps.iter().map(|step| &step.command).collect()
}

/// Every door passes through the board's own batch file, so there only a change of its commands counts.
fn uses(board: &Board, start: &Start, file: &BoardPath, is_same_door: bool) -> bool {
    if board.nodes().iter().any(|node| node.batch_file.as_ref() == Some(file)) {
        return false;
    }
    let is_its = |files: DoorFiles| {
        file.starts_with(&files.folder) && files.folder != start.node.home
            || files.files.iter().any(|own| own.path == *file)
    };
    let is_passed =
        start.trace.steps.iter().any(|step| start.batch_file_of(board, step).as_ref() == Some(file));
    is_same_door || is_passed || DoorFiles::of_start(board, start).is_some_and(is_its)
}

/// Whether any other door runs a program in `folder`, or goes there.
pub(super) fn belongs_to_another(board: &Board, own: &DoorId, folder: &BoardPath) -> bool {
    let goes_there = |start: Start| {
        let mut visited = start.trace.steps.iter().filter_map(|step| step.environment.folder());
        visited.any(|visited| existing_path(board, &visited).as_ref() == Some(folder))
            || start.programs(board).flatten().any(|program| program.parent() == *folder)
    };
    board.homes().iter().any(|node| {
        let doors = board.doors(node).into_iter().filter(|door| door.id != *own);
        doors.filter_map(|door| board.start(&door, node).ok()).any(goes_there)
    })
}
