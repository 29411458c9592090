//! The board's bulletins, a free name for a new one, and the files that the sysop names.

use doorwright_formats::DosPath;

use super::door_lines::DoorPlace;
use super::score_files::{locate, score_files};
use super::scores::{all_published, as_bulletin, can_be_bulletin};
use crate::board::settings::PublishedScores;
use crate::board::{Board, BoardPath, Change, FileGroup, Refusal};
use crate::software::DoorId;

/// The board's bulletins: its software's, the files of folders that are named for them, and those that doors fill.
pub fn bulletins(board: &Board) -> Vec<BoardPath> {
    let mut all = board.software().bulletins(board);
    let more: Vec<_> = bulletin_folders(board).flat_map(|folder| board.files_in(folder)).collect();
    let published = all_published(board).into_iter().map(|(_, copy)| copy.bulletin);
    for path in more.into_iter().filter(can_be_bulletin).chain(published) {
        all.extend((!all.contains(&path)).then_some(path));
    }
    all
}

/// Not those inside a door's folder.
fn bulletin_folders(board: &Board) -> impl Iterator<Item = &BoardPath> {
    let is_named = |folder: &&BoardPath| {
        ["BULLETIN", "BULLETINS", "BULLETS", "BLT", "BLTS"].contains(&folder.dos_name().as_str())
    };
    board.folders().filter(is_named).filter(|folder| {
        let above = folder.parent();
        let has_program =
            || board.files_in(&above).iter().any(|file| FileGroup::by_name(file) == FileGroup::Program);
        above == BoardPath::root() || board.nodes().iter().any(|node| node.home == above) || !has_program()
    })
}

/// A bulletin that is free for `file`. One in colour and one in plain text of the same name go together.
pub fn new_bulletin(board: &Board, door: &DoorId, file: &BoardPath) -> Option<BoardPath> {
    let (place, name) = (DoorPlace::of(board, door).ok()?, file.dos_name());
    let is_coloured = name.ends_with(".ANS") || name.ends_with(".CLR");
    let stem: String = place.folder.dos_name().chars().filter(char::is_ascii_alphanumeric).take(7).collect();
    let taken: Vec<_> = all_published(board).into_iter().map(|(_, copy)| copy).collect();
    // Bulletins that are published and not yet written have their names already.
    let unwritten = taken.iter().filter(|copy| !board.exists(&copy.bulletin));
    let board = &board
        .with(&unwritten.fold(Change::default(), |all, it| all.write(&it.bulletin, Vec::new())))
        .ok()?;
    let named = |stem: &str| {
        let usual = || {
            let name = format!("{stem}.{}", if is_coloured { "ANS" } else { "ASC" });
            Some(board.path_for(bulletin_folders(board).next()?, &name)).filter(|path| !board.exists(path))
        };
        board.software().new_bulletin(board, stem, is_coloured).or_else(usual)
    };
    let new = named(&stem).or_else(|| (2..10).find_map(|number| named(&format!("{stem}{number}"))))?;
    let is_twin =
        |copy: &&PublishedScores| copy.file.as_path().with_extension("") == file.as_path().with_extension("");
    let beside_twin = taken.iter().find(is_twin).zip(new.as_path().extension());
    let beside_twin =
        beside_twin.map(|(twin, ending)| BoardPath::new(twin.bulletin.as_path().with_extension(ending)));
    Some(beside_twin.filter(|path| !board.exists(path)).unwrap_or(new))
}

/// The file that the sysop names: from the door's folder, by its whole DOS path, or by the bare name of one of the
/// door's score files.
pub fn score_file(board: &Board, door: &DoorId, text: &str) -> Result<BoardPath, Refusal> {
    let found =
        locate(board, &DoorPlace::of(board, door)?.dos_folder, text).filter(|it| board.entries(it).is_none());
    let found = found.ok_or_else(|| {
        Refusal::new(format!("{text} is not a file on the board's drives. Name one like SCORES.ANS."))
    })?;
    if board.exists(&found) {
        return Ok(found);
    }
    let known = score_files(board, door, &[])?.into_iter().map(|file| file.path);
    let named: Vec<_> = known.filter(|path| path.dos_name().eq_ignore_ascii_case(text.trim())).collect();
    match named.as_slice() {
        [only] => Ok(only.clone()),
        _ if named.is_empty() || named.contains(&found) => Ok(found),
        several => {
            let places: Vec<_> = several.iter().map(|path| board.display_path(path)).collect();
            Err(Refusal::new(format!("{text} could be {}. Give its whole path.", places.join(" or "))))
        }
    }
}

/// The same for a bulletin. If it names a folder, `file` keeps its name there.
pub fn bulletin(board: &Board, file: &BoardPath, text: &str) -> Result<BoardPath, Refusal> {
    let is_named = |path: &BoardPath| path.dos_name().eq_ignore_ascii_case(text.trim());
    if let Some(listed) = bulletins(board).into_iter().find(is_named) {
        return Ok(listed);
    }
    let example = r"Give the bulletin's whole DOS path, such as C:\BBS\BULLET3.ANS.";
    let is_whole = text.contains(['\\', '/']);
    let path = locate(board, &DosPath::root('C'), text).filter(|_| is_whole);
    let path =
        path.ok_or_else(|| Refusal::new(format!("{text} is not a place on the board's drives. {example}")))?;
    Ok(as_bulletin(board, file, path))
}
