use super::*;

const BATCH: &str = ":LOOP\r\nCD\\SF\r\nSPITFIRE\r\nIF ERRORLEVEL 40 GOTO DOOR_A\r\nGOTO END\r\n:DOOR_A\r\nCD\\GAME\r\n\
                     GO NAMED.SET\r\nGOTO LOOP\r\n:END\r\n";

/// What is found when one file is added to a board with one door, as "Severity rule", with "fixable" for `--fix`.
fn found(path: &str, text: &str) -> Vec<String> {
    let files = [("SF/SF.BAT", BATCH), ("SF/SFDOOR.MNU", "Game,10\r\n"), ("GAME/GO.EXE", ""), (path, text)];
    let mut findings = Vec::new();
    examine(&Board::from_files(&files), &mut findings);
    let told = |finding: &Finding| {
        let fixable = finding.unattended_fix().map_or("", |_| " fixable");
        format!("{:?} {}{fixable}", finding.severity, finding.rule)
    };
    findings.iter().map(told).collect()
}

#[test]
fn a_flaw_counts_as_much_as_the_file_is_used() {
    assert_eq!(found("GAME/NAMED.SET", "A\nB\n"), ["Error line-ends fixable"]);
    assert_eq!(found("GAME/NODE1.DAT", "A\nB\n"), ["Warning line-ends"]);
    assert_eq!(found("GAME/SAMPLE.BAT", "REM\nREM\n"), ["Note line-ends"]);
    assert_eq!(found("GAME/README.TXT", "A\nB\n"), [""; 0]);
    assert_eq!(found("ELSE/GAME.CFG", "A\nB\n"), [""; 0]);
    assert_eq!(found("GAME/GO-WINDOWS.EXE", "MZ"), ["Note dos-name"]);
}

#[test]
fn the_screens_of_doors_and_of_spitfire_are_checked() {
    assert_eq!(found("GAME/TITLE.ANS", "╔══╗\r\n"), ["Warning utf8-text fixable"]);
    assert_eq!(found("SF/DISPLAY/WELCOME1.CLR", "╔══╗\r\n"), ["Warning utf8-text fixable"]);
    assert_eq!(found("SF/DISPLAY/STATS.BBS", "One\nTwo\n"), ["Warning line-ends fixable"]);
    assert_eq!(found("SF/DISPLAY/STATS.BBS", "Uploads: \n files\r\n"), [""; 0]);
}

#[test]
fn colours_that_dos_terminals_lack_get_a_note() {
    for code in ["\x1B[38;5;196m", "\x1B[1;48;2;0;0;9m", "\x1B[1;200;90;10t"] {
        assert_eq!(found("GAME/TITLE.ANS", code), ["Note modern-ansi"], "{code:?}");
    }
    assert_eq!(found("GAME/TITLE.ANS", "\x1B[38;5H\x1B[1;5;37m"), [""; 0]);
}
