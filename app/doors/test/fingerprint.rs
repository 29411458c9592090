//! Short texts that stand for a board, and for what a test's result depends on.
//!
//! Release 59c87f2 stored foldhash's output for both. That is still read, so foldhash's version is pinned.

use std::hash::{BuildHasher, Hash, Hasher};
use std::path::Path;

use foldhash::quality::FixedState;
use serde::Serialize;

use crate::board::{Bytes, digest};

/// The name under which a board's results are stored, and the one under which they may have been.
pub(super) fn names_of_board(root: &Path) -> [String; 2] {
    [digest(root.as_os_str().as_encoded_bytes()), format!("{:016x}", FixedState::default().hash_one(root))]
}

pub(super) fn of_door<C: Serialize>((commands, files): &(C, Vec<Option<Bytes>>)) -> String {
    let files: Vec<_> = files.iter().map(|file| file.as_ref().map(|bytes| digest(bytes))).collect();
    digest(&serde_json::to_vec(&(commands, files)).unwrap_or_default())
}

pub(super) fn is_of_release_59c87f2(stored: &str) -> bool {
    u64::from_str_radix(stored, 16).is_ok()
}

pub(super) fn matches<C: Serialize + Hash>(stored: &str, door: &(C, Vec<Option<Bytes>>)) -> bool {
    let Ok(folded) = u64::from_str_radix(stored, 16) else { return stored == of_door(door) };
    let mut hasher = FixedState::default().build_hasher();
    door.0.hash(&mut hasher);
    door.1.iter().for_each(|file| file.hash(&mut hasher));
    folded == hasher.finish()
}

// foldhash's output also depends on the kind of computer.
#[cfg(all(test, unix, target_arch = "x86_64"))]
mod tests {
    use std::fs;

    use super::super::{load_results, store_results, with_stale_marks};
    use super::*;
    use crate::board::disk::OpenedBoard;
    use crate::board::{BoardPath, Change};

    #[test]
    fn results_that_release_59c87f2_stored_are_found_and_their_passes_are_due_for_a_new_test() {
        let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
        let (home, copy) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let original = released.join("release-59c87f2");
        for entry in walkdir::WalkDir::new(&original).into_iter().flatten() {
            let to = copy.path().join(entry.path().strip_prefix(&original).unwrap());
            match entry.file_type().is_dir() {
                true => fs::create_dir_all(to).unwrap(),
                false => drop(fs::copy(entry.path(), to).unwrap()),
            }
        }
        let board = OpenedBoard::open(copy.path()).unwrap().board;
        let [new, old] =
            names_of_board(board.root()).map(|name| home.path().join(format!("door-tests/{name}.json")));
        fs::create_dir(home.path().join("door-tests")).unwrap();
        fs::copy(released.join("release-59c87f2-door-tests.json"), old).unwrap();
        store_results(home.path(), &board, &[]).unwrap();
        assert!(new.exists());

        let passes = with_stale_marks(&board, load_results(home.path(), &board));
        assert_eq!(passes.iter().map(|pass| pass.works() && pass.is_stale).collect::<Vec<_>>(), [true, true]);

        // Any other result holds until its door changes.
        let stale = |board| {
            let mut results = load_results(home.path(), board);
            results.iter_mut().for_each(|result| result.untested = Some(String::new()));
            let results = with_stale_marks(board, results);
            results.into_iter().map(|result| (result.door, result.is_stale)).collect::<Vec<_>>()
        };
        assert_eq!(stale(&board), [("C".to_owned(), false), ("F".to_owned(), false)]);
        let edit = Change::default().write(&BoardPath::new("DOORS/DICE/DICE.CFG"), b"other\r\n".to_vec());
        let edited = board.with(&edit).unwrap();
        assert_eq!(stale(&edited), [("C".to_owned(), false), ("F".to_owned(), true)]);
    }
}
