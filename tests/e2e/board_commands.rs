//! `sample`, `check`, `backups` and `restore`.

use crate::scratch::{Scratch, run};

#[test]
fn the_sample_is_never_written_over_other_files() {
    let folder = Scratch::of(&[]);
    run(&folder, "sample new --dry-run").ok().prints("SFDOOR.MNU");
    assert_eq!(folder.files(), []);
    run(&folder, "sample new").ok();
    assert!(folder.path("new/README.TXT").exists());
    run(&folder, "sample new").refused("not empty");
}

#[test]
fn checking_the_sample_finds_no_error_and_writes_nothing() {
    let board = Scratch::sample();
    let before = board.files();
    run(&board, "check .").ok();
    assert!(board.files() == before);
}

/// A menu with LF line ends, which the doctor can mend.
fn worn() -> Scratch {
    Scratch::of(&[("SF/SFDOOR.MNU", b"Chess,SEC>=10\n")])
}

fn rules(board: &Scratch) -> Vec<String> {
    run(board, "check . --json").column("rule")
}

#[test]
fn a_fix_is_listed_as_a_backup_and_restored_byte_for_byte() {
    let board = worn();
    let before = board.files();
    run(&board, "check . --fix --dry-run").prints("- Chess,SEC>=10 [LF]");
    assert!(board.files() == before);
    run(&board, "check . --fix");
    assert_eq!(board.text("SF/SFDOOR.MNU"), "Chess,SEC>=10\r\n");
    assert_eq!(run(&board, "backups . --json").ok().json()[0]["files"][0], "SF/SFDOOR.MNU");
    run(&board, "restore .").ok();
    assert_eq!(board.text("SF/SFDOOR.MNU"), "Chess,SEC>=10\n");
    run(&board, "restore . 99").refused("no backup 99");
    board.write(".doorwright/backups/2/save.json", "{");
    run(&board, "restore .").refused("save.json: This backup's list of files is damaged");
}

#[test]
fn a_restore_keeps_the_place_of_a_caller_in_the_door_that_it_takes_away() {
    let board = Scratch::sample();
    let plain = board.text("SF/SF.BAT");
    let added = run(&board, "menu add . Go --access >=5 --run 'GO /NOW'").ok();
    assert!(!added.err.contains("SF.BAT"), "{added:#?}");
    let in_door = board.text("SF/SF.BAT").find("GO /NOW\r\n").unwrap() + "GO /NOW\r\n".len();
    run(&board, "restore .").ok();
    let restored = board.text("SF/SF.BAT");
    assert!(!restored.contains("/NOW") && restored[in_door..].starts_with("GOTO LOOP"), "{restored}");
    run(&board, "menu tidy .").refused("--board-stopped");
    assert_eq!(board.text("SF/SF.BAT"), restored);
    run(&board, "menu tidy . --board-stopped").ok();
    assert_eq!(board.text("SF/SF.BAT"), plain);
}

#[test]
fn a_fix_that_needs_a_stopped_board_is_left_out_and_the_others_are_made() {
    let board = Scratch::sample();
    let plain = board.text("SF/SF.BAT");
    board.write("SF/SF.BAT", plain.replace('\r', ""));
    let menu = board.text("SF/SFDOOR.MNU");
    board.write("SF/SFDOOR.MNU", menu.replace('\r', ""));
    run(&board, "check . --fix").refused("line ends");
    assert_eq!((board.text("SF/SF.BAT"), board.text("SF/SFDOOR.MNU")), (plain.replace('\r', ""), menu));
    run(&board, "check . --fix --board-stopped").ok();
    assert_eq!(board.text("SF/SF.BAT"), plain);
}

#[test]
fn restoring_an_older_menu_brings_its_batch_file_along() {
    let board = Scratch::sample();
    let files = || ["SF/SFDOOR.MNU", "SF/SF.BAT"].map(|path| board.text(path));
    let before = files();
    run(&board, "menu set . A --title Quiz").ok();
    run(&board, "menu move . D A").ok();
    run(&board, "restore . 1").ok().says("SF.BAT is restored too").says("changed after save 1");
    assert_eq!(files(), before);
}

#[test]
fn a_restore_keeps_a_line_that_somebody_else_has_changed_since() {
    let board = Scratch::sample();
    run(&board, "menu set . A --access >=31").ok();
    run(&board, "menu set . C --access >=32").ok();
    board.replace("SF/SFDOOR.MNU", ">=31", ">=77");
    run(&board, "restore . 1").ok();
    let menu = board.text("SF/SFDOOR.MNU");
    assert!(menu.contains(">=77") && !menu.contains(">=32"), "{menu}");
}

#[test]
fn a_restore_moves_the_start_of_spitfire_only_on_a_stopped_board() {
    let board = Scratch::sample();
    let before = format!("\u{FEFF}{}", board.text("SF/SF.BAT"));
    board.write("SF/SF.BAT", &before);
    run(&board, "check . --fix --board-stopped").ok();
    run(&board, "restore .").refused("--board-stopped");
    run(&board, "restore . --board-stopped").ok();
    assert_eq!(board.read("SF/SF.BAT"), before.as_bytes());
}

#[test]
fn a_merge_warns_while_a_node_is_playing() {
    let board = Scratch::sample();
    board.write("DOORS/TRIVIA/BSTRIVIA.USE", "1");
    run(&board, "trivia merge .").ok().says("A caller may be playing");
}

#[test]
fn a_silenced_rule_stays_silent() {
    let board = worn();
    let rule = rules(&board).remove(0);
    board.run(&["check", ".", "--silence", &rule]);
    assert!(!rules(&board).contains(&rule));
    board.run(&["check", ".", "--unsilence", &rule]);
    assert!(rules(&board).contains(&rule));
    run(&board, "check . --silence nonsense").refused("no rule called nonsense");
}

#[test]
fn a_huge_menu_is_refused_and_the_rest_of_the_board_opens() {
    let board = Scratch::sample();
    board.write("BIG/SFDOOR.MNU", "");
    std::fs::File::create(board.path("BIG/SFDOOR.MNU")).unwrap().set_len(4 << 30).unwrap();
    run(&board, "check .").prints("BIG/SFDOOR.MNU: The file takes 4 GB, over the limit of 64 KB");
    run(&board, "trivia merge .").ok();
}

#[test]
fn broken_settings_are_left_alone_and_newer_ones_stop_saving() {
    let board = worn();
    board.write(".doorwright/board.toml", "version = 1\nbackup_megabytes = [");
    run(&board, "check . --fix").prints("are damaged");
    assert_eq!(board.text("SF/SFDOOR.MNU"), "Chess,SEC>=10\r\n");
    board.write(".doorwright/board.toml", "version = 99\nbackup_megabytes = 'lots'");
    run(&board, "restore .").refused("A newer Doorwright");
}

#[test]
fn a_file_in_the_place_of_doorwrights_folder_is_named_and_kept() {
    let board = worn();
    board.write(".doorwright", "mine");
    run(&board, "check . --fix").refused(".doorwright: Doorwright needs this name");
    assert_eq!(board.text(".doorwright"), "mine");
}

#[test]
fn a_ladder_of_doors_without_a_menu_is_reported() {
    let board = Scratch::sample();
    std::fs::remove_file(board.path("SF/SFDOOR.MNU")).unwrap();
    assert!(rules(&board).contains(&"menu-missing".to_owned()));
}

#[test]
fn wrong_calls_exit_with_two_and_missing_boards_with_one() {
    let board = worn();
    assert_eq!(run(&board, "chek").code, 2);
    assert_eq!(run(&board, "check").code, 2);
    run(&board, "check nowhere").refused("nowhere: There is no such folder.");
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_the_program_points_to_its_commands() {
    let board = worn();
    let mut window = board.command();
    for display in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        window.env_remove(display);
    }
    crate::scratch::Ran::of(&mut window)
        .refused("There is no display to open a window on. The commands work");
}

#[test]
fn the_manual_lists_every_rule_of_the_doctor() {
    let tables = doorwright::doctor::rule_tables();
    let manual = include_str!("../../docs/doctor.md").replace('\r', "");
    assert!(manual.ends_with(&tables), "docs/doctor.md must end with:\n{tables}");
}

#[test]
fn the_man_page_and_completions_cover_nested_commands() {
    let board = worn();
    run(&board, "generate man").ok().prints(".SS doorwright trivia merge");
    run(&board, "generate bash").ok().prints("--menu-only");
}
