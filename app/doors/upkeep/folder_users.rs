//! Who else needs a door's folder. In doubt, somebody does.

use std::collections::BTreeSet;

use doorwright_formats::dos::Argument;
use doorwright_formats::dos::batch::{Batch, Command, Step};
use doorwright_formats::dos::cp437;

use super::InstalledDoor;
use crate::board::{Board, BoardPath, FileGroup, is_download_list};
use crate::doors::files::DoorFiles;
use crate::software::{DoorId, Occasion, Runner, Start, existing_path, find_program, trace_autoexec};

/// What sysops call folders that many programs share.
const SHARED_NAMES: [&str; 15] = [
    "DOORS", "DOOR", "GAMES", "XTRN", "DOS", "UTIL", "UTILS", "TOOLS", "BIN", "BAT", "BATCH", "FILES",
    "UPLOAD", "UPLOADS", "DOWNLOAD",
];

/// `board` no longer lists the door that is leaving.
pub(super) fn why_folder_stays(board: &Board, folder: &BoardPath) -> Option<String> {
    why_board_needs(board, folder).or_else(|| why_door_needs(board, folder)).or_else(|| {
        let mut others = other_starts(board).into_iter();
        let (occasion, start) = others.find(|(_, start)| reaches(board, &start.trace.steps, folder))?;
        Some(match occasion {
            Occasion::Event => format!("An event, in {}, uses it.", start.title),
            _ => format!("{} uses it.", start.title),
        })
    })
}

fn why_board_needs(board: &Board, folder: &BoardPath) -> Option<String> {
    let own_files = board.software().own_files(board);
    let has_list = board.software().about().has_list;
    let nodes = board.nodes();
    let of_nodes = nodes.iter().filter(|_| has_list).flat_map(|node| {
        let drop_folder = node.drop_folder.as_ref().and_then(|path| existing_path(board, path));
        [
            Some(node.home.clone()),
            drop_folder,
            node.work_folder.clone(),
            node.display_folder.clone(),
            node.batch_file.clone(),
        ]
    });
    let mut needed = of_nodes.flatten().chain(own_files.iter().filter(|file| board.exists(file)).cloned());
    let is_area = |inside: &&BoardPath| {
        let files = board.files_in(inside);
        let archives = files.iter().filter(|file| FileGroup::by_name(file) == FileGroup::Archive).count();
        archives * 2 >= files.len() - usize::from(!files.is_empty())
            && archives > 0
            && files.iter().any(|file| is_download_list(&file.dos_name()))
    };
    if let Some(path) = needed.find(|path| path.starts_with(folder)) {
        Some(format!("The board itself uses {}.", board.display_path(&path)))
    } else if is_shared(board, folder) {
        Some("It is not one door's own folder.".to_owned())
    } else if let Some(area) = board.folders().filter(|inside| inside.starts_with(folder)).find(is_area) {
        Some(format!("{} is a download area.", board.display_path(area)))
    } else if reaches(board, &trace_autoexec(board).steps, folder) {
        Some("AUTOEXEC.BAT uses it.".to_owned())
    } else {
        let file = own_files.iter().find(|file| is_named_in(board, file, folder))?;
        Some(format!("The board's {} names it.", file.name()))
    }
}

fn is_shared(board: &Board, folder: &BoardPath) -> bool {
    SHARED_NAMES.contains(&folder.dos_name().as_str())
        || board.software().doors_folder(board).as_ref() == Some(folder)
        || board.dos_path(folder).is_none_or(|path| path.names().is_empty())
}

fn why_door_needs(board: &Board, folder: &BoardPath) -> Option<String> {
    let leaving = DoorId::Folder(folder.clone());
    for other in InstalledDoor::all(board).iter().filter(|other| other.id != leaving) {
        let is_boards = |outer| is_shared(board, outer) || why_board_needs(board, outer).is_some();
        let title = &other.title;
        if other.folder == *folder {
            return Some(format!(
                "{title} runs from it, as door {} on node {}.",
                other.id, other.node.number
            ));
        } else if other.folder.starts_with(folder) {
            return Some(format!("{title} is inside it, in {}.", board.display_path(&other.folder)));
        } else if folder.starts_with(&other.folder) && !is_boards(&other.folder) {
            return Some(format!("It is inside the folder of {title}, which may use it."));
        }
        let files = DoorFiles::of_door(board, &other.id, other.node.number);
        let mut configs = files.iter().flat_map(|files| files.of_group(FileGroup::Config));
        if let Some(config) = configs.find(|config| is_named_in(board, &config.path, folder)) {
            return Some(format!("{title} names it in {}.", config.path.dos_name()));
        }
    }
    for node in board.nodes().iter() {
        for door in board.doors(node).iter().filter(|door| door.id != leaving) {
            let is_reached =
                board.start(door, node).is_ok_and(|start| reaches(board, &start.trace.steps, folder));
            if is_reached || names(board, &door.commands.join("\n"), folder) {
                return Some(format!("{} uses it, as door {} on node {}.", door.title, door.id, node.number));
            }
        }
    }
    let mut inside = board.folders().filter(|inside| inside.starts_with(folder) && *inside != folder);
    let own_kind = board.kind_in(folder);
    inside.find_map(|inside| {
        let kind = board.kind_in(inside).filter(|kind| Some(*kind) != own_kind)?;
        Some(format!("{} is inside it, in {}.", kind.name, board.display_path(inside)))
    })
}

fn other_starts(board: &Board) -> Vec<(Occasion, Start)> {
    board.nodes().iter().flat_map(|node| board.software().other_starts(board, node)).collect()
}

/// Whether any of the commands runs in `folder` or below, or names something there.
fn reaches(board: &Board, steps: &[Step], folder: &BoardPath) -> bool {
    steps.iter().any(|step| {
        let (at, mut words, mut paths) = (&step.environment, Vec::new(), Vec::from_iter(step.file.clone()));
        match &step.command {
            Command::Cd(text) | Command::Set(_, text) => words.extend(text.split(';')),
            Command::Internal("ECHO", _) => {}
            Command::Internal(_, arguments) => words.extend(arguments.iter().map(String::as_str)),
            Command::Run { program, arguments, .. } => {
                words.extend(arguments.iter().map(String::as_str));
                paths.extend(find_program(board, at, program).into_iter().chain(at.folder()));
            }
            _ => {}
        }
        for word in words.into_iter().map(|word| word.replace(['*', '?'], "_")) {
            paths.extend(Argument::parse(&word).possible_paths().filter_map(|path| at.resolve(path)));
        }
        let mut found = paths
            .iter()
            .filter_map(|path| existing_path(board, path).or_else(|| existing_path(board, &path.parent())));
        found.any(|path| path.starts_with(folder))
    })
}

/// The batch files in which DOS may be waiting. A caller of a launched door keeps saves out by its lock instead.
pub(super) fn batch_files_run(board: &Board) -> BTreeSet<BoardPath> {
    let mut starts: Vec<_> = other_starts(board).into_iter().map(|(_, start)| start).collect();
    for node in board.nodes().iter() {
        starts.extend(board.doors(node).iter().filter_map(|door| board.start(door, node).ok()));
    }
    starts.retain(|start| start.runner != Runner::Launcher);
    starts
        .iter()
        .flat_map(|start| start.trace.steps.iter().filter_map(|step| start.batch_file_of(board, step)))
        .collect()
}

/// The batch files outside `folder` that name it, whether or not anything is seen to run them.
pub(super) fn batch_files_naming<'a>(
    board: &'a Board,
    folder: &'a BoardPath,
) -> impl Iterator<Item = BoardPath> + 'a {
    let batches =
        board.files().map(|(path, _)| path).filter(|path| FileGroup::by_name(path) == FileGroup::Batch);
    batches.filter(|path| !path.starts_with(folder) && is_named_in(board, path, folder)).cloned()
}

fn is_named_in(board: &Board, file: &BoardPath, folder: &BoardPath) -> bool {
    let plain = |bytes: &[u8]| match FileGroup::by_name(file) {
        FileGroup::Batch => Batch::parse(bytes).plain_bytes(),
        _ => bytes.to_vec(),
    };
    board.bytes(file).is_some_and(|bytes| {
        names(
            board,
            &plain(bytes).split(|byte| *byte < b' ').map(cp437::decode).collect::<Vec<_>>().join("\n"),
            folder,
        )
    })
}

/// Whether a line that is no comment has the end of the folder's path, as DOS or the host spells it.
fn names(board: &Board, text: &str, folder: &BoardPath) -> bool {
    let ending = match board.dos_path(folder).as_ref().map(|path| path.names()) {
        Some([.., parent, name]) => format!(r"{parent}\{name}"),
        _ => format!(r"\{}", folder.dos_name()),
    };
    let is_in_name = |next: char| next.is_alphanumeric() || "._-~".contains(next);
    let lines = text.lines().filter(|line| {
        Command::of_line(line) != Command::Nothing && !line.trim_start().starts_with([';', '#'])
    });
    lines.map(|line| line.to_ascii_uppercase().replace('/', "\\")).any(|line| {
        let mut places = line.match_indices(&ending).filter_map(|(at, _)| line.get(at + ending.len()..));
        places.any(|rest| !rest.starts_with(is_in_name))
    })
}
