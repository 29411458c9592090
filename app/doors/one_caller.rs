//! A batch file that lets one caller at a time into a door.

use std::ops::Range;

use doorwright_formats::dos::batch::{Batch, Command, program_name};
use doorwright_formats::{DosPath, DosText};

use super::files::{DoorFiles, run_by};
use crate::board::{Board, BoardState, Change, Refusal};
use crate::software::batch_text::{batch_path, dos_file};
use crate::software::{Door, DoorEdit, DoorId, Node, Scope, Start, existing_path};

/// In the door's folder. It is given the node's number, and then whatever its commands need.
pub const FILE_NAME: &str = "ONEUSER.BAT";

/// Each node has a flag of its own, so one that a crash left behind is cleared by that node's next caller.
pub fn batch_file(folder: &DosPath, commands: &[String]) -> Vec<String> {
    let own = format!(r"{folder}\NODE%1.USE");
    let before = [
        "@ECHO OFF".to_owned(),
        "REM Lets one caller in at a time. The first argument is the node's number.".to_owned(),
        format!("IF EXIST {own} DEL {own}"),
        format!(r"IF EXIST {folder}\NODE*.USE GOTO DONE"),
        format!("ECHO In use> {own}"),
    ];
    [&before, commands, &[format!("DEL {own}"), ":DONE".to_owned()]].concat()
}

/// Whether a DOS path names such a batch file.
pub fn is_its_file(path: &str) -> bool {
    let name = path.rsplit('\\').next().unwrap_or(path).to_ascii_uppercase();
    name.starts_with("ONEUS") && name.ends_with(".BAT")
}

/// The door's call of such a batch file.
fn call_in(door: &Door) -> Option<(String, Vec<String>)> {
    door.commands.iter().find_map(|line| match Command::of_line(line) {
        Command::Run { program, arguments, .. } => is_its_file(&program).then_some((program, arguments)),
        _ => None,
    })
}

pub fn is_on(board: &Board, door: &DoorId) -> bool {
    let is_on = |node: &Node| board.door(door, node).is_ok_and(|door| call_in(&door).is_some());
    board.nodes().first().is_some_and(is_on)
}

/// Moves the door's commands, on every node, into such a batch file, or back out of it.
pub fn switch(board: &Board, id: &DoorId, is_on: bool, state: BoardState) -> Result<Change, Refusal> {
    let (door, nodes) = (board.every_door().into_iter())
        .find(|(door, _)| door.id == *id && door.listed_at.is_some())
        .ok_or_else(|| Refusal::new(format!("{id} is not on a list of doors that Doorwright edits.")))?;
    let mut change = Change::default();
    for node in board.homes().iter().filter(|node| nodes.contains(&node.number)) {
        let before = board.with(&change)?;
        let old = before.door(id, node)?;
        let moved = match (call_in(&old), is_on) {
            (None, true) => Some(move_in(&before, &old, node)?),
            (Some(call), false) => Some((Change::default(), move_out(&before, &old, call)?)),
            _ => None,
        };
        if let Some((file, commands)) = moved {
            let edit = DoorEdit::Commands { door: id.clone(), commands, errorlevel: None };
            let edited = board.software().edit(&before.with(&file)?, node, &edit, Scope::default());
            change = change.and(file).and(edited.map_err(|declined| declined.reason)?);
        }
        let after = board.with(&change)?;
        let call = call_in(&after.door(id, node)?).or_else(|| call_in(&old));
        let path = call.and_then(|(program, _)| program.parse::<DosPath>().ok());
        if let Some(path) = path.filter(DosPath::is_rooted) {
            change = change.and(clearing(&after, id, node, &path.parent(), is_on, state)?);
        }
    }
    let who = if is_on { "one caller at a time" } else { "several callers at once" };
    Ok(change.described(format!("Let {who} into {}", door.title)))
}

fn move_in(board: &Board, door: &Door, node: &Node) -> Result<(Change, Vec<String>), Refusal> {
    let refuse = |why: &str| Refusal::at(&door.title, why);
    let lost = || refuse("Its commands lead to no folder of the board.");
    let folder = DoorFiles::of_door(board, &door.id, node.number).ok_or_else(lost)?.folder;
    let dos_folder = batch_path(&board.dos_path(&folder).ok_or_else(lost)?.to_string())?;
    let cannot_move = |line: &String| {
        let line = line.replace(node.variable.as_deref().unwrap_or("%1"), "");
        line.contains('%') || matches!(Command::of_line(&line), Command::Goto(_) | Command::Label(_))
    };
    if door.commands.iter().any(cannot_move) {
        return Err(refuse(
            "Its commands hold a jump or a variable. Move those into a batch file of their own first.",
        ));
    }
    if let Some(line) = leaving_line(door, &board.start(door, node)?) {
        return Err(refuse(&format!(
            "DOS does not come back from its command {line}, so the door would stay marked as in use. Leave this to \
             the board's own setup, or start that batch file with CALL."
        )));
    }
    let mut names = std::iter::once(FILE_NAME.to_owned()).chain((2..=255).map(|n| format!("ONEUS{n}.BAT")));
    let name = names.find(|name| board.find(&folder, name).is_none()).ok_or_else(lost)?;
    let change =
        Change::default().write(&folder.join(&name), dos_file(&batch_file(&dos_folder, &door.commands))?);
    Ok((change, vec![format!(r"CALL {dos_folder}\{name} {{node}}")]))
}

/// A command after which a batch file does not go on: EXIT, or another batch file without CALL, such as PCBoard's.
fn leaving_line<'a>(door: &'a Door, start: &Start) -> Option<&'a String> {
    let steps = start.trace.steps.iter().filter(|step| step.starts_batch);
    let mut batch_files: Vec<_> =
        steps.filter_map(run_by).map(|(program, _)| program_name(program)).collect();
    batch_files.push("BOARD".to_owned());
    door.commands.iter().find(|line| match Command::of_line(line) {
        Command::Run { program, called: false, .. } => batch_files.contains(&program_name(&program)),
        command => matches!(command, Command::Internal("EXIT", _)),
    })
}

/// The batch file stays, because a caller may be in the door, with DOS waiting in it.
fn move_out(
    board: &Board,
    door: &Door,
    (program, arguments): (String, Vec<String>),
) -> Result<Vec<String>, Refusal> {
    if arguments.len() > 1 {
        let why =
            "Its nodes copy their drop files to one place, so two callers could get each other's games.";
        return Err(Refusal::at(&door.title, why));
    }
    let edited = || {
        Refusal::at(&program, "This file is missing, or has been edited. Change the door's commands by hand.")
    };
    let path: DosPath = program.parse()?;
    let file = existing_path(board, &path).ok_or_else(edited)?;
    let lines: Vec<_> = DosText::parse(&Batch::parse(board.read(&file)?).plain_bytes()).lines().collect();
    let first = lines.iter().position(|line| line.starts_with("ECHO In use")).ok_or_else(edited)? + 1;
    let commands = lines.get(first..lines.len().saturating_sub(2)).ok_or_else(edited)?;
    if batch_file(&path.parent(), commands) != lines {
        return Err(edited());
    }
    let put_back = |line: &String| match line.contains(&program) {
        true => commands.to_vec(),
        false => vec![line.clone()],
    };
    Ok(door.commands.iter().flat_map(put_back).collect())
}

/// Adds or removes the line by which a node that starts again after a crash clears its own flag.
fn clearing(
    board: &Board,
    door: &DoorId,
    node: &Node,
    folder: &DosPath,
    is_wanted: bool,
    state: BoardState,
) -> Result<Change, Refusal> {
    let Some(file) = &node.batch_file else { return Ok(Change::default()) };
    let variable = node.variable.clone().filter(|_| node.shares_batch_file(board));
    let own = format!(r"{folder}\NODE{}.USE", variable.unwrap_or_else(|| node.number.to_string()));
    let (line, plain) = (format!("IF EXIST {own} DEL {own}"), Batch::parse(board.read(file)?).plain_bytes());
    let lines: Vec<_> = DosText::parse(&plain).lines().collect();
    let spliced = |range: Range<usize>, new: &[&str]| {
        let mut text = DosText::parse(&plain);
        text.splice(range, new).ok()?;
        Some(Change::default().write(file, text.to_bytes()))
            .filter(|change| board.check_savable(change, state).is_ok())
    };
    let count =
        |is_it: fn(&Command) -> bool| lines.iter().take_while(|line| is_it(&Command::of_line(line))).count();
    let top = count(|command| {
        matches!(command, Command::Nothing | Command::Set(..) | Command::Internal("ECHO", _))
    });
    let first_program = count(|command| !matches!(command, Command::Run { .. }));
    // The line must stand after the node's variable is set, and where every node comes by.
    let name = node.variable.as_deref().unwrap_or_default().trim_matches('%');
    let sets_it = |line: &String| matches!(Command::of_line(line), Command::Set(set, _) if set.eq_ignore_ascii_case(name));
    let top = lines.iter().take(first_program).rposition(sets_it).map_or(top, |at| top.max(at + 1));
    let clears_each_flag = |change: &Change| {
        let Ok(after) = board.with(change) else { return false };
        let nodes = after.nodes();
        let mut sharing = nodes.iter().filter(|other| other.batch_file == node.batch_file);
        sharing.all(|other| after.start_on(door, other.number).is_ok_and(|start| clears_flag(&start, folder)))
    };
    Ok(match (lines.iter().position(|other| *other == line), is_wanted) {
        (None, true) => (top..=first_program).filter_map(|at| spliced(at..at, &[&line])).find(clears_each_flag).unwrap_or_else(|| {
            Change::default().warn(format!(
                "If node {} crashes in the door, the others stay out until its next caller enters it. To have it \
                 let them in when it starts again, stop the board and run `door one-caller` with --board-stopped.",
                node.number
            ))
        }),
        (Some(at), false) => spliced(at..at + 1, &[]).unwrap_or_default(),
        _ => Change::default(),
    })
}

fn clears_flag(start: &Start, folder: &DosPath) -> bool {
    let own = format!(r"{folder}\NODE{}.USE", start.node.number);
    start.earlier.iter().any(|step| match &step.command {
        Command::Internal("DEL", files) => files.iter().any(|file| file.eq_ignore_ascii_case(&own)),
        _ => false,
    })
}
