//! Having a door's score file copied to a bulletin after each call.

use doorwright_formats::door_config::is_drop_file_name;
use doorwright_formats::dos::batch::{Command, Step};

use super::door_lines::{DoorPlace, Removal};
use super::score_files::locate;
use super::score_lines;
use crate::board::settings::{OWN_FOLDER, PublishedScores};
use crate::board::{Board, BoardPath, Change, FileGroup, Refusal, disk, is_text};
use crate::software::batch_text::batch_path;
use crate::software::{DoorId, Runner, Start, dos_folder};

/// Files with these endings hold data, so scores never go over them.
const DATA_ENDINGS: [&str; 14] =
    ["DAT", "BAK", "OLD", "SAV", "LOG", "MNU", "LST", "SYS", "DEF", "IDX", "FLG", "JS", "SH", "TOML"];

pub(super) fn can_be_bulletin(path: &BoardPath) -> bool {
    let name = path.dos_name();
    matches!(FileGroup::of(&name), FileGroup::Screen | FileGroup::Document | FileGroup::Other)
        && !DATA_ENDINGS.contains(&name.rsplit_once('.').map_or("", |(_, ending)| ending))
        && !matches!(name.as_str(), "USERS.BBS" | "FILES.BBS" | "SFFILES.BBS" | "USERS")
        && !is_drop_file_name(&name)
        && !path.starts_with(&BoardPath::new(OWN_FOLDER))
}

/// The copy that a step makes, if it is one of scores from the door's folder or by its commands.
pub(super) fn copy_by(board: &Board, place: &DoorPlace, step: &Step) -> Option<PublishedScores> {
    let Command::Internal("COPY", words) = &step.command else { return None };
    let words: Vec<_> = words.iter().filter(|word| !word.starts_with('/')).collect();
    let [from, to] = words.as_slice() else { return None };
    let (from, to) = (step.environment.resolve(from)?, step.environment.resolve(to)?);
    let [file, bulletin] = [&from, &to].map(|path| locate(board, path, "."));
    let file = file?;
    let bulletin = as_bulletin(board, &file, bulletin?);
    let is_scores = !is_drop_file_name(&file.dos_name()) && !from.to_string().contains(['*', '?', '+']);
    (is_scores && !place.holds(&to) && can_be_bulletin(&bulletin))
        .then_some(PublishedScores { file, bulletin })
}

/// The door's start on each node, and then the events'.
fn starts(board: &Board, door: &DoorId) -> (Vec<Start>, Vec<Start>) {
    let own = board.nodes().iter().filter_map(|node| board.start_on(door, node.number).ok()).collect();
    (own, board.events().iter().flat_map(|event| event.starts.clone()).collect())
}

/// Calls `found` for each COPY of the door's scores. A launched door's own cannot reach a bulletin.
fn each_copy(
    board: &Board,
    door: &DoorId,
    place: &DoorPlace,
    mut found: impl FnMut(&Start, &Step, PublishedScores),
) {
    let (own, events) = starts(board, door);
    let all = own.iter().map(|start| (start, true)).chain(events.iter().map(|start| (start, false)));
    for (start, is_own) in all.filter(|(start, _)| start.runner == Runner::Dos) {
        for step in &start.trace.steps {
            let copy =
                copy_by(board, place, step).filter(|copy| is_own || copy.file.starts_with(&place.folder));
            copy.into_iter().for_each(|copy| found(start, step, copy));
        }
    }
}

pub fn published(board: &Board, door: &DoorId) -> Vec<PublishedScores> {
    let Ok(place) = DoorPlace::of(board, door) else { return Vec::new() };
    let stored = board.settings().folder(&place.folder).filter(|_| place.start.runner == Runner::Launcher);
    let mut all = stored.map(|settings| settings.bulletins.clone()).unwrap_or_default();
    each_copy(board, door, &place, |_, _, copy| all.extend((!all.contains(&copy)).then_some(copy)));
    all
}

/// Every door's, with its title.
pub fn all_published(board: &Board) -> Vec<(String, PublishedScores)> {
    let of_door = |(door, _): (crate::software::Door, _)| {
        published(board, &door.id).into_iter().map(move |copy| (door.title.clone(), copy))
    };
    board.every_door().into_iter().flat_map(of_door).collect()
}

/// A folder stands for the file of the same name in it. Synchronet and Mystic want a new name in small letters.
pub(super) fn as_bulletin(board: &Board, file: &BoardPath, path: BoardPath) -> BoardPath {
    let path = if board.entries(&path).is_some() { board.path_for(&path, &file.name()) } else { path };
    match board.exists(&path) || !board.software().about().has_launcher {
        true => path,
        false => path.parent().join(path.name().to_ascii_lowercase()),
    }
}

/// It reads the two files from the disk. With `replaces`, a bulletin that is there is first kept under another name.
pub fn publish(
    board: &Board,
    door: &DoorId,
    copy: &PublishedScores,
    replaces: bool,
) -> Result<Change, Refusal> {
    let (place, PublishedScores { file, bulletin }) = (DoorPlace::of(board, door)?, copy);
    let (from, to) = (board.display_path(file), board.display_path(bulletin));
    check(board, &place, copy)?;
    let other = all_published(board)
        .into_iter()
        .find(|(_, other)| other.bulletin == *bulletin && other.file != *file);
    if let Some((title, other)) = other {
        let file = other.file.dos_name();
        return Err(Refusal::at(
            to,
            format!("{file} of {title} is copied there. Stop that first, or choose another bulletin."),
        ));
    }
    let is_new = !published(board, door).contains(copy);
    let mut change =
        disk::reading(board, [file, bulletin].into_iter().filter(|path| board.kind(path).is_none()))?;
    let read = board.with(&change)?;
    let [scores, old] = [file, bulletin].map(|path| read.exists(path).then(|| read.read(path)).transpose());
    let (scores, old) = (scores?, old?);
    if let Some((name, _)) =
        [(&from, scores), (&to, old)].iter().find(|(_, it)| it.is_some_and(|it| !is_text(it)))
    {
        return Err(Refusal::at(name, "This file holds data, and not a screen that callers could read."));
    }
    if let Some(old) = old.filter(|old| is_new && !old.is_empty() && Some(*old) != scores) {
        let endings = ["OLD".to_owned()].into_iter().chain((2..100).map(|number| format!("O{number:02}")));
        let names = endings.map(|ending| BoardPath::new(bulletin.as_path().with_extension(ending)));
        let kept = names.into_iter().find(|name| board.find(&name.parent(), &name.name()).is_none());
        let kept = kept.filter(|_| replaces).ok_or_else(|| {
            Refusal::at(&to, "A bulletin is there already, and the scores would replace it. Choose another, or say to replace it.")
        })?;
        change =
            change.write(&kept, old.to_vec()).warn(format!("What {to} held is kept as {}.", kept.name()));
    }
    change = match scores {
        Some(bytes) if is_new && !bytes.is_empty() => change.write(bulletin, bytes.to_vec()),
        Some(_) => change,
        None => {
            change.warn(format!("{from} is not there yet. It will be copied once the door has written it."))
        }
    };
    if is_new && !board.software().bulletins(board).contains(bulletin) && old.is_none() {
        change = change.and(board.software().offer_bulletin(board, bulletin)?);
    }
    Ok(change
        .and(after_each_call(board, door, &place, copy)?)
        .described(format!("Had {from} copied to {to} after each call")))
}

fn check(
    board: &Board,
    place: &DoorPlace,
    PublishedScores { file, bulletin }: &PublishedScores,
) -> Result<(), Refusal> {
    let is_own = |path: &BoardPath| {
        board.software().own_files(board).contains(path) || board.software().event_files(board).contains(path)
    };
    let (path, why) = if is_drop_file_name(&file.dos_name()) || FileGroup::by_name(file) == FileGroup::Config
    {
        (file, "This is a drop file or a config, which may hold a password. Callers must not read it.")
    } else if place.start.runner == Runner::Launcher && !file.starts_with(&place.folder) {
        (
            file,
            "A door that Doorwright runs can write only in its own folder. Have it write its scores there.",
        )
    } else if file == bulletin {
        (file, "The door writes this bulletin itself, so nothing needs to be copied.")
    } else if bulletin.starts_with(&place.folder) {
        (bulletin, "This is in the door's own folder. Choose a file that the board shows to callers.")
    } else if !can_be_bulletin(bulletin) || is_own(bulletin) {
        (
            bulletin,
            "This is not a name for a bulletin, and the scores could destroy a file that the board needs.",
        )
    } else if board.entries(&bulletin.parent()).is_none() {
        (bulletin, "Its folder is not there.")
    } else {
        return Ok(());
    };
    Err(Refusal::at(board.display_path(path), why))
}

/// Doorwright makes the copy for a door that it launches, as it may any door that is only a folder.
fn after_each_call(
    board: &Board,
    door: &DoorId,
    place: &DoorPlace,
    copy: &PublishedScores,
) -> Result<Change, Refusal> {
    let mut change = Change::default();
    if place.start.runner == Runner::Dos {
        let in_dos = |path| batch_path(&dos_folder(board, path)?.to_string());
        let (from, to) = (in_dos(&copy.file)?, in_dos(&copy.bulletin)?);
        board.software().check_reachable_by_dos(board, &to)?;
        change =
            score_lines::add(board, door, place, copy, &format!("IF EXIST {from} COPY {from} {to} >NUL"))?;
    }
    if place.start.runner == Runner::Dos && !matches!(door, DoorId::Folder(_)) {
        return Ok(change);
    }
    let stored = board.with(&change)?.change_settings("", |settings| {
        let all = &mut settings.folder_mut(&place.folder).bulletins;
        all.extend((!all.contains(copy)).then(|| copy.clone()));
    })?;
    Ok(change.and(stored))
}

/// The copies that were set up for the other way of running the door, by the board's DOS or by Doorwright, and so
/// are not made.
pub fn no_longer_copied(board: &Board, place: &DoorPlace) -> Vec<PublishedScores> {
    let stored = board.settings().folder(&place.folder).map(|it| it.bulletins.clone()).unwrap_or_default();
    let mut in_commands: Vec<_> =
        place.start.trace.steps.iter().filter_map(|it| copy_by(board, place, it)).collect();
    let drop_folder = place.start.node.drop_folder.as_ref();
    in_commands.retain(|copy| board.dos_path(&copy.bulletin.parent()).as_ref() != drop_folder);
    let (mut idle, made) = match place.start.runner {
        Runner::Launcher => (in_commands, stored),
        _ => (stored, in_commands),
    };
    idle.retain(|copy| !made.contains(copy) && check(board, place, copy).is_ok());
    idle
}

/// Has such a copy made again.
pub fn copy_again(board: &Board, door: &DoorId, copy: &PublishedScores) -> Result<Change, Refusal> {
    let change = after_each_call(board, door, &DoorPlace::of(board, door)?, copy)?;
    Ok(change.described(format!("Had {} copied after each call again", copy.file.dos_name())))
}

/// Stops the copying: of every file, or of one, or of one to one bulletin. The bulletins stay as they are.
pub fn unpublish(
    board: &Board,
    door: &DoorId,
    file: Option<&BoardPath>,
    bulletin: Option<&BoardPath>,
) -> Result<Change, Refusal> {
    let place = DoorPlace::of(board, door)?;
    let is_meant = |copy: &PublishedScores| {
        file.is_none_or(|file| *file == copy.file)
            && bulletin.is_none_or(|bulletin| *bulletin == copy.bulletin)
    };
    let mut lines = Removal::default();
    each_copy(board, door, &place, |start, step, copy| {
        if is_meant(&copy) {
            lines.add(board, start, step);
        }
    });
    let stored = board
        .change_settings("", |all| all.folder_mut(&place.folder).bulletins.retain(|it| !is_meant(it)))?;
    let ended = published(board, door).into_iter().filter(is_meant);
    let left = ended.map(|copy| copy.bulletin).filter(|bulletin| board.exists(bulletin)).map(|bulletin| {
        let old = BoardPath::new(bulletin.as_path().with_extension("OLD"));
        let earlier = board
            .find(&old.parent(), &old.name())
            .map(|old| format!(" {} beside it has an earlier text.", old.dos_name()));
        format!(
            "{} stays, with the last scores in it.{}",
            board.display_path(&bulletin),
            earlier.unwrap_or_default()
        )
    });
    let change = left.fold(lines.change(board)?.and(stored), Change::warn);
    Ok(change.described(format!("Stopped copying the scores of {}", place.start.title)))
}
