//! Saving, undoing and restoring a whole door's files.

use super::*;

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
    let mut opened = live.open();
    let backup = backups(opened.board.root()).remove(0).unwrap();
    let change = backup.restorable(&[]).unwrap().change(&opened.board);
    opened.apply(&change).unwrap();
    opened.save().unwrap();
    assert_eq!(fs::read_dir(live.path("DOORS/GAME")).unwrap().count(), 1);
    assert_eq!(live.text("DOORS/GAME/PLAYERS.DAT"), "a week of play");
}
