//! A door's own setup program, which alone can write the settings that many doors keep in binary files.

use crate::board::{Board, BoardPath, Change, Located, Refusal};
use crate::doors::files::DoorFiles;
use crate::dosbox::WrittenFile;
use crate::software::{DoorId, Node};

/// Parts of the names that setup programs have, the surest first.
const NAME_PARTS: [&str; 5] = ["SETUP", "CONFIG", "CFG", "EDIT", "INSTALL"];

/// The programs in a door's folder that seem to set it up, the likeliest first.
pub fn setup_programs(board: &Board, door: &DoorId) -> Vec<BoardPath> {
    let files = board.nodes().iter().find_map(|node| DoorFiles::of_door(board, door, node.number));
    let Some(DoorFiles { folder, kind, .. }) = files else { return Vec::new() };
    let known = kind.and_then(|kind| board.find(&folder, kind.setup.as_ref()?));
    let rank = |name: &str| {
        let stem = name.strip_suffix(".EXE").or(name.strip_suffix(".COM"))?;
        NAME_PARTS.iter().position(|part| stem.contains(part))
    };
    let names = board.dos_names_in(&folder);
    let mut named: Vec<_> =
        names.iter().filter_map(|name| Some((rank(name)?, board.find(&folder, name)?))).collect();
    named.sort();
    let guessed =
        named.into_iter().map(|(_, program)| program).filter(|program| !board.is_windows_program(program));
    known.map_or_else(|| guessed.collect(), |known| vec![known])
}

/// What a setup program will ask for.
pub fn setup_values(board: &Board) -> String {
    let of_node = |node: &Node| {
        let port = node.com_port.map(|port| format!(" and its callers on COM{port}")).unwrap_or_default();
        Some(format!("Node {} has its drop file in {}{port}.", node.number, node.drop_folder.as_ref()?))
    };
    board.nodes().iter().filter_map(of_node).take(8).collect::<Vec<_>>().join(" ")
}

/// Where a file of the copy is, or would be, on the board.
pub fn board_path_of(board: &Board, file: &WrittenFile) -> Option<BoardPath> {
    match board.locate(&file.path.parse().ok()?) {
        Located::Found(path) | Located::Missing(path) => Some(path),
        Located::Unseen(_) | Located::Unmapped(_) => None,
    }
}

/// What `program` did to these files on the copy, done on the board. The board must have read those that it has.
pub fn setup_change(board: &Board, program: &str, files: &[&WrittenFile]) -> Result<Change, Refusal> {
    let mut change = Change::new(format!("Kept what {program} changed"));
    for file in files {
        let path = board_path_of(board, file)
            .ok_or_else(|| Refusal::at(&file.path, "This is outside the board's folder."))?;
        let before = if board.exists(&path) { Some(board.read(&path)?.as_slice()) } else { None };
        if !file.began_as(before) {
            let reason = "This file changed on the board while the setup program ran, and keeping the \
                          program's version would lose that change. Run the program again.";
            return Err(Refusal::at(&file.path, reason));
        }
        change = match file.whole(before) {
            Some(bytes) => change.write(&path, bytes),
            None => change.delete(&path),
        };
    }
    Ok(change)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::disk::OpenedBoard;
    use crate::dosbox::{DosboxSettings, Mode, Plan, Session, play_keys};

    #[test]
    fn setup_programs_are_told_by_their_names() {
        let names = ["GAME/GAME.EXE", "GAME/GEDIT.EXE", "GAME/GSETUP.COM", "GAME/SETUP.DOC"];
        let board = Board::from_files(&names.map(|name| (name, "")));
        let found = setup_programs(&board, &DoorId::Folder(BoardPath::new("GAME")));
        assert_eq!(found, ["GAME/GSETUP.COM", "GAME/GEDIT.EXE"].map(BoardPath::new));
    }

    #[test]
    #[ignore = "needs DOSBox"]
    fn what_the_program_wrote_becomes_a_change_unless_the_board_has_moved_on() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir(root.path().join("GAME")).unwrap();
        let commands = "ECHO new>>OLD.DAT\r\nECHO made>NEW.DAT\r\nDEL GONE.DAT\r\n";
        for (name, text) in [("SETUP.BAT", commands), ("OLD.DAT", "\0old"), ("GONE.DAT", "\0")] {
            std::fs::write(root.path().join("GAME").join(name), text).unwrap();
        }
        let mut opened = OpenedBoard::open(root.path()).unwrap();
        let mut plan = Plan::for_setup_program(&opened.board, &BoardPath::new("GAME/SETUP.BAT")).unwrap();
        plan.mode = Mode::Caller;
        let session = Session::start(opened.board.clone(), plan, DosboxSettings::default(), || {});
        let written = play_keys(&session, &[], None).unwrap().1.evidence.written;
        written.iter().for_each(|file| opened.load(&board_path_of(&opened.board, file).unwrap()));
        let files: Vec<_> = written.iter().collect();
        let after = opened.board.with(&setup_change(&opened.board, "SETUP.BAT", &files).unwrap()).unwrap();
        let bytes = |name| after.bytes(&BoardPath::new(name)).map(|bytes| bytes.escape_ascii().to_string());
        let expected = [Some(r"\x00oldnew\r\n".to_owned()), Some(r"made\r\n".to_owned()), None];
        assert_eq!(["GAME/OLD.DAT", "GAME/NEW.DAT", "GAME/GONE.DAT"].map(bytes), expected);
        assert!(setup_change(&after, "SETUP.BAT", &files).is_err());
    }
}
