//! Settling a clash, and undoing past it.

use super::*;

#[track_caller]
fn check_settled(name: &str, [base, ours, theirs]: [&str; 3], [mine, disks]: [&str; 2]) {
    for (keep, settled) in [(Keep::Mine, mine), (Keep::Disk, disks)] {
        let mut editor = Editor::of(name, base);
        editor.edit(ours);
        assert_eq!(editor.outside(theirs), Some(FileOutcome::Clashed));
        editor.history.resolve(&mut editor.board, &editor.path, keep).unwrap();
        assert_eq!(editor.text(), settled);
        if keep == Keep::Disk {
            assert_eq!(editor.undo(), mine);
        }
        assert_eq!(editor.undo(), theirs, "taking back every edit leaves the disk's version");
        assert_eq!(editor.redo(), mine);
    }
}

#[test]
fn a_clash_is_settled_for_its_line_or_question_alone() {
    check_settled("GO.BAT", ["a\nb\nc\n", "A\nx\nc\n", "a\ny\nC\n"], ["A\nx\nC\n", "A\ny\nC\n"]);
    check_settled("GO.BAT", ["k 1\n", "k 2\n", "new\nk 3\nlast\n"], ["new\nk 2\nlast\n", "new\nk 3\nlast\n"]);
    check_settled("BSTRIV.CFG", ["a\nb\n", "x\nb\n", "y\nB\n"], ["x\nB\n", "y\nB\n"]);
    check_settled("GAME.DAT", ["a\0\nb\n", "A\0\nb\n", "a\0\nB\n"], ["A\0\nb\n", "a\0\nB\n"]);
    check_settled(
        "BSDATA.DAT",
        ["1one? a 1two? b 1six? c ", "2one? a 1two? b 1six? x ", "1one? a 1two? z 1six? y 1new? d "],
        ["2one? a 1two? z 1six? x 1new? d ", "2one? a 1two? z 1six? y 1new? d "],
    );
}

#[test]
fn different_fields_of_one_question_do_not_clash() {
    check_merge("BSDATA.DAT", ["1old? a ", "2old? a ", "1old? b "], Some("2old? b "));
    check_merge("BSDATA.DAT", ["1old? a ", "1Old? a ", "1old? b 1new? c "], Some("1Old? b 1new? c "));
    // Another question in its place is not an edit of it.
    check_merge("BSDATA.DAT", ["1old? a ", "2old? a ", "1new? b "], None);
}

#[test]
fn undoing_past_a_settled_deletion_keeps_the_outside_change() {
    let mut editor = Editor::of("ENEMY.DAT", "as installed");
    editor.apply(Change::new("Restored").delete(&editor.path));
    editor.outside("played");
    editor.history.resolve(&mut editor.board, &editor.path, Keep::Disk).unwrap();
    editor.history.undo(&mut editor.board).unwrap();
    assert_eq!(editor.undo(), "played");
    assert!(!editor.board.is_unsaved(&editor.path));
}

#[test]
fn doorwrights_own_records_never_block_undo() {
    let mut editor = Editor::of("NOTES.TXT", "a\n");
    editor.edit("b\n");
    editor.history.record(&mut editor.board, &Change::default().write(&editor.path, "recorded\n".into()));
    assert_eq!(editor.undo(), "a\n");
}
