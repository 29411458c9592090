//! Finding how to start the door that the board names, reading as little of the board as will do.

use std::path::Path;

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::Command;

use super::LaunchRequest;
use crate::board::disk::{self, OpenedBoard};
use crate::board::{Board, BoardPath, FileGroup, LaunchedDoor, Processor, Refusal, Settings, paths_in};
use crate::dosbox::LiveSetUp;
use crate::software::{DoorId, Runner, Start, dos_folder, existing_path, find_program, folders, is_dos_tool};

/// A door's configs and batch files are smaller. Its manual, with its examples of paths, is larger.
const LARGEST_CONFIG: u64 = 8 << 10;
const MOST_DROP_FOLDERS: usize = 16;

/// The board as far as it was read, the door's folder, and its set-up.
pub(super) fn find(request: &LaunchRequest<'_>) -> Result<(Board, BoardPath, LiveSetUp), Refusal> {
    let &LaunchRequest { board: root, door: name, node, .. } = request;
    let board = OpenedBoard::settings_only(root)?;
    if let Some(fault) = board.fault(&Settings::path()) {
        return Err(Refusal::at(Settings::path(), fault));
    }
    let in_folder = || board.settings().launch.values().find(|door| door.folder.as_path() == Path::new(name));
    let (board, found) = if let Some(door) = board.settings().launched_door(name).or_else(in_folder) {
        let found = stored(&board, door, node)?;
        (board, found)
    } else if let Some(found) = by_batch_file(&board, name, node) {
        (board, found?)
    } else {
        let listed = |mut opened: OpenedBoard| {
            opened.load_software_files();
            let found = as_listed(&opened.board, (request.door_id)(&opened.board, name)?, node)?;
            Ok::<_, Refusal>((opened.board, found))
        };
        // Only a door in a very large folder needs the whole board.
        listed(OpenedBoard::outline(root)?).or_else(|_| listed(OpenedBoard::open(root)?))?
    };
    let (folder, mut door) = found;
    if request.has_strict_processor {
        door.processor = Processor::Strict;
    }
    let real = |host: &Path| dunce::canonicalize(host).unwrap_or_else(|_| host.to_owned());
    if real(board.root()).starts_with(real(&door.host_folder)) {
        return Err(Refusal::at(
            &folder,
            "A launched door needs a folder of its own, and this one holds the board.",
        ));
    }
    Ok((board, folder, door))
}

fn stored(board: &Board, door: &LaunchedDoor, node: u8) -> Result<(BoardPath, LiveSetUp), Refusal> {
    let host = board.host_path(&door.folder);
    let set_up = LiveSetUp {
        host_folder: disk::in_any_case(&host).unwrap_or(host),
        dos_folder: door.dos_folder()?,
        commands: door.commands_on(node),
        drop_folders: vec![door.drop_folder_on(node)?],
        com_port: 1,
        processor: door.processor,
    };
    Ok((door.folder.clone(), set_up))
}

/// `None` unless `name` is the path of a folder with the batch file that installing writes.
fn by_batch_file(board: &Board, name: &str, node: u8) -> Option<Result<(BoardPath, LiveSetUp), Refusal>> {
    let on_a_drive = || disk::find_on_disk(board, &name.parse().ok()?);
    let host = disk::in_any_case(&board.root().join(name)).or_else(on_a_drive)?;
    let has = |batch: &String| disk::in_any_case(&host.join(batch)).is_some();
    let batch = [format!("RUN{node}.BAT"), folders::BATCH_FILE.to_owned()].into_iter().find(has)?;
    let folder = BoardPath::from_host(board.root(), &dunce::canonicalize(&host).ok()?);
    Some(in_folder(board, &folder, vec![format!("CALL {batch} {node}")], node).map(|door| (folder, door)))
}

/// Any other door is started as its test starts it.
fn as_listed(board: &Board, id: DoorId, node: u8) -> Result<(BoardPath, LiveSetUp), Refusal> {
    let start = board.start_on(&id, node)?;
    let folder = match (&start.runner, &id) {
        (Runner::Other(what), _) => {
            return Err(Refusal::new(format!("{} is {what}, and only DOS doors are launched.", start.title)));
        }
        (Runner::Launcher, _) => match board.settings().launched_in(&start.folder(), &start.script, node) {
            Some((_, door)) => return stored(board, door, node),
            None => None,
        },
        (Runner::Dos, DoorId::Folder(folder)) => Some(folder.clone()),
        (Runner::Dos, DoorId::Listed(_)) => program_folder(board, &start),
    };
    let folder =
        folder.ok_or_else(|| Refusal::new(format!("The program of {} is not on the board.", start.title)))?;
    let mut variables = start.node.environment.variables();
    variables.retain(|name, _| !["COMSPEC", "PATH"].contains(&name.as_str()));
    let mut commands: Vec<_> = variables.iter().map(|(name, value)| format!("SET {name}={value}")).collect();
    let first = start.folder();
    commands.extend([format!("{}:", first.drive().unwrap_or('C')), format!("CD {first}")]);
    commands.extend(start.script.iter().cloned());
    let mut door = in_folder(board, &folder, commands, node)?;
    door.com_port = start.node.com_port.filter(|port| (1..=4).contains(port)).unwrap_or(1);
    if let Some(drop_folder) = start.node.drop_folder {
        door.drop_folders = if drop_folder == first { vec![first] } else { vec![drop_folder, first] };
    }
    Ok((folder, door))
}

fn program_folder(board: &Board, start: &Start) -> Option<BoardPath> {
    let main = crate::software::main_program(&start.trace.steps).filter(|name| !is_dos_tool(name))?;
    start.trace.steps.iter().rev().find_map(|step| {
        let Command::Run { program, .. } = &step.command else { return None };
        let path = find_program(board, &step.environment, program)?;
        existing_path(board, &path.parent())
            .filter(|_| doorwright_formats::dos::batch::program_name(program) == main)
    })
}

/// Nothing says where such a door looks for its drop file, so it finds one in every folder that its own files name.
fn in_folder(
    board: &Board,
    folder: &BoardPath,
    commands: Vec<String>,
    node: u8,
) -> Result<LiveSetUp, Refusal> {
    let (host_folder, dos_folder) = (board.host_path(folder), dos_folder(board, folder)?);
    let mut files = disk::dos_listing(&host_folder).unwrap_or_default();
    files.retain(|(name, _)| !FileGroup::of(name).is_machine_code());
    files.sort_by_key(|(name, _)| (!name.starts_with("RUN"), FileGroup::of(name) != FileGroup::Config));
    let texts = files.iter().filter_map(|(_, file)| disk::read_limited(file, LARGEST_CONFIG).ok());
    let texts = texts.map(|bytes| String::from_utf8_lossy(&bytes).replace("%1", &node.to_string()));
    let mut drop_folders = vec![dos_folder.clone()];
    for path in texts.flat_map(|text| paths_in(text.as_bytes())) {
        let path = dos_folder.join(&path);
        let is_file = path.name().contains('.');
        let named = if is_file { path.parent() } else { path };
        let is_outside = !named.to_string().to_ascii_uppercase().starts_with(&format!("{dos_folder}\\"));
        if is_outside && can_be_made(&named) && !drop_folders.contains(&named) {
            drop_folders.push(named);
        }
    }
    drop_folders.truncate(MOST_DROP_FOLDERS);
    let processor = Processor::Usual;
    Ok(LiveSetUp { host_folder, dos_folder, commands, drop_folders, com_port: 1, processor })
}

fn can_be_made(folder: &DosPath) -> bool {
    let is_plain = |name: &String| doorwright_formats::is_dos_name(name) && !name.contains('.');
    matches!(folder.drive(), Some('C'..='V')) && folder.names().iter().all(is_plain)
}

/// What the log says of a door's last calls, the newest first. It reads the disk.
pub fn recent_calls(board: &Board, door: &DoorId) -> Vec<String> {
    const MOST_CALLS: usize = 12;
    let folder = || {
        if let DoorId::Folder(folder) = door {
            return Some(folder.clone());
        }
        let start = board.start_on(door, board.nodes().first()?.number).ok()?;
        let stored = board.settings().launched_in(&start.folder(), &start.script, start.node.number);
        stored.map(|(_, door)| door.folder.clone()).or_else(|| program_folder(board, &start))
    };
    let log = folder().map(|folder| disk::read_call_log(board, &folder)).unwrap_or_default();
    // A call's further lines are indented.
    let calls = log.replace("\n    ", "\r");
    calls.lines().rev().take(MOST_CALLS).map(|call| call.replace('\r', "\n")).collect()
}
