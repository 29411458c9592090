//! The last results, kept in the user's own folder so that a test never writes to the board.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use super::{TestResult, TestedDoor, doors_to_test};
use crate::board::{Board, BoardPath};
use crate::software::DoorId;

/// The file to write, and the one to read until that exists.
fn files(home: &Path, board: &Board) -> [PathBuf; 2] {
    super::fingerprint::names_of_board(board.root())
        .map(|name| home.join("door-tests").join(format!("{name}.json")))
}

/// A file that is missing or damaged only means that the doors are untested.
pub fn load_results(home: &Path, board: &Board) -> Vec<TestResult> {
    let bytes = files(home, board).iter().find_map(|file| fs::read(file).ok());
    serde_json::from_slice(&bytes.unwrap_or_default()).unwrap_or_default()
}

/// Each result whose door is still there, under the letter that it has now.
fn current(board: &Board, outcomes: Vec<TestResult>) -> Vec<(TestedDoor, TestResult)> {
    let listed = doors_to_test(board, &[], None).unwrap_or_default();
    let with_door = |mut outcome: TestResult| {
        let mut same_title =
            listed.iter().filter(|door| door.title == outcome.title && door.nodes.contains(&outcome.node));
        let same_letter = same_title.clone().find(|door| door.name.to_string() == outcome.door);
        let folder = [DoorId::Folder(BoardPath::new(&outcome.door))];
        let by_folder = || doors_to_test(board, &folder, Some(outcome.node)).ok()?.pop();
        let tested_door = same_letter.or(same_title.next()).cloned().or_else(by_folder)?;
        outcome.door = tested_door.name.to_string();
        Some((tested_door, outcome))
    };
    outcomes.into_iter().filter_map(with_door).collect()
}

/// The results that still have a door, marked stale where it has changed. It reads the doors' files.
pub fn with_stale_marks(board: &Board, outcomes: Vec<TestResult>) -> Vec<TestResult> {
    let marked = |(tested_door, mut outcome): (TestedDoor, TestResult)| {
        outcome.is_stale = outcome.is_shallow_pass() || outcome.has_changed(board, &tested_door);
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
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let mut all: Vec<_> =
        current(board, load_results(home, board)).into_iter().map(|(_, outcome)| outcome).collect();
    merge(&mut all, outcomes);
    let [file, _] = files(home, board);
    let folder = file.parent().unwrap_or(home);
    fs::create_dir_all(folder)?;
    let new = tempfile::NamedTempFile::new_in(folder)?;
    fs::write(&new, serde_json::to_vec(&all)?)?;
    Ok(new.persist(&file).map(drop)?)
}
