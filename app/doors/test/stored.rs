//! The last results, kept in the user's own folder so that a test never writes to the board.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{TestResult, TestedDoor, doors_to_test};
use crate::board::{Board, BoardPath};
use crate::doors::name::DoorName;

fn file(home: &Path, board: &Board) -> PathBuf {
    let name = foldhash::quality::FixedState::default().hash_one(board.root());
    home.join("door-tests").join(format!("{name:016x}.json"))
}

/// A file that is missing or damaged only means that the doors are untested.
pub fn load_results(home: &Path, board: &Board) -> Vec<TestResult> {
    serde_json::from_slice(&fs::read(file(home, board)).unwrap_or_default()).unwrap_or_default()
}

/// Each result whose door is still there, under the letter that it has now.
fn current(board: &Board, outcomes: Vec<TestResult>) -> Vec<(TestedDoor, TestResult)> {
    let listed = doors_to_test(board, &[], None).unwrap_or_default();
    let with_door = |mut outcome: TestResult| {
        let mut same_title =
            listed.iter().filter(|door| door.title == outcome.title && door.nodes.contains(&outcome.node));
        let same_letter = same_title.clone().find(|door| door.name.to_string() == outcome.door);
        let by_folder = || {
            doors_to_test(board, &[DoorName::Folder(BoardPath::new(&outcome.door))], Some(outcome.node))
                .ok()?
                .pop()
        };
        let tested_door = same_letter.or(same_title.next()).cloned().or_else(by_folder)?;
        outcome.door = tested_door.name.to_string();
        Some((tested_door, outcome))
    };
    outcomes.into_iter().filter_map(with_door).collect()
}

/// The results that still have a door, marked stale where it has changed. It reads the doors' files.
pub fn with_stale_marks(board: &Board, outcomes: Vec<TestResult>) -> Vec<TestResult> {
    let marked = |(tested_door, mut outcome): (TestedDoor, TestResult)| {
        outcome.is_stale = outcome.has_changed(board, &tested_door);
        outcome
    };
    current(board, outcomes).into_iter().map(marked).collect()
}

/// Puts `new` in place of the earlier results for the same doors and nodes.
pub fn merge(all: &mut Vec<TestResult>, new: &[TestResult]) {
    all.retain(|old| !new.iter().any(|new| (&new.door, new.node) == (&old.door, old.node)));
    all.extend_from_slice(new);
    all.sort_by(|a, b| (&a.door, a.node).cmp(&(&b.door, b.node)));
}

/// Stores `outcomes` in place of the earlier ones for the same doors and nodes.
pub fn store_results(home: &Path, board: &Board, outcomes: &[TestResult]) -> io::Result<()> {
    let mut all: Vec<_> =
        current(board, load_results(home, board)).into_iter().map(|(_, outcome)| outcome).collect();
    merge(&mut all, outcomes);
    let file = file(home, board);
    let folder = file.parent().unwrap_or(home);
    fs::create_dir_all(folder)?;
    let new = tempfile::NamedTempFile::new_in(folder)?;
    fs::write(&new, serde_json::to_vec(&all)?)?;
    Ok(new.persist(&file).map(drop)?)
}
