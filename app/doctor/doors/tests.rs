use doorwright_formats::Severity;
use doorwright_formats::dos::cp437;

use super::*;

const TRIVIA_CONFIG: &str = "C:\\SF\\\r\nDOOR.SYS\r\n";

/// An SF.BAT whose one door runs `block`, from line 7.
fn main_batch(block: &str) -> String {
    format!(
        ":LOOP\nSPITFIRE\nIF ERRORLEVEL 41 GOTO END\nIF ERRORLEVEL 40 GOTO DOOR_A\nGOTO END\n:DOOR_A\n{block}\nGOTO LOOP\n:END\n"
    )
}

fn board(block: &str, more: &[(&str, &str)]) -> Board {
    let batch = main_batch(block);
    let files = [("SF/SF.BAT", batch.as_str()), ("SF/SFDOOR.MNU", "Game,10\n"), ("GAME/GO.EXE", "")];
    Board::from_files(&[&files, more].concat())
}

fn findings(board: &Board) -> Vec<Finding> {
    let mut findings = Vec::new();
    examine(board, &mut findings);
    assert!(findings.iter().all(|finding| crate::doctor::describe(finding.rule).is_some()));
    findings
}

fn rules(board: &Board) -> Vec<String> {
    findings(board).iter().map(|finding| format!("{} {}", finding.rule, finding.place())).collect()
}

/// Asserts that the block has this one fault, and that its fix leaves `mended` and no fault.
#[track_caller]
fn check_fix(block: &str, more: &[(&str, &str)], rule: &str, mended: &str) {
    let board = board(block, more);
    let found = findings(&board);
    assert_eq!(found.iter().map(|finding| finding.rule).collect::<Vec<_>>(), [rule]);
    let board = board.with(&found[0].fix.as_ref().unwrap().change(&board).unwrap()).unwrap();

    let batch = cp437::decode(board.read(&BoardPath::new("SF/SF.BAT")).unwrap());
    assert_eq!(board.every_door()[0].0.commands.join("\n"), mended, "{batch}");
    assert_eq!(rules(&board), [""; 0]);
}

#[test]
fn sound_commands_raise_nothing() {
    let more =
        [("AUTOEXEC.BAT", "PATH C:\\GAME"), ("SF/AGAIN.BAT", "GO\nCD\\SF\nSF"), ("OLD/NT.BAT", "goto :eof")];
    for block in [
        "GO /L/N1",
        "XCOPY A B",
        "CD\\GAME\nDEL SFDOORS.DAT",
        "MD\\NEW\nCD\\NEW",
        "D:\nCD\\X\nY",
        "%GAME%",
        "AGAIN",
    ] {
        assert_eq!(rules(&board(block, &more)), [""; 0], "{block}");
    }
}

#[test]
fn an_absent_folder_is_reported_in_place_of_its_program() {
    assert_eq!(rules(&board("CD\\LOST\nGO", &[])), ["batch-folder-missing SF/SF.BAT line 7"]);
    assert_eq!(
        rules(&board("CALL INNER", &[("SF/INNER.BAT", "CD\\GAME\nLOST")])),
        ["program-missing SF/INNER.BAT line 2"]
    );
}

#[test]
fn an_absent_folder_is_reported_for_each_door_and_not_only_for_an_event_above_them() {
    let batch = ":LOOP\nSPITFIRE\nIF ERRORLEVEL 90 GOTO NIGHT\nIF ERRORLEVEL 42 GOTO END\n\
        IF ERRORLEVEL 41 GOTO DOOR_B\nIF ERRORLEVEL 40 GOTO DOOR_A\nGOTO END\n:NIGHT\nCD\\LOST\nGOTO LOOP\n\
        :DOOR_A\nCD\\LOST\nGO\nGOTO LOOP\n:DOOR_B\nCD\\LOST\nGO 2\nGOTO LOOP\n:END\n";
    let board = Board::from_files(&[("SF/SF.BAT", batch), ("SF/SFDOOR.MNU", "One,10\nTwo,10\n")]);
    let missing = findings(&board).into_iter().filter(|finding| finding.rule == "batch-folder-missing");
    assert_eq!(missing.map(|finding| finding.line).collect::<Vec<_>>(), [Some(12), Some(16)]);
}

#[test]
fn a_batch_file_without_call_gains_one() {
    check_fix("@inner 1", &[("SF/INNER.BAT", "CLS")], "batch-without-call", "@CALL inner 1");
}

#[test]
fn the_drop_file_is_copied_and_left_in_place() {
    check_fix("move SFDOORS.DAT \\GAME", &[], "drop-file-removed", "COPY SFDOORS.DAT \\GAME");
    check_fix(
        "CD\\GAME\nREN \\SF\\SFDOORS.DAT X.DAT",
        &[],
        "drop-file-removed",
        "CD\\GAME\nCOPY \\SF\\SFDOORS.DAT \\SF\\X.DAT",
    );
    check_fix("CLS\nIF EXIST sfdoors.dat DEL sfdoors.dat", &[], "drop-file-removed", "CLS");
}

#[test]
fn a_host_path_that_leads_into_the_board_is_respelled() {
    check_fix("CD /board/GAME\nGO", &[], "batch-host-path", "CD C:\\GAME\nGO");
    check_fix("C:/GAME/GO.EXE", &[], "batch-host-path", "C:\\GAME\\GO.EXE");
    assert_eq!(rules(&board("\\GAME\\GO /home/bbs/drop", &[])), ["batch-host-path SF/SF.BAT line 7"]);
}

#[test]
fn trivia_needs_the_config_of_the_node_it_is_started_for() {
    let more = [("T/TRIVIA.EXE", ""), ("T/BSTRIV2.CFG", TRIVIA_CONFIG), ("SF/T.BAT", "CD\\T\nTRIVIA %1")];
    check_fix("CD\\T\nTRIVIA", &more, "door-without-config", "CD\\T\nTRIVIA 2");
    assert_eq!(rules(&board("CALL T 3", &more)), ["door-without-config SF/T.BAT line 2"]);
    assert_eq!(rules(&board("CALL T 2", &more)), [""; 0]);
}

#[test]
fn guppy_needs_a_converter_its_config_and_door_patchs_variables() {
    let door = [("SG/SUPERG.EXE", ""), ("SG/SUPERG.CFG", ""), ("SF/SFPCBDR.EXE", "")];
    let start = "SFPCBDR\nCD\\SG\nSUPERG SUPERG.CFG";
    check_fix(start, &door, "door-patch-variables", &start.replace("SG\n", "SG\nSET DOORPCH=PCB\n"));
    let booted = [&door[..], &[("AUTOEXEC.BAT", "set doorpch=PCB")]].concat();
    assert_eq!(
        rules(&board("CD\\SG\nSUPERG SUPERG2.CFG", &booted)),
        ["door-without-config SF/SF.BAT line 8", "door-without-converter SF/SF.BAT line 8"]
    );
    let apart = [&booted[..], &[("LIBS/DORPCH35.EXE", "")]].concat();
    check_fix(start, &apart, "door-patch-variables", &start.replace("SG\n", "SG\nSET LIB=C:\\LIBS\n"));
}

#[test]
fn a_file_that_cannot_be_followed_is_still_checked_for_labels() {
    let board = Board::from_files(&[("SF/SF.BAT", "MAILER\nGOTO TOP\n"), ("SF/SFDOOR.MNU", "Game,1")]);
    assert_eq!(rules(&board), ["batch-not-followed SF/SFDOOR.MNU", "batch-missing-label SF/SF.BAT line 2"]);
}

#[test]
fn a_fix_that_cannot_be_made_gives_its_real_reason() {
    let long = format!("SETUP.BAT {}\nSPITFIRE\n", "X".repeat(115));
    let board = Board::from_files(&[("SF/SFDOOR.MNU", ""), ("SF/SF.BAT", &long), ("SF/SETUP.BAT", "CLS")]);
    let found = findings(&board).remove(0);
    assert!(found.rule == "batch-without-call" && found.fix.is_none(), "{found:?}");
    assert!(found.message.contains("127 characters") && !found.message.contains("Stop"), "{found:?}");
}

#[test]
fn any_folder_that_a_command_names_must_be_there_and_is_reported_once() {
    for block in [
        "COPY DOOR.SYS C:\\GONE\\DOOR.SYS",
        "COPY /B DOOR.SYS \\GONE >NUL\nCD\\GONE\nGO GO.CFG",
        "\\GAME\\GO C:\\GONE\\DOOR.SYS",
        "\\GAME\\GO /PC:\\GONE",
        "\\GAME\\GO -drop=\\GONE\\ONE\\",
    ] {
        assert_eq!(rules(&board(block, &[])), ["batch-folder-missing SF/SF.BAT line 7"], "{block}");
    }
    for block in [
        "COPY DOOR.SYS \\GAME",
        "COPY A.DAT BACKUP",
        "MD\\NEW\nCOPY A.DAT \\NEW",
        "\\GAME\\GO \\SF\\NEW /DC:\\SF\\DOOR.SYS",
    ] {
        assert_eq!(rules(&board(block, &[])), [""; 0], "{block}");
    }
}

#[test]
fn a_config_that_a_command_names_must_be_there_and_lead_somewhere() {
    assert_eq!(rules(&board("CD\\GAME\nGO GO.CFG", &[])), ["door-config-missing SF/SF.BAT line 8"]);
    assert_eq!(rules(&board("CD\\GAME\nCOPY ONE.CFG GO.CFG\nGO GO.CFG TWNODE=1 2.5", &[])), [""; 0]);
    let config = [("GAME/GO.CFG", "My Board\r\nC:\\OLDBBS\\DOOR.SYS\r\nC:\\SF\\SCORES.ANS\r\n")];
    assert_eq!(rules(&board("CD\\GAME\nGO GO.CFG", &config)), ["config-folder-missing GAME/GO.CFG line 2"]);
}

#[test]
fn called_files_and_the_other_menus_batch_files_are_checked_too() {
    let called = |text| rules(&board("CALL \\GAME\\RUN", &[("GAME/RUN.BAT", text)]));
    assert_eq!(called("\\GAME\\GO\nEXIT"), ["batch-exit GAME/RUN.BAT line 2"]);
    assert_eq!(
        called("IF ERRORLEVEL 1 GOTO A\nIF ERRORLEVEL 2 GOTO B\n:A\n:B"),
        ["batch-ladder-order GAME/RUN.BAT line 2"]
    );
    let hook = [("SF/SFMESS.BAT", "CD\\GAME\nVOTE\nEXIT")];
    assert_eq!(rules(&board("CLS", &hook)), ["program-missing SF/SFMESS.BAT line 2"]);
}

#[test]
fn a_line_that_dos_cannot_read_is_one_fault() {
    assert_eq!(rules(&board("C:\\;C:\\GAME\nGO", &[])), ["batch-path-list SF/SF.BAT line 7"]);
    check_fix("IF EXISTS X GOTO LOOP", &[], "batch-syntax", "IF EXIST  X GOTO LOOP");
}

#[test]
fn cmd_exes_syntax_is_a_note_until_the_board_says_which_shell_runs_it() {
    use crate::board::settings::Shell;
    let board = board("TITLE Game\nCD /D C:\\GAME\nSTART /WAIT GO", &[]);
    let under = |shell| {
        let board = board.with(&crate::board::settings_edits::set_shell(&board, shell).unwrap()).unwrap();
        findings(&board).iter().map(|finding| (finding.severity, finding.rule)).collect::<Vec<_>>()
    };
    assert_eq!(under(None), [(Severity::Note, "batch-cmd-syntax")]);
    assert_eq!(under(Some(Shell::Dos)), [(Severity::Warning, "batch-cmd-syntax"); 3]);
    assert_eq!(under(Some(Shell::Cmd)), []);
}

#[test]
fn what_spoils_any_door_is_found() {
    let mut windows = [&b"MZ"[..], &[0; 0x3A], &[0x40, 0, 0, 0], b"PE\0\0"].concat();
    windows.resize(0x80, 0);
    let more =
        [("GAME/GO32.EXE", str::from_utf8(&windows).unwrap()), ("GAME/POPHINT.EXE", ""), ("GAME/GO.HNT", "")];
    let found = |block: &str| rules(&board(&format!("CD\\GAME\n{block}"), &more));
    assert_eq!(found("GO32"), ["windows-program SF/SF.BAT line 8"]);
    assert_eq!(found("POPHINT GO\nGO\nPOPHINT /U"), [""; 0]);
    assert_eq!(found("POPHINT GO.HNT\nGO"), ["pophint-not-unloaded SF/SF.BAT line 8"]);
    assert_eq!(found("POPHINT LOST\nGO\nPOPHINT LOST /u"), ["hint-file-missing SF/SF.BAT line 8"]);
    check_fix("\\GAME\\GO /test 1", &[], "door-test-switch", "\\GAME\\GO 1");
    assert_eq!(rules(&board("GOTO LOOP\n:OLD\n\\GAME\\GO", &[])), ["batch-unreached SF/SF.BAT line 8"]);
}

#[test]
fn basics_runtime_must_be_beside_super_guppy_or_on_the_path() {
    let door =
        [("SG/SUPERG.EXE", ""), ("SG/SUPERG.CFG", ""), ("SF/SFPCBDR.EXE", ""), ("LIBS/BRUN30.EXE", "")];
    let start = "SFPCBDR\nSET DOORPCH=PCB\nCD\\SG\nSUPERG SUPERG.CFG";
    assert_eq!(rules(&board(start, &door)), ["support-file-missing SF/SF.BAT line 10"]);
    assert_eq!(rules(&board(&format!("PATH C:\\LIBS\n{start}"), &door)), [""; 0]);
}

#[test]
fn nodes_must_not_read_or_overwrite_each_others_drop_files() {
    let both = |block: &str| {
        rules(&board(block, &[("SF2/SF.BAT", &main_batch(block)), ("SF2/SFDOOR.MNU", "Game,10\n")]))
    };
    assert_eq!(both("\\GAME\\GO /DC:\\SF\\DOOR.SYS"), ["node-reads-other SF2/SF.BAT line 7"]);
    assert_eq!(both("COPY DOOR.SYS \\GAME\n\\GAME\\GO"), ["nodes-share-drop-file SF2/SF.BAT line 7"]);
    assert_eq!(both("IF EXIST \\GAME\\BUSY GOTO LOOP\nCOPY DOOR.SYS \\GAME"), [""; 0]);
    assert_eq!(both("\\GAME\\GO DOOR.SYS"), [""; 0]);
}

#[test]
fn no_removal_is_advised_on_a_guessed_letter_map() {
    let batch = ":LOOP\nSPITFIRE\nIF ERRORLEVEL 41 GOTO CHESS\nIF ERRORLEVEL 40 GOTO POKER\nGOTO END\n\
                 :POKER\nGO\nGOTO LOOP\n:CHESS\nGO\nGOTO LOOP\n:END\n";
    let found = findings(&Board::from_files(&[
        ("SF/SF.BAT", batch),
        ("SF/SFDOOR.MNU", "Poker,1"),
        ("SF/GO.EXE", ""),
    ]));
    let unused = found.iter().find(|finding| finding.rule == "block-without-door").unwrap();
    assert!(!unused.message.contains("remove"), "{}", unused.message);
}

#[test]
fn taking_off_the_test_switch_leaves_a_longer_switch_whole() {
    check_fix("\\GAME\\GO /TESTED /TEST", &[], "door-test-switch", "\\GAME\\GO /TESTED");
}

#[test]
fn no_fix_writes_one_nodes_values_into_a_batch_file_that_nodes_share() {
    let has_fix = |block: &str, rule: &str| {
        let batch = main_batch(block).replace(":LOOP\n", "SET NODE=%1\n:LOOP\nCD\\SF%NODE%\n");
        let found = findings(&Board::from_files(&[
            ("SF1/SF.BAT", batch.as_str()),
            ("SF1/SFDOOR.MNU", "Game,10\n"),
            ("SF2/SFDOOR.MNU", "Game,10\n"),
            ("T/TRIVIA.EXE", ""),
            ("T/BSTRIV1.CFG", "C:\\SF1\\\r\nDOOR.SYS\r\n"),
        ]));
        found.iter().find(|finding| finding.rule == rule).unwrap().fix.is_some()
    };
    assert!(!has_fix(r"MOVE SFDOORS.DAT C:\T\NODE%NODE%", "drop-file-removed"));
    assert!(!has_fix("CD\\T\nTRIVIA", "door-without-config"));
}
