//! The shared grown board under DOSBox, with a stand-in for each of its programs.

use std::collections::BTreeMap;

use super::dosbox::run_dosbox;
use super::shell::letter_on_screen;
use crate::scratch::{Scratch, run, shared};

/// A DOS program that adds its name and arguments to C:\LOG.TXT. It counts its runs by the size of
/// C:\`name`.RUN, and exits with the next of `errorlevels`.
fn stand_in(name: &str, errorlevels: &[u8]) -> Vec<u8> {
    const DATA: u16 = 0x180;
    let (log, count, said) = ("C:\\LOG.TXT\0".to_owned(), format!("C:\\{name}.RUN\0"), format!("\n{name}"));
    let address = |offset: usize| (DATA + offset as u16).to_le_bytes();
    // Open for writing, handle to BX, seek to the end.
    let open = |[low, high]: [u8; 2]| {
        [0xB8, 1, 0x3D, 0xBA, low, high, 0xCD, 0x21, 0x93, 0xB8, 2, 0x42, 0x31, 0xC9, 0x31, 0xD2, 0xCD, 0x21]
    };
    let write = |[low, high]: [u8; 2], length: u8| [0xB4, 0x40, 0xB9, length, 0, 0xBA, low, high, 0xCD, 0x21];
    let write_arguments = [0xB4, 0x40, 0x8A, 0x0E, 0x80, 0, 0xBA, 0x81, 0, 0xCD, 0x21];
    let close = [0xB4, 0x3E, 0xCD, 0x21];
    let [low, high] = address(log.len() + count.len() + said.len());
    let mut code = [
        &open(address(0))[..],
        &write(address(log.len() + count.len()), said.len() as u8),
        &write_arguments,
        &close,
        &open(address(log.len())),
        &[0x89, 0xC6], // The count to SI.
        &write(address(0), 1),
        &close,
        &[0x8A, 0x84, low, high, 0xB4, 0x4C, 0xCD, 0x21], // Exit with errorlevels[SI].
    ]
    .concat();
    code.resize(usize::from(DATA - 0x100), 0);
    [code.as_slice(), log.as_bytes(), count.as_bytes(), said.as_bytes(), errorlevels].concat()
}

/// What runs between SPITFIRE's exit with each errorlevel and its next start.
fn visit(board: &Scratch, node: u8, errorlevels: &[u8]) -> Vec<String> {
    let drive = Scratch::copy_of(board.root());
    for (path, _) in
        drive.files().into_iter().filter(|(path, _)| path.ends_with(".EXE") || path.ends_with(".COM"))
    {
        let name = path.rsplit(['/', '.']).nth(1).unwrap();
        let exits = match name {
            "SPITFIRE" => [errorlevels, &[0]].concat(),
            "FD" => vec![100; 64],
            _ => vec![0; 64],
        };
        drive.write(&path, stand_in(name, &exits));
        drive.write(&format!("{name}.RUN"), "");
    }
    drive.write("LOG.TXT", "");
    drive.write("ALL.BAT", format!("PATH C:\\UTIL;C:\\BAT\r\nCD\\SF\r\nCALL SF {node}\r\nEXIT\r\n"));
    run_dosbox(&drive);
    let log = drive.text("LOG.TXT");
    let visits: Vec<_> = log
        .split("\nSPITFIRE")
        .skip(1)
        .map(|visit| visit.lines().skip(1).collect::<Vec<_>>().join("; "))
        .collect();
    assert_eq!(visits.len(), errorlevels.len() + 1, "SPITFIRE did not come back each time:\n{log}");
    visits
}

fn titles(board: &Scratch) -> Vec<String> {
    board.text("SF/SFDOOR.MNU").lines().map(|line| line.split(',').next().unwrap().to_owned()).collect()
}

#[test]
#[ignore = "needs DOSBox and ../shared"]
fn after_four_edits_every_letter_runs_its_door_and_returns_on_both_nodes() {
    let (original, board) =
        (Scratch::copy_of(&shared("boards/grown")), Scratch::copy_of(&shared("boards/grown")));
    board.write("DOORS/HUNT/HUNT.EXE", "");
    board.write("DOORS/HUNT/PLAY.BAT", "HUNT /N%1\r\n");
    run(&board, "menu remove . B").ok();
    run(&board, "menu move . V C").ok();
    run(&board, "menu set . F --title 'The Arena'").ok();
    run(&board, r"menu add . 'Word Hunt' --access >=10 --run cd\doors\hunt --run 'play %NODE%'").ok();
    let levels: Vec<_> = (3..=29).chain(32..=34).collect();
    for node in [1, 2] {
        let (before, after) = (visit(&original, node, &levels), visit(&board, node, &levels));
        let renamed = titles(&original).into_iter().map(|title| title.replace("The Pit", "The Arena"));
        let mut runs: BTreeMap<_, _> = renamed.zip(before.iter().cloned()).collect();
        runs.insert("Word Hunt".to_owned(), format!("HUNT /N{node}"));
        assert_eq!(runs["Exitilus"], format!("EXITILUS /n{node}"));
        assert_eq!(after[..21], titles(&board).iter().map(|title| runs[title].clone()).collect::<Vec<_>>());
        assert!(before[21..26].iter().all(|visit| visit.starts_with("DOORWAY")), "{before:?}");
        assert_eq!(after[21..26], [""; 5]);
        assert_eq!(after[26..], before[26..]);
    }
    for name in ["SFDOOR", "SFDOOR10", "DOOR50"]
        .into_iter()
        .flat_map(|name| ["BBS", "CLR"].map(|end| format!("SF/DISPLAY/{name}.{end}")))
    {
        let screen = board.text(&name);
        let shown = titles(&board).into_iter().zip("ABCDEFHIJKLMNOPRSTUVW".chars());
        let shown: Vec<_> =
            shown.filter_map(|(title, letter)| Some((letter_on_screen(&screen, &title)?, letter))).collect();
        assert!(shown.len() > 10 && shown.iter().all(|(shown, letter)| shown == letter), "{name}:\n{screen}");
        assert!(!screen.contains("TradeWars") && screen.contains("Word Hunt"), "{name}:\n{screen}");
    }
}
