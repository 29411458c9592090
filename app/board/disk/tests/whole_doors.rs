//! Saving, undoing and restoring a whole door's files.

use super::*;
use crate::board::FileMarks;

/// Many files in new folders, one of them larger than any that is read unasked.
fn install(opened: &mut OpenedBoard) {
    let small = (0..300).map(|number| (format!("DOORS/GAME/{}/{number}.DAT", number % 7), vec![1; 100]));
    let large = ("DOORS/GAME/WORLD.DAT".to_owned(), vec![2; 9 << 20]);
    let write = |change: Change, (name, bytes): (String, Vec<u8>)| change.write(&BoardPath::new(name), bytes);
    opened.apply(&small.chain([large]).fold(Change::new("Installed"), write)).unwrap();
    opened.save().unwrap();
}

#[test]
fn undoing_a_saved_door_removes_its_files_and_only_the_folders_that_it_made() {
    let live = Live::new(BEFORE);
    fs::create_dir(live.path("DOORS")).unwrap();
    let mut opened = live.open();
    install(&mut opened);
    opened.history.undo(&mut opened.board).unwrap();
    opened.save().unwrap();
    assert_eq!(fs::read_dir(live.path("DOORS")).unwrap().count(), 0);
    opened.history.redo(&mut opened.board).unwrap();
    opened.save().unwrap();
    assert_eq!(fs::read(live.path("DOORS/GAME/WORLD.DAT")).unwrap(), vec![2; 9 << 20]);
}

#[test]
fn restoring_a_door_in_a_later_run_keeps_what_players_made() {
    let live = Live::new(BEFORE);
    install(&mut live.open());
    fs::write(live.path("DOORS/GAME/PLAYERS.DAT"), "a week of play").unwrap();
    live.restore();
    assert_eq!(fs::read_dir(live.path("DOORS/GAME")).unwrap().count(), 1);
    assert_eq!(live.text("DOORS/GAME/PLAYERS.DAT"), "a week of play");
}

const DATED: i64 = 770_473_800;

/// A board with a door of which nothing is read unasked: a read-only program, a hidden file, an empty folder
/// and, on Linux, links.
fn with_unread_door() -> Live {
    let live = Live::new(BEFORE);
    fs::create_dir_all(live.path("DOORS/GAME/MAIL")).unwrap();
    fs::write(live.path("DOORS/GAME/.KEY"), "key").unwrap();
    fs::write(live.path("DOORS/GAME/GAME.EXE"), "MZ\0").unwrap();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{PermissionsExt, symlink};
        fs::set_permissions(live.path("DOORS/GAME/.KEY"), fs::Permissions::from_mode(0o700)).unwrap();
        symlink("../../SF", live.path("DOORS/GAME/BOARD")).unwrap();
        symlink("GAME.EXE", live.path("DOORS/GAME/PLAY.EXE")).unwrap();
    }
    let marks = FileMarks::new(Some(DATED), true);
    live.disk().mark(&live.path("DOORS/GAME/GAME.EXE"), marks).unwrap();
    live
}

fn delete_door(opened: &mut OpenedBoard) -> Result<Saved, Refusal> {
    opened.apply(&deleting_folder(&opened.board, &BoardPath::new("DOORS/GAME"), |_| true).unwrap()).unwrap();
    opened.save()
}

fn has_whole_door(live: &Live) -> bool {
    #[cfg(unix)]
    {
        let target = |name| fs::read_link(live.path("DOORS/GAME").join(name)).unwrap_or_default();
        let mode = |file: fs::Metadata| FileMarks::of_board_file(&file).mode;
        if ["BOARD", "PLAY.EXE"].map(target) != ["../../SF", "GAME.EXE"].map(std::path::PathBuf::from)
            || fs::metadata(live.path("DOORS/GAME/.KEY")).ok().and_then(mode) != Some(0o700)
        {
            return false;
        }
    }
    let marks = fs::metadata(live.path("DOORS/GAME/GAME.EXE")).map(|file| FileMarks::of_file(&file));
    marks.is_ok_and(|marks| marks == FileMarks::new(Some(DATED), true))
        && live.text("DOORS/GAME/.KEY") + &live.text("DOORS/GAME/GAME.EXE") == "keyMZ\0"
        && fs::read_dir(live.path("DOORS/GAME/MAIL")).is_ok_and(|inside| inside.count() == 0)
}

#[test]
fn a_deleted_folder_comes_back_whole_by_undo_or_from_its_backup() {
    let live = with_unread_door();
    let mut opened = live.open();
    delete_door(&mut opened).unwrap();
    assert_eq!(fs::read_dir(live.path("DOORS")).unwrap().count(), 0);
    opened.history.undo(&mut opened.board).unwrap();
    opened.save().unwrap();
    assert!(has_whole_door(&live));

    let live = with_unread_door();
    delete_door(&mut live.open()).unwrap();
    let opened = live.restore();
    assert!(has_whole_door(&live));
    assert!(deleting_folder(&opened.board, &BoardPath::root(), |_| true).is_err());
}

#[test]
fn deleting_a_folder_is_all_or_nothing_when_killed_at_any_operation() {
    for last in 0.. {
        let live = with_unread_door();
        let saved = delete_door(&mut live.hooked(BEFORE, move |number| full_disk_if(number >= last)));
        live.open();
        assert!((has_whole_door(&live) || !live.path("DOORS/GAME").exists()) && !live.has_litter(), "{last}");
        if saved.is_ok() {
            return assert!(!live.path("DOORS/GAME").exists());
        }
    }
}
