//! A door's own setup program, which alone can write the settings that many doors keep in binary files.

use crate::board::{Board, BoardPath};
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
    let nodes = board.nodes();
    let lacks_port = nodes.iter().any(|node| node.com_port.is_none());
    let ports = lacks_port.then(|| "Where the board's files give no port, tests use COM1.".to_owned());
    nodes.iter().filter_map(of_node).take(8).chain(ports).collect::<Vec<_>>().join(" ")
}

/// Where a file of the copy is, or would be, on the board.
pub fn board_path_of(board: &Board, file: &WrittenFile) -> Option<BoardPath> {
    board.locate(&file.path.parse().ok()?).on_board()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn setup_programs_are_told_by_their_names() {
        let names = ["GAME/GAME.EXE", "GAME/GEDIT.EXE", "GAME/GSETUP.COM", "GAME/SETUP.DOC"];
        let board = Board::from_files(&names.map(|name| (name, "")));
        let found = setup_programs(&board, &DoorId::Folder(BoardPath::new("GAME")));
        assert_eq!(found, ["GAME/GSETUP.COM", "GAME/GEDIT.EXE"].map(BoardPath::new));
    }
}
