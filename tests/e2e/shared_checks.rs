//! `check` on the shared cases and the grown board.

use crate::scratch::{Scratch, run, shared};

/// Each finding as "rule file", and whether it is more than a note.
fn findings(folder: &str) -> Vec<(String, bool)> {
    let found = run(&Scratch::copy_of(&shared(folder)), "check . --json");
    let told = found
        .column("rule")
        .into_iter()
        .zip(found.column("file"))
        .map(|(rule, file)| format!("{rule} {file}"));
    told.zip(found.column("severity").into_iter().map(|severity| severity != "note")).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn each_case_gives_its_fault_and_no_other() {
    let cases: [(&str, &[&str]); 19] = [
        ("called-ladder-order", &["batch-ladder-order GAME/GO.BAT"]),
        ("copy-to-missing", &["batch-folder-missing SF/SF.BAT"]),
        ("errorlevel-256", &["batch-errorlevel-range SF/SF.BAT"]),
        ("exit-in-called", &["batch-exit GAME/GO.BAT"]),
        ("if-exists", &["batch-syntax SF/SF.BAT"]),
        ("lf-door-config", &["line-ends GAME/GAME.CFG", "line-ends GAME/NODE1.DAT"]),
        ("menu-hook", &["batch-folder-missing SF/SFMAIN.BAT"]),
        ("modern-ans", &["modern-ansi GAME/TITLE.ANS"]),
        ("node-reads-other", &["node-reads-other SF2/SF.BAT"]),
        ("path-no-keyword", &["batch-path-list SF/SF.BAT"]),
        ("rem-redirect", &["batch-comment-redirects SF/SF.BAT"]),
        ("spitfire-screens", &["utf8-text GAME/TITLE.ANS", "utf8-text SF/DISPLAY/WELCOME1.CLR"]),
        ("two-nodes", &["nodes-share-drop-file SF2/SF.BAT"]),
        ("windows-exe", &["windows-program SF/SF.BAT"]),
        ("wrong-drop-folder", &["batch-folder-missing SF/SF.BAT"]),
        ("cmd-exe", &[]),
        ("strict-rules", &[]),
        ("unused-files", &[]),
        ("work-folder", &[]),
    ];
    for (case, expected) in cases {
        let found = findings(&format!("cases/check/{case}")).into_iter();
        let found: Vec<_> = found
            .filter(|(_, is_serious)| *is_serious || case == "modern-ans")
            .map(|(finding, _)| finding)
            .collect();
        assert_eq!(found, expected, "{case}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_grown_board_gives_its_known_faults_and_no_false_alarm() {
    let expected = [
        "config-missing DOORS/LORD/NODE2.DAT",
        "config-folder-missing DOORS/MATCH/MATCH.CFG",
        "screen-stale SF/DISPLAY/DOOR50.BBS",
        "screen-stale SF/DISPLAY/DOOR50.CLR",
        "screen-stale SF/DISPLAY/SFDOOR10.BBS",
        "screen-stale SF/DISPLAY/SFDOOR10.CLR",
        "nodes-share-drop-file SF/SF.BAT",
        "errorlevel-falls-into-door SF/SF.BAT",
        "door-config-missing SF/SF.BAT",
        "program-missing SF/SF.BAT",
        "door-config-missing SF/SF.BAT",
        "batch-unreached SF/SF.BAT",
    ];
    let found: Vec<_> = findings("boards/grown").into_iter().map(|(finding, _)| finding).collect();
    assert_eq!(found, expected);
}
