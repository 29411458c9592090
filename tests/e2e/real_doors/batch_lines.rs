//! Sound batch lines that DOSBox itself cannot run.

use super::board_with;
use super::door_test::HELLO;

#[test]
#[ignore = "needs DOSBox"]
fn the_commands_of_dos_and_cmd_exe_do_their_work_in_the_block_and_in_called_files() {
    let called = "FOR %%F IN (\\DATA\\*.DAT) DO COPY %%F OUT > NUL\nCOPY \\DATA\\?.DAT OUT\\*.BAK\nCOPY NUL OUT\\EMPTY\n\
                  ECHO D|XCOPY \\DATA OUT\\TREE /S\nIF NOT ERRORLEVEL 1 MOVE OUT\\A.* OUT\\TREE\\DEEP\n\
                  REN OUT\\*.BAK *.OLD\nDELTREE /Y JUNK\nECHO Y|DEL OUT\\TREE\\*.*\nATTRIB +R OUT\\*.*\nGOTO :EOF\nDEL GAME.COM";
    let block = "FOR %%F IN (A B) DO ECHO %%F>>%%F.TXT\nCOPY A.TXT V.TXT /V\nCOMMAND /CGO.BAT\n\
                 CD /D C:\\DATA\nCOPY A.DAT CD.TXT\nCD \\GAME\nSTART /WAIT GAME.COM C:\\SF";
    let board = board_with(block, HELLO);
    board.write("game/go.bat", called.replace('\n', "\r\n"));
    for file in ["data/a.dat", "data/b.dat", "data/deep/c.dat", "game/out/keep", "game/junk/more/d.dat"] {
        board.write(file, "1");
    }
    let ran = board.run(&["run", ".", "A", "--keys", "<Esc>"]).ok();
    assert!(ran.out.contains("Goodbye"), "{ran:#?}");
    let changes = ran.err.lines().filter_map(|line| line.strip_prefix(r"On the scratch copy, C:\"));
    let changes: Vec<_> =
        changes.filter(|line| !line.contains(".LOG")).filter_map(|line| line.split(',').next()).collect();
    let expected = r"DATA\CD.TXT GAME\A.TXT GAME\B.TXT GAME\JUNK\MORE\D.DAT: deleted GAME\OUT\B.DAT GAME\OUT\B.OLD
        GAME\OUT\EMPTY GAME\OUT\TREE\DEEP\A.BAK GAME\OUT\TREE\DEEP\A.DAT GAME\OUT\TREE\DEEP\C.DAT GAME\V.TXT";
    let expected: Vec<_> = expected.split_whitespace().collect();
    assert_eq!(changes.join(" ").replace(": created", ""), expected.join(" "), "{ran:#?}");
}

#[test]
#[ignore = "needs DOSBox"]
fn a_door_that_fails_after_a_line_that_cannot_be_imitated_is_untested_and_gets_no_repair() {
    let board = board_with("SUBST E: C:\\SF\nGAME E:\\", HELLO);
    let results = board.run(&["door", "test", ".", "A", "--json"]).ok().json();
    assert_eq!((results[0]["verdict"].as_str(), results[0]["fix"].is_null()), (Some("untested"), true));
    assert!(results[0]["message"].as_str().unwrap().contains("SUBST E:"), "{results:#}");
}
